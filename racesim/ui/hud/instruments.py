"""The followed car's own panel: speed, gear, fuel, tires and damage, and the conditions."""

from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from racesim.drivers.built_in.skills.racecraft import TOW
from racesim.drivers.built_in.skills.strategy import STINT_WEAR
from racesim.drivers.view import View
from racesim.game.engineer import Engineer
from racesim.game.looks import Livery
from racesim.rules.result import Handicap
from racesim.sim.body import WRECKED
from racesim.sim.state import KMH
from racesim.track.model import Track
from racesim.ui.draw import palette
from racesim.ui.draw.canvas import Box, Canvas
from racesim.ui.draw.palette import Color
from racesim.ui.hud.panels import PADDING, draw_badge
from racesim.ui.hud.space import Space
from racesim.ui.world.figures import Figure

REV_LIGHTS = 14
GAUGE_ROW = 19
TIRE_NAMES = {"slick": "SLICKS", "wet": "RAIN TIRES"}
LOW_FUEL = 1.5  # laps
TOW_SPEED = 15.0  # m/s under which a slipstream is not worth showing


class CarFacts(NamedTuple):
    """What the panel says of a car, besides its view."""

    name: str
    livery: Livery
    engineer: Engineer
    handicap: Handicap | None = None
    subtitle: str = ""


def draw_instruments(
    space: Space, star: Figure, facts: CarFacts, corner: str = "bottomright"
) -> None:
    view = star.true_view
    gauges, heading = list(_gauges(view, facts.engineer)), 50 if facts.handicap else 34
    height = heading + 76 + GAUGE_ROW * len(gauges)
    canvas, box = space.canvas, space.corner(corner, height)
    left, right = box.left + PADDING, box.right - PADDING
    canvas.panel(box)
    draw_badge(canvas, facts.livery, (left + 11, box.top + 18))
    room = right - left - 33 - canvas.measure(facts.subtitle, 14)
    canvas.text(facts.name, 16, room=room, midleft=(left + 29, box.top + 18))
    canvas.text(facts.subtitle, 14, palette.FAINT_TEXT, midright=(right, box.top + 18))
    if facts.handicap:
        handicap = f"Handicap {facts.handicap}"
        canvas.text(
            handicap, 13, palette.FAINT_TEXT, room=right - left, midleft=(left, box.top + 37)
        )
    _draw_engine(canvas, Box(left, box.top + heading, right - left, 64), star)
    for row, (label, share, color, reading) in enumerate(gauges):
        y = box.top + heading + 78 + GAUGE_ROW * row
        canvas.text(label, 13, palette.FAINT_TEXT, midleft=(left, y))
        canvas.gauge(Box(left + 66, y - 3, 66, 7), share, color)
        canvas.text(reading, 14, midright=(right, y))


def _draw_engine(canvas: Canvas, box: Box, star: Figure) -> None:
    view, pitch, y = star.true_view, (box.width + 3) / REV_LIGHTS, box.top + 36
    for light in range(REV_LIGHTS):
        share = (light + 0.5) / REV_LIGHTS
        lit = palette.GOOD if share < 0.65 else palette.ACCENT if share < 0.86 else palette.BAD
        color = lit if view.rpm >= share * view.car.redline_rpm else palette.GAUGE
        canvas.bar(Box(box.left + light * pitch, box.top, pitch - 3, 7), color)
    canvas.text(f"{abs(view.speed) * KMH:.0f}", 50, bold=True, midright=(box.left + 84, y))
    canvas.text("km/h", 14, palette.FAINT_TEXT, midleft=(box.left + 88, y + 17))
    if view.slipstream > TOW and star.view.speed > TOW_SPEED:
        canvas.text("SLIPSTREAM", 13, palette.RAY, room=60, midleft=(box.left + 88, y - 12))
    gear = {-1: "R", 0: "N"}.get(view.gear, str(view.gear))
    canvas.text(gear, 34, bold=True, center=(box.right - 14, y - 6))
    canvas.text("gear", 14, palette.FAINT_TEXT, center=(box.right - 14, y + 17))


@lru_cache(maxsize=1)
def _has_loose_road(track: Track) -> bool:
    return bool((track.surfaces != "asphalt").any())


def _gauges(view: View, engineer: Engineer) -> Iterator[tuple[str, float, Color, str]]:
    """A label, a share, its color and a reading. Tires and rain show only where they matter."""
    is_low = engineer.laps_of_fuel < LOW_FUEL
    tone = palette.GOOD if engineer.fuel_lasts else palette.BAD if is_low else palette.ACCENT
    tone = palette.GOOD if view.progress < 0 and not is_low else tone
    liters = f"{view.fuel:.{1 if view.fuel < 10 else 0}f} L"
    if view.car.tank:
        yield "FUEL", view.fuel / view.car.tank, tone, liters
    yield "DAMAGE", view.damage / WRECKED, palette.BAD, f"{min(1, view.damage / WRECKED):.0%}"
    if view.tire_wear or view.wetness or view.tires == "wet":
        tread = 1 - view.tire_wear
        tone = palette.BAD if view.tire_wear > STINT_WEAR else palette.GOOD
        yield TIRE_NAMES[view.tires], tread, tone, f"{tread:.0%}"
    if view.tire_wear or view.wetness or view.tires == "wet" or _has_loose_road(view.track):
        grip = view.grip / view.car.grip
        yield view.surface.upper() if view.looseness else "GRIP", grip, palette.TEXT, f"{grip:.0%}"
    if view.wetness:
        yield "WET ROAD", view.wetness, palette.RAY, f"{view.wetness:.0%}"
