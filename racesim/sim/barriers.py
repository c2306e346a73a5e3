"""Cars against barriers. All that lies beyond one is solid, so no speed gets a car through."""

import math

from racesim.jit.compiled import kernel
from racesim.jit.records import Rows
from racesim.sim import impacts
from racesim.sim.body import move_body, total_mass
from racesim.sim.maths import blend, clamp, cross, dot, norm
from racesim.sim.progress import find_cell, locate, neighbor
from racesim.sim.state import Barrier, CarState, Sample, Spec

BARRIER_FRICTION = 0.6
# A wall lets a glancing car slide on. One that leans on it digs in, so that riding it never pays.
WALL_FRICTION = 0.25  # at the first touch
WALL_BITE = 2.5  # more friction for each rad of `CarState.scraped`
BOGGING, MOST_BOGGING = 2.5, 0.85  # shares of the engine's push: for each such rad, and in all
MOST_SCRAPED = 0.7  # rad
MOST_SWING = 0.1  # rad by which a wall turns a car at once
BARRIER_BIT = 1 << 62
POST_REACH = 8  # samples either side of a car; they crowd together inside a tight corner
TOLERANCE = 1e-6  # m of overlap that count as none
PASSES = 3  # a car in a nook can be in two places at once

# How deep a car is in a barrier (negative when clear), the point of contact, and the way out.
Overlap = tuple[float, complex, complex]


@kernel
def meet_barriers(car: CarState, spec: Spec, road: Rows[Sample]) -> None:
    if abs(car.offset) + spec.length < road[car.cell].clearance:
        car.touching &= ~BARRIER_BIT
        return
    for attempt in range(PASSES):
        depth, point, normal = _deepest_overlap(car, spec, road)
        if attempt == 0:
            impacts.track_contact(car, BARRIER_BIT, -depth)
        if depth <= TOLERANCE:
            return
        arm, wall = point - complex(car.x, car.y), road[car.cell].wall
        rebound(car, spec, arm, normal, wall)
        if wall:
            depth -= _swing_clear(car, arm, normal, depth)
        impacts.shove(car, depth * normal)
        locate(car, spec, road)


@kernel
def shake_off_walls(car: CarState, spec: Spec) -> float:
    """Call this once in each step. Returns the share of the engine's push that walls have left."""
    car.scraped *= 1 - car.step / spec.scrape_memory
    return 1 - min(MOST_BOGGING, BOGGING * car.scraped)


@kernel
def rebound(car: CarState, spec: Spec, arm: complex, normal: complex, wall: float) -> None:
    velocity = impacts.point_velocity(car, arm)
    impacts.suffer(car, spec, -dot(velocity, normal), 1.0)
    pressing = impacts.bounce(velocity, normal, impacts.mobility(car, spec, arm, normal))
    impacts.apply_impulse(car, spec, arm, pressing * normal)
    car.wall_impact = max(car.wall_impact, -dot(velocity, normal))
    car.wall_push += pressing / total_mass(car, spec)

    speed = norm(velocity)
    turn = wall * pressing * speed / (spec.mass * max(speed, spec.nudging_speed) ** 2)
    friction = blend(BARRIER_FRICTION, WALL_FRICTION + WALL_BITE * (car.scraped + turn / 2), wall)
    car.scraped = min(MOST_SCRAPED, car.scraped + turn)
    # A barrier snags a corner of the car, and swings its nose in. A wall rubs along its flank.
    tangent, arm = 1j * normal, arm * (1 - wall)
    give = impacts.mobility(car, spec, arm, tangent)
    rubbing = impacts.scrape(impacts.point_velocity(car, arm), tangent, give, friction * pressing)
    impacts.apply_impulse(car, spec, arm, rubbing * tangent)


@kernel
def _swing_clear(car: CarState, arm: complex, normal: complex, depth: float) -> float:
    """A wall turns a car's body toward its own line. Returns the depth that this clears."""
    lever = cross(arm, normal)
    turn = clamp(depth * lever / dot(arm, arm), MOST_SWING)
    velocity = complex(car.speed, car.side_speed) * complex(math.cos(turn), -math.sin(turn))
    car.speed, car.side_speed = velocity.real, velocity.imag
    move_body(car, 0j, turn)
    return turn * lever


@kernel
def _deepest_overlap(car: CarState, spec: Spec, road: Rows[Sample]) -> Overlap:
    """Of the car's corners in the barriers, and of the barriers' posts in the car."""
    deepest = (-math.inf, 0j, 0j)
    nose, flank = car.heading * (spec.length / 2), 1j * car.heading * (spec.width / 2)
    for arm in (nose + flank, nose - flank, flank - nose, -nose - flank):
        overlap = _corner_overlap(road, car.cell, complex(car.x, car.y) + arm)
        deepest = overlap if overlap[0] > deepest[0] else deepest
    for steps in range(-POST_REACH, POST_REACH + 1):
        sample = road[neighbor(road, car.cell, steps)]
        post = _barrier(sample, car.offset).post
        inside = (post - complex(car.x, car.y)) * car.heading.conjugate()
        if abs(inside.real) < spec.length / 2 and abs(inside.imag) < spec.width / 2:
            depth, way_out = _post_overlap(car, spec, sample, inside)
            deepest = (depth, post, way_out) if depth > deepest[0] else deepest
    return deepest


@kernel
def _barrier(sample: Sample, offset: float) -> Barrier:
    """The one on the side of an offset."""
    return sample.left_barrier if offset >= 0 else sample.right_barrier


@kernel
def _corner_overlap(road: Rows[Sample], near_cell: int, corner: complex) -> Overlap:
    sample = road[find_cell(road, near_cell, corner)[0]]
    barrier = _barrier(sample, cross(sample.tangent, corner - sample.center))
    return dot(barrier.post - corner, barrier.inward), corner, barrier.inward


@kernel
def _post_overlap(
    car: CarState, spec: Spec, sample: Sample, inside: complex
) -> tuple[float, complex]:
    """Round the inside of a corner, the barrier can meet a car's side between its corners.

    `inside` is the post in the car's frame. The way out is through the face that looks at the
    barrier, however far in the post has come.
    """
    outward = 1j * sample.tangent * math.copysign(1.0, car.offset) * car.heading.conjugate()
    if abs(outward.imag) > abs(outward.real):
        face, half_size = 1j * math.copysign(1.0, outward.imag), spec.width / 2
    else:
        face, half_size = complex(math.copysign(1.0, outward.real)), spec.length / 2
    return half_size - dot(inside, face), -face * car.heading
