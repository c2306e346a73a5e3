"""A town by day: its streets, the houses along them, and the cars that are parked there."""

import math
from collections.abc import Iterator
from functools import lru_cache

import numpy as np

from racesim.track.geometry import Points
from racesim.ui.draw import palette
from racesim.ui.draw.palette import Color
from racesim.ui.draw.shapes import (
    CIRCLE,
    RECTANGLE,
    Copies,
    Painting,
    Shape,
    band,
    disc,
    slab,
    stretched,
)
from racesim.ui.world import houses
from racesim.ui.world.bodywork import GLASS
from racesim.ui.world.crowds import ELBOW_ROOM, SHIRTS
from racesim.ui.world.discs import Discs
from racesim.ui.world.site import Site
from racesim.ui.world.streets import (
    ROADWAY,
    SIDEWALK,
    STEP,
    Street,
    back_streets,
    between_junctions,
    side_streets,
)

FRONT, DEPTH = 11.0, 9.0  # m of a house
PROMENADE = 5.5  # m from the barrier to the houses
GAPS = 0.06  # share of the plots that are gardens
PAVING, MARKS, STREET = (206, 198, 184), (232, 228, 218), (128, 130, 138)
DASH_PITCH, BAY, BAYS_TAKEN = 7.0, 5.6, 0.3  # m; m; and a share
ONLOOKERS = 0.6  # share of the places at a side street's mouth
TERRACOTTA, OCHRE, SLATE = (204, 102, 66), (224, 160, 92), (104, 118, 142)
DESIGNS: tuple[tuple[houses.Roof, Color, Color | None], ...] = (  # and the color of an awning
    (houses.gabled, TERRACOTTA, SHIRTS[5]),
    (houses.gabled, (172, 70, 58), None),
    (houses.hipped, OCHRE, None),
    (houses.hipped, (92, 160, 146), SHIRTS[4]),
    (houses.with_dormers, SLATE, SHIRTS[0]),
    (houses.with_dormers, (216, 124, 78), None),
    (houses.with_panels, (190, 88, 62), None),
    (houses.end_on, (220, 132, 84), None),
    (houses.end_on, (140, 96, 82), None),
    (houses.offices, (176, 180, 188), SHIRTS[2]),
    (houses.terrace, (230, 214, 184), None),
)
BEARINGS = 8  # of the sun, for each of which every design is drawn


def paintings(site: Site) -> list[Painting]:
    """From the bottom up."""
    sides = side_streets(site)
    streets = [*sides, *back_streets(site)]
    middles = np.concatenate([street.places(STEP) for street in streets])
    blocks = [
        Street(each.start + ROADWAY * each.way, each.end - ROADWAY * each.way)
        for each in between_junctions(streets)
        if each.length > 2 * ROADWAY + BAY
    ]
    ground = Painting([*_pavement(site, streets), *_markings(sides, blocks)])
    _seat_onlookers(site, sides)
    parked, built = _parked_cars(site, blocks), _houses(site, streets, Discs(middles))
    for place in middles[::2].tolist():
        site.take(place, ROADWAY / 2 - 1)
    return [ground, parked, built]


def _pavement(site: Site, streets: list[Street]) -> Iterator[Shape]:
    lap, (left, right) = np.arange(len(site.center) + 2), site.layers.barriers
    reach = PROMENADE + 1
    yield from band(
        site.layers.along(lap, left + reach), site.layers.along(lap, right - reach), PAVING
    )
    for width, color in (
        (ROADWAY + 2 * SIDEWALK + 2, PAVING),
        (ROADWAY, STREET),
    ):
        for street in streets:
            yield slab((street.start + street.end) / 2, street.way, street.length, width, color)
            yield disc(street.end, width / 2, color)


def _markings(sides: list[Street], streets: list[Street]) -> Iterator[Shape]:
    """A broken line down each street, and a crosswalk where it comes to the track."""
    for street in streets:
        for place in street.places(DASH_PITCH, DASH_PITCH)[1:].tolist():
            yield slab(place, street.way, 2.6, 0.22, MARKS)._replace(least_scale=houses.DETAIL)
    for street in sides:
        for aside in np.linspace(-0.38, 0.38, 5) * ROADWAY:
            middle = street.start + street.way * complex(PROMENADE + 3.5, aside)
            yield slab(middle, street.way, 2.8, 0.7, MARKS)._replace(least_scale=houses.DETAIL)


def _seat_onlookers(site: Site, sides: list[Street]) -> None:
    """Behind the barrier that closes each."""
    rows = ELBOW_ROOM * np.add.outer(np.arange(1, 6), 1j * np.arange(-3, 4)).ravel()
    starts = np.repeat([street.start for street in sides], len(rows))
    ways = np.repeat([street.way for street in sides], len(rows))
    places = starts + ways * (np.tile(rows, len(sides)) + site.rng.normal(0, 0.15, len(ways)))
    room = site.room(places)
    stands = (room > 1.6) & (room < PROMENADE) & (site.rng.random(len(ways)) < ONLOOKERS)
    site.seat(places[stands], -ways[stands])


def _beside(streets: list[Street], pitch: float, setback: float) -> tuple[Points, Points]:
    """Places on both sides, and the heading of each that has the street on its right."""
    rows = [
        (place + 1j * way * setback, way)
        for street in streets
        for way in (street.way, -street.way)
        for place in street.places(pitch, pitch / 2).tolist()
    ]
    places, headings = np.array(rows, complex).reshape(-1, 2).T
    return places, headings


def _parked_cars(site: Site, streets: list[Street]) -> Copies:
    places, headings = _beside(streets, BAY, ROADWAY / 2 - 1.05)
    is_taken = (site.rng.random(len(places)) < BAYS_TAKEN) & (site.room(places) > 2.4 * PROMENADE)
    kinds = site.rng.integers(len(SHIRTS), size=is_taken.sum())
    designs = [_parked_car(palette.mix(color, STREET, 0.3)) for color in SHIRTS]
    return Copies(designs, kinds, places[is_taken], -headings[is_taken])


def _parked_car(paint: Color) -> list[Shape]:
    """Plain and faded, so that nobody takes it for a rival."""
    box = CIRCLE / (CIRCLE.real**6 + CIRCLE.imag**6) ** (1 / 6)
    parts = (
        (0, 2.15, 1.0, palette.shade(paint, 0.5)),
        (0, 2.05, 0.88, paint),
        (-0.3, 1.3, 0.76, GLASS),
        (-0.4, 0.75, 0.68, paint),
    )
    return [Shape(x + stretched(box, *radii), color, 0, 2.0) for x, *radii, color in parts]


def _houses(site: Site, streets: list[Street], middles: Discs) -> Copies:
    """First along the track, and then wherever there is room along the streets."""
    setback = ROADWAY / 2 + SIDEWALK + DEPTH / 2
    row = [(each, side) for side in (1, -1) for each in range(len(site.center))]
    places, headings = _beside(streets, FRONT / 2, setback)
    places = np.r_[[site.beside(*each, PROMENADE + DEPTH / 2) for each in row], places]
    headings = np.r_[[side * site.heading(each) for each, side in row], headings]
    plots = np.flatnonzero(middles.nearest(places, setback)[0] > setback - 1)
    walls = stretched(np.r_[RECTANGLE, 0.5j, -0.5j], FRONT, DEPTH)
    outlines = (places[plots, None] + headings[plots, None] * walls).ravel()
    is_free = (middles.nearest(outlines, ROADWAY)[0] > ROADWAY / 2 + 1) & (site.room(outlines) > 1)
    if site.fans:
        is_free &= Discs(np.array(site.fans)[:, 0]).nearest(outlines, DEPTH / 2)[0] > DEPTH / 3
    plots = _apart(places, plots[is_free.reshape(-1, len(walls)).all(axis=1)])
    plots = plots[site.rng.random(len(plots)) > GAPS]
    for place in places[plots].tolist():
        site.take(place, DEPTH / 3)
    bearings = np.round(np.angle(headings[plots]) / math.tau * BEARINGS).astype(int) % BEARINGS
    # A step of less than a whole round, so that no two neighbors are alike
    designs = site.rng.integers(1, len(DESIGNS), len(plots)).cumsum() % len(DESIGNS)
    return Copies(_designs(), designs * BEARINGS + bearings, places[plots], headings[plots])


def _apart(places: Points, candidates: np.ndarray) -> np.ndarray:
    """Each in turn, unless an earlier one is within a house's front of it."""
    chosen = []
    while len(candidates):
        chosen.append(candidates[0])
        candidates = candidates[abs(places[candidates] - places[candidates[0]]) > 0.99 * FRONT]
    return np.array(chosen, int)


@lru_cache(maxsize=1)
def _designs() -> list[list[Shape]]:
    return [
        [*(houses.awning(FRONT, DEPTH, awning) if awning else ()), *roof(FRONT, DEPTH, color, sun)]
        for roof, color, awning in DESIGNS
        for sun in houses.SUN / np.exp(1j * math.tau * np.arange(BEARINGS) / BEARINGS)
    ]
