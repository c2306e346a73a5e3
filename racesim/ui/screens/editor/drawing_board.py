"""The editor's picture of the world: the view, the road, and a map to trace."""

from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import chain, pairwise
from pathlib import Path

import numpy as np
import pygame
from PIL import Image, ImageOps

from racesim.editor.building import BuiltDesign
from racesim.editor.design import Design
from racesim.editor.workbench import Workbench
from racesim.game.medals import ace_lap
from racesim.support.errors import InputError
from racesim.track.geometry import Indices, Points, from_xy, runs
from racesim.track.racing_line import racing_line
from racesim.ui.draw import palette
from racesim.ui.draw.camera import Shot, framing
from racesim.ui.draw.shapes import Painting, draw_strokes, strokes
from racesim.ui.world.road_shapes import RoadShapes
from racesim.ui.world.scenery import Scenery
from racesim.ui.world.site import Site
from racesim.ui.world.themes import THEMES, Theme

SCALES = (0.02, 30.0)  # pixels for each meter
LARGEST_MAP = 4096  # pixels
ROAD_OVER_MAP = 0.55  # its opacity
FILL, MARGIN = 0.87, 21.7  # of the picture that the whole track takes, with so many m round it
OVERLAP = 3  # samples by which a redrawn stretch reaches over the rest


@dataclass(frozen=True)
class Tracing:
    picture: pygame.Surface
    center: complex
    meters: float
    """For each of its pixels."""

    def scaled(self, factor: float) -> "Tracing":
        return replace(self, center=self.center * factor, meters=self.meters * factor)


class DrawingBoard:
    """Scenery takes a moment to lay out. Until it is ready, what has changed is painted over it."""

    def __init__(self, bench: Workbench) -> None:
        self.center, self.scale = 0j, 1.0
        self.tracing: Tracing | None = None
        self.lap_seconds_a_meter: float | None = None
        self._bench = bench
        self._worker = ThreadPoolExecutor(1)
        self._job: (
            tuple[BuiltDesign, Future[Scenery], Future[tuple[float | None, Points]]] | None
        ) = None
        self._shown: tuple[BuiltDesign, Scenery] | None = None
        self._line: tuple[BuiltDesign, Points] | None = None
        self._patch: tuple[object, Painting] | None = None

    def shot(self, size: tuple[int, int]) -> Shot:
        return Shot(size, self.center, self.scale)

    def place_of(self, pixel: tuple[float, float], size: tuple[int, int]) -> complex:
        return self.center + (complex(*pixel) - complex(*size) / 2).conjugate() / self.scale

    def zoom(self, factor: float, about: complex) -> None:
        scale = max(SCALES[0], min(SCALES[1], self.scale * factor))
        self.center, self.scale = about + (self.center - about) * self.scale / scale, scale

    def show_all(self, size: tuple[int, int], clear: pygame.Rect) -> None:
        """In the part of the window that is `clear` of panels."""
        whole = self.whole_track(clear.size)
        self.scale = whole.scale
        self.center += whole.center - self.place_of(clear.center, size)

    def whole_track(self, size: tuple[int, int]) -> Shot:
        return framing(self._bench.design.line.loop, size, FILL, MARGIN)

    def trace(self, path: Path, size: tuple[int, int], clear: pygame.Rect) -> None:
        try:
            with Image.open(path) as file:
                image = ImageOps.exif_transpose(file).convert("RGBA")
        except Exception as error:  # a damaged picture can make Pillow raise anything
            raise InputError(f"{path.name} is no track, and no picture that can be read") from error
        image.thumbnail((LARGEST_MAP, LARGEST_MAP))
        paper = Image.alpha_composite(Image.new("RGBA", image.size, "white"), image).convert("RGB")
        meters = min(clear.width / image.width, clear.height / image.height) / self.scale
        picture = pygame.image.frombytes(paper.tobytes(), paper.size, "RGB")
        self.tracing = Tracing(picture, self.place_of(clear.center, size), meters)

    def catch_up(self) -> None:
        """Call this in each frame in which nothing is being dragged."""
        if self._job:
            begun, scenery, lap = self._job
            if scenery.done():
                self._shown = begun, scenery.result()
            if not lap.done():
                return
            self._job = None
            seconds, line = lap.result()
            self.lap_seconds_a_meter = seconds and seconds / begun.road.length
            self._line = begun, line
        layout = self._bench.layout
        if not layout.faults and not (self._line and self._line[0] is layout):
            track, theme = layout.track, THEMES[self._bench.theme]
            scenery = self._worker.submit(Scenery, track, theme, layout.design.size)
            lap = self._worker.submit(lambda: (ace_lap(track), from_xy(racing_line(layout.road))))
            self._job = layout, scenery, lap

    def draw(
        self, surface: pygame.Surface, shot: Shot, shows_line: bool = False, shows_road: bool = True
    ) -> None:
        layout, theme = self._bench.layout, THEMES[self._bench.theme]
        backing = None if self.tracing or not shows_road else self._backing_for(layout)
        if backing:
            backing[1].draw(surface, shot)
        else:
            surface.fill(theme.ground)
        if self.tracing:
            _draw_tracing(surface, shot, self.tracing)
        if shows_road and not (backing and backing[0] is layout):
            key = layout, backing
            if not self._patch or self._patch[0] != key:
                self._patch = key, _patch(layout, backing[0] if backing else None, theme)
            self._patch[1].draw(surface, shot.lens, ROAD_OVER_MAP if self.tracing else 1.0)
        if shows_line and shows_road and self._line and self._line[0] is layout:
            line, width = self._line[1], max(0.5, 2 / shot.scale)
            draw_strokes(surface, shot.lens, strokes(line, np.roll(line, -1), width, palette.GOOD))

    def close(self) -> None:
        self._worker.shutdown(wait=False, cancel_futures=True)

    def _backing_for(self, layout: BuiltDesign) -> tuple[BuiltDesign, Scenery] | None:
        """The last scenery, if enough of its road is still there."""
        if self._shown and _looks_of(self._shown[0].design) == _looks_of(layout.design):
            kept = set(self._shown[0].design.points) & set(layout.design.points)
            return self._shown if 2 * len(kept) > len(layout.design.points) else None
        return None


def _looks_of(design: Design) -> object:
    return design.theme, design.size


def _patch(layout: BuiltDesign, earlier: BuiltDesign | None, theme: Theme) -> Painting:
    with np.errstate(all="ignore"):
        shapes = RoadShapes(Site(layout.road), theme)
        if earlier is None:
            patch = shapes.stretch(np.arange(len(layout.road.centerline) + 2))
        else:
            old = _road_shapes(earlier, theme)
            gone = _changes(earlier.design, layout.design)
            new = _changes(layout.design, earlier.design)
            patch = [*chain(*map(old.footprint, gone), *map(shapes.stretch, new))]
        painting = Painting(patch)
    painting.light(theme.light)
    return painting


@lru_cache(maxsize=1)
def _road_shapes(layout: BuiltDesign, theme: Theme) -> RoadShapes:
    return RoadShapes(Site(layout.track), theme)


def _changes(design: Design, other: Design) -> list[Indices]:
    """The samples of each stretch of one design that the other does not have."""
    theirs = set(pairwise(other.points + other.points[:1]))
    is_new = np.array([each not in theirs for each in pairwise(design.points + design.points[:1])])
    count, samples = len(design.line.loop), design.line.samples
    spans = [(samples[run[0]], samples[(run[-1] + 1) % len(samples)]) for run in runs(is_new)]
    return [
        first + np.arange(-OVERLAP, (last - first - 1) % count + 2 + OVERLAP)
        for first, last in spans
    ]


def _draw_tracing(surface: pygame.Surface, shot: Shot, tracing: Tracing) -> None:
    zoom = tracing.meters * shot.scale
    corner = shot.to_screen(tracing.center) - complex(*tracing.picture.size) * zoom / 2
    seen = pygame.FRect(
        -corner.real / zoom, -corner.imag / zoom, surface.width / zoom, surface.height / zoom
    )
    part = pygame.Rect(seen).inflate(4, 4).clip(tracing.picture.get_rect())
    if part.width * zoom >= 1 and part.height * zoom >= 1:
        size = round(part.width * zoom), round(part.height * zoom)
        picture = _enlarged(tracing.picture, tuple(part), size)
        surface.blit(picture, (corner.real + part.x * zoom, corner.imag + part.y * zoom))


@lru_cache(maxsize=1)
def _enlarged(
    picture: pygame.Surface, part: tuple[int, ...], size: tuple[int, int]
) -> pygame.Surface:
    return pygame.transform.smoothscale(picture.subsurface(part), size)
