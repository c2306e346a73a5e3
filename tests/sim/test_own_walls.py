"""A track's own walls, against shapely. The hall is at full size, round a circle of 60 m."""

import math
from dataclasses import replace

import numpy as np
import pytest
import shapely

import racesim
from racesim.sim.barriers import meet_barriers
from racesim.sim.car import load_car
from racesim.track.geometry import to_xy
from tests.support import oracles
from tests.support.rigs import World, parked, ring

GT, CENTER = load_car("gt"), shapely.Point(0, 0)
FLOOR = shapely.union_all(
    [
        CENTER.buffer(72, 24) - CENTER.buffer(53, 24),
        CENTER.buffer(30),  # a room in the infield, and the way in
        shapely.box(-4, -60, 4, 0),
        shapely.Polygon([(68, -5), (110, 0), (68, 5)]),  # a wedge
        shapely.box(-90, -0.7, -70, 0.7),  # a slot that is narrower than a car
        shapely.box(-25, 60, 25, 110),
    ]
) - shapely.union_all(
    [
        shapely.box(-22, 85, 22, 85.05),  # a thin screen
        shapely.box(-2, 64.5, 2, 67),  # a box that can be passed on both sides
        shapely.Point(10, 97).buffer(0.1, 1),  # a pole
    ]
)
RINGS = [shapely.get_coordinates(each) for each in shapely.get_rings(FLOOR)]
HALL = replace(ring(60, 8), edges=np.array(["wall"]), walls=(RINGS[0], RINGS[1][::-1], *RINGS[2:]))


def put(world, place, yaw, speed=0.0, row=0):
    """At any x + iy, by way of the ring's own coordinates."""
    turn = np.angle(1j * place) % math.tau
    world.reset(row)
    world.place(row, turn / math.tau * HALL.length, 60 - abs(place), speed, turn - yaw)
    return world.cars[row]


def poses_near_walls(rng, count, gap):
    edge = FLOOR.buffer(-gap).boundary
    places = shapely.line_interpolate_point(edge, rng.random(count), normalized=True)
    return zip(shapely.get_coordinates(places) @ [1, 1j], rng.uniform(-3, 3, count), strict=True)


def test_walls_are_met_just_when_shapely_says():
    world, hits = World(HALL), 0
    for place, yaw in poses_near_walls(np.random.default_rng(1), 200, 1.9):
        car = put(world, place, yaw)
        touches = not FLOOR.contains(oracles.outline(car, GT))
        meet_barriers(car, world.specs[0], world.road, world.walls)
        assert car.contacts == touches
        assert (oracles.outline(car, GT) - FLOOR).area < 0.05
        hits += touches
    assert 50 < hits < 150


@pytest.mark.parametrize("physics", ["kinematic", "dynamic"])
def test_no_speed_and_no_other_car_gets_a_car_through_a_wall(physics):
    rng = np.random.default_rng(2)
    for _ in range(6):
        world = World(HALL, physics, rows=12)
        for row in range(12):  # in two lines, at the screen; and then one at the pole
            place = complex(10 - 4 * (row // 2), 72 + 7 * (row % 2))
            put(world, place + rng.uniform(0, 0.5), rng.normal(1.57, 0.3), rng.uniform(0, 250), row)
        put(world, 10 + 104j, -math.pi / 2, rng.uniform(150, 300), 1)
        for _ in range(20):
            before = np.column_stack([world.cars["x"], world.cars["y"]])
            world.step()
            after = np.column_stack([world.cars["x"], world.cars["y"]])
            assert FLOOR.contains(shapely.MultiLineString([*np.stack([before, after], axis=1)]))
        assert world.cars["contacts"].sum() > 8


@pytest.mark.parametrize("physics", ["kinematic", "dynamic"])
@pytest.mark.parametrize("place", [66, -66])
@pytest.mark.parametrize("speed", [5, 25])
def test_a_car_backs_out_of_a_wedge_or_a_slot(physics, place, speed):
    world = World(HALL, physics)
    car = put(world, place + 0.3j, np.angle(place), speed)

    def is_free():
        return math.hypot(car.x, car.y) < 72 and car.speed < -3

    for gear in (1, -1):
        for _ in range(600):
            car.throttle, car.wanted_gear = 1, gear
            world.step()
            if gear < 0 and is_free():
                break
        assert car.contacts
        assert (oracles.outline(car, GT) - FLOOR).area < 0.1
    assert is_free()


@pytest.mark.parametrize("physics", ["kinematic", "dynamic"])
def test_a_small_car_that_rattles_between_walls_does_not_run_away(physics):
    rng, circle = np.random.default_rng(4), np.exp(2j * np.pi * np.arange(600) / 600)
    ragged = tuple(to_xy(circle * rng.uniform(-0.6, 0.6, 600) + circle * far) for far in (67, 53))
    model = replace(HALL, walls=ragged).enlarged(10)
    for yaw in rng.uniform(-3, 3, 6):
        starts = [{"progress": 1.6 * car, "angle": yaw + car, "speed": 40} for car in range(20)]
        drivers = [parked() for _ in starts]
        race = racesim.Race(model, drivers, car="tenth", physics=physics, starts=starts)
        for _ in range(25):
            race.step()
            assert max(math.hypot(view.speed, view.side_speed) for view in race.views) < 1.5 * 40


def carry(world, path):
    """Move a car along a line, a meter in each step."""
    car = world.cars[0]
    for car.x, car.y in shapely.get_coordinates(shapely.LineString(path).segmentize(1)):
        world.step()
        yield car


@pytest.mark.parametrize("way", [1, -1])
def test_circling_in_a_side_room_gains_nothing(way):
    world = World(HALL)
    put(world, -60j, math.pi / 2)
    circles = [(5 * math.sin(turn), -5 * math.cos(turn)) for turn in way * np.arange(0, 12.6, 0.2)]
    progress = [car.progress for car in carry(world, [(0, -60), *circles, (0, -60)])]
    assert np.abs(progress).max() < 15
    assert progress[-1] == pytest.approx(0, abs=0.1)


def test_the_far_side_of_a_box_is_road_like_any_other():
    world = World(HALL)
    put(world, 20 + 56.5j, math.pi)
    *_, car = carry(world, [(20, 56.5), (6, 69), (-6, 69), (-20, 56.5)])
    assert (car.contacts, car.off_road_time, world._state.timings[0, 0].lap_is_clean) == (
        0,
        0,
        True,
    )
    assert car.progress == pytest.approx(60 * (math.pi + math.atan(20 / 56.5)), abs=0.1)


def test_the_lidar_sees_the_walls_and_other_cars_as_shapely_does():
    rng = np.random.default_rng(3)
    for place, yaw in poses_near_walls(rng, 5, 3):
        starts = [{"x": place.real, "y": place.imag, "yaw": yaw}, {"progress": 0}]
        race = racesim.Race(HALL, [parked(), parked()], starts=starts)
        angles, reach = rng.uniform(-math.pi, math.pi, 200), rng.choice([20, 200])
        expected = oracles.scan(race, 0, angles, reach)
        assert race.views[0].scan(angles, reach) == pytest.approx(expected, abs=1e-6)


@pytest.mark.parametrize(("x", "y"), [(0, 45), (0, 85.5), (0, 66), (200, 0)])
def test_a_start_in_a_wall_is_refused(x, y):
    with pytest.raises(racesim.InputError, match="inside a wall"):
        racesim.Race(HALL, [parked()], starts=[{"x": x, "y": y}])


def test_a_simulated_car_meets_the_same_walls():
    start = {"x": 8, "y": 70, "yaw": math.pi / 2, "speed": 30}
    view = racesim.Race(HALL, [parked()], starts=[start]).views[0]
    assert view.simulate(np.zeros((1, 50, 3))).y.max() == pytest.approx(85 - GT.length / 2, abs=0.1)
