"""The panels of a time trial: the time to beat, the gap to it, the sectors and the medals."""

from collections.abc import Sequence

from racesim.drivers.view import View
from racesim.game.time_trial import SECTORS, LapTrace, TimeTrial
from racesim.support.text import clock
from racesim.ui.draw import palette
from racesim.ui.draw.canvas import Box, Canvas
from racesim.ui.draw.palette import Color
from racesim.ui.hud import panels
from racesim.ui.hud.panels import PADDING, ROW
from racesim.ui.hud.space import COLUMN, Lane, Space, Stack

GHOST_PAINTS = tuple(palette.NAMED_PAINTS[each] for each in (7, 8, 4, 6, 3))
ROOM = COLUMN - 2 * PADDING


def paint_of(trial: TimeTrial, ghost: LapTrace) -> Color:
    return GHOST_PAINTS[trial.ghosts.index(ghost)] if ghost in trial.ghosts else palette.GHOST


def _time_to_beat(trial: TimeTrial) -> tuple[str, float | None, Color]:
    """Whose it is, the time, and their color. Until there is a ghost, it is the first medal's."""
    if target := trial.target:
        return target.name or "your record", target.time, paint_of(trial, target)
    return "bronze", trial.medals.get("bronze"), palette.MEDALS["bronze"]


def draw_trial_board(space: Space, trial: TimeTrial, view: View) -> None:
    canvas, box = space.canvas, space.corner("topleft", 186 + ROW * (SECTORS + len(trial.medals)))
    left, right = box.left + PADDING, box.right - PADDING
    canvas.panel(box)
    panels.draw_heading(canvas, box, view)
    name, time, color = _time_to_beat(trial)
    canvas.text("TO BEAT", 13, palette.FAINT_TEXT, midleft=(left, box.top + 62))
    canvas.text(clock(time), 22, bold=True, midright=(right, box.top + 62))
    canvas.text(name, 16, color, room=ROOM, midright=(right, box.top + 82))
    _draw_gap(canvas, Box(left, box.top + 96, ROOM, 44), trial, view)
    for sector in range(SECTORS):
        y = box.top + 156 + ROW * sector
        canvas.text(f"S{sector + 1}", 14, palette.FAINT_TEXT, midleft=(left, y))
        if sector >= len(trial.splits):
            canvas.text("–", 17, palette.FAINT_TEXT, midright=(left + 96, y))
        else:
            seconds, gap = trial.splits[sector]
            canvas.text(f"{seconds:.3f}", 17, midright=(left + 96, y))
            if gap is not None:
                canvas.text(f"{gap:+.3f}", 17, _tone(gap), midright=(right, y))
    for row, (medal, seconds) in enumerate(trial.medals.items()):
        y, color = box.top + 164 + ROW * (SECTORS + row), palette.MEDALS[medal]
        canvas.dot((left + 7, y), 7, color)
        if not trial.record.has_won(medal):
            canvas.dot((left + 7, y), 5, palette.NIGHT)
        canvas.text(medal.upper(), 13, color, midleft=(left + 20, y))
        canvas.text(clock(seconds), 17, midright=(right, y))
    record = trial.best.time if trial.best else None
    canvas.text("RECORD", 13, palette.FAINT_TEXT, midleft=(left, box.bottom - 20))
    canvas.text(clock(record), 19, palette.BEST, midright=(right, box.bottom - 20))


def draw_company(
    space: Space, trial: TimeTrial, view: View, more: Sequence[tuple[str, str]]
) -> None:
    """Each friend's ghost with the gap to it, or outside a lap its time; and then `more`."""
    lines = []
    for ghost in trial.ghosts:
        gap = trial.gap(view, ghost)
        reading = (clock(ghost.time), palette.TEXT) if gap is None else (f"{gap:+.2f}", _tone(gap))
        lines.append((ghost.name, paint_of(trial, ghost), *reading))
    lines += [(label, palette.ACCENT, reading, palette.TEXT) for label, reading in more]
    if lines:
        sides = Stack(space, Lane(space.column("midleft")), Lane(space.column("midright")))
        canvas, box = space.canvas, sides.place(COLUMN, 12 + ROW * len(lines))
        canvas.panel(box)
        for row, (label, paint, text, ink) in enumerate(lines):
            y = box.top + 6 + ROW * (row + 0.5)
            canvas.text(label, 16, paint, room=104, midleft=(box.left + PADDING, y))
            canvas.text(text, 17, ink, midright=(box.right - PADDING, y))


def _draw_gap(canvas: Canvas, box: Box, trial: TimeTrial, view: View) -> None:
    if fault := trial.fault(view):
        for line, y in (("No time this lap", box.top + 12), (f"You {fault}", box.top + 34)):
            canvas.text(line, 17, palette.BAD, room=box.width + 4, center=(box.centerx, y))
    elif (gap := trial.gap(view)) is not None:
        canvas.text(f"{gap:+.2f}", 42, _tone(gap), bold=True, midleft=(box.left + 36, box.centery))
    else:
        wait = "Clock starts at the line" if view.progress < 0 else "No ghost to race yet"
        canvas.text(wait, 19, palette.FAINT_TEXT, room=box.width, center=box.center)


def _tone(gap: float) -> Color:
    return palette.GOOD if gap <= 0 else palette.BAD
