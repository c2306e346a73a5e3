"""The stewards on weaving: moving from side to side to stay in front of a car close behind.

On a racing line the car in front turns first, and the one behind follows it. A car that weaves
turns second. So a move counts only while it is toward the other car's side of the road, and any
move away from that side shows that the car has a line of its own, and clears the count.
"""

from racesim.jit.compiled import kernel
from racesim.rules.events import WEAVING
from racesim.rules.records import RUNNING, Defense
from racesim.rules.reports import penalize
from racesim.rules.scene import Scene
from racesim.sim.lap_order import next_along
from racesim.sim.progress import bend_at, lap_gap
from racesim.sim.state import NO_CAR

LOOK_STEPS = 10  # from one look at the cars to the next
PENALTY = 5.0  # s
WEAVING_MOVES = 5  # any fewer, and a car that only wobbles makes them now and then by chance
MOVE_MEMORY = 5.0  # s within which a move must follow the last
LEAST_MOVE, OWN_MOVE = 0.8, 0.3  # m toward the other car's side; and away from it
DISTINCT_SIDE, IN_THE_WAY = 0.3, 2.0  # m across the road between the two cars' centers

CLOSE_BEHIND, CLEAR_AHEAD = 1.0, 2.0  # s
RACING_SPEED, DROPPING_BACK = 15.0, 1.0  # m/s; and by so much a slower car is no threat
CORNER_RADIUS = 150.0  # m


@kernel
def judge_weaving(scene: Scene, time: float) -> None:
    for place in range(len(scene.lap_order)):
        index = scene.lap_order[place]
        if index >= len(scene.limits):
            continue
        defense, offset = scene.notes[index].defense, scene.cars[index].offset
        attacker = _attacker(scene, place, time)
        if attacker == NO_CAR or attacker != defense.attacker:
            _clear(defense)
        else:
            _count_move(
                defense, offset - defense.offset, scene.cars[attacker].offset - offset, time
            )
        defense.attacker, defense.offset = attacker, offset
        if defense.moves == WEAVING_MOVES:
            penalize(scene.timings[index], scene.notes[index], WEAVING, PENALTY)
            defense.moves = 0


@kernel
def _attacker(scene: Scene, place: int, time: float) -> int:
    """The car close behind, or `NO_CAR` if there is none or this one has another cause to move."""
    order = scene.lap_order
    index, behind = order[place], next_along(order, place, -1)
    car, other = scene.bodies[index], scene.bodies[behind]
    is_close = car.car_length < car.progress - other.progress < CLOSE_BEHIND * other.speed
    if not is_close or behind >= len(scene.limits) or other.speed < car.speed - DROPPING_BACK:
        return NO_CAR
    if abs(bend_at(scene.road, car.cell, car.spacing)) > 1 / CORNER_RADIUS:
        return NO_CAR
    if 0 < lap_gap(car, scene.bodies[next_along(order, place, 1)]) < CLEAR_AHEAD * car.speed:
        return NO_CAR
    return behind if _is_racing(scene, index, time) and _is_racing(scene, behind, time) else NO_CAR


@kernel
def _is_racing(scene: Scene, index: int, time: float) -> bool:
    car, conduct = scene.cars[index], scene.notes[index].conduct
    is_unsettled = time < max(conduct.rejoining_until, conduct.excused_until)
    is_at_speed = car.speed > RACING_SPEED and not car.in_pit_lane
    return scene.timings[index].status == RUNNING and is_at_speed and not is_unsettled


@kernel
def _count_move(defense: Defense, shift: float, apart: float, time: float) -> None:
    """The car has shifted so far to the left, and its attacker is `apart` farther left still."""
    side = 1 if shift > 0 else -1
    if time > defense.moved_at + MOVE_MEMORY:
        defense.moves = defense.side = 0
    if defense.followed * side < 0:
        defense.followed = 0.0
    if apart * side > DISTINCT_SIDE:
        defense.followed += shift
    elif apart * side < 0:
        defense.strayed += abs(shift)
    if defense.strayed > OWN_MOVE:
        _clear(defense)
    elif side != defense.side and abs(defense.followed) >= LEAST_MOVE and abs(apart) < IN_THE_WAY:
        defense.moves += 1
        defense.side, defense.moved_at, defense.strayed = side, time, 0.0
        defense.has_moved_twice |= defense.moves > 1


@kernel
def _clear(defense: Defense) -> None:
    defense.moves = defense.side = 0
    defense.followed = defense.strayed = 0.0
