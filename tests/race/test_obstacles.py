"""Boxes on the road."""

from dataclasses import replace
from itertools import pairwise
from types import SimpleNamespace

import numpy as np
import pytest
import shapely

import racesim
from racesim.drivers.built_in.catalog import RACERS
from racesim.race.replay.playback import open_replay
from racesim.track.styles import STYLES
from tests.support import oracles
from tests.support.rigs import Scripted, parked, set_down, staged, watch


def boxes_of(race):
    return [
        oracles.outline(box, SimpleNamespace(length=box.car_length, width=box.car_width))
        for box in race.frame.obstacles
    ]


@pytest.mark.parametrize("style", STYLES)
def test_each_is_on_the_road_with_a_way_past_and_clear_of_the_grid(style):
    for seed in range(4):
        track = racesim.generate_track(seed, style=style, width=STYLES[style].widths[0])
        race = racesim.Race(track, [parked(), parked()], seed=seed, obstacles=12)
        boxes, car = boxes_of(race), race.car
        borders = [*map(shapely.LinearRing, (track.left_border, track.right_border))]
        road = shapely.symmetric_difference(*map(shapely.Polygon, borders))
        assert len(boxes) == 12
        assert shapely.intersects(road, boxes).all()
        widest = np.maximum(*(shapely.distance(border, boxes) for border in borders))
        assert widest.min() > 1.7 * car.width
        assert min(box.distance(other) for box, other in pairwise(boxes)) > car.length
        assert all(
            rival.gap > 9 * car.length or rival.gap < -2 * car.length
            for rival in race.views[0].rivals
            if rival.is_obstacle
        )


@pytest.mark.parametrize("seed", range(5))
def test_none_stands_where_cars_enter_or_leave_the_pit_lane(oval, seed):
    boxes = racesim.Race(oval, [parked()], seed=seed, obstacles=30).frame.obstacles
    ends = oval.pit_lane.entry, oval.pit_lane.exit
    assert min(abs(oval.gap(end, box.distance)) for end in ends for box in boxes) > 50


def test_the_seed_places_them(oval):
    first, again, other = (
        racesim.Race(oval, ["ace"], seed=seed, obstacles=5).frame.obstacle_bytes
        for seed in (1, 1, 2)
    )
    assert first == again != other


def test_too_many_for_the_lap_are_refused():
    with pytest.raises(racesim.InputError, match="has room for"):
        racesim.Race(racesim.generate_track(0, style="indoor", length=40), ["ace"], obstacles=40)


@pytest.mark.parametrize("contact", [True, False])
@pytest.mark.parametrize("speed", [10, 80])
def test_a_box_is_sensed_stops_a_car_and_stays(oval, contact, speed):
    race = staged(
        oval, [Scripted(lambda _: racesim.Controls(throttle=0.2))], obstacles=9, contact=contact
    )
    before = race.frame.obstacle_bytes
    box = next(
        each
        for each in race.frame.obstacles
        if oval.segment_at(each.distance - 12).kind
        == oval.segment_at(each.distance).kind
        == "straight"
    )
    set_down(race, 0, box.distance - 10, box.offset, speed)
    view = race.views[0]
    rival = min(view.rivals, key=lambda each: abs(each.gap))
    assert (rival.is_obstacle, rival.speed, rival.car_length) == (True, 0, view.car.width)
    assert (rival.gap, view.proximity.min()) == pytest.approx((10, 10), abs=0.01)
    assert view.scan([0])[0] == pytest.approx(10 - view.car.width / 2, abs=0.01)
    views = watch(race, 1.5)
    assert max(each.distance for each in views) < box.distance - 3.2
    assert views[-1].contacts >= 1
    assert views[-1].damage == pytest.approx(3 * speed**2, rel=0.4)
    assert race.frame.obstacle_bytes == before


def test_a_car_that_is_rescued_into_a_box_is_a_ghost_until_it_is_past(oval):
    race = staged(oval, [Scripted(lambda _: racesim.Controls(throttle=0.2))], obstacles=20)
    box = min(race.frame.obstacles, key=lambda each: abs(each.offset))
    set_down(race, 0, box.distance - 1, 20)
    race.rescue(0)
    views = watch(race, 6)
    assert (views[-1].contacts, views[90].solid, any(view.solid for view in views)) == (
        0,
        False,
        True,
    )


@pytest.mark.parametrize("style", ["circuit", "street", "cones", "indoor"])
def test_every_racer_drives_round_them(style):
    track = racesim.generate_track(6, style=style)
    cars = racesim.Race(track, list(RACERS), laps=1, obstacles=8, contact=False).run().cars
    assert [(car.status, car.contacts) for car in cars] == [("finished", 0)] * len(RACERS)


@pytest.mark.parametrize("driver", ["sensor", "neural"])
def test_a_driver_without_the_map_goes_round_them_when_it_is_alone(driver):
    track = replace(racesim.generate_track(6), pit_lane=None)  # nothing else calls for a plan
    (car,) = racesim.Race(track, [driver], laps=1, obstacles=8).run().cars
    assert (car.status, car.contacts) == ("finished", 0)


def test_a_replay_has_them(oval, tmp_path):
    race = racesim.Race(oval, ["ace"], laps=1, obstacles=3)
    race.run(record=tmp_path / "race.replay")
    with open_replay(tmp_path / "race.replay") as playback:
        assert playback.views[0]._frame.obstacle_bytes == race.frame.obstacle_bytes
