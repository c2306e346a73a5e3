"""The one description of a track's picture, against shapely and the track's own figures."""

import numpy as np
import pytest
import shapely

import racesim
from racesim.track.geometry import to_xy
from racesim.track.layers import Layers, Line
from racesim.track.styles import STYLES

BOX = np.array([0, 8, 8 + 5j, 5j, 0])


def area_of(parts):
    outlines = (shapely.Polygon(to_xy(part.outline)) for part in parts)
    return shapely.union_all([shapely.make_valid(each) for each in outlines])


@pytest.mark.parametrize("side", [1, -1])
def test_a_wall_may_be_any_polygon(side):
    box = shapely.Polygon(to_xy(BOX))
    expected = box.symmetric_difference(box.buffer(-side, join_style="mitre"))
    assert area_of([Line("wall", BOX, 1.0, side)]).symmetric_difference(expected).area < 1e-9


@pytest.mark.parametrize("style", STYLES)
def test_the_road_and_its_walls_are_drawn_where_cars_meet_them(style):
    track = racesim.generate_track(3, style=style)
    layers, lap = Layers(track), np.arange(len(track.centerline) + 1)
    left, right = map(shapely.Polygon, (track.left_border, track.right_border))
    road = left.symmetric_difference(right)
    assert area_of(layers.road(lap)).symmetric_difference(road).area < 1e-6 * road.area

    walls = area_of(layers.walls(lap))
    posts = [track.offset_line(each) for each in (track.barriers * [1, -1]).T]
    assert shapely.distance(walls, shapely.points(np.concatenate(posts))).max() < 1e-6
    assert walls.intersection(road).area < 1e-3 * walls.area
