"""Cars against barriers. All that lies beyond one is solid, so no speed gets a car through."""

import math

from racesim.sim import impacts
from racesim.sim.compiled import kernel
from racesim.sim.maths import dot, norm
from racesim.sim.progress import find_cell, locate, neighbor
from racesim.sim.state import Records, Row, Sample, Spec

BARRIER_BIT = 1 << 62
POST_REACH = 8  # samples either side of a car; they crowd together inside a tight corner
PASSES = 3  # a car in a nook can be in two places at once

# How deep a car is in a barrier (negative when clear), the point of contact, and the way out.
Overlap = tuple[float, complex, complex]


@kernel
def meet_barriers(car: Row, spec: Spec, road: Records) -> None:
    if abs(car.offset) + spec.length < road[car.cell].clearance:
        car.touching &= ~BARRIER_BIT
        return
    for attempt in range(PASSES):
        depth, point, normal = _deepest_overlap(car, spec, road)
        if attempt == 0:
            impacts.track_contact(car, BARRIER_BIT, -depth)
        if depth <= 1e-6:
            return
        _rebound(car, spec, point - complex(car.x, car.y), normal)
        impacts.shove(car, depth * normal)
        locate(car, spec, road)


@kernel
def _rebound(car: Row, spec: Spec, arm: complex, normal: complex) -> None:
    velocity = impacts.point_velocity(car, arm)
    impacts.suffer(car, -dot(velocity, normal), 1.0)
    pressing = impacts.bounce(velocity, normal, impacts.mobility(car, spec, arm, normal))
    impacts.apply_impulse(car, spec, arm, pressing * normal)

    tangent = 1j * normal
    give = impacts.mobility(car, spec, arm, tangent)
    rubbing = impacts.scrape(impacts.point_velocity(car, arm), tangent, give, pressing)
    impacts.apply_impulse(car, spec, arm, rubbing * tangent)


@kernel
def _deepest_overlap(car: Row, spec: Spec, road: Records) -> Overlap:
    """Of the car's corners in the barriers, and of the barriers' posts in the car."""
    deepest = (-math.inf, 0j, 0j)
    nose, flank = car.heading * (spec.length / 2), 1j * car.heading * (spec.width / 2)
    for arm in (nose + flank, nose - flank, flank - nose, -nose - flank):
        overlap = _corner_overlap(road, car.cell, complex(car.x, car.y) + arm)
        deepest = overlap if overlap[0] > deepest[0] else deepest
    for steps in range(-POST_REACH, POST_REACH + 1):
        overlap = _post_overlap(car, spec, road[neighbor(road, car.cell, steps)])
        deepest = overlap if overlap[0] > deepest[0] else deepest
    return deepest


@kernel
def _post(sample: Sample, side: float) -> complex:
    distance = sample.left_barrier if side > 0 else -sample.right_barrier
    return sample.center + 1j * sample.tangent * distance


@kernel
def _corner_overlap(road: Records, near_cell: int, corner: complex) -> Overlap:
    cell, _ = find_cell(road, near_cell, corner)
    side = math.copysign(1.0, dot(corner - road[cell].center, 1j * road[cell].tangent))
    post = _post(road[cell], side)
    rail = _post(road[neighbor(road, cell, 1)], side) - post
    inward = -1j * rail * (side / norm(rail))
    return dot(post - corner, inward), corner, inward


@kernel
def _post_overlap(car: Row, spec: Spec, sample: Sample) -> Overlap:
    """Round the inside of a corner, the barrier can meet a car's side between its corners."""
    side = math.copysign(1.0, car.offset)
    post = _post(sample, side)
    inside = (post - complex(car.x, car.y)) * car.heading.conjugate()
    lengthways, sideways = spec.length / 2 - abs(inside.real), spec.width / 2 - abs(inside.imag)
    outward = 1j * sample.tangent * side * car.heading.conjugate()
    # The way out is through the face that looks at the barrier, however far in the post has come.
    if abs(outward.imag) > abs(outward.real):
        face, within = 1j * math.copysign(1.0, outward.imag), lengthways
        depth = spec.width / 2 - dot(inside, face)
    else:
        face, within = complex(math.copysign(1.0, outward.real)), sideways
        depth = spec.length / 2 - dot(inside, face)
    return (
        (depth if min(within, lengthways, sideways) > 0 else -math.inf),
        post,
        -face * car.heading,
    )
