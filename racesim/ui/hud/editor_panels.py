"""What the editor draws over the world: points, faults, figures and its buttons."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from racesim.editor.building import Layout
from racesim.track.geometry import Points
from racesim.ui.draw import palette
from racesim.ui.draw.camera import Shot
from racesim.ui.draw.canvas import Box, Canvas
from racesim.ui.draw.shapes import draw_strokes, strokes
from racesim.ui.hud.panels import MARGIN, PADDING

TOOLBAR, STATUS_HEIGHT, FOOT = 206, 52, 58
MOST_LABELS = 6


class Tool(NamedTuple):
    label: str
    key: str
    is_lit: bool = False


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
        canvas.panel(
            box,
            palette.ACCENT
            if tool.is_lit
            else palette.HIGHLIGHT
            if box.collidepoint(pointer)
            else palette.TILE,
        )
        canvas.text(
            tool.label,
            17,
            palette.NIGHT if tool.is_lit else palette.TEXT,
            midleft=(box.left + 9, box.centery),
        )
        canvas.text(
            tool.key,
            15,
            palette.NIGHT if tool.is_lit else palette.ACCENT,
            midright=(box.right - 9, box.centery),
        )


def draw_status(canvas: Canvas, title: str, figures: Sequence[tuple[str, str]]) -> None:
    clear = clear_box(canvas)
    box = Box(clear.left, MARGIN, clear.width, STATUS_HEIGHT)
    canvas.panel(box)
    for column, (label, reading) in enumerate(reversed(figures)):
        x = box.right - PADDING - 96 * column
        canvas.text(label.upper(), 13, palette.FAINT_TEXT, midright=(x, box.top + 14))
        canvas.text(reading, 21, midright=(x, box.top + 35))
    canvas.text(
        title,
        24,
        bold=True,
        room=box.width - 96 * len(figures) - 16,
        midleft=(box.left + PADDING, box.centery),
    )


def draw_note(canvas: Canvas, text: str, color: palette.Color) -> None:
    clear = clear_box(canvas)
    lines = canvas.wrap(text, 17, clear.width - 2 * PADDING, most=3)
    box = canvas.place(
        clear.width, 14 + 21 * len(lines), bottomleft=(clear.left, canvas.box.bottom - MARGIN)
    )
    canvas.panel(box)
    for row, line in enumerate(lines):
        canvas.text(
            line,
            17,
            color,
            room=box.width - 2 * PADDING,
            center=(box.centerx, box.top + 17 + 21 * row),
        )


def draw_line(
    canvas: Canvas, shot: Shot, points: Points, width: float, color: tuple[int, ...]
) -> None:
    draw_strokes(
        canvas.surface,
        shot.lens,
        strokes(points[:-1], points[1:], width * canvas.unit / shot.scale, color),
    )


def draw_points(
    canvas: Canvas, shot: Shot, layout: Layout, selection: Sequence[int], hovered: int | None
) -> None:
    design = layout.design
    loop, samples = design.line.loop, design.line.samples
    if selection[1:]:
        first, last = samples[selection[0]], samples[selection[-1]]
        draw_line(
            canvas, shot, np.roll(loop, -first)[: (last - first) % len(loop) + 2], 4, palette.ACCENT
        )
    start, way = shot.to_screen(design.places[0]) / canvas.unit, design.headings[0].conjugate()
    tip = start + way * (46 - 18j)
    for width, color in ((6, palette.NIGHT), (3, palette.TEXT)):
        canvas.lines(
            [start - 20j * way, tip, tip, tip],
            [start + 20j * way, tip - 34 * way, tip - way * (9 + 7j), tip - way * (9 - 7j)],
            width,
            color,
        )
    for index in np.flatnonzero(shot.sees(design.places, 0.0)).tolist():
        pixel, radius = (
            shot.to_screen(design.places[index]) / canvas.unit,
            7 if index == hovered or index in selection else 4.5,
        )
        canvas.dot((pixel.real, pixel.imag), radius + 1.8, palette.NIGHT)
        canvas.dot(
            (pixel.real, pixel.imag), radius, palette.ACCENT if index in selection else palette.TEXT
        )


def draw_faults(canvas: Canvas, shot: Shot, layout: Layout) -> None:
    loop, widths, _ = layout.design.line
    for fault in layout.faults:
        width = max(9.0, widths[fault.samples].sum(axis=1).max() * shot.scale / canvas.unit)
        draw_line(
            canvas,
            shot,
            loop[np.append(fault.samples, (fault.samples[-1] + 1) % len(loop))],
            width,
            palette.BAD,
        )


def draw_labels(canvas: Canvas, shot: Shot, labels: Sequence[tuple[complex, str]]) -> None:
    """Each is kept in sight, with a line to its place. One that would hide another is left out."""
    taken: list[Box] = []
    for place, text in labels[:MOST_LABELS]:
        pixel = shot.to_screen(place) / canvas.unit
        box = canvas.place(
            canvas.measure(text, 16) + 18, 26, midbottom=(pixel.real, pixel.imag - 26)
        ).clamp(clear_box(canvas))
        if box.collidelist(taken) < 0:
            taken.append(box)
            canvas.lines([pixel], [complex(*box.center)], 2, palette.CURB_RED)
            canvas.panel(box, palette.CURB_RED)
            canvas.text(text, 16, center=box.center)
