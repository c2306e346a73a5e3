"""One page that plays a recorded race in a browser."""

import base64
import gzip
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any, NamedTuple

import msgspec
import numpy as np

from racesim.drivers.built_in.catalog import BUILT_IN
from racesim.drivers.built_in.pace_car import PaceCar
from racesim.drivers.view import View
from racesim.game.looks import Looks
from racesim.race.replay.playback import Playback, open_replay
from racesim.report.page import rounded, write_page
from racesim.report.scenery import css, layers_of
from racesim.rules.events import Event
from racesim.sim.state import STEP
from racesim.support.errors import InputError
from racesim.support.files import is_file
from racesim.support.text import short_names
from racesim.track.geometry import Floats
from racesim.ui.draw import palette
from racesim.ui.world.rain import OVERCAST
from racesim.ui.world.themes import THEMES

MOST_CAR_STEPS = 10_000_000  # as of 40 cars for 80 minutes
COUNTS = 100  # in a meter at full size, in a rad, in a m/s, and in a share's whole
BOARD_STEPS = 25  # from one table of standings to the next
SLOW_STEPS = 5  # between two values of what is only read, such as a speed or a log
MOST_LOGGED = 100_000  # values on a page
COLUMNS = ("x", "y", "yaw", "speed", "solid", "has_wet_tires", "tire_wear", "wetness")


class Moment(NamedTuple):
    """Something that happened, for the page to tell."""

    time: float
    kind: str
    car: int | None
    text: str


def add_race_page(
    replays: Path, heat: str, pages: Path, names: Mapping[str, str] = {}, back: str = "report.html"
) -> None:
    """For a heat that has a replay, and no page yet."""
    replay, page = replays / f"{heat}.replay", pages / f"{heat}.html"
    if is_file(replay) and not page.exists():
        with open_replay(replay) as playback:
            if _fits(playback):
                write_race_page(page, playback, names=names, back=back)


def write_race_page(
    path: Path,
    playback: Playback,
    start: float = 0.0,
    names: Mapping[str, str] = {},
    back: str = "",
) -> None:
    """`names` are what to show for the cars' own, and `back` is a page that links to this one."""
    if not _fits(playback):
        raise InputError(
            f"a page may hold {MOST_CAR_STEPS * STEP / 60:,.0f} minutes of all cars together"
        )
    results, track, looks = playback.results(), playback.track, Looks.of(playback.results())
    views = playback.views + playback.slow_cars
    theme = THEMES[looks.theme or "parkland"]
    unit, steps = views[0].size / COUNTS, range(playback.last_step + 1)
    entries = _entries(playback, looks, names)
    entries += [{"color": css(palette.TRAFFIC)} for _ in playback.slow_cars]
    traces = playback.traces(COLUMNS)
    cars = [
        entry | {"length": view.car.length, "width": view.car.width} | _motion(trace, unit)
        for entry, view, trace in zip(entries, views, traces, strict=True)
    ]
    wetness = traces[0]["wetness"]
    moments = [*_weather_moments(playback, wetness), *_car_moments(playback, entries)]
    race = {
        "step": STEP,
        "firstTime": playback.time_at(0),
        "start": start,
        "followed": _first_own_car(playback),
        "unit": unit,
        "counts": COUNTS,
        "slowSteps": SLOW_STEPS,
        "size": views[0].size,
        "laps": results.laps,
        "ground": css(theme.ground),
        "overcast": css(OVERCAST),
        "isIndoors": theme.setting == "hall",
        "wetness": _changes(wetness[::SLOW_STEPS] * COUNTS),
        "layers": [
            (color, [_changes(each / unit) for each in polygons])
            for color, polygons in layers_of(track, theme)
        ],
        "cones": [
            rounded(np.column_stack([row.places.real, row.places.imag]).ravel(), 3)
            for row in track.cone_rows
        ],
        "obstacles": [
            [float(each) for each in (box.x, box.y, box.yaw, box.car_width)]
            for box in views[0]._frame.obstacles
        ],
        "cars": cars,
        "logs": _logs(playback, steps),
        "events": [each._asdict() for each in sorted(moments, key=lambda each: each.time)],
        "boardSteps": BOARD_STEPS,
        "boards": [
            _board(playback, step) for step in range(0, len(steps) + BOARD_STEPS, BOARD_STEPS)
        ],
    }
    packed = base64.b64encode(gzip.compress(msgspec.json.encode(race), 6, mtime=0)).decode()
    write_page(path, "race.html", results=results, packed=packed, back=back)


def _fits(playback: Playback) -> bool:
    return playback.last_step * len(playback.views + playback.slow_cars) <= MOST_CAR_STEPS


def _entries(playback: Playback, looks: Looks, names: Mapping[str, str]) -> list[dict[str, Any]]:
    """Who each competitor is, and how its race ended."""
    results = playback.results()
    names = short_names([view.name for view in playback.views]) | dict(names)
    by_name = {car.name: car for car in results.cars}
    return [
        {
            "name": names[view.name],
            "number": livery.number,
            "color": css(paint := palette.paint(livery.color)),
            "ink": "#000" if palette.is_pale(paint) else "#fff",
            "outcome": results.outcome(by_name[view.name]),
            "error": by_name[view.name].error or results.about_direction(by_name[view.name]),
        }
        for view, livery in zip(playback.views, looks.liveries, strict=True)
    ]


def _first_own_car(playback: Playback) -> int:
    """By the grid, since to open on the winner would give the result away."""
    drivers = {car.name: car.driver for car in playback.results().cars}
    stock = {*BUILT_IN, PaceCar.name}
    own = (car for car, view in enumerate(playback.views) if drivers[view.name] not in stock)
    return next(own, 0)


def _motion(trace: dict[str, Floats], unit: float) -> dict[str, Any]:
    return {
        "x": _changes(_changes(trace["x"] / unit)),
        "y": _changes(_changes(trace["y"] / unit)),
        "yaw": _changes(np.unwrap(trace["yaw"]) * COUNTS),
        "speed": _changes(trace["speed"][::SLOW_STEPS] * COUNTS / 10),
        "solid": _changes(trace["solid"][::SLOW_STEPS]),
        "wets": _changes(trace["has_wet_tires"][::SLOW_STEPS]),
        "wear": _changes(trace["tire_wear"][::SLOW_STEPS] * COUNTS),
    }


def _changes(values: Floats | list[int]) -> list[int]:
    """Whole numbers, each as its difference from the row before: those compress well."""
    whole = np.round(values).astype(np.int64)
    return np.diff(whole, axis=0, prepend=np.zeros_like(whole[:1])).ravel().tolist()


def _logs(playback: Playback, steps: range) -> dict[str, Any]:
    logs = [playback.channels(car, steps) for car in range(len(playback.views))]
    stride = max(SLOW_STEPS, sum(map(len, logs)) * len(steps) // MOST_LOGGED)
    values = [[(name, series[::stride].tolist()) for name, series in log.items()] for log in logs]
    return {"steps": stride, "cars": values}


def _board(playback: Playback, step: int) -> list[tuple[Any, ...]]:
    """For each car in order: its place on the grid, lap, gap, state, stops and penalty."""
    playback.seek(step)
    views = playback.views
    order = sorted(range(len(views)), key=lambda car: views[car].position)
    gaps = (playback.gaps.between(views, car, order[0]) for car in order)
    return [
        (
            car,
            views[car].lap,
            gap and round(gap, 1),
            _state(views[car]),
            views[car].pit_stops,
            round(views[car].penalty, 1),
        )
        for car, gap in zip(order, gaps, strict=True)
    ]


def _state(view: View) -> str:
    return ("pit" if view.in_pit_lane else "") if view.status == "running" else "over"


def _weather_moments(playback: Playback, wetness: Floats) -> Iterator[Moment]:
    for step in (np.flatnonzero(np.diff(wetness > 0)) + 1).tolist():
        text = "It starts to rain" if wetness[step] else "The road is dry"
        yield Moment(playback.time_at(step), "weather", None, text)


def _car_moments(playback: Playback, entries: list[dict[str, Any]]) -> Iterator[Moment]:
    """And the finish, which names no car. A race that nobody finishes has it at its end."""
    events = [(step, each) for step, each in playback.all_events if each.car < len(playback.views)]
    finish = next((step for step, each in events if each.kind == "finish"), playback.last_step)
    yield Moment(playback.time_at(finish), "flag", None, "The finish")
    for step, event in events:
        if text := _told(event, entries[event.car]["outcome"]):
            kind = "penalty" if event.reason else event.kind
            yield Moment(playback.time_at(step), kind, event.car, text)


def _told(event: Event, outcome: str) -> str:
    if event.reason:
        return f"{event.amount:.3g} s for {event.reason}"
    texts = {
        "pit_stop": f"a pit stop of {event.amount:.1f} s",
        "rescue": "put back on the road",
        "retirement": f"retires ({outcome})",
        "finish": "finishes",
    }
    return texts.get(event.kind, "")
