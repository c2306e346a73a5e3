"""Holding a policy or a bot to a pace, in a car that stays as it is.

It is shown the race sped up by 1 / pace, so at what it takes for its usual speed, it goes at that
share of it. Its controls are then eased, until the car answers as it would in the quicker race.
"""

from racesim.drivers.built_in.skills.handling import grip_limit
from racesim.drivers.policies.actions import tightest_curve
from racesim.envs.episodes import Action
from racesim.jit.compiled import entry_point, kernel
from racesim.jit.records import Ints, Table
from racesim.race.model import RaceModel
from racesim.race.state import RaceState, scene_of
from racesim.sim.body import resistance, total_mass
from racesim.sim.car import RPM
from racesim.sim.maths import clamp
from racesim.sim.state import TORQUE_SAMPLES, CarState, Spec
from racesim.track.geometry import Floats


@entry_point
def speed_up(cars: Table[CarState], races: Ints, paces: Floats, into: Table[CarState]) -> None:
    """Copy some races' cars, as a driver at each race's pace is shown them."""
    for race in races:
        rate = 1 / paces[race]
        for body in range(cars.shape[1]):
            into[race, body] = cars[race, body]
            car = into[race, body]
            car.speed *= rate
            car.side_speed *= rate
            car.yaw_rate *= rate
            car.front_wheel_speed *= rate
            car.rear_wheel_speed *= rate
            car.acceleration *= rate * rate
            car.side_acceleration *= rate * rate


@entry_point
def ease_actions(
    model: RaceModel,
    state: RaceState,
    shown: Table[CarState],
    races: Ints,
    paces: Floats,
    index: int,
    actions: Table[Action],
) -> None:
    """Of one car in some races, whose driver has just chosen them by what it was `shown`."""
    for race in races:
        scene, action, pace = scene_of(model, state, race), actions[race, index], paces[race]
        if pace == 1:
            continue
        car, seen, spec = scene.cars[index], shown[race, index], scene.specs[index]
        if action.has_aids:
            share = tightest_curve(seen, spec, 1.0) / tightest_curve(car, spec, 1.0)
            action.steer = clamp(action.steer, 1.0) * share
        action.pedal = eased_pedal(car, seen, spec, action.pedal, pace)


@kernel
def eased_pedal(car: CarState, seen: CarState, spec: Spec, pedal: float, pace: float) -> float:
    """For pace² of the acceleration that the driver expects."""
    mass, pedal = total_mass(car, spec), clamp(pedal, 1.0)
    grip = mass * grip_limit(seen, spec)
    if pedal < 0:
        return -(pace**2) * min(-pedal, grip / spec.brake_force)
    expected = min(pedal * _most_push(seen.speed, spec), spec.traction * grip)
    push = pace**2 * (expected - mass * resistance(seen, spec)) + mass * resistance(car, spec)
    return max(0.0, push) / max(_most_push(car.speed, spec), 1.0)


@kernel
def _most_push(speed: float, spec: Spec) -> float:
    """In newtons, at full throttle in the best gear."""
    most = 0.0
    for gearing in spec.gearing[2 : 2 + spec.top_gear]:
        rpm = max(spec.idle_rpm, abs(speed) * gearing / RPM)
        if rpm < spec.redline_rpm:
            most = max(most, gearing * spec.torque[int(rpm / spec.redline_rpm * TORQUE_SAMPLES)])
    return most
