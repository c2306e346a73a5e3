"""The panels round the edge of a race: times, instruments and map."""

from racesim.drivers.view import View
from racesim.sim.body import WRECKED
from racesim.sim.state import KMH
from racesim.support.text import clock
from racesim.ui.draw import theme
from racesim.ui.draw.canvas import Box, Canvas
from racesim.ui.draw.theme import Color
from racesim.ui.hud.minimap import draw_minimap
from racesim.ui.world.stage import Figure

MARGIN, PADDING, COLUMN = 14, 12, 196
ROW = 22
LOW_FUEL = 0.15  # share of the tank
REV_LIGHTS = 14


def frame(canvas: Canvas) -> Box:
    """The panels stand in its corners."""
    return canvas.box.inflate(-2 * MARGIN, -2 * MARGIN)


def draw_heading(canvas: Canvas, box: Box, view: View) -> None:
    """The top of the panel on the left."""
    left, room, track = box.left + PADDING, box.width - 2 * PADDING, view.track
    canvas.text(track.name.upper(), 19, bold=True, room=room, midleft=(left, box.top + 18))
    about = f"{track.length:,.0f} m · {view.car.name} · H for help"
    canvas.text(about, 14, theme.FAINT_TEXT, room=room, midleft=(left, box.top + 37))


def draw_map(canvas: Canvas, figures: list[Figure], star: Figure) -> None:
    draw_minimap(
        canvas, canvas.place(COLUMN, 150, bottomleft=frame(canvas).bottomleft), figures, star
    )


def draw_times(canvas: Canvas, view: View, cars: int) -> None:
    box = canvas.place(COLUMN, 138, topright=frame(canvas).topright)
    left, right = box.left + PADDING, box.right - PADDING
    canvas.panel(box)
    canvas.text("POSITION", 12, theme.FAINT_TEXT, midleft=(left, box.top + 15))
    canvas.text(
        f"{view.position}/{cars}", 30, theme.ACCENT, bold=True, midleft=(left, box.top + 38)
    )
    canvas.text("LAP", 12, theme.FAINT_TEXT, midright=(right, box.top + 15))
    size = 30 if view.laps < 100 else 19
    canvas.text(f"{view.lap}/{view.laps}", size, bold=True, midright=(right, box.top + 38))
    now = max(0.0, view.lap_time) if view.status == "running" else None
    rows = (
        ("NOW", now, theme.TEXT) if view.lap_is_clean else ("WENT OFF", now, theme.BAD),
        ("LAST", view.last_lap, theme.TEXT),
        ("BEST", view.best_lap, theme.BEST),
    )
    for row, (label, seconds, color) in enumerate(rows):
        y = box.top + 74 + ROW * row
        canvas.text(label, 13, theme.FAINT_TEXT, midleft=(left, y))
        # Anchored on the left, so that running digits do not shake the rest.
        canvas.text(clock(seconds), 19, color, midleft=(right - 70, y))


def draw_instruments(canvas: Canvas, view: View, name: str, livery: Color) -> None:
    box = canvas.place(COLUMN, 150, bottomright=frame(canvas).bottomright)
    left, right, car = box.left + PADDING, box.right - PADDING, view.car
    canvas.panel(box)
    canvas.bar(Box(left, box.top + 11, 5, 14), livery)
    canvas.text(name, 16, room=right - left - 12, midleft=(left + 12, box.top + 18))
    pitch = (right - left + 3) / REV_LIGHTS
    for light in range(REV_LIGHTS):
        share = (light + 0.5) / REV_LIGHTS
        lit = theme.GOOD if share < 0.65 else theme.ACCENT if share < 0.86 else theme.BAD
        color = lit if view.rpm >= share * car.redline_rpm else theme.GAUGE
        canvas.bar(Box(left + light * pitch, box.top + 34, pitch - 3, 7), color)
    canvas.text(f"{abs(view.speed) * KMH:.0f}", 50, bold=True, midright=(left + 84, box.top + 70))
    canvas.text("km/h", 14, theme.FAINT_TEXT, midleft=(left + 88, box.top + 83))
    gear = {-1: "R", 0: "N"}.get(view.gear, str(view.gear))
    canvas.text(gear, 50, theme.ACCENT, bold=True, midright=(right, box.top + 70))

    fuel = view.fuel / car.tank
    gauges = (
        ("FUEL", fuel, theme.GOOD if fuel > LOW_FUEL else theme.BAD, f"{view.fuel:.1f} L"),
        ("DAMAGE", view.damage / WRECKED, theme.BAD, f"{min(1, view.damage / WRECKED):.0%}"),
    )
    for row, (label, share, color, reading) in enumerate(gauges):
        y = box.top + 112 + 20 * row
        canvas.text(label, 12, theme.FAINT_TEXT, midleft=(left, y))
        canvas.gauge(Box(left + 50, y - 3, 78, 7), share, color)
        canvas.text(reading, 14, midright=(right, y))
