"""What a hit does to a car: the impulse, the damage, and the count of contacts."""

from racesim.jit.compiled import kernel
from racesim.sim.body import total_mass, yaw_inertia
from racesim.sim.maths import clamp, cross, dot
from racesim.sim.state import CarState, Spec

RESTITUTION = 0.2
SCRAPE = 0.15  # friction of bodywork on bodywork
PARTED = 0.1  # m: a contact counts once, until the gap has been this wide


@kernel
def point_velocity(car: CarState, arm: complex) -> complex:
    """The velocity of the point of the body that lies `arm` from its center."""
    return complex(car.speed, car.side_speed) * car.heading + 1j * car.yaw_rate * arm


@kernel
def mobility(car: CarState, spec: Spec, arm: complex, direction: complex) -> float:
    """The m/s that a point of the body gains along a direction, for each N·s along it."""
    return 1 / total_mass(car, spec) + cross(arm, direction) ** 2 / yaw_inertia(car, spec)


@kernel
def apply_impulse(car: CarState, spec: Spec, arm: complex, impulse: complex) -> None:
    change = impulse * car.heading.conjugate() * (1 / total_mass(car, spec))
    car.speed += change.real
    car.side_speed += change.imag
    car.yaw_rate += cross(arm, impulse) / yaw_inertia(car, spec)


@kernel
def bounce(velocity: complex, normal: complex, give: float) -> float:
    """The impulse along `normal` that ends an approach. `give` is the bodies' joint mobility."""
    return (1 + RESTITUTION) * max(0.0, -dot(velocity, normal)) / give


@kernel
def scrape(velocity: complex, tangent: complex, give: float, most: float) -> float:
    """The impulse of friction along `tangent`: never more than would stop the sliding."""
    return clamp(-dot(velocity, tangent) / give, most)


@kernel
def suffer(car: CarState, spec: Spec, closing_speed: float, share: float) -> None:
    """Take a share of the damage from a hit."""
    if closing_speed > 0:
        car.damage += share * spec.fragility * closing_speed**2
        car.impact = max(car.impact, closing_speed)


@kernel
def track_contact(car: CarState, bit: int, gap: float) -> None:
    """Count a contact when it begins. `bit` stands for the other party in `car.touching`."""
    if gap < 0 and not car.touching & bit:
        car.touching |= bit
        car.contacts += 1
    elif gap > PARTED:
        car.touching &= ~bit


@kernel
def shove(car: CarState, shift: complex) -> None:
    car.x += shift.real
    car.y += shift.imag
