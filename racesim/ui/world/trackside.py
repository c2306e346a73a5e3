"""Gravel traps and grandstands."""

from collections.abc import Iterator

import numpy as np
import pygame
from scipy.spatial import KDTree

from racesim.track.geometry import Floats, Points, from_xy, runs, to_xy, unit
from racesim.track.gravel import NARROWEST_TRAP, TRAP_RADIUS, gravel_edges
from racesim.track.model import Track
from racesim.ui.draw import theme
from racesim.ui.draw.camera import Shot
from racesim.ui.draw.shapes import Shape, draw_strokes, pieces, strokes

PEBBLE, PEBBLES_PER_SAMPLE = 0.22, 5  # m
STAND_LENGTH, STAND_SETBACK, TIER, ROOF = 42.0, 3.5, 1.1, 3.2  # m
TIERS = 6
STAND_SPACING = 420.0  # m of the lap for each stand away from the start
MAIN_STANDS = (-70.0, -24.0, 22.0)  # m from the start line
SEAT, FAN, ATTENDANCE = 0.8, 0.5, 0.78  # m, m, and the share of the seats taken
TIER_COLORS = ((150, 155, 163), (128, 133, 142))
LEAST_SPECK_SCALE = 2.5  # pixels for each meter


class Trackside:
    """`shapes` lie under the road and its barriers; pebbles and fans are drawn as specks."""

    def __init__(self, track: Track, rng: np.random.Generator) -> None:
        self._track, self._rng = track, rng
        self._center = from_xy(track.centerline)
        self._normals = from_xy(track.offset_line(1.0)) - self._center
        self._nearest = KDTree(track.centerline)
        self._specks = [strokes([], [], 0, theme.BLACK)]
        self.stands: list[complex] = []
        """The middle of each."""
        self.shapes = [*self._traps(0, 1), *self._traps(1, -1), *self._stands()]
        self._all_specks = np.concatenate(self._specks).view(self._specks[0].dtype)

    def draw_specks(self, surface: pygame.Surface, shot: Shot) -> None:
        if shot.scale > LEAST_SPECK_SCALE:
            draw_strokes(surface, shot.lens, self._all_specks)

    def _traps(self, column: int, side: int) -> Iterator[Shape]:
        track = self._track
        near, far = gravel_edges(track)[:, column], track.barriers[:, column]
        for run in runs(np.isfinite(near)):
            edges = [
                self._center[run] + self._normals[run] * side * each[run] for each in (near, far)
            ]
            for piece in pieces(np.arange(len(run))):
                inner, outer = (edge[piece] for edge in edges)
                yield Shape(np.concatenate([inner, outer[::-1]]), theme.GRAVEL)
            self._scatter_pebbles(*edges)

    def _scatter_pebbles(self, inner: Points, outer: Points) -> None:
        cells = np.flatnonzero(abs(outer - inner)[:-1] > NARROWEST_TRAP).repeat(PEBBLES_PER_SAMPLE)
        along, across = self._rng.uniform(0.05, 0.95, (2, len(cells)))
        near, far = (
            edge[cells] + along * (edge[cells + 1] - edge[cells]) for edge in (inner, outer)
        )
        self._add_specks(near + across * (far - near), PEBBLE, np.array(theme.PEBBLES))

    def _stands(self) -> Iterator[Shape]:
        """Across from the pits, and outside some of the corners."""
        track, lane = self._track, self._track.pit_lane
        corners = np.flatnonzero(abs(track.curvature) > 1 / TRAP_RADIUS)
        wanted = round(track.length / STAND_SPACING) if len(corners) else 0
        sites = [(round(each / track.spacing), -lane.sign if lane else 1) for each in MAIN_STANDS]
        sites += [
            (sample, -int(np.sign(track.curvature[sample])))
            for sample in self._rng.choice(corners, 2 * wanted)
        ]
        for sample, side in sites:
            outward = side * self._normals[sample]
            setback = track.barriers[sample, int(side < 0)] + STAND_SETBACK
            front = self._center[sample] + outward * setback
            if len(self.stands) < len(MAIN_STANDS) + wanted and self._has_room(front, outward):
                self.stands.append(front + outward * TIERS * TIER / 2)
                yield from self._stand(front, outward)

    def _has_room(self, front: complex, outward: complex) -> bool:
        along, depths = np.linspace(-0.5, 0.5, 7) * STAND_LENGTH, np.array([0, TIERS * TIER + ROOF])
        footprint = front + outward * np.add.outer(depths, 1j * along).ravel()
        distances, samples = self._nearest.query(to_xy(footprint))
        on_left = ((footprint - self._center[samples]) / self._normals[samples]).real > 0
        barriers: Floats = self._track.barriers[samples, np.where(on_left, 0, 1)]
        is_apart = all(abs(front - stand) > STAND_LENGTH + 2 for stand in self.stands)
        by_pits = (self._track.pit_offsets[samples, 1] * np.where(on_left, 1, -1) > 0).any()
        return is_apart and not by_pits and bool((distances > barriers + STAND_SETBACK / 2).all())

    def _stand(self, front: complex, outward: complex) -> Iterator[Shape]:
        def strip(start: float, depth: float, color: tuple[int, ...], shift: complex = 0) -> Shape:
            ends = (
                front
                + shift
                + outward * (start + depth / 2 + 0.5j * STAND_LENGTH * np.array([-1, 1]))
            )
            return Shape(ends, color, depth)

        seating, paint = TIERS * TIER, theme.livery(int(self._rng.integers(8)))
        yield strip(0, seating + ROOF, (0, 0, 0, 70), 1.2 - 1.2j)
        for tier in range(TIERS):
            yield strip(tier * TIER, TIER + 0.1, TIER_COLORS[tier % 2])
        yield strip(-0.4, 0.5, paint)
        yield strip(seating, ROOF, theme.ROOF[0])
        yield strip(seating, ROOF / 4, paint)
        rows, seats = (np.arange(TIERS) + 0.5) * TIER, np.arange(1, STAND_LENGTH - 0.5, SEAT)
        places = np.add.outer(rows, 1j * (seats - STAND_LENGTH / 2)).ravel()
        taken = places[self._rng.random(len(places)) < ATTENDANCE]
        clothes = np.array([*theme.FIRST_LIVERIES, theme.BLACK, paint, paint])
        self._add_specks(front + outward * taken, FAN, clothes)

    def _add_specks(self, places: Points, size: float, colors: Floats) -> None:
        half = size / 2 * unit(from_xy(self._rng.normal(size=(len(places), 2))))
        chosen = colors[self._rng.integers(len(colors), size=len(places))]
        self._specks.append(strokes(places - half, places + half, size, chosen))
