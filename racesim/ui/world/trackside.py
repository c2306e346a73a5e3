"""Grandstands, and the specks that give the ground its grain."""

from collections.abc import Iterator

import numpy as np

from racesim.track.geometry import Floats, Points, from_xy, unit
from racesim.track.gravel import NARROWEST_TRAP, TRAP_RADIUS
from racesim.ui.draw import palette
from racesim.ui.draw.shapes import RECTANGLE, Shape, Specks, slab
from racesim.ui.world.site import Site
from racesim.ui.world.themes import Theme

PEBBLE = 0.22  # m
PEBBLES_PER_SAMPLE, FLECKS_PER_SAMPLE = 12, 3
STAND_LENGTH, STAND_SETBACK, TIER, ROOF = 42.0, 3.5, 1.5, 3.2  # m
TIERS = 5
STAND_SPACING = 420.0  # m of the lap for each stand away from the start
MAIN_STANDS = (-70.0, -24.0, 22.0)  # m from the start line
SEAT, AISLE = 1.2, 1.3  # m wide
AISLES = np.array([-7.2, 7.2])  # m from the middle of a stand
ATTENDANCE = 0.84  # share of the seats that are taken
TIER_COLORS = ((112, 120, 134), (100, 108, 122))
PAINTS = ((206, 56, 48), (44, 100, 206), (240, 176, 40), (40, 150, 110), (236, 122, 40))
AWNINGS = 14  # stripes along a roof
LEAST_SPECK_SCALE = 2.5  # pixels for each meter


class Trackside:
    """`shapes` lie under the road and its barriers, and pebbles are `specks`."""

    def __init__(self, site: Site, theme: Theme) -> None:
        self._site, self._theme, self._track, self._rng = site, theme, site.track, site.rng
        self._batches: list[tuple[Points, Floats]] = []
        has_stands = theme.has_spectators and (self._track.surfaces == "asphalt").all()
        for trap in site.layers.gravel():
            self._scatter_pebbles(trap.left, trap.right)
        self.shapes = list(self._stands()) if has_stands else []
        self._fleck_the_road()
        outlines, colors = map(np.concatenate, zip(*self._batches, strict=True))
        self.specks = Specks(outlines, colors, LEAST_SPECK_SCALE)

    def _scatter_pebbles(self, left: Points, right: Points) -> None:
        cells = np.flatnonzero(abs(right - left)[:-1] > NARROWEST_TRAP).repeat(PEBBLES_PER_SAMPLE)
        along, across = self._rng.uniform(0.05, 0.95, (2, len(cells)))
        near, far = (
            edge[cells] + along * (edge[cells + 1] - edge[cells]) for edge in (left, right)
        )
        colors = [palette.shade(self._theme.gravel, light) for light in (0.84, 1.14)]
        self._add_specks(near + across * (far - near), PEBBLE, np.array(colors))

    def _fleck_the_road(self) -> None:
        """Plain asphalt would not seem to move."""
        counts = np.where(self._track.surfaces == "asphalt", FLECKS_PER_SAMPLE, PEBBLES_PER_SAMPLE)
        samples = np.arange(len(self._site.center)).repeat(counts)
        left, right = (self._track.widths[samples] - 1).T
        along = 1j * self._rng.uniform(-1, 1, len(samples))
        across = self._rng.uniform(-right, left)
        places = self._site.center[samples] + self._site.normals[samples] * (across + along)
        self._add_specks(places, PEBBLE, np.array([(255, 255, 255, 22), (0, 0, 0, 34)]))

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
        along = np.linspace(-0.5, 0.5, 7) * STAND_LENGTH
        depths = np.array([0, TIERS * TIER + ROOF])
        built = 0
        for sample, side in sites:
            outward = side * self._site.normals[sample]
            front = self._site.beside(sample, side, STAND_SETBACK)
            footprint = front + outward * np.add.outer(depths, 1j * along)
            if built < len(MAIN_STANDS) + wanted and self._site.room(footprint.ravel()).min() > 0:
                built += 1
                for place in footprint.mean(axis=0):
                    self._site.take(place, depths[1] / 2 + 1)
                yield from self._stand(front, outward)

    def _stand(self, front: complex, outward: complex) -> Iterator[Shape]:
        def strip(start: float, depth: float, color: tuple[int, ...], shift: complex = 0) -> Shape:
            ends = start + depth / 2 + 0.5j * STAND_LENGTH * np.array([-1, 1])
            return Shape(front + shift + outward * ends, color, depth)

        seating, paint = TIERS * TIER, PAINTS[self._rng.integers(len(PAINTS))]
        yield strip(0, seating + ROOF, palette.SHADOW, 1.2 - 1.2j)
        for tier in range(TIERS):
            yield strip(tier * TIER, TIER + 0.1, TIER_COLORS[tier % 2])
            yield strip((tier + 0.62) * TIER, 0.3 * TIER, palette.mix(paint, TIER_COLORS[0], 0.5))
        for aisle in AISLES:
            middle = front + outward * complex(seating / 2, aisle)
            yield slab(middle, outward, seating, AISLE, palette.RAIL)
        yield strip(-0.4, 0.5, paint)
        yield strip(seating, ROOF, palette.ROOF[0])
        for stripe in range(0, AWNINGS, 2):
            middle = complex(seating + ROOF / 2, ((stripe + 1) / AWNINGS - 0.5) * STAND_LENGTH)
            yield slab(front + outward * middle, outward, ROOF, STAND_LENGTH / AWNINGS, paint)
        yield strip(seating + ROOF / 2, ROOF / 2, palette.SHADOW)
        seats = np.arange(SEAT, STAND_LENGTH - SEAT / 2, SEAT) - STAND_LENGTH / 2
        seats = seats[abs(np.subtract.outer(seats, AISLES)).min(axis=1) > AISLE / 2]
        places = np.add.outer((np.arange(TIERS) + 0.55) * TIER, 1j * seats).ravel()
        self._site.seat(
            front + outward * places[self._rng.random(len(places)) < ATTENDANCE], -outward
        )

    def _add_specks(self, places: Points, size: float, colors: Floats) -> None:
        turns = unit(from_xy(self._rng.normal(size=(len(places), 2))))
        colors = np.array([(*color, 255)[:4] for color in colors])
        chosen = colors[self._rng.integers(len(colors), size=len(places))]
        self._batches.append((places[:, None] + size * np.outer(turns, RECTANGLE), chosen))
