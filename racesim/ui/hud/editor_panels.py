"""What the editor draws over the world: points, faults, figures and its buttons."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from racesim.editor.building import BuiltDesign
from racesim.track.geometry import Points
from racesim.ui.draw import palette
from racesim.ui.draw.camera import Shot
from racesim.ui.draw.canvas import Box, Canvas
from racesim.ui.draw.shapes import draw_strokes, strokes
from racesim.ui.hud.panels import PADDING
from racesim.ui.hud.space import GAP, MARGIN

TOOLBAR, STATUS_HEIGHT, FOOT = 206, 52, 58
MOST_LABELS = 6
GREYED = palette.mix(palette.FAINT_TEXT, palette.NIGHT, 0.3)


class Tool(NamedTuple):
    label: str
    key: str
    is_lit: bool = False
    is_ready: bool = True


def clear_box(canvas: Canvas) -> Box:
    """What no panel covers."""
    left, top = TOOLBAR + 2 * MARGIN, STATUS_HEIGHT + 2 * MARGIN
    return Box(left, top, canvas.box.width - left - MARGIN, canvas.box.height - top - FOOT)


def tool_boxes(canvas: Canvas, count: int) -> Iterator[Box]:
    height = min(36, (canvas.box.height - 2 * MARGIN - 12) / count)
    return (
        Box(MARGIN + 6, MARGIN + 6 + height * row, TOOLBAR - 12, height - 3) for row in range(count)
    )


def draw_tools(canvas: Canvas, tools: Sequence[Tool], pointer: tuple[float, float]) -> None:
    boxes = list(tool_boxes(canvas, len(tools)))
    canvas.panel(boxes[0].union(boxes[-1]).inflate(12, 12))
    for tool, box in zip(tools, boxes, strict=True):
        fill = palette.HIGHLIGHT if box.collidepoint(pointer) else palette.TILE
        inks = (palette.TEXT, palette.ACCENT) if tool.is_ready else (GREYED,) * 2
        label_ink, key_ink = (palette.NIGHT,) * 2 if tool.is_lit else inks
        canvas.panel(box, palette.ACCENT if tool.is_lit else fill)
        canvas.text(tool.label, 17, label_ink, midleft=(box.left + 9, box.centery))
        canvas.text(tool.key, 15, key_ink, midright=(box.right - 9, box.centery))


def draw_status(canvas: Canvas, title: str, figures: Sequence[tuple[str, str]]) -> None:
    clear = clear_box(canvas)
    box = Box(clear.left, MARGIN, clear.width, STATUS_HEIGHT)
    canvas.panel(box)
    for column, (label, reading) in enumerate(reversed(figures)):
        x = box.right - PADDING - 96 * column
        canvas.text(label.upper(), 13, palette.FAINT_TEXT, midright=(x, box.top + 14))
        canvas.text(reading, 21, midright=(x, box.top + 35))
    room = box.width - 96 * len(figures) - 16
    canvas.text(title, 24, bold=True, room=room, midleft=(box.left + PADDING, box.centery))


def note_box(canvas: Canvas, text: str) -> Box:
    clear = clear_box(canvas)
    lines = canvas.wrap(text, 17, clear.width - 2 * PADDING)
    corner = clear.left, canvas.box.bottom - MARGIN
    return canvas.place(clear.width, 14 + 21 * len(lines), bottomleft=corner)


def draw_note(canvas: Canvas, box: Box, text: str, color: palette.Color) -> None:
    room = box.width - 2 * PADDING
    canvas.panel(box)
    for row, line in enumerate(canvas.wrap(text, 17, room)):
        canvas.text(line, 17, color, room=room, center=(box.centerx, box.top + 17 + 21 * row))


def draw_line(
    canvas: Canvas, shot: Shot, points: Points, width: float, color: tuple[int, ...]
) -> None:
    meters = width * canvas.unit / shot.scale
    draw_strokes(canvas.surface, shot.lens, strokes(points[:-1], points[1:], meters, color))


def draw_points(
    canvas: Canvas, shot: Shot, layout: BuiltDesign, selection: Sequence[int], hovered: int | None
) -> None:
    design = layout.design
    if selection[1:]:
        loop, (first, last) = design.line.loop, design.line.samples[[selection[0], selection[-1]]]
        stretch = np.roll(loop, -first)[: (last - first) % len(loop) + 2]
        draw_line(canvas, shot, stretch, 4, palette.ACCENT)
    _draw_start(canvas, shot.to_screen(design.places[0]) / canvas.unit, design.headings[0])
    for index in np.flatnonzero(shot.sees(design.places, 0.0)).tolist():
        pixel, is_selected = shot.to_screen(design.places[index]) / canvas.unit, index in selection
        center, radius = (pixel.real, pixel.imag), 7 if is_selected or index == hovered else 4.5
        canvas.dot(center, radius + 1.8, palette.NIGHT)
        canvas.dot(center, radius, palette.ACCENT if is_selected else palette.TEXT)


def _draw_start(canvas: Canvas, start: complex, heading: complex) -> None:
    """The line, and an arrow along the road."""
    way = heading.conjugate()
    tip = start + 46 * way
    starts = [start - 16j * way, tip, tip, tip]
    ends = [start + 16j * way, tip - 32 * way, tip - way * (9 + 7j), tip - way * (9 - 7j)]
    for width, color in ((6, palette.NIGHT), (3, palette.TEXT)):
        canvas.lines(starts, ends, width, color)


def draw_faults(canvas: Canvas, shot: Shot, layout: BuiltDesign) -> None:
    loop, widths, _ = layout.design.line
    for _, samples in layout.faults:
        width = max(9.0, widths[samples].sum(axis=1).max() * shot.scale / canvas.unit)
        stretch = loop[np.append(samples, (samples[-1] + 1) % len(loop))]
        draw_line(canvas, shot, stretch, width, palette.BAD)


def draw_labels(
    canvas: Canvas, shot: Shot, labels: Sequence[tuple[complex, str]], note: Box
) -> None:
    """Each is kept in sight, with a line to its place. One that would hide another is left out."""
    clear, shown = clear_box(canvas), list[tuple[Box, str]]()
    clear.height = note.top - GAP - clear.top
    for place, text in labels[:MOST_LABELS]:
        pixel, width = shot.to_screen(place) / canvas.unit, canvas.measure(text, 16) + 18
        box = canvas.place(width, 26, midbottom=(pixel.real, pixel.imag - 26)).clamp(clear)
        if not any(box.colliderect(other) for other, _ in shown):
            shown.append((box, text))
            canvas.lines([pixel], [complex(*box.center)], 2, palette.CURB_RED)
    for box, text in shown:
        canvas.panel(box, palette.CURB_RED)
        canvas.text(text, 16, center=box.center)
