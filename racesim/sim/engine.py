"""Engine, gearbox and fuel."""

from racesim.jit.compiled import kernel
from racesim.sim.car import RPM
from racesim.sim.maths import blend
from racesim.sim.state import AUTOMATIC, TORQUE_SAMPLES, CarState, Spec

UPSHIFT, DOWNSHIFT = 0.96, 0.84  # of the red line: in this gear, and in the one below


@kernel
def run_engine(car: CarState, spec: Spec) -> float:
    """Change gear and burn fuel for one step. Returns the push at the driven tires, in newtons."""
    _change_gear(car, spec)
    gearing = spec.gearing[car.gear + 1]
    wheel_speed = blend(car.rear_wheel_speed, car.front_wheel_speed, spec.front_drive)
    rpm = max(spec.idle_rpm, abs(wheel_speed * gearing) * (1 / RPM))
    car.rpm = min(rpm, spec.redline_rpm)
    if car.gear == 0:
        car.rpm = blend(spec.idle_rpm, spec.redline_rpm, car.throttle)
    if car.shifting > 0 or is_dry(car, spec) or rpm >= spec.redline_rpm:
        return 0.0
    place = rpm * (TORQUE_SAMPLES / spec.redline_rpm)
    below = min(int(place), TORQUE_SAMPLES - 1)
    torque = car.throttle * blend(spec.torque[below], spec.torque[below + 1], place - below)
    if car.gear != 0:
        car.fuel = max(0.0, car.fuel - torque * rpm * RPM * car.step * spec.fuel_per_joule)
    return torque * gearing


@kernel
def is_dry(car: CarState, spec: Spec) -> bool:
    """A car without a tank never is."""
    return car.fuel <= 0 < spec.tank


@kernel
def suit_gear(car: CarState, spec: Spec) -> None:
    """For a car that is given a speed. If it is one gear out, the gearbox will see to that."""
    before = car.gear
    for _ in range(spec.top_gear):
        car.gear = min(spec.top_gear, _best_gear(car, spec))
    if abs(car.gear - before) <= 1:
        car.gear = before


@kernel
def _change_gear(car: CarState, spec: Spec) -> None:
    car.shifting = max(0.0, car.shifting - car.step)
    wanted = _best_gear(car, spec) if car.wanted_gear == AUTOMATIC else car.wanted_gear
    wanted = max(-1, min(spec.top_gear, wanted))
    if wanted != car.gear:
        if car.gear != 0:  # out of neutral, only what is left of the change into it counts
            car.shifting = spec.shift_time
        car.gear = wanted


@kernel
def _best_gear(car: CarState, spec: Spec) -> int:
    """Goes by the speed over the ground, so that wheelspin does not make it hunt."""
    gear = max(1, car.gear)
    revs_per_gearing = car.speed / (spec.redline_rpm * RPM)
    if revs_per_gearing * spec.gearing[gear + 1] > UPSHIFT:
        return gear + 1
    if gear > 1 and revs_per_gearing * spec.gearing[gear] < DOWNSHIFT:
        return gear - 1
    return gear
