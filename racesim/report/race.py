"""One page that plays a recorded race in a browser."""

import base64
import gzip
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import msgspec
import numpy as np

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
from racesim.ui.world.themes import THEMES

MOST_CAR_STEPS = 10_000_000  # as of 40 cars for 80 minutes
COUNTS = 100  # in a meter at full size, in a rad, and in a m/s
BOARD_STEPS = 25  # from one table of standings to the next
LOG_STEPS, MOST_LOGGED = (
    5,
    100_000,
)  # steps between two logged values, unless there are over so many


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
    names = short_names([view.name for view in playback.views]) | dict(names)
    theme, unit, steps = (
        THEMES[looks.theme or "parkland"],
        views[0].size / COUNTS,
        range(playback.last_step + 1),
    )
    paints = [palette.paint(each.color) for each in looks.liveries] + [palette.TRAFFIC] * len(views)
    outcomes = {car.name: results.outcome(car) for car in results.cars}
    errors = {car.name: car.error for car in results.cars}
    cars = [
        {
            "name": names.get(view.name, ""),
            "color": css(paint),
            "length": view.car.length,
            "width": view.car.width,
            "outcome": outcomes.get(view.name),
            "error": errors.get(view.name),
            **_motion(playback.trace(index, steps), unit),
        }
        for index, (view, paint) in enumerate(zip(views, paints, strict=False))
    ]
    race = {
        "step": STEP,
        "firstTime": playback.time_at(0),
        "start": start,
        "unit": unit,
        "counts": COUNTS,
        "slowSteps": LOG_STEPS,
        "size": views[0].size,
        "laps": results.laps,
        "ground": css(theme.ground),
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
        "events": [
            (playback.time_at(step), event.car, text)
            for step, event in playback.all_events
            if (text := _told(event))
        ],
        "boardSteps": BOARD_STEPS,
        "boards": [
            _board(playback, step) for step in range(0, len(steps) + BOARD_STEPS, BOARD_STEPS)
        ],
    }
    packed = base64.b64encode(gzip.compress(msgspec.json.encode(race), 6, mtime=0)).decode()
    write_page(path, "race.html", results=results, packed=packed, back=back)


def _fits(playback: Playback) -> bool:
    return playback.last_step * len(playback.views + playback.slow_cars) <= MOST_CAR_STEPS


def _motion(trace: dict[str, Floats], unit: float) -> dict[str, Any]:
    return {
        "x": _changes(_changes(trace["x"] / unit)),
        "y": _changes(_changes(trace["y"] / unit)),
        "yaw": _changes(np.unwrap(trace["yaw"]) * COUNTS),
        "speed": _changes(trace["speed"][::LOG_STEPS] * COUNTS / 10),
        "solid": _changes(trace["solid"][::LOG_STEPS]),
    }


def _changes(values: Floats | list[int]) -> list[int]:
    """Whole numbers, each as its difference from the row before: those compress well."""
    whole = np.round(values).astype(np.int64)
    return np.diff(whole, axis=0, prepend=np.zeros_like(whole[:1])).ravel().tolist()


def _logs(playback: Playback, steps: range) -> dict[str, Any]:
    logs = [playback.channels(car, steps) for car in range(len(playback.views))]
    stride = max(LOG_STEPS, sum(map(len, logs)) * len(steps) // MOST_LOGGED)
    values = [
        [
            (name, [float(f"{each:.4g}") for each in series[::stride].tolist()])
            for name, series in log.items()
        ]
        for log in logs
    ]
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


def _told(event: Event) -> str:
    if event.reason:
        return f"{event.amount:.3g} s for {event.reason}"
    return {"pit_stop": f"a stop of {event.amount:.1f} s", "retirement": "is out"}.get(
        event.kind, ""
    )
