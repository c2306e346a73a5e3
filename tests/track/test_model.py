import pickle

import numpy as np
import pytest
import shapely

import racesim
from racesim.sim.car import load_car
from tests.support import oracles


@pytest.mark.parametrize("seed", range(6))
def test_segments_laid_end_to_end_retrace_the_lap(seed):
    track = racesim.generate_track(seed)
    place, heading = complex(*track.centerline[0]), np.angle(complex(*track.centerline[1]))
    for segment in track.segments:
        assert abs(place - complex(*track.point_at(segment.start))) < 1.5
        turn = (
            {"left": 1, "right": -1, "straight": 0}[segment.kind] * segment.length / segment.radius
        )
        place += segment.length * np.sinc(turn / 2 / np.pi) * np.exp(1j * (heading + turn / 2))
        heading += turn
    assert sum(segment.length for segment in track.segments) == pytest.approx(track.length)
    assert np.exp(1j * heading) == pytest.approx(complex(*track.centerline[1]) / 2, abs=0.01)


def test_the_ovals_segments_are_the_typed_ones(oval):
    assert oval.segment_at(0).kind == "straight"
    turn = oval.segment_at(200 + 170)
    assert (turn.kind, turn.width) == ("left", 16)
    assert turn.radius == pytest.approx(110, rel=0.01)


def test_a_track_cannot_be_changed(oval):
    for track in (oval, pickle.loads(pickle.dumps(oval))):
        for array in (track.centerline, track.widths, track.left_border, track.barriers):
            with pytest.raises(ValueError, match="WRITEABLE"):
                array.flags.writeable = True


def test_reversing_keeps_the_asphalt():
    track = racesim.generate_track(5)
    back = racesim.generate_track(5, reverse=True)
    assert back.left_border[0] == pytest.approx(track.right_border[0])
    assert back.centerline[1] == pytest.approx(track.centerline[-1])
    box, same_box = track.pit_lane.boxes[0], back.pit_lane.boxes[-1]
    assert back.point_at(same_box, 9 * back.pit_lane.sign) == pytest.approx(
        track.point_at(box, 9 * track.pit_lane.sign)
    )


@pytest.mark.parametrize("margin", [0.0, 0.7, 2.5])
def test_the_racing_line_keeps_its_margin_and_uses_the_road(margin):
    track = racesim.generate_track(11)
    line = racesim.racing_line(track, margin=margin)
    road = shapely.Polygon(track.left_border) ^ shapely.Polygon(track.right_border)
    assert road.contains(shapely.LinearRing(line))
    assert margin <= shapely.LinearRing(line).distance(road.boundary) < margin + 0.05
    laps = [oracles.quasi_steady_lap(each, load_car(), 50) for each in (line, track.centerline)]
    assert laps[0] < 0.95 * laps[1]


def test_a_margin_wider_than_the_road_is_refused(oval):
    with pytest.raises(racesim.InputError, match="margin"):
        racesim.racing_line(oval, margin=8)
