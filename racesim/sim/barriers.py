"""Cars against barriers, or against a track's own walls. No speed gets a car through either.

All that lies beyond a barrier is solid. A wall may be thin, so it is sought all along a car's way.
"""

import math

from racesim.jit.compiled import kernel, part
from racesim.jit.records import Rows
from racesim.sim import impacts
from racesim.sim.body import move_body, total_mass
from racesim.sim.maths import blend, clamp, cross, dot, norm
from racesim.sim.progress import find_cell, follow, neighbor
from racesim.sim.state import Barrier, CarState, Rail, Sample, Spec
from racesim.sim.walls import next_facing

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
STRIDE = 0.2  # of a car's width. Twice this must leave its center on the near side of a wall.
MOST_SPIN = 0.3  # rad in a step: any faster, and a car that rattles between walls gains energy

# How deep a car is in a barrier (negative when clear), the point of contact, and the way out.
Overlap = tuple[float, complex, complex]


@kernel
def settle(
    car: CarState, spec: Spec, road: Rows[Sample], walls: Rows[Rail], origin: complex
) -> None:
    """Call this for a car that has moved, with the place that it came from."""
    is_clear = len(walls) > 0 and _stop_at_walls(car, spec, walls, origin)
    follow(car, spec, road, walls)
    if is_clear or (len(walls) == 0 and abs(car.offset) + spec.length < road[car.cell].clearance):
        car.touching &= ~BARRIER_BIT
    else:
        meet_barriers(car, spec, road, walls)
    if len(walls):
        car.yaw_rate = clamp(car.yaw_rate, MOST_SPIN / car.step)


@part
def meet_barriers(car: CarState, spec: Spec, road: Rows[Sample], walls: Rows[Rail]) -> None:
    last_normal = 0j
    for attempt in range(PASSES):
        if len(walls):
            depth, point, normal = _deepest_in_walls(car, spec, walls)
        else:
            depth, point, normal = _deepest_in_barriers(car, spec, road)
        if attempt == 0:
            impacts.track_contact(car, BARRIER_BIT, -depth)
        if depth <= TOLERANCE:
            return
        arm, wall = point - complex(car.x, car.y), 1.0 if road[car.cell].wall else 0.0
        rebound(car, spec, arm, normal, wall)
        if len(walls):
            _jam_between(car, normal, last_normal)
        last_normal = normal
        if wall:
            depth -= _swing_clear(car, arm, normal, depth)
        impacts.shove(car, depth * normal)
        follow(car, spec, road, walls)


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
def _jam_between(car: CarState, normal: complex, other_normal: complex) -> None:
    """In a wedge, each wall would only pass a car on to the other, and let it creep in."""
    velocity = impacts.point_velocity(car, 0j)
    if dot(normal, other_normal) < 0 and dot(velocity, normal + other_normal) < 0:
        car.speed = car.side_speed = car.yaw_rate = 0.0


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
def _stop_at_walls(car: CarState, spec: Spec, walls: Rows[Rail], origin: complex) -> bool:
    """Put a car back to where its way first led well into a wall. Returns whether none is near."""
    end, stride = complex(car.x, car.y), STRIDE * spec.width
    distance = norm(end - origin)
    if next_facing(walls, 0, origin, distance + _reach(spec)) == len(walls):
        return True
    gone = stride
    while gone < distance:
        place, gone = origin + (end - origin) * (gone / distance), gone + stride
        car.x, car.y = place.real, place.imag
        if _deepest_in_walls(car, spec, walls)[0] > stride:
            return False
    car.x, car.y = end.real, end.imag
    return False


@kernel
def _reach(spec: Spec) -> float:
    """From a car's center, to all that it may not yet have parted from."""
    return norm(complex(spec.length, spec.width)) / 2 + impacts.PARTED


@kernel
def _deepest_in_walls(car: CarState, spec: Spec, walls: Rows[Rail]) -> Overlap:
    deepest, center, reach = (-math.inf, 0j, 0j), complex(car.x, car.y), _reach(spec)
    index = next_facing(walls, 0, center, reach)
    while index < len(walls):
        overlap = _rail_overlap(car, spec, walls[index])
        deepest = overlap if overlap[0] > deepest[0] else deepest
        index = next_facing(walls, index + 1, center, reach)
    return deepest


@kernel
def _rail_overlap(car: CarState, spec: Spec, rail: Rail) -> Overlap:
    """By the shortest way out: a corner's from the rail, or a post's through a face of the car."""
    center, to_car = complex(car.x, car.y), car.heading.conjugate()
    length, width, outward = spec.length / 2, spec.width / 2, -rail.inward * to_car
    corner = complex(math.copysign(length, outward.real), math.copysign(width, outward.imag))
    least = _corner_overlap(rail, center + corner * car.heading)
    start, end = (rail.post - center) * to_car, (rail.next_post - center) * to_car
    for face in (1 + 0j, 1j, -1 + 0j, -1j):
        post = start if dot(start, face) < dot(end, face) else end
        depth, way_out = _post_overlap(car, spec, post, face)
        if depth < least[0] + TOLERANCE:
            point = complex(clamp(post.real, length), clamp(post.imag, width))
            least = depth, center + point * car.heading, way_out
    return least


@kernel
def _deepest_in_barriers(car: CarState, spec: Spec, road: Rows[Sample]) -> Overlap:
    """Of the car's corners in the barriers, and of the barriers' posts in the car."""
    deepest = (-math.inf, 0j, 0j)
    nose, flank = car.heading * (spec.length / 2), 1j * car.heading * (spec.width / 2)
    for arm in (nose + flank, nose - flank, flank - nose, -nose - flank):
        corner = complex(car.x, car.y) + arm
        sample = road[find_cell(road, car.cell, corner)[0]]
        barrier = _barrier(sample, cross(sample.tangent, corner - sample.center))
        overlap = _corner_overlap(barrier, corner)
        deepest = overlap if overlap[0] > deepest[0] else deepest
    for steps in range(-_posts_near(car, spec, road, -1), _posts_near(car, spec, road, 1) + 1):
        sample = road[neighbor(road, car.cell, steps)]
        post = _barrier(sample, car.offset).post
        inside = (post - complex(car.x, car.y)) * car.heading.conjugate()
        if abs(inside.real) < spec.length / 2 and abs(inside.imag) < spec.width / 2:
            depth, way_out = _post_overlap(car, spec, inside, _face_to_barrier(car, sample))
            deepest = (depth, post, way_out) if depth > deepest[0] else deepest
    return deepest


@kernel
def _posts_near(car: CarState, spec: Spec, road: Rows[Sample], way: int) -> int:
    """How many ahead (1) or behind (-1) come before a cross-section that the car cannot reach."""
    center, reach = complex(car.x, car.y), _reach(spec)
    for steps in range(POST_REACH):
        sample = road[neighbor(road, car.cell, way * (steps + 1))]
        if way * dot(sample.center - center, sample.tangent) > reach:
            return steps
    return POST_REACH


@kernel
def _barrier(sample: Sample, offset: float) -> Barrier:
    """The one on the side of an offset."""
    return sample.left_barrier if offset >= 0 else sample.right_barrier


@kernel
def _face_to_barrier(car: CarState, sample: Sample) -> complex:
    """In the car's frame. A post goes out that way, however far in it has come."""
    outward = 1j * sample.tangent * math.copysign(1.0, car.offset) * car.heading.conjugate()
    if abs(outward.imag) > abs(outward.real):
        return 1j * math.copysign(1.0, outward.imag)
    return complex(math.copysign(1.0, outward.real))


@kernel
def _corner_overlap(barrier: Barrier, corner: complex) -> Overlap:
    return dot(barrier.post - corner, barrier.inward), corner, barrier.inward


@kernel
def _post_overlap(car: CarState, spec: Spec, post: complex, face: complex) -> tuple[float, complex]:
    """A post can meet a car between its corners. It and the face are in the car's frame."""
    half_size = spec.width / 2 if face.imag else spec.length / 2
    return half_size - dot(post, face), -face * car.heading
