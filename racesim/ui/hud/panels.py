"""The panels round the edge of a race: its heading and times."""

from collections.abc import Sequence

from racesim.drivers.view import View
from racesim.game.circuit_names import circuit_name
from racesim.game.looks import Livery
from racesim.support.text import clock
from racesim.ui.draw import palette
from racesim.ui.draw.canvas import Box, Canvas
from racesim.ui.draw.palette import Color
from racesim.ui.hud.space import Space

PADDING, ROW = 12, 22
TIME_WIDTH, GAP_WIDTH = 70, 40  # of a reading

Line = tuple[str, str, Color]  # a label, a reading, and its color


def draw_heading(canvas: Canvas, box: Box, view: View, for_watchers: bool = False) -> None:
    """The top of the panel on the left. Those who watch bots get the seed and the car too."""
    left, room, track = box.left + PADDING, box.width - 2 * PADDING, view.track
    title = circuit_name(track.name)
    canvas.text(title.upper(), 17, bold=True, room=room, midleft=(left, box.top + 18))
    about = track.name if for_watchers and title != track.name else f"{track.length:,.0f} m"
    if for_watchers and not about.startswith(view.car.name):
        about += f" · {view.car.name}"
    about += " · H for help"
    canvas.text(about, 14, palette.FAINT_TEXT, room=room, midleft=(left, box.top + 37))


def draw_badge(
    canvas: Canvas, livery: Livery, center: tuple[float, float], size: float = 1.0
) -> None:
    """A car's number on its color."""
    paint = palette.paint(livery.color)
    box = canvas.place(22 * size, 16 * size, center=center)
    canvas.bar(box.inflate(2, 2), palette.mix(paint, palette.TEXT, 0.3))
    canvas.bar(box, paint)
    ink = palette.BLACK if palette.is_pale(paint) else palette.TEXT
    canvas.text(str(livery.number), 14 * size, ink, center=center)


def draw_times(space: Space, view: View, cars: int, corner: str, more: Sequence[Line]) -> None:
    """A car that is alone has no position."""
    rows = [*_lap_times(view), *more]
    if view.penalty:
        rows.append(("PENALTY", f"+{view.penalty:g} s", palette.BAD))
    canvas, box = space.canvas, space.corner(corner, 72 + ROW * len(rows))
    left, right = box.left + PADDING, box.right - PADDING
    canvas.panel(box)
    if cars > 1:
        canvas.text("POSITION", 13, palette.FAINT_TEXT, midleft=(left, box.top + 15))
        place = f"{view.position}/{cars}"
        canvas.text(place, 30, palette.ACCENT, bold=True, midleft=(left, box.top + 38))
    lap, size = f"{view.lap}/{view.laps}", 30 if view.laps < 100 else 19
    x = right - canvas.measure(lap, size, bold=True) if cars > 1 else left
    canvas.text("LAP", 13, palette.FAINT_TEXT, midleft=(x, box.top + 15))
    canvas.text(lap, size, bold=True, midleft=(x, box.top + 38))
    for row, (label, reading, color) in enumerate(rows):
        y = box.top + 74 + ROW * row
        # Anchored on the left, so that running digits do not shake the rest.
        room = GAP_WIDTH if (label, reading, color) in more else TIME_WIDTH
        canvas.text(label, 13, palette.FAINT_TEXT, room=right - room - left - 4, midleft=(left, y))
        canvas.text(reading, 19, color, room=room + PADDING - 2, midleft=(right - room, y))


def _lap_times(view: View) -> list[Line]:
    now = clock(view.lap_time if view.status == "running" and view.progress >= 0 else None)
    return [
        ("NOW", now, palette.TEXT) if view.lap_is_clean else ("NOT CLEAN", now, palette.BAD),
        ("LAST", clock(view.last_lap), palette.TEXT),
        ("BEST", clock(view.best_lap), palette.BEST),
    ]
