"""A single-track model with slipping tires and weight transfer. It slides, and it spins."""

from racesim.jit.compiled import kernel
from racesim.sim.body import downforce, friction, move_body, resistance, total_mass, yaw_inertia
from racesim.sim.car import REAR_STIFFNESS, Car
from racesim.sim.maths import approach, blend, clamp, norm
from racesim.sim.state import GRAVITY, CarState, Spec
from racesim.sim.trigonometry import direction

REAR_GRIP = 1.10  # times the front's, from wider tires
SLIDING_GRIP, LOOSE_SLIDING_GRIP = 0.85, 1.0  # of the peak: on asphalt, and at a looseness of 1
LOOSE_BREADTH = 2.5  # times the slip at which grip peaks, at a looseness of 1
HANDBRAKE = 1.5  # times the car's weight, at the rear wheels: it locks them
AXLE_MASS = 0.025  # an axle's turning inertia as a mass at the tread, in car masses
REARWARD_DOWNFORCE = 0.04  # how much less of the downforce than of the weight is at the front
MOST_TRANSFER = 0.8  # of the lighter axle's weight


@kernel
def move_dynamic(car: CarState, spec: Spec, push: float, last_angle: float) -> None:
    """`last_angle` is that of the front wheels before this step."""
    steering = direction(car.steer_angle)
    for substep in range(spec.substeps):
        if spec.gradual_steering:
            turn = spec.steering_rate * car.step * (substep + 0.5) / spec.substeps
            angle = approach(last_angle, car.steer_angle, turn)
            steering = direction(angle)
        front, rear = _axle_forces(car, spec, push, steering)
        _accelerate(car, spec, front, rear, resistance(car, spec))


@kernel
def slip_breadth(looseness: float) -> float:
    """How many times as far as on asphalt a tire slips before its grip peaks."""
    return blend(1.0, LOOSE_BREADTH, looseness)


@kernel
def softness(spec: Spec | Car) -> float:
    """How many times as far as racing tires the rear ones slip before their grip peaks, or 1."""
    return max(1.0, (1 - spec.linear_grip / 2) * REAR_STIFFNESS / spec.rear_stiffness)


@kernel
def peak_slips(spec: Spec | Car, looseness: float) -> tuple[float, float]:
    """Where the front tires' grip peaks, and the rear's."""
    slope, breadth = 2 - spec.linear_grip, slip_breadth(looseness)
    front, rear = slope / spec.front_stiffness, slope * REAR_GRIP / spec.rear_stiffness
    return front * breadth, rear * breadth


@kernel
def _axle_forces(
    car: CarState, spec: Spec, push: float, steering: complex
) -> tuple[complex, complex]:
    """Spin the wheels, and find the ground's force on each axle in the car's frame."""
    front_load, rear_load = _axle_loads(car, spec)
    grip, (front_peak, rear_peak) = friction(car), peak_slips(spec, car.looseness)
    inertia, substep = AXLE_MASS * spec.mass, car.step / spec.substeps
    braking = car.brake * spec.brake_force
    front_brake = braking * spec.front_brake_share
    rear_brake = braking * (1 - spec.front_brake_share)
    rear_brake += car.handbrake * HANDBRAKE * spec.mass * GRAVITY
    front_push, rear_push = push * spec.front_drive, push * (1 - spec.front_drive)
    rear_push *= 1 - car.handbrake

    ground = complex(car.speed, car.side_speed + car.yaw_rate * spec.front_arm)
    ground *= steering.conjugate()
    hold = _tire_hold(car, spec, ground, car.front_wheel_speed, grip * front_load, front_peak)
    car.front_wheel_speed = _spin(
        car.front_wheel_speed, ground.real, hold, front_push, front_brake, inertia, substep
    )
    front = hold * (car.front_wheel_speed - ground) * steering

    ground = complex(car.speed, car.side_speed - car.yaw_rate * spec.rear_arm)
    hold = _tire_hold(
        car, spec, ground, car.rear_wheel_speed, REAR_GRIP * grip * rear_load, rear_peak
    )
    car.rear_wheel_speed = _spin(
        car.rear_wheel_speed, ground.real, hold, rear_push, rear_brake, inertia, substep
    )
    return front, hold * (car.rear_wheel_speed - ground)


@kernel
def _axle_loads(car: CarState, spec: Spec) -> tuple[float, float]:
    mass = total_mass(car, spec)
    weight, pressing = mass * GRAVITY, downforce(car, spec) * car.speed**2
    share = spec.rear_arm / spec.wheelbase
    most_transfer = MOST_TRANSFER * min(share, 1 - share) * weight
    transfer = clamp(mass * car.surge * spec.mass_height / spec.wheelbase, most_transfer)
    front = share * weight + (share - REARWARD_DOWNFORCE) * pressing - transfer
    return front, weight + pressing - front


@kernel
def _tire_hold(
    car: CarState,
    spec: Spec,
    ground: complex,
    wheel_speed: float,
    most_force: float,
    peak_slip: float,
) -> float:
    """Newtons for each m/s at which the tread slides. Along and across share the one limit."""
    peak_sliding = peak_slip * max(norm(ground), spec.least_slipping_speed)
    slip = norm(wheel_speed - ground) / peak_sliding
    return most_force * _force_over_slip(slip, spec.linear_grip, car.looseness) / peak_sliding


@kernel
def _force_over_slip(slip: float, linear_grip: float, looseness: float) -> float:
    """Both as shares of their peak. Force is a line, then a parabola up to the peak, then fades."""
    if slip >= 1:
        return blend(blend(SLIDING_GRIP, LOOSE_SLIDING_GRIP, looseness), 1.0, 1 / slip) / slip
    slope = 2 - linear_grip
    on_line = slope * slip
    if on_line <= linear_grip:
        return slope
    beyond = 1 - linear_grip / on_line
    return slope - slope * on_line * beyond * beyond / (4 * (1 - linear_grip))


@kernel
def _spin(
    wheel_speed: float,
    ground_speed: float,
    hold: float,
    push: float,
    brake: float,
    inertia: float,
    substep: float,
) -> float:
    """A wheel's next speed, found implicitly: it is too light to step forward stably."""
    response = substep / (inertia + substep * hold)
    unbraked = wheel_speed + response * (push + hold * (ground_speed - wheel_speed))
    return approach(unbraked, 0.0, response * brake)


@kernel
def _accelerate(car: CarState, spec: Spec, front: complex, rear: complex, slowing: float) -> None:
    before, substep = complex(car.speed, car.side_speed), car.step / spec.substeps
    velocity = before + (front + rear) * (substep / total_mass(car, spec))
    forward = approach(velocity.real, 0.0, slowing * substep)
    car.surge = blend(car.surge, (forward - before.real) / substep, spec.pitch_response)
    moment = front.imag * spec.front_arm - rear.imag * spec.rear_arm
    car.yaw_rate += moment / yaw_inertia(car, spec) * substep

    # The body turns under its velocity, which therefore turns the other way in the car's frame.
    turn = car.yaw_rate * substep
    velocity = complex(forward, velocity.imag) * complex(1 - turn * turn / 2, -turn)
    car.speed, car.side_speed = velocity.real, velocity.imag
    move_body(car, (before + velocity) * (substep / 2), turn)
