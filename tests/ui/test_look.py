"""What must be seen can be seen. Contrast is the ratio that WCAG 2 defines."""

from functools import partial

import numpy as np
import pygame
import pytest
import shapely
from msgspec.structs import replace

import racesim
from racesim.drivers.aids import Guide
from racesim.game.looks import COLOR_NAMES, Livery
from racesim.sim.body import WRECKED
from racesim.sim.car import load_car
from racesim.track.geometry import to_xy
from racesim.track.styles import STYLES
from racesim.ui.draw import palette
from racesim.ui.draw.camera import Shot
from racesim.ui.draw.canvas import Canvas
from racesim.ui.draw.shapes import Copies, Painting, disc, placed, slab
from racesim.ui.hud.minimap import draw_minimap
from racesim.ui.hud.space import Space
from racesim.ui.world import overlays, town
from racesim.ui.world.bodywork import PALE_HELMET
from racesim.ui.world.cars import car_painting, draw_car, draw_number
from racesim.ui.world.cones import Cones
from racesim.ui.world.figures import figure
from racesim.ui.world.scenery import Scenery
from racesim.ui.world.site import Site
from racesim.ui.world.streets import side_streets
from racesim.ui.world.themes import THEMES
from racesim.ui.world.wrecks import FLAMES
from tests.support.rigs import parked, staged, upset

DRIVEN_ON = "asphalt", "dirt", "snow", "deep snow", "gravel", "verge", "pit lane"
GROUNDS = sorted({theme.colors()[kind] for theme in THEMES.values() for kind in DRIVEN_ON})
LEVELS = np.arange(256) / 255
LINEAR = np.where(LEVELS <= 0.04045, LEVELS / 12.92, ((LEVELS + 0.055) / 1.055) ** 2.4)


def contrast(colors, other):
    def light(color):
        return LINEAR[np.asarray(color)] @ [0.2126, 0.7152, 0.0722] + 0.05

    return np.maximum(light(colors) / light(other), light(other) / light(colors))


def picture(draw, ground=(0, 0, 0), size=(64, 64)):
    surface = pygame.Surface(size, depth=32)
    surface.fill(ground)
    draw(surface)
    return pygame.surfarray.array3d(surface)


@pytest.mark.parametrize("style", STYLES)
def test_every_paint_stands_out_on_every_ground(style):
    """A seventh of a car of 44 pixels does, which is more than a stripe or a number covers."""
    car, grounds = load_car(STYLES[style].car), np.array(GROUNDS)[:, None]
    for color in (*range(42), *range(90, 98)):
        paint = partial(
            car_painting(car, palette.paint(color), color).draw, lens=(26 + 22j, 44 + 0j)
        )
        on_black, on_white = (picture(paint, (each,) * 3, (52, 44)) for each in (0, 255))
        is_car = (on_white - on_black < 255).any(axis=2)
        pixels = on_black[is_car] + (on_white - on_black)[is_car] * grounds // 255
        shares = (contrast(pixels, grounds) >= 2.5).sum(axis=1) / (44**2 * car.width / car.length)
        assert shares.min() > 1 / 7, (color, GROUNDS[shares.argmin()])


@pytest.mark.parametrize("name", ["formula", "gt"])
@pytest.mark.parametrize("size", [(6, 0.05), (2, 2.4)])
def test_a_car_of_any_proportions_is_drawn(name, size):
    car = replace(load_car(name), length=size[0], width=size[1], wheelbase=size[0] * 0.6)
    painting = car_painting(car, palette.paint(0), 1)
    assert picture(partial(painting.draw, lens=(32 + 32j, 40 + 0j))).any()


@pytest.mark.parametrize("name", ["kart", "student", "formula"])
def test_an_open_car_shows_a_helmet_that_its_number_does_not_hide(name):
    car, lens = load_car(name), (100 + 100j, 200 + 0j)
    painting = car_painting(car, palette.paint(0), 1)
    helmet = (picture(lambda it: painting.draw(it, lens), size=(200, 200)) == PALE_HELMET).all(
        axis=2
    )
    roundel = picture(lambda it: draw_number(it, lens, car, 1), size=(200, 200)).any(axis=2)
    assert helmet[:, 80:120].sum() > 300
    assert not (helmet & roundel).any()


@pytest.mark.parametrize("speed", [1, 90])
def test_the_arrows_stand_out_on_every_ground(oval, speed):
    view = staged(oval, [parked()], (0, 0, speed)).views[0]
    guide = Guide(view, 0.85)
    shot = Shot((64, 64), guide.points[oval.sample_at(30)], 12)
    for ground in GROUNDS:
        pixels = picture(
            partial(overlays.draw_racing_line, shot=shot, view=view, guide=guide), ground
        )
        assert (contrast(pixels, ground) >= 2.5).sum() > 25, ground


def test_the_cone_course_and_its_cones_stand_out():
    colors, site = THEMES["airfield"].colors(), Site(racesim.load_track("apron"))
    assert contrast(colors["asphalt"], colors["verge"]) >= 3
    for place in site.track.cones[[0, -1]]:
        for ground in (colors["asphalt"], colors["verge"]):
            shot = Shot((32, 32), complex(*place), 12)
            pixels = picture(partial(Cones(site).draw, shot=shot), ground, shot.size)
            assert (contrast(pixels, ground) >= 3).sum() > 30


def test_a_black_car_shows_on_the_map(oval):
    def map_with(*cars):
        return picture(
            lambda it: draw_minimap(Space(canvas := Canvas(it), canvas.box), cars, [star]),
            size=(1280, 720),
        )

    race = staged(oval, [parked(), parked()], (200, 0), (20, 0))
    black, star = (
        figure(view, view, 1, Livery(COLOR_NAMES.index("black"), 1)) for view in race.views
    )
    both = map_with(black, star)
    dot = both[(both != map_with(star)).any(axis=2)]
    assert (contrast(dot, palette.NIGHT) > 7).sum() > 8


def test_a_wreck_is_solid_and_burns_but_its_ghost_does_not(oval):
    def flames(car):
        pixels = picture(lambda it: draw_car(it, Shot((64, 64), car.pose[0], 12), car))
        return (pixels == FLAMES[1][1]).all(axis=2).sum()

    race = staged(oval, [parked(), parked()], (50, 0), (20, 0))
    upset(race, damage=WRECKED).step()
    wreck, whole = (figure(view, view, 1, Livery(1, 1)) for view in race.views)
    assert flames(wreck) > 20
    assert flames(whole) == flames(wreck.ghost(wreck.pose, palette.GHOST)) == 0


def test_copies_look_as_their_designs_would_one_by_one():
    designs = [
        [disc(0, 5, (255, 0, 0)), slab(2, 1, 6, 2, (0, 255, 0))],
        [],
        [disc(1j, 3, (9, 9, 255))],
    ]
    kinds, places = np.array([2, 0, 1, 0]), np.array([10 - 9j, 14 - 12j, 0, 40 - 40j])
    headings = np.array([1, 1j, 1, 2 + 1j])
    copies = zip(kinds, places, headings, strict=True)
    shapes = [shape for kind, *where in copies for shape in placed(designs[kind], *where)]
    together = picture(lambda it: Copies(designs, kinds, places, headings).draw(it, (0j, 1 + 0j)))
    assert together.any()
    assert (together == picture(lambda it: Painting(shapes).draw(it, (0j, 1 + 0j)))).all()


@pytest.mark.parametrize("style", ["circuit", "street", "rally", "kart", "cones"])
def test_there_are_spectators_and_all_are_behind_the_barriers(style):
    track = racesim.generate_track(5, style=style)
    site = Scenery(track, THEMES["town" if style == "street" else "parkland"]).site
    fans = shapely.points(to_xy(np.array(site.fans)[:, 0]))
    inside = shapely.Polygon(site.track.offset_line(site.track.barriers[:, 0]))
    outside = shapely.Polygon(site.track.offset_line(-site.track.barriers[:, 1]))
    assert len(fans) > 100
    assert (shapely.contains(inside, fans) == shapely.contains(outside, fans)).all()


@pytest.mark.parametrize("seed", range(2))
def test_a_town_has_side_streets_and_no_house_on_a_road(seed):
    track = racesim.generate_track(seed, style="street")
    streets = side_streets(Site(track))
    assert len(streets) > track.length / 120
    *_, houses = town.paintings(Site(track))
    corners = houses._places[houses._polygons["first"][houses._colors[:, 3] == 255]]
    roads = shapely.MultiLineString([to_xy(np.array(street)) for street in streets]).buffer(2)
    roads |= shapely.LinearRing(track.centerline).buffer(track.barriers.min())
    assert not shapely.contains_xy(roads, to_xy(corners)).any()
