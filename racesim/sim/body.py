"""What both models of motion share: mass, air, the ground, and moving the body."""

import math

from racesim.jit.compiled import kernel
from racesim.sim.car import FUEL_DENSITY, Car
from racesim.sim.maths import blend
from racesim.sim.state import GRAVITY, CarState, Instruments, Spec
from racesim.sim.trigonometry import direction

WRECKED = 10_000  # points of damage; they also double the drag
ROLLING_RESISTANCE = 0.015  # g
GRASS_GRIP = 0.55  # of the road's
GRASS_RESISTANCE = 0.06  # g
DIRTY_AIR = 0.08  # share of the downforce lost, for each share of the drag saved in a slipstream


@kernel
def total_mass(car: Instruments, spec: Spec | Car) -> float:
    return spec.mass + FUEL_DENSITY * car.fuel


@kernel
def downforce(car: Instruments, spec: Spec | Car) -> float:
    """In newtons for each (m/s)²."""
    return spec.downforce * (1 - DIRTY_AIR * car.slipstream)


@kernel
def load_per_mass(car: Instruments, spec: Spec | Car) -> float:
    """What presses the car onto the ground, in m/s²: gravity and downforce."""
    return GRAVITY + downforce(car, spec) * car.speed * car.speed * (1 / total_mass(car, spec))


@kernel
def yaw_inertia(car: CarState, spec: Spec) -> float:
    return spec.yaw_inertia / spec.mass * total_mass(car, spec)


@kernel
def friction(car: CarState) -> float:
    """The tires' coefficient of friction on what they stand on."""
    return car.grip * blend(1.0, GRASS_GRIP, car.wheels_off / 4)


@kernel
def resistance(car: CarState, spec: Spec) -> float:
    """How hard air and ground slow the car, in m/s²."""
    air = spec.drag * (1 + car.damage * (1 / WRECKED)) * car.speed**2 * (1 / total_mass(car, spec))
    grass = GRASS_RESISTANCE * GRAVITY + spec.grass_damping * abs(car.speed)
    ground = blend(ROLLING_RESISTANCE * GRAVITY, grass, car.wheels_off / 4)
    gravel = (spec.gravel_damping - spec.grass_damping) * abs(car.speed) * car.wheels_in_gravel / 4
    return air * (1 - car.slipstream) + ground + gravel


@kernel
def move_body(car: CarState, shift: complex, turn: float) -> None:
    """Shift the car in its own frame, as that stands halfway through the turn."""
    travel = shift * car.heading * complex(1 - turn * turn / 8, turn / 2)
    car.x += travel.real
    car.y += travel.imag
    car.travel += travel
    car.yaw += turn
    car.heading *= direction(turn)
    if abs(car.yaw) > math.pi:
        car.yaw -= math.copysign(math.tau, car.yaw)
        car.heading = complex(math.cos(car.yaw), math.sin(car.yaw))  # rid of the turns' rounding
