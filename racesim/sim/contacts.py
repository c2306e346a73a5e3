"""Cars against cars and obstacles, as oriented boxes swept through the step."""

import math

from racesim.jit.compiled import kernel
from racesim.jit.records import Rows
from racesim.sim import impacts
from racesim.sim.barriers import rebound
from racesim.sim.maths import cross, dot, norm
from racesim.sim.progress import lap_gap
from racesim.sim.state import CarState, Spec

SAME_LEVEL = 40.0  # m along the lap: cars farther apart are on a bridge or across a barrier
DAMAGE_SHARE = 0.5  # of a hit's damage that each of the two cars takes
OBSTACLE_BIT = 1 << 61
FAR = 30.0  # m: no two cars that end a step this far apart can have met in it


@kernel
def may_meet(car: CarState, other: CarState) -> bool:
    """Whether a contact could begin or end, which for most pairs is quick to rule out."""
    is_near = abs(other.x - car.x) + abs(other.y - car.y) < FAR or car.touching != 0
    return is_near and car.active and car.solid and other.active and other.solid


@kernel
def meet(
    car: CarState, spec: Spec, index: int, other: CarState, other_spec: Spec, other_index: int
) -> bool:
    """Resolve any contact between two cars. Returns whether it moved them."""
    apart = complex(other.x - car.x, other.y - car.y)
    sizes = spec.length + spec.width + other_spec.length + other_spec.width
    gap, normal = math.inf, 0j
    in_reach = norm(apart) < sizes / 2 + norm(other.travel - car.travel)
    if in_reach and abs(lap_gap(car, other)) < SAME_LEVEL:
        gap, normal = _separation(car, other, apart)
    impacts.track_contact(car, 1 << other_index, gap)
    impacts.track_contact(other, 1 << index, gap)
    if gap >= 0:
        return False
    impacts.shove(car, normal * (gap / 2))
    impacts.shove(other, normal * (-gap / 2))
    closing_speed = _collide(car, spec, other, other_spec, normal)
    if closing_speed > car.hit_speed:
        car.hit_car, car.hit_speed = other_index, closing_speed
    if closing_speed > other.hit_speed:
        other.hit_car, other.hit_speed = index, closing_speed
    return True


@kernel
def meet_obstacles(car: CarState, spec: Spec, obstacles: Rows[CarState]) -> bool:
    """The same for the box that it is nearest to. Those lie too far apart to meet two at once."""
    least, normal, nearest = math.inf, 0j, 0
    for index in range(len(obstacles)):
        box = obstacles[index]
        if abs(lap_gap(car, box)) < SAME_LEVEL:
            gap, direction = _separation(car, box, complex(box.x - car.x, box.y - car.y))
            if gap < least:
                least, normal, nearest = gap, direction, index
    impacts.track_contact(car, OBSTACLE_BIT, least)
    if least >= 0:
        return False
    impacts.shove(car, normal * least)
    point = _contact_point(car, spec, obstacles[nearest], spec, normal)
    rebound(car, spec, point - complex(car.x, car.y), -normal, 0.0)
    return True


@kernel
def _extent(car: CarState, axis: complex) -> float:
    """How far the box reaches from its center along an axis."""
    along, across = abs(dot(car.heading, axis)), abs(cross(car.heading, axis))
    return (along * car.car_length + across * car.car_width) / 2


@kernel
def _separation(car: CarState, other: CarState, apart: complex) -> tuple[float, complex]:
    """The gap between two boxes, negative if they met, and the direction from `car` to `other`.

    Boxes overlap while their shadows do on all four of their axes. If that began in this step,
    they hit on the axis that closed last, even if by now they have passed through each other.
    """
    drift = other.travel - car.travel
    widest = hit = (-math.inf, 0j)
    first_touch, last_touch = 0.0, 1.0  # as shares of the step
    for axis in (car.heading, 1j * car.heading, other.heading, 1j * other.heading):
        reach = _extent(car, axis) + _extent(other, axis)
        end = dot(apart, axis)
        if abs(end) - reach > widest[0]:
            widest = (abs(end) - reach, axis * math.copysign(1.0, end))

        start = end - dot(drift, axis)
        side = math.copysign(1.0, start)
        closing = max(side * (start - end), 1e-12)
        if (abs(start) - reach) / closing > first_touch:
            first_touch = (abs(start) - reach) / closing
            hit = (side * end - reach, side * axis)
        last_touch = min(last_touch, (reach + abs(start)) / closing)
        if abs(end) > max(abs(start), reach) and side * end > 0:
            last_touch = min(last_touch, (reach - abs(start)) / (abs(end) - abs(start)))
    return hit if 0 < first_touch < last_touch else widest


@kernel
def _contact_point(
    car: CarState, spec: Spec, other: CarState, other_spec: Spec, normal: complex
) -> complex:
    """The middle of where the two boxes' nearest corners or sides meet."""
    tangent = 1j * normal
    car_low, car_high = _leading_span(car, spec, normal, tangent)
    other_low, other_high = _leading_span(other, other_spec, -normal, tangent)
    along = (max(car_low, other_low) + min(car_high, other_high)) / 2
    depth = dot(complex(car.x, car.y), normal) + _extent(car, normal)
    return along * tangent + depth * normal


@kernel
def _leading_span(
    car: CarState, spec: Spec, toward: complex, tangent: complex
) -> tuple[float, float]:
    """The stretch along `tangent` of the corners that lead in a direction, or nearly do."""
    nose, flank = car.heading * (car.car_length / 2), 1j * car.heading * (car.car_width / 2)
    front = _extent(car, toward) - spec.corner_rounding
    low, high = math.inf, -math.inf
    for arm in (nose + flank, nose - flank, flank - nose, -nose - flank):
        if dot(arm, toward) >= front:
            place = dot(complex(car.x, car.y) + arm, tangent)
            low, high = min(low, place), max(high, place)
    return low, high


@kernel
def _collide(
    car: CarState, spec: Spec, other: CarState, other_spec: Spec, normal: complex
) -> float:
    """Returns the speed at which they met."""
    point = _contact_point(car, spec, other, other_spec, normal)
    arm, other_arm = point - complex(car.x, car.y), point - complex(other.x, other.y)
    pressing = closing_speed = 0.0
    for direction in (normal, 1j * normal):
        velocity = impacts.point_velocity(other, other_arm) - impacts.point_velocity(car, arm)
        give = impacts.mobility(car, spec, arm, direction)
        give += impacts.mobility(other, other_spec, other_arm, direction)
        if direction == normal:
            impulse = pressing = impacts.bounce(velocity, normal, give)
            closing_speed = -dot(velocity, normal)
        else:
            impulse = impacts.scrape(velocity, direction, give, impacts.SCRAPE * pressing)
        impacts.apply_impulse(car, spec, arm, -impulse * direction)
        impacts.apply_impulse(other, other_spec, other_arm, impulse * direction)
    impacts.suffer(car, spec, closing_speed, DAMAGE_SHARE)
    impacts.suffer(other, other_spec, closing_speed, DAMAGE_SHARE)
    return closing_speed
