"""Pictures of tracks: one map, a gallery, or the generator's stages."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import shapely
from PIL import Image, ImageDraw, ImageFont

from racesim.support.files import ASSETS
from racesim.track import plan
from racesim.track.generate.stage import Stage
from racesim.track.geometry import Floats, to_xy
from racesim.track.plan import PlanShape
from racesim.track.shape import TrackShape

OVERSAMPLING = 3  # Pillow draws no smooth edges, so draw large and shrink
PICTURE_WIDTH = 1600  # pixels
PICTURE_ASPECT = 1.5  # about how much wider than high
PANEL_ASPECT = 4 / 3
SMALLEST_PANEL = 260  # pixels wide
MARGIN, TITLE_SIZE = 0.07, 0.065  # as shares of a panel's height
LARGEST_TITLE = 44  # pixels
DOT_RADIUS, LINE_RADIUS = 0.009, 0.003  # as shares of a stage's extent


class Panel(NamedTuple):
    title: str
    caption: str
    shapes: list[PlanShape]


def track_panel(track: TrackShape) -> Panel:
    return Panel(track.name, plan.caption(track), plan.plan_shapes(track))


def stage_panels(track: TrackShape, stages: list[Stage]) -> list[Panel]:
    panels = [
        Panel(f"{number}. {stage.title}", "", _stage_shapes(stage))
        for number, stage in enumerate(stages, start=1)
    ]
    return [*panels, track_panel(track)._replace(title=f"{len(stages) + 1}. Borders and pit lane")]


def _stage_shapes(stage: Stage) -> list[PlanShape]:
    extent = np.ptp(to_xy(np.r_[stage.points, stage.outline]), axis=0).max()
    ends = to_xy(np.column_stack([stage.outline, np.roll(stage.outline, -1)]))
    lines = shapely.buffer(shapely.linestrings(ends), LINE_RADIUS * extent, quad_segs=2)
    dots = shapely.buffer(shapely.points(to_xy(stage.points)), DOT_RADIUS * extent)
    return [
        PlanShape(shapely.get_coordinates(each), color)
        for layer, color in ((lines, plan.INK), (dots, plan.ACCENT))
        for each in np.atleast_1d(layer)
    ]


def draw_panels(panels: Sequence[Panel]) -> Image.Image:
    """The panels in a grid."""
    columns = min(len(panels), math.ceil(math.sqrt(len(panels) * PICTURE_ASPECT / PANEL_ASPECT)))
    if math.isqrt(len(panels)) ** 2 == len(panels):
        columns = math.isqrt(len(panels))
    width = max(SMALLEST_PANEL, PICTURE_WIDTH // columns)
    height = round(width / PANEL_ASPECT)
    rows = math.ceil(len(panels) / columns)
    picture = Image.new("RGB", (columns * width, rows * height), plan.PAPER)
    for index, panel in enumerate(panels):
        row, column = divmod(index, columns)
        picture.paste(draw_panel(panel, (width, height)), (column * width, row * height))
    return picture


def draw_panel(panel: Panel, size: tuple[int, int]) -> Image.Image:
    width, height = (OVERSAMPLING * side for side in size)
    image = Image.new("RGB", (width, height), plan.PAPER)
    pen = ImageDraw.Draw(image)
    margin, text = MARGIN * height, min(TITLE_SIZE * height, LARGEST_TITLE * OVERSAMPLING)
    font = ASSETS / "fonts" / "BarlowSemiCondensed-SemiBold.ttf"
    pen.text((margin, margin / 2), panel.title, plan.INK, ImageFont.truetype(font, text))
    caption_font = ImageFont.truetype(font, 0.8 * text)
    pen.text((margin, margin / 2 + 1.2 * text), panel.caption, plan.FAINT_INK, caption_font)

    frame = np.array([[margin, margin + 2 * text], [width - margin, height - margin]])
    for outline, color in fit_shapes(panel.shapes, frame):
        pen.polygon(outline.ravel().tolist(), fill=color)
    return image.reduce(OVERSAMPLING)


def fit_shapes(shapes: list[PlanShape], frame: Floats) -> list[PlanShape]:
    """The shapes, north up, in the middle of a frame given by two corners in pixels."""
    everything = np.concatenate([shape.outline for shape in shapes])
    low, high = everything.min(axis=0), everything.max(axis=0)
    scale = ((frame[1] - frame[0]) / (high - low)).min() * np.array([1, -1])
    return [
        PlanShape((outline - (low + high) / 2) * scale + frame.mean(axis=0), color)
        for outline, color in shapes
    ]
