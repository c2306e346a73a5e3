import math

import msgspec
import numpy as np
import pytest
import shapely

import racesim
from racesim.sim.barriers import meet_barriers
from racesim.sim.car import load_car
from racesim.sim.contacts import meet
from tests.support import oracles
from tests.support.rigs import World, run

GT = load_car()


def energy(cars):
    mass = GT.laden_mass(GT.tank)
    inertia = 1.1 * mass * GT.rear_arm * (GT.wheelbase - GT.rear_arm)
    return (
        mass * (cars["speed"] ** 2 + cars["side_speed"] ** 2) + inertia * cars["yaw_rate"] ** 2
    ).sum() / 2


def velocities(cars):
    return (cars["speed"] + 1j * cars["side_speed"]) * cars["heading"]


def momentum(cars):
    return velocities(cars).sum()


def scatter(world, rng, row, progress, offset):
    world.reset(row)
    world.place(row, progress, offset, rng.uniform(0, 60), rng.uniform(-math.pi, math.pi))
    world.cars[row].side_speed, world.cars[row].yaw_rate = rng.normal(0, [5, 1])


def test_cars_meet_just_when_shapely_says_and_gain_no_energy(oval):
    world, rng, hits = World(oval, rows=2), np.random.default_rng(0), 0
    for _ in range(600):
        for row in range(2):
            scatter(world, rng, row, rng.uniform(-4, 4), rng.uniform(-3, 3))
        first, second = world.cars
        overlap = oracles.outline(first, GT).intersects(oracles.outline(second, GT))
        before = world.cars.copy()
        assert meet(first, world.specs[0], 0, second, world.specs[1], 1) == overlap
        assert energy(world.cars) <= energy(before) + 1e-6
        assert momentum(world.cars) == pytest.approx(momentum(before))
        assert (oracles.outline(first, GT) & oracles.outline(second, GT)).area < 1e-9
        hits += overlap
    assert 200 < hits < 500


def test_barriers_are_met_just_when_shapely_says_and_give_no_energy():
    track = racesim.generate_track(4, length=1500)
    left, right = (
        shapely.Polygon(track.offset_line(side)) for side in (track.barriers * [1, -1]).T
    )
    grounds, world, rng, hits = left ^ right, World(track), np.random.default_rng(1), 0
    for _ in range(800):
        sample, side = rng.integers(len(track.barriers)), rng.integers(2)
        offset = (track.barriers[sample, side] - rng.uniform(0.6, 3)) * (1, -1)[side]
        scatter(world, rng, 0, sample * track.spacing, offset)
        row, before = world.cars[0], energy(world.cars)
        touches = not grounds.contains(oracles.outline(row, GT))
        meet_barriers(row, world.specs[0], world.road, world.walls)
        assert row.contacts == touches
        assert energy(world.cars) <= before + 1e-6
        assert (oracles.outline(row, GT) - grounds).area < 0.01
        hits += touches
    assert 200 < hits < 700


@pytest.mark.parametrize("physics", ["kinematic", "dynamic"])
def test_no_speed_or_steering_gets_a_car_through_a_barrier(physics):
    track = racesim.generate_track(8, length=1000, width=20)
    world, rng = World(track, physics, rows=30), np.random.default_rng(2)
    for row in range(30):
        world.place(row, 33 * row, 0, 100, rng.uniform(-math.pi, math.pi))
    for _ in range(400):
        world.cars["steer"], world.cars["throttle"] = rng.uniform(-1, 1, 30), 1
        before = world.cars["progress"].copy()
        world.step()
        left, right = track.barriers[world.cars["cell"]].T
        assert ((-right < world.cars["offset"]) & (world.cars["offset"] < left)).all()
        assert abs(world.cars["progress"] - before).max() < 12
    assert world.cars["contacts"].min() > 0


@pytest.mark.parametrize("start", np.linspace(20, 26, 7))
def test_cars_head_on_do_not_tunnel(oval, start):
    world = World(oval, rows=2)
    world.place(0, 0, 0, 150)
    world.place(1, start, 0.3, 150, math.pi)
    run(world, 0.3)
    assert world.cars["contacts"].tolist() == [1, 1]
    assert world.cars[0].progress < world.cars[1].progress


def test_cars_that_pass_a_finger_apart_do_not_touch(oval):
    world = World(oval, rows=2)
    world.place(0, 0, 0, 90)
    world.place(1, 30, GT.width + 0.02, 90, math.pi)
    run(world, 0.5)
    assert world.cars["contacts"].tolist() == [0, 0]


def test_a_long_push_is_one_contact_and_the_cars_do_not_stick(oval):
    world = World(oval, rows=2)
    world.place(0, 0, 0, 1)
    world.place(1, GT.length + 0.2)
    world.cars[0].throttle = 0.3
    run(world, 3)
    assert world.cars["contacts"].tolist() == [1, 1]
    world.cars[0].throttle, world.cars[0].brake = 0, 1
    run(world, 1)
    assert world.cars[1].progress - world.cars[0].progress > GT.length + 2


def test_cars_of_two_classes_meet_just_when_shapely_says_and_keep_their_momentum(oval):
    classes = [load_car("touring"), msgspec.structs.replace(GT, length=5.9, width=2.4, mass=3000)]
    masses = np.array([car.laden_mass(car.tank) for car in classes])
    world, rng, hits = World(oval, rows=2, car=classes), np.random.default_rng(3), 0
    for _ in range(300):
        for row, car in enumerate(classes):
            scatter(world, rng, row, rng.uniform(-4, 4), rng.uniform(-3, 3))
            world.cars[row].fuel = car.tank
        (first, second), before = world.cars, masses @ velocities(world.cars)
        overlap = oracles.outline(first, classes[0]).intersects(oracles.outline(second, classes[1]))
        assert meet(first, world.specs[0], 0, second, world.specs[1], 1) == overlap
        assert masses @ velocities(world.cars) == pytest.approx(before)
        hits += overlap
    assert 100 < hits < 280
