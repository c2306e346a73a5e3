"""Spectators, seen from above. They are larger than life, as the marshals are."""

import cmath
import math
from collections.abc import Iterator
from itertools import cycle

import numpy as np
import pygame

from racesim.ui.draw import palette
from racesim.ui.draw.palette import Color
from racesim.ui.draw.raster import Lens
from racesim.ui.draw.shapes import CIRCLE, Copies, Shape, disc, from_scale, slab, stretched
from racesim.ui.world.corners import tight_corners
from racesim.ui.world.site import Site

SHIRTS = (
    (226, 62, 54), (250, 250, 246), (58, 118, 226), (255, 208, 56), (246, 134, 44),
    (70, 184, 120), (236, 130, 180), (108, 196, 240), (150, 96, 200),
)  # fmt: skip
SKINS = ((250, 208, 170), (226, 168, 122), (168, 112, 74), (112, 72, 48))
HEADS = ((46, 32, 28), (112, 66, 36), (24, 22, 26), (232, 196, 104), (74, 46, 32))  # of hair
OUTFITS = 27
OCTAGON = CIRCLE[::2]
FACE = np.array([0.2 - 0.22j, 0.39 - 0.1j, 0.39 + 0.1j, 0.2 + 0.22j])  # m: what the hair leaves
BODY_SCALE, DETAIL_SCALE = 2.5, 7.0  # pixels for each meter from which they, and their arms, show
POSES, POSE_RATE = 3, 7.0  # of a cheer, and poses a second
GLANCE = 0.35  # rad by which a fan may be turned from the road
ELBOW_ROOM, DEPTHS = 1.2, (2.0, 9.0)  # m between those who stand, and m behind the barrier
KNOT, KNOT_REACH, MOST_KNOTS = 80, 6, 12  # fans at a corner, samples either way, and corners
FANS_PER_PARASOL, PARASOL = 16, 1.5  # m of radius


class Crowd:
    """All who have been seated on a site. Two in three of them cheer, or wave a flag."""

    def __init__(self, site: Site) -> None:
        places, facings = np.array(site.fans, complex).reshape(-1, 2).T
        turns = np.exp(1j * site.rng.uniform(-GLANCE, GLANCE, len(places)))
        headings = facings * turns * site.rng.uniform(0.9, 1.08, len(places))
        copies = site.rng.integers(OUTFITS, size=len(places)), places, headings
        self._bodies = Copies([_body(each) for each in range(OUTFITS)], *copies)
        self._arms = [
            Copies([list(_arms(each, pose)) for each in range(OUTFITS)], *copies)
            for pose in range(POSES)
        ]

    def light(self, color: Color) -> None:
        for painting in (self._bodies, *self._arms):
            painting.light(color)

    def draw(self, surface: pygame.Surface, lens: Lens, time: float = 0.0) -> None:
        if abs(lens[1]) >= BODY_SCALE:
            self._bodies.draw(surface, lens)
        if abs(lens[1]) >= DETAIL_SCALE:
            self._arms[int(time * POSE_RATE) % POSES].draw(surface, lens)


def _body(outfit: int) -> list[Shape]:
    """Facing along x."""
    shirt, skin = SHIRTS[outfit % len(SHIRTS)], SKINS[outfit % len(SKINS)]
    shoulders = stretched(CIRCLE[[1, 3, 5, 7, 9, 11, 13, 15]], 0.31, 0.56)
    return [
        Shape(1.2 * shoulders + 0.03, (*palette.BLACK, 130), 0, DETAIL_SCALE),
        Shape(shoulders, shirt),
        Shape(FACE, skin, 0, DETAIL_SCALE),
        Shape(0.02 + 0.26 * OCTAGON, HEADS[outfit % len(HEADS)]),
    ]


def _arms(outfit: int, pose: int) -> Iterator[Shape]:
    if outfit % 7 < 3:
        return
    swing = math.sin(math.tau * pose / POSES + outfit)
    arm = np.array([-0.07j, 0.42 - 0.06j, 0.5 - 0.12j, 0.64, 0.5 + 0.12j, 0.07j])
    for side in (1, -1):
        way = cmath.rect(0.9 + 0.2 * swing, side * (0.1 + 0.35 * swing))
        yield Shape(0.12 + 0.42j * side + way * arm, SKINS[outfit % len(SKINS)])
    if outfit % 14 == 3:
        way = cmath.rect(1, 0.5 * swing)
        yield slab(0.6 + 0.45j + way * (0.4 + 0.45j), way, 0.7, 1.0, SHIRTS[outfit % len(SHIRTS)])
        yield slab(0.6 + 0.45j + way * (0.4 + 0.45j), way, 0.22, 1.0, palette.PAINT)


def gather_at_corners(site: Site) -> Iterator[Shape]:
    corners = sorted(tight_corners(site.track), key=lambda corner: corner.radius)
    for corner in corners[:MOST_KNOTS]:
        yield from gather(site, site.track.sample_at(corner.start) + KNOT_REACH, KNOT, KNOT_REACH)


def gather(site: Site, apex: int, fans: int, reach: int) -> Iterator[Shape]:
    """Seat as many as find room outside a corner, and give the parasols that they have brought."""
    rng, lap = site.rng, len(site.center)
    side = -1 if site.track.curvature[apex % lap] > 0 else 1
    samples = (apex + rng.triangular(-reach, 0, reach, fans).round().astype(int)) % lap
    depths = rng.triangular(DEPTHS[0], *DEPTHS, fans)
    outward = side * site.normals[samples]
    offsets = site.track.barriers[samples, int(side < 0)] + depths
    places = site.center[samples] + outward * (offsets + 1j * rng.uniform(-2, 2, fans))
    is_crowded = np.tril(abs(np.subtract.outer(places, places)) < ELBOW_ROOM, -1).any(axis=1)
    fits = ~is_crowded & (site.room(places) > DEPTHS[0] - ELBOW_ROOM / 2)
    places, outward = places[fits], outward[fits]
    site.seat(places, -outward)
    behind = (places + outward * (DEPTHS[1] + PARASOL - depths[fits]))[::FANS_PER_PARASOL]
    parasols = behind[site.room(behind) > PARASOL]
    for place in (*places[::4], *parasols):
        site.take(place, 2 * ELBOW_ROOM)
    for place, color in zip(parasols, cycle(rng.permutation(SHIRTS[2:]).tolist())):
        yield from from_scale(BODY_SCALE, round_tent(place, PARASOL, color))


def round_tent(middle: complex, radius: float, color: Color) -> Iterator[Shape]:
    yield disc(middle + 0.14 * radius * (1 - 1j), radius, palette.SHADOW)
    yield disc(middle, radius, palette.PAINT)
    for first, second in CIRCLE.reshape(-1, 2):
        yield Shape(middle + radius * np.array([0, first, second]), color)
