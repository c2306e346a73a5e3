import math

import msgspec
import numpy as np
import pytest

from racesim import InputError
from racesim.sim.car import load_car
from racesim.support.files import SHIPPED_CARS
from tests.support.rigs import World, ring, run

BOTH = pytest.mark.parametrize("physics", ["kinematic", "dynamic"])
CLASSES = pytest.mark.parametrize("name", ["gt", "touring", "formula"])
APRON = ring(4000, 700)  # asphalt as far as any test goes
GT = load_car()
NO_WINGS = msgspec.structs.replace(GT, downforce=0.0, drag=1e-9)


def rolling(physics, speed, car=GT, **controls):
    world = World(APRON, physics, car=car)
    world.place(0, 0, 0, speed)
    for name, value in controls.items():
        world.cars[0][name] = value
    return world, world.cars[0]


def circle_radius(world, row, speed):
    """Of the path that the car settles on while it holds a speed."""
    places = []
    for _ in range(400):
        row.throttle = np.clip(speed - row.speed, 0, 0.4)
        world.step()
        places.append(complex(row.x, row.y))
    first, second, third = places[-61::30]
    return abs(third - first) / abs(2 * math.sin(np.angle((third - second) / (second - first))))


@BOTH
@CLASSES
def test_slow_cornering_has_the_bicycles_radius_and_is_within_7_m(physics, name):
    car = load_car(name)
    radius = circle_radius(*rolling(physics, 2, car, steer=1), 2)
    assert radius == pytest.approx(
        math.hypot(car.wheelbase / math.tan(car.steer_lock), car.rear_arm), rel=0.03
    )
    assert radius + car.width / 2 < 7


def test_too_fast_the_kinematic_car_runs_wide_at_the_limit_of_grip():
    world, row = rolling("kinematic", 30, NO_WINGS, steer=1)
    assert circle_radius(world, row, 30) == pytest.approx(row.speed**2 / (GT.grip * 9.81), rel=0.02)


def test_the_dynamic_car_corners_near_its_grip_and_never_beyond():
    radii = [
        circle_radius(*rolling("dynamic", 25, NO_WINGS, steer=steer), 25)
        for steer in (0.1, 0.2, 0.3)
    ]
    assert 0.98 < min(radii) / (25**2 / (GT.grip * 9.81)) < 1.15


def stopping_distance(world, row):
    while row.speed > 0.01:
        world.step()
    return row.progress


def test_kinematic_braking_distance_with_drag_and_downforce():
    world, row = rolling("kinematic", 50, brake=1, wanted_gear=0)
    constant = (GT.grip + 0.015) * 9.81
    by_speed = (GT.grip * GT.downforce + GT.drag) / GT.laden_mass(GT.tank)
    expected = math.log(1 + by_speed * 50**2 / constant) / (2 * by_speed)
    assert stopping_distance(world, row) == pytest.approx(expected, rel=0.01)


def test_dynamic_braking_distance_below_the_limit_and_with_locked_wheels():
    gentle = 0.3 * GT.brake_force / (GT.laden_mass(GT.tank) + 0.05 * GT.mass) + 0.015 * 9.81
    world, row = rolling("dynamic", 30, NO_WINGS, brake=0.3)
    assert stopping_distance(world, row) == pytest.approx(30**2 / (2 * gentle), rel=0.02)

    world, row = rolling("dynamic", 30, NO_WINGS, brake=1)
    run(world, 0.5)
    assert row.front_wheel_speed == 0
    sliding, peak = (30**2 / (2 * share * GT.grip * 9.81) for share in (0.85, 1))
    assert 1.05 * peak < stopping_distance(world, row) < sliding


def test_braking_takes_grip_from_cornering():
    turns = []
    for brake in (0, 1):
        world, row = rolling("kinematic", 40, steer=1, brake=brake)
        run(world, 0.2)
        turns.append(row.yaw_rate * row.speed)
    assert turns[1] == pytest.approx(turns[0] / math.sqrt(2), rel=0.05)


def test_the_two_models_agree_at_low_speed():
    ends = []
    for physics in ("kinematic", "dynamic"):
        world, row = rolling(physics, 5, wanted_gear=0)
        for step in range(300):
            row.steer = 0.5 * math.sin(step / 40)
            world.step()
        ends.append(complex(row.x, row.y))
    assert abs(ends[0] - ends[1]) < 0.5


def test_power_in_a_corner_spins_only_the_dynamic_car():
    slides = []
    for physics in ("kinematic", "dynamic"):
        world, row = rolling(physics, 15, steer=0.4, throttle=1, wanted_gear=1)
        run(world, 2)
        slides.append(abs(math.atan2(row.side_speed, row.speed)))
    assert slides[0] < 0.1
    assert slides[1] > math.radians(60)


@CLASSES
@pytest.mark.parametrize("speed", [0, 1, 3, 20, 60, 85, -8])
def test_a_nudge_dies_away_at_any_speed(name, speed):
    world, row = rolling("dynamic", speed, load_car(name), wanted_gear=0)
    row.side_speed, row.yaw_rate = 0.3, 0.1
    run(world, 3)
    assert abs(row.yaw_rate) < 1e-3
    assert abs(row.side_speed) < 1e-2
    assert abs(row.speed) <= abs(speed) + 1e-3


@BOTH
def test_top_speed_is_where_the_engine_meets_the_drag(physics):
    world, row = rolling(physics, 75, throttle=1, gear=6)
    for _ in range(1500):
        row.steer = row.angle
        world.step()
    resistance = GT.drag * row.speed**2 + 0.015 * 9.81 * GT.laden_mass(row.fuel)
    assert (row.gear, GT.drive_force(row.speed)) == (6, pytest.approx(resistance, rel=0.06))


@BOTH
def test_reverse(physics):
    world, row = rolling(physics, 0, throttle=0.3, wanted_gear=-1)
    run(world, 2)
    assert row.speed < -4
    assert row.progress < -4


def test_fuel_burns_with_the_work_done():
    world, row = rolling("kinematic", 20, NO_WINGS, throttle=0.5, wanted_gear=2, gear=2)
    run(world, 2)
    mass = GT.laden_mass(GT.tank)
    work = mass * (row.speed**2 - 20**2) / 2 + 0.015 * 9.81 * mass * row.progress
    assert GT.tank - row.fuel == pytest.approx(work * GT.fuel_per_joule, rel=0.01)


@BOTH
def test_grass_is_slow(physics, oval):
    world = World(oval, physics, rows=2)
    for row, offset in enumerate((0, -13)):
        world.place(row, -150, offset, 40)
    run(world, 2)
    assert world.cars["wheels_off"].tolist() == [0, 4]
    assert world.cars[1].speed < world.cars[0].speed - 8


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("mass = 1200", "mass = -1", "mass"),
        ("grip =", "gripp =", "gripp"),
        ("3.1, 2.2", "2.2, 3.1", "ratio"),
    ],
)
def test_a_bad_car_file_names_the_cause(tmp_path, old, new, cause):
    text = (SHIPPED_CARS / "gt.toml").read_text(encoding="utf-8")
    (tmp_path / "car.toml").write_text(text.replace(old, new), encoding="utf-8")
    with pytest.raises(InputError, match=cause):
        load_car(tmp_path / "car.toml")
