import numpy as np
import pytest
import shapely

import racesim
from racesim.track import geometry
from racesim.track.knots import eased, every_sample, knots_between
from racesim.track.racing_line import corridor, fastest_offsets

MARGIN = 1.0  # m


@pytest.fixture(scope="module", params=["circuit", "street", "kart", "cones"])
def track(request):
    return racesim.generate_track(3, style=request.param).full_size


def test_a_line_planned_at_knots_is_like_one_planned_at_every_sample(track):
    bounds = corridor(track, MARGIN)
    knots = knots_between(track, *bounds)
    assert len(knots.samples) < 0.8 * len(track.centerline)
    quick, thorough = (
        track.offset_line(fastest_offsets(each, *bounds)) for each in (knots, every_sample(track))
    )
    borders = shapely.union(*map(shapely.LinearRing, (track.left_border, track.right_border)))
    assert shapely.LinearRing(quick).distance(borders) > MARGIN - 0.06
    bends = [geometry.curvatures(geometry.from_xy(line)) for line in (quick, thorough)]
    assert abs(bends[0] - bends[1]).max() < 0.1 * abs(bends[1]).max()


def test_a_shapes_slopes_are_those_that_a_small_move_shows(track):
    knots, move = knots_between(track, *corridor(track, MARGIN)), 1e-6
    offsets, direction = np.random.default_rng(0).uniform(-0.3, 0.3, (2, len(knots.samples)))
    turns, spans, *slopes = knots.shape(offsets)
    changes = np.subtract(knots.shape(offsets + move * direction)[:2], [turns, spans]) / move
    assert changes == pytest.approx((slopes * direction[knots.neighbors]).sum(axis=1), abs=1e-4)


def test_the_surface_never_changes_between_two_knots():
    track = racesim.generate_track(3, style="rally")
    knots = knots_between(track, *corridor(track, MARGIN))
    assert len(set(track.surfaces)) > 1
    assert (np.repeat(track.surfaces[knots.samples], knots.strides) == track.surfaces).all()


def test_easing_reaches_round_the_end_of_the_loop():
    assert eased(np.array([1.0, 9, 9, 2, 9, 9, 9]), 2.0).tolist() == [1, 3, 4, 2, 4, 5, 3]
