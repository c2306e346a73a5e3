"""One or two things to remember a track by. Each is drawn on a plot, with the road at −x."""

from collections.abc import Iterator

import numpy as np

from racesim.ui.draw import palette
from racesim.ui.draw.palette import NAMED_PAINTS, SHADOW, Color
from racesim.ui.draw.shapes import CIRCLE, Shape, disc, slab, stretched
from racesim.ui.world.crews import person
from racesim.ui.world.crowds import gather, round_tent
from racesim.ui.world.houses import cottage
from racesim.ui.world.site import Site
from racesim.ui.world.themes import Theme

WANTED = 2
WATER, WOOD, QUAY = (44, 138, 186), (150, 108, 68), (196, 192, 182)
BLOSSOM, CABIN_ROOFS = (
    ((238, 160, 190), (246, 196, 212), (226, 132, 48)),
    ((150, 52, 44), (96, 70, 56)),
)
CROWN = np.exp(2j * np.pi * np.arange(40) / 40) * np.resize([0.8, 0.94, 1, 1, 0.94], 40)
HULL = np.array([-1 - 0.3j, 0.35 - 0.34j, 1, 0.35 + 0.34j, -1 + 0.3j])
WING = np.array([0.3, 0.16 + 1j, -0.02 + 1j, -0.1, -0.02 - 1j, 0.16 - 1j])
FANS, CROWD_REACH = 420, 16  # that come, and samples either way
SPAN_WIDTH = 3.4  # m

Random = np.random.Generator


class Landmarks:
    """`shapes` stand on the ground, and those `overhead` go over the cars."""

    def __init__(self, site: Site, theme: Theme) -> None:
        self.names: list[str] = []
        self.shapes: list[Shape] = []
        self.overhead: list[Shape] = []
        for name in site.rng.permutation(theme.landmarks).tolist():
            if name == "footbridge" and site.track.walls:
                continue  # a pier could stand on the next lane, and look like an obstacle
            if name == "footbridge":
                self.overhead = shapes = list(_footbridge(site, theme))
            elif name == "crowd":
                self.shapes += (shapes := list(_crowd(site)))
            else:
                radius, draw = ON_PLOTS[name]
                self.shapes += (shapes := list(site.on_free_plot(radius, draw(site.rng))))
            if shapes:
                self.names.append(name)
            if len(self.names) == WANTED:
                break


def _crowd(site: Site) -> Iterator[Shape]:
    """Round the outside of the tightest corner."""
    return gather(site, int(abs(site.track.curvature).argmax()), FANS, CROWD_REACH)


def _footbridge(site: Site, theme: Theme) -> Iterator[Shape]:
    """Over the straightest place away from the start, where it hides no corner."""
    track = site.track
    bends = np.convolve(abs(track.curvature), np.ones(25), "same") + abs(track.pit_offsets[:, 1])
    first = len(bends) // 5
    sample = first + int(bends[first:-first].argmin())
    left, right = (site.beside(sample, side, SPAN_WIDTH) for side in (1, -1))
    middle, across, span = (left + right) / 2, site.normals[sample], abs(left - right)
    yield slab(middle + 1.6 - 1.6j, across, span, SPAN_WIDTH, SHADOW)
    yield slab(middle, across, span, SPAN_WIDTH, theme.curb)
    yield slab(middle, across, span, 0.6 * SPAN_WIDTH, palette.ROOF[0])
    for end in (left, right):
        site.take(end, SPAN_WIDTH)
        yield slab(end, across, SPAN_WIDTH, 1.5 * SPAN_WIDTH, palette.shade(theme.curb, 0.75))


def _harbor(rng: Random) -> Iterator[Shape]:
    yield slab(0, 1, 62, 66, QUAY)
    yield slab(0, 1, 58, 62, WATER)
    for jetty in (-20j, 0j, 20j):
        yield slab(jetty - 9, 1, 40, 1.6, WOOD)
        for berth in np.arange(-25, 10, 5.5):
            if rng.random() >= 0.85:
                continue  # an empty berth
            for way in (1j, -1j):
                size = rng.uniform(3.0, 4.3)
                middle = berth + jetty + way * (size + 1)
                yield Shape(middle + way * size * HULL, palette.PAINT)
                yield Shape(middle + way * size * (0.5 * HULL - 0.1), _any_paint(rng))


def _fair(rng: Random) -> Iterator[Shape]:
    yield disc(0, 22, QUAY)
    yield from round_tent(-7, 10, palette.CURB_RED)
    for place in (6 + 12j, 12, 6 - 12j):
        yield from round_tent(place, 5, _any_paint(rng))


def _grove(rng: Random) -> Iterator[Shape]:
    color = BLOSSOM[rng.integers(len(BLOSSOM))]
    places = 22 * np.sqrt(rng.random(46)) * np.exp(2j * np.pi * rng.random(46))
    yield from (Shape(place + 1 - 1j + 3.8 * CROWN, SHADOW) for place in places)
    for place in places:
        for light, radius in ((0.8, 3.8), (0.96, 2.9), (1.08, 1.6)):
            yield Shape(
                place + radius * np.exp(6j * rng.random()) * CROWN, palette.shade(color, light)
            )


def _village(rng: Random) -> Iterator[Shape]:
    for place in (-13 - 9j, -14 + 7j, 0j, 1 + 16j, -1 - 17j, 14 - 7j, 13 + 9j):
        roof = CABIN_ROOFS[rng.integers(len(CABIN_ROOFS))]
        yield from cottage(place, np.exp(1j * rng.uniform(1, 2)), rng.uniform(8, 11), 6.5, roof)


def _paddock(rng: Random) -> Iterator[Shape]:
    yield slab(0, 1, 15, 21, palette.PIT_ASPHALT)
    for bay in np.arange(-8, 9, 4) * 1j:
        yield from round_tent(bay - 5, 1.8, _any_paint(rng))
        yield slab(bay + 3, 1, 6, 2.2, palette.PAINT)
        yield slab(bay + 5, 1, 0.9, 1.9, palette.GAUGE)
        yield from person(bay - 2 + 1j, -1, _any_paint(rng))


def _airplanes(rng: Random) -> Iterator[Shape]:
    for place in (-6j, 6j):
        for shift, color in ((0.5 - 0.5j, SHADOW), (0, palette.PAINT)):
            yield Shape(place + shift - 5.2 * WING, color)
            yield Shape(place + shift + 4.2 - 1.9 * WING, color)
        yield Shape(place + 0.8 + stretched(CIRCLE, 4.3, 0.65), _any_paint(rng))
        yield Shape(place - 1.2 + stretched(CIRCLE, 0.9, 0.45), palette.GAUGE)


def _desks(rng: Random) -> Iterator[Shape]:
    for place in (-1.5j, 0j, 1.5j):
        yield slab(place - 0.6, 1, 0.8, 1.4, palette.PAINT)
        yield slab(place - 0.55, 1, 0.3, 0.4, palette.GAUGE)
        yield slab(place - 0.72, 1, 0.08, 0.4, palette.RAY)
        yield from (
            each._replace(points=place + 0.1 + 0.6 * each.points)
            for each in person(0, -1, _any_paint(rng))
        )


def _mats(rng: Random) -> Iterator[Shape]:
    for place, color in ((-0.55j, (40, 96, 200)), (0.55j, (30, 150, 110))):
        yield slab(place + 0.3, 1, 1.9, 1.0, color)
    for place in -1.1 + rng.uniform(-0.2, 0.2, 3) + np.array([-0.6j, 0, 0.6j]):
        yield disc(place, 0.12, (232, 116, 36))


def _any_paint(rng: Random) -> Color:
    return NAMED_PAINTS[rng.integers(len(NAMED_PAINTS) - 2)]


ON_PLOTS = {  # the radius of its plot in true meters, as its shapes are
    "harbor": (40.0, _harbor),
    "fair": (22.0, _fair),
    "grove": (26.0, _grove),
    "village": (23.0, _village),
    "paddock": (12.0, _paddock),
    "airplanes": (11.0, _airplanes),
    "desks": (2.2, _desks),
    "mats": (1.5, _mats),
}
