"""The equations of docs/physics.md, read back from what a car's views show."""

import cmath
import math
from dataclasses import replace

import msgspec
import numpy as np
import pytest

import racesim
from racesim import Controls
from tests.support.rigs import Scripted, cruise, parked, ring, set_down, staged, upset, watch
from tests.support.styles import model_of

G, STEP = 9.81, 0.02
GT = racesim.Race("oval", [parked()]).car
NO_AIR = msgspec.structs.replace(GT, drag=0, downforce=0, tank=0)
ROAD = ring(1500, 40)


def holding(**controls):
    return Scripted(lambda view: Controls(**controls))


def driven(seconds, speed, track=ROAD, offset=0, car=NO_AIR, physics="kinematic", **controls):
    """The views of a car that gets its speed and its controls at the same moment."""
    driver = Scripted(lambda view: Controls(**controls) if view.time >= 0 else Controls())
    race = staged(track, [driver], (10, offset, speed), car=car, physics=physics)
    return [race.views[0], *watch(race, seconds)]


def velocity(view):
    return complex(view.speed, view.side_speed) * cmath.exp(1j * view.yaw)


def torque_at(rpm):
    return np.interp(rpm, np.linspace(0, GT.redline_rpm, len(GT.torque)), GT.torque)


def rpm_at(speed, gear):
    return speed / GT.wheel_radius * GT.gears[gear - 1] * GT.final_drive * 60 / math.tau


@pytest.mark.parametrize("fuel", [10, 100])
def test_a_liter_of_fuel_weighs_750_grams(fuel):
    race = staged(ROAD, [holding(gear=0)], (10, 0, 60), fuel=fuel)
    air = -watch(race, STEP)[0].acceleration - 0.015 * G
    assert GT.drag * 60**2 / air == pytest.approx(GT.mass + 0.75 * fuel, abs=0.5)


@pytest.mark.parametrize(
    ("radius", "beyond", "wheels", "by_speed"),
    [
        (1500, -0.85 * GT.width / 2 - 0.02, 0, 0),
        (1500, -0.85 * GT.width / 2 + 0.02, 2, 0.14),
        (1500, 7, 4, 0.14),
        (100, 7, 4, 0.7),  # gravel lies outside a tight corner
    ],
)
def test_each_wheel_off_the_road_brings_a_quarter_of_that_grounds_resistance(
    radius, beyond, wheels, by_speed
):
    before, after = driven(STEP, 20, ring(radius, 12), -6 - beyond, gear=0)
    assert before.wheels_off == wheels
    slowing = 0.015 * G + wheels / 4 * ((0.06 - 0.015) * G + by_speed * 20)
    assert -after.acceleration == pytest.approx(slowing, rel=1e-3)


def test_grass_has_55_percent_of_the_grip():
    braking, rolling = (driven(STEP, 20, offset=-25, brake=each)[1] for each in (1, 0))
    assert rolling.acceleration - braking.acceleration == pytest.approx(0.55 * GT.grip * G)


@pytest.mark.parametrize(("length", "rate"), [(4.5, 5), (1.51, 5), (1.49, 5 / (1.49 / 4.5) ** 0.5)])
def test_the_steering_turns_at_5_radians_a_second_and_a_models_faster(length, rate):
    car = model_of(NO_AIR, length / 4.5)
    _, before, after = driven(2 * STEP, 1, car=car, steer=1)
    assert math.atan(after.yaw_rate * car.wheelbase / before.speed) == pytest.approx(
        2 * STEP * rate
    )


@pytest.mark.parametrize(("speed", "gear"), [(1, 1), (14, 1), (22, 1), (33, 2), (30, 1)])
def test_the_engine_pushes_by_its_torque_from_idle_to_the_red_line(speed, gear):
    *_, before, after = driven(0.12, speed, throttle=0.3, gear=gear)
    rpm = max(GT.idle_rpm, rpm_at(before.speed, gear))
    push = 0.3 * torque_at(rpm) * GT.gears[gear - 1] * GT.final_drive / GT.wheel_radius
    assert after.rpm == pytest.approx(min(rpm, GT.redline_rpm))
    assert after.acceleration + 0.015 * G == pytest.approx(
        push / GT.mass if rpm < GT.redline_rpm else 0, rel=0.005, abs=1e-6
    )


def test_the_gearbox_changes_up_at_96_percent_and_cuts_the_drive_for_four_steps():
    views = driven(2, 23, throttle=0.4)
    change = next(step for step in range(2, len(views)) if views[step].gear > views[step - 1].gear)
    assert rpm_at(views[change - 1].speed, 1) / GT.redline_rpm == pytest.approx(0.96, abs=0.004)
    assert sum(view.acceleration < 0 for view in views[change - 3 :]) == math.ceil(0.07 / STEP)


def test_it_changes_down_when_the_lower_gear_would_turn_under_84_percent():
    last = [view for view in driven(3, 30, brake=0.15) if view.gear == 2][-1]
    assert rpm_at(last.speed, 1) / GT.redline_rpm == pytest.approx(0.84, abs=0.004)


def test_the_kinematic_yaw_rate_builds_at_nine_tenths_of_the_grip():
    first = driven(STEP, 30, steer=1)[1]
    assert first.yaw_rate == pytest.approx(0.9 * GT.grip * G * STEP)


def test_a_kinematic_slide_dies_away_at_the_grip():
    race = upset(staged(ROAD, [holding()], (10, 0, 20), car=NO_AIR), side_speed=5)
    assert watch(race, 0.2)[-1].side_speed == pytest.approx(5 - 0.2 * GT.grip * G)


def loads_by_slip(view, front_force, rear_force, looseness=0.0):
    """What each axle must carry, if its tire passes on such a force at the slip that it shows."""
    axles = (view.front_wheel_speed, 0.11, 1, front_force), (
        view.rear_wheel_speed, 0.08, 1.1, rear_force
    )  # fmt: skip
    loads, ground = [], view.speed - view.acceleration * STEP / 5  # before the last of five steps
    for wheel_speed, peak, more_grip, force in axles:
        slip = abs(wheel_speed - ground) / max(ground, 2.5) / peak / (1 + 1.5 * looseness)
        spinning_up = 0.025 * view.car.mass * view.acceleration
        loads.append(abs(force - spinning_up) / (more_grip * view.grip * slip * (2 - slip)))
    return loads


@pytest.mark.parametrize(
    ("surface", "looseness", "speed", "brake", "figures"),
    [
        ("asphalt", 0, 30, 0.3, {}),
        ("asphalt", 0, 2, 0.03, {}),
        ("dirt", 0.8, 30, 0.25, {}),
        ("snow", 1, 30, 0.2, {}),
        ("asphalt", 0, 70, 0.5, {"downforce": 4}),
        ("asphalt", 0, 40, 0.6, {"mass_height": 1, "grip": 2.5, "front_brake_share": 0.85}),
    ],
)
def test_a_braked_tire_slips_by_its_force_and_its_load(surface, looseness, speed, brake, figures):
    car, track = msgspec.structs.replace(NO_AIR, **figures), replace(ROAD, surfaces=surface)
    view = driven(0.5, speed, track, car=car, physics="dynamic", brake=brake, gear=0)[-1]
    weight, downforce, braking = (
        car.mass * G,
        car.downforce * view.speed**2,
        brake * car.brake_force,
    )
    transfer = -car.mass * view.acceleration * car.mass_height / car.wheelbase
    front = 0.47 * weight + (0.47 - 0.04) * downforce + min(transfer, 0.8 * 0.47 * weight)
    forces = -braking * car.front_brake_share, -braking * (1 - car.front_brake_share)
    assert view.looseness == looseness
    assert loads_by_slip(view, *forces, looseness) == pytest.approx(
        [front, weight + downforce - front], rel=0.01
    )


def test_four_wheel_drive_gives_the_front_four_tenths():
    car = msgspec.structs.replace(NO_AIR, drive="four", mass_height=0, torque=(400, 400))
    view = driven(0.5, 30, car=car, physics="dynamic", throttle=0.5, gear=3)[-1]
    push = 0.5 * 400 * GT.gears[2] * GT.final_drive / GT.wheel_radius
    assert loads_by_slip(view, 0.4 * push, 0.6 * push) == pytest.approx(
        [0.47 * car.mass * G, 0.53 * car.mass * G], rel=0.01
    )


def test_the_dynamic_handbrake_brakes_the_rear_with_one_and_a_half_times_the_weight():
    view = driven(0.3, 30, physics="dynamic", handbrake=0.2, gear=0)[-1]
    assert -view.acceleration * (1 + 2 * 0.025) == pytest.approx((0.2 * 1.5 + 0.015) * G, rel=0.01)
    assert view.rear_wheel_speed < view.speed < view.front_wheel_speed


@pytest.mark.parametrize(
    ("leaders", "share"),
    [
        ([(25, 1.95, 50)], 1),
        ([(25, 3, 50)], 0.5),
        ([(25, 4.05, 50)], 0),
        ([(25, 0, 30)], 0.6),
        ([(25, 0, 50), (35, 0, 50)], 1),
    ],
)
def test_a_wake_fades_to_the_side_and_behind_a_slower_car_and_only_one_counts(oval, leaders, share):
    places = [(0, 0, 50), *leaders]
    race = staged(oval, [holding(gear=0) for _ in places], *places)
    assert watch(race, STEP)[0].slipstream == pytest.approx(
        share * 0.4 * (1 - (25 / 60) ** 4), abs=0.004
    )


@pytest.mark.parametrize(("is_wet", "dry", "soaked"), [(False, 1, 0.48), (True, 0.88, 0.78)])
def test_grip_is_linear_in_the_wetness(oval, is_wet, dry, soaked):
    race = racesim.Race(oval, ["follower"], laps=99, weather="changing", seed=1)
    while race.views[0].wetness < 0.4:
        race.step(100)
    view = watch(upset(race, has_wet_tires=is_wet), STEP)[0]
    assert view.wetness < 0.7
    assert view.grip / GT.grip == pytest.approx(dry + (soaked - dry) * view.wetness, rel=1e-3)


def test_in_the_rain_cars_start_on_wet_tires_which_wear_no_faster_than_slicks(oval):
    def wear(**changes):
        bot = Scripted(lambda view: cruise(view, 10))
        race = upset(staged(oval, [bot], (0, 0, 10), weather="rain", tire_wear=10), **changes)
        return race.views[0].tires, watch(race, 2)[-1].tire_wear

    assert wear() == ("wet", pytest.approx(wear(has_wet_tires=False)[1], rel=0.01))


def round_the_hit(race):
    """The first car's views before and after the step of its first contact."""
    before = race.views[0]
    for _ in range(100):
        race.step()
        if race.views[0].contacts:
            return before, race.views[0]
        before = race.views[0]
    pytest.fail("it hit nothing")


def test_two_cars_rebound_with_a_fifth_of_their_closing_speed_and_share_the_damage(oval):
    race = staged(oval, [holding(gear=0), holding(gear=0)], (0, 0, 30), (6, 0, 10), car=NO_AIR)
    round_the_hit(race)
    behind, ahead = race.views
    assert ahead.speed - behind.speed == pytest.approx(0.2 * 20, rel=0.01)
    assert (behind.damage, ahead.damage) == pytest.approx([3 * 20**2 / 2] * 2, rel=0.01)


def test_bodywork_scrapes_with_a_friction_of_15_percent(oval):
    race = staged(oval, [holding(gear=0), holding(gear=0)], (0, 0, 30), (0, 2, 10), car=NO_AIR)
    before, after = round_the_hit(upset(race, side_speed=8))
    push = velocity(after) - velocity(before) + complex(0.015, GT.grip) * G * STEP
    assert push.real / push.imag == pytest.approx(0.15, abs=0.005)


def test_a_barrier_snags_a_corner_with_a_friction_of_six_tenths(oval):
    place = 0, -oval.barriers[0, 1] + 1.6, 40, 0.2
    race = staged(oval, [holding(gear=0)], place, car=NO_AIR)
    before, after = round_the_hit(race)
    heading = cmath.exp(1j * before.yaw)
    push = velocity(after) - velocity(before) + (0.06 * G + 0.14 * before.speed) * STEP * heading
    corner = complex(GT.length, -GT.width) / 2 * heading
    inertia = 1.1 * 0.47 * 0.53 * GT.wheelbase**2  # for each kg
    assert -push.real / push.imag == pytest.approx(0.6, abs=0.01)
    assert after.yaw_rate == pytest.approx((corner.conjugate() * push).imag / inertia, rel=0.02)
    assert after.damage == pytest.approx(3 * velocity(before).imag ** 2, rel=0.01)


def test_a_wall_bites_and_bogs_the_engine_by_how_far_it_has_lately_turned_the_car(oval):
    car = msgspec.structs.replace(NO_AIR, torque=(400, 400))
    driver = Scripted(lambda view: Controls(throttle=0.3 * view.contacts, gear=3))
    race = staged(replace(oval, edges="wall"), [driver], (0, -6.3, 30, 0.2), car=car)
    before, after = round_the_hit(race)
    push = velocity(after) - velocity(before)
    turn = push.imag / before.speed
    assert -push.real / push.imag == pytest.approx(0.25 + 2.5 * turn / 2, abs=0.01)

    set_down(race, 0, 0, 0, 30)
    upset(race, yaw_rate=0, side_speed=0)
    engine = 0.3 * 400 * GT.gears[2] * GT.final_drive / GT.wheel_radius / GT.mass
    for view in watch(race, 2)[10::40]:
        lost = 1 - (view.acceleration + 0.015 * G) / engine
        assert lost == pytest.approx(
            2.5 * turn * math.exp((after.time - view.time) / 1.5), rel=0.02
        )


def test_a_wall_takes_at_most_85_percent_of_the_engines_force(oval):
    car = msgspec.structs.replace(NO_AIR, torque=(400, 400))
    driver = holding(throttle=0.3, gear=3)
    race = staged(replace(oval, edges="wall"), [driver], (0, -5, 30, math.pi / 2), car=car)
    round_the_hit(race)
    set_down(race, 0, 0, 0, 30)
    engine = 0.3 * 400 * GT.gears[2] * GT.final_drive / GT.wheel_radius / GT.mass
    views = watch(upset(race, yaw_rate=0, side_speed=0), 1.5)
    first, last = (1 - (views[step].acceleration + 0.015 * G) / engine for step in (10, -1))
    assert (first, last) == pytest.approx((0.85, 2.5 * 0.7 / math.e), rel=0.02)


def test_the_springs_pass_on_a_change_of_load_in_about_seven_hundredths_of_a_second():
    car = msgspec.structs.replace(NO_AIR, mass_height=1)
    views = driven(0.6, 15, car=car, physics="dynamic", brake=0.15, gear=0)
    forces = -0.15 * car.brake_force * np.array([0.69, 0.31])
    early, later, settled = (loads_by_slip(views[step], *forces)[0] for step in (3, 7, -1))
    assert 4 * STEP / math.log((settled - early) / (settled - later)) == pytest.approx(0.07, 0.1)


def test_a_models_damage_and_wear_are_divided_by_its_scale(oval):
    walled, car = replace(oval, edges="wall"), model_of(NO_AIR, 0.25)

    def wear(car):
        race = staged(oval, [holding(gear=0)], (0, 0, 10), car=car, tire_wear=10)
        return watch(race, 0.2)[-1].tire_wear

    before, after = round_the_hit(staged(walled, [holding()], (0, -7, 10, 0.8), car=car))
    assert after.damage == pytest.approx(3 * velocity(before).imag ** 2 / 0.25, rel=0.01)
    assert wear(car) == pytest.approx(wear(NO_AIR) / 0.25, rel=0.01)
