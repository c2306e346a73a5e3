"""The two clocks that put a slow car out, and why every race ends.

A car has a minute for each stretch of road, and a limit for each lap. Both clocks stop while it is
held up, but in one lap for no more than `WAITING_LAPS` of those limits. Nothing but the end of a
lap starts the lap's clock again, so no lap outlasts `1 + WAITING_LAPS` limits.
"""

import math

from racesim.jit.compiled import kernel
from racesim.rules.records import Clock, Limits, Notes
from racesim.rules.scene import Scene
from racesim.sim.progress import lap_gap
from racesim.sim.state import STEP, CarState

CRAWL = 5.0  # m in each second on the race's clock
SPARE_TIME = 600.0  # s that a lap may take beyond one at a crawl
WAITING_LAPS = 2  # enough to outwait a full grid of cars that stand, or two that creep
SHUFFLE_TIME = 3.0  # s for which it still counts as blocked, as it backs off to try another way
WRONG_WAY_GROUND = 20.0  # m lost: more than it takes to back out of trouble, or to turn round
PASSING_WIDTH, QUEUE_REACH = 4.0, 5.0  # car widths; and car lengths to the one in front


@kernel
def note_headway(scene: Scene, index: int, awaits_crew: bool) -> None:
    car, notes = scene.cars[index], scene.notes[index]
    limits, clock = scene.limits[index], scene.clock
    has_gained = car.progress >= notes.headway_mark + limits.least_headway
    if has_gained or (limits.may_idle and not clock.flag_is_out):
        notes.headway_mark, notes.headway_step = car.progress, clock.step
    if limits.coasts and _is_blocked(scene, index):
        notes.blocked_until = clock.step * STEP + SHUFFLE_TIME
    is_held_up = awaits_crew or 0 < clock.step * STEP < notes.blocked_until
    if is_held_up and notes.waited_steps < WAITING_LAPS * _lap_limit(car):
        notes.waited_steps += 1
        # On the road, half of the minute runs all the same, or each of a row of parked cars
        # would take a whole one to go.
        if awaits_crew or clock.step - notes.headway_step > limits.headway_steps // 2:
            notes.headway_step += 1


@kernel
def note_direction(car: CarState, notes: Notes) -> None:
    notes.lost_ground = max(0.0, notes.lost_ground + notes.last_progress - car.progress)


@kernel
def note_lap(notes: Notes, clock: Clock) -> None:
    notes.lap_step, notes.waited_steps = clock.step, 0


@kernel
def is_too_slow(car: CarState, notes: Notes, limits: Limits, clock: Clock) -> bool:
    if clock.step - notes.headway_step >= limits.headway_steps:
        return True
    return limits.coasts and clock.step - notes.lap_step - notes.waited_steps >= _lap_limit(car)


@kernel
def _lap_limit(car: CarState) -> float:
    """In steps."""
    return (SPARE_TIME + car.lap_length / CRAWL) / STEP


@kernel
def _is_blocked(scene: Scene, index: int) -> bool:
    """Whether a car crawls behind another that does, where there may be no way round it."""
    car, spec = scene.cars[index], scene.specs[index]
    if not (scene.rules.contact and _crawls(car)):
        return False
    if scene.road[car.cell].wall or car.width < PASSING_WIDTH * spec.width:
        for other in range(len(scene.cars)):
            ahead = scene.cars[other]
            is_near = 0 < lap_gap(car, ahead) < QUEUE_REACH * spec.length
            if is_near and ahead.solid and _crawls(ahead):
                return True
    return False


@kernel
def _crawls(car: CarState) -> bool:
    """Or stands, or goes the wrong way."""
    return car.speed * car.step < CRAWL * STEP or abs(car.angle) > math.pi / 2
