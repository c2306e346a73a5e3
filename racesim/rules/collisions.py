"""The stewards on contact between cars: who is to blame, and whether it matters."""

import math

from racesim.jit.compiled import kernel
from racesim.jit.records import Rows
from racesim.rules.events import BRAKE_TEST, COLLISION, SQUEEZE, UNSAFE_REJOIN
from racesim.rules.records import Conduct
from racesim.rules.reports import penalize
from racesim.rules.scene import Scene
from racesim.sim.maths import blend
from racesim.sim.progress import lap_gap, safe_speed
from racesim.sim.road import TrackFacts
from racesim.sim.sensors import SENSOR_RANGE
from racesim.sim.state import GRAVITY, NO_CAR, STEP, CarState, Sample
from racesim.sim.trigonometry import cos

NO_OFFENSE = -1
RUB, CRASH = 3.0, 10.0  # m/s: any less is a rub, and any more a crash
PENALTY, CRASH_PENALTY = 5.0, 10.0  # s
AFTERMATH = 2.0  # s for which what follows a contact, or a trip off the road, is part of it
PUSH_TIME = 4.0  # s after a car has run into another in which it may not pass that one
SPUN = math.radians(45)  # from the track's direction
WRONG_WAY = -2.0  # m/s along the road

ALONGSIDE_TIME = 0.3  # s for which two cars must have overlapped, to count as side by side
DRIFT_MEMORY = 0.4  # s
LEAST_OVERLAP = 0.5  # m
LEAST_DRIFT = 0.3  # m/s across the road
CLEARLY_MORE = 2.0  # times the other car's drift

HARD_BRAKING = 0.5  # share of the grip
TIMID_GRIP_USE = 0.35  # a car may brake as early as one that uses only this share of its grip
BRAKING_PAUSE = 0.5  # s after which braking again is a new act
BRAKE_TEST_TIME = 3.0  # s for which it answers for braking without cause
CRAWL = 8.0  # m/s under which a car ahead is a cause to brake, however far off it is seen
FOLLOWING_TIME, SIGHT_TIME = 1.5, 3.0  # s to a car behind that is close, and to one ahead


@kernel
def note_contact(scene: Scene, index: int, time: float) -> None:
    """Find whether another car has wronged this one. A car that is shoved answers for nothing."""
    car, own = scene.cars[index], scene.notes[index].conduct
    if car.hit_car == NO_CAR:
        return
    other, theirs = scene.cars[car.hit_car], scene.notes[car.hit_car].conduct
    if car.hit_car != own.other_car or time >= own.incident_until:
        own.others_offense = _offense(
            other, theirs, car, own, scene.specs[car.hit_car].length, time
        )
        own_offense = _offense(car, own, other, theirs, scene.specs[index].length, time)
        own.has_offended = own_offense != NO_OFFENSE
        own.was_on_road, own.was_straight = _is_on_road(car), abs(car.angle) <= SPUN
    own.other_car, own.incident_until = car.hit_car, time + AFTERMATH
    if own.others_offense in (COLLISION, SQUEEZE) and lap_gap(car, other) < 0:
        is_settled = time < theirs.punished_until
        own.pusher, own.pushed_until = car.hit_car, 0.0 if is_settled else time + PUSH_TIME
    if not own.has_offended and (own.others_offense != NO_OFFENSE or car.hit_speed >= RUB):
        own.excused_until = time + AFTERMATH


@kernel
def judge_contact(scene: Scene, index: int, time: float) -> None:
    """Punish the car that has wronged this one, if it hit hard or did harm."""
    car, own = scene.cars[index], scene.notes[index].conduct
    if time < own.pushed_until and _has_lost_place(car, scene.cars[own.pusher]):
        _punish(scene, own, own.pusher, COLLISION, PENALTY, time)
    if time >= own.incident_until or own.others_offense == NO_OFFENSE:
        return
    is_harmed = own.was_on_road and not _is_on_road(car)
    is_harmed |= own.was_straight and abs(car.angle) > SPUN
    if car.hit_speed >= RUB or is_harmed:
        seconds = CRASH_PENALTY if car.hit_speed >= CRASH else PENALTY
        _punish(scene, own, own.other_car, own.others_offense, seconds, time)


@kernel
def _has_lost_place(car: CarState, pusher: CarState) -> bool:
    """A car that crawls, or has made for the pits, has no place to lose."""
    return lap_gap(car, pusher) > 0 and car.speed > CRAWL and not car.in_pit_lane


@kernel
def _punish(
    scene: Scene, victim: Conduct, index: int, offense: int, seconds: float, time: float
) -> None:
    culprit = scene.notes[index].conduct
    if time >= max(culprit.punished_until, culprit.excused_until) and index < len(scene.limits):
        penalize(scene.timings[index], scene.notes[index], offense, seconds)
        culprit.punished_until = time + 2 * AFTERMATH
        scene.clock.has_events = True
    # However long they stay together, it counts once.
    victim.was_on_road, victim.was_straight, victim.pushed_until = False, False, 0.0


@kernel
def _is_on_road(car: CarState) -> bool:
    return car.on_road or car.in_pit_lane


@kernel
def _offense(
    car: CarState, own: Conduct, other: CarState, theirs: Conduct, length: float, time: float
) -> int:
    """What one car did wrong in meeting another."""
    if min(own.speed, theirs.speed) < WRONG_WAY:
        return COLLISION if own.speed < WRONG_WAY else NO_OFFENSE
    is_rejoining, other_is_rejoining = time < own.rejoining_until, time < theirs.rejoining_until
    if is_rejoining != other_is_rejoining:
        return UNSAFE_REJOIN if is_rejoining else NO_OFFENSE
    gap = lap_gap(car, other) + (own.speed - theirs.speed) * ALONGSIDE_TIME
    toward = math.copysign(1.0, other.offset - car.offset)
    own_move, their_move = toward * own.drift, -toward * theirs.drift
    if gap < LEAST_OVERLAP - length:
        return BRAKE_TEST if time < own.brake_testing_until else NO_OFFENSE
    if gap > length - LEAST_OVERLAP:
        was_erratic = time < theirs.brake_testing_until or abs(other.angle) > SPUN
        return NO_OFFENSE if was_erratic else COLLISION
    is_to_blame = own_move > max(LEAST_DRIFT, CLEARLY_MORE * their_move)
    return SQUEEZE if is_to_blame else NO_OFFENSE


@kernel
def watch_driving(scene: Scene, index: int, time: float) -> None:
    """Note what a later verdict may turn on. This comes after the step's own verdicts."""
    car, own = scene.cars[index], scene.notes[index].conduct
    drift = (car.offset - own.offset) / car.step if car.solid and time > STEP else 0.0
    own.drift = blend(own.drift, drift, car.step / DRIFT_MEMORY)
    own.offset, own.speed = car.offset, car.speed * cos(car.angle)
    if not (car.on_road and car.solid):
        own.rejoining_until = time + AFTERMATH
    if car.surge < -HARD_BRAKING * car.grip * GRAVITY and car.brake > 0:
        if time >= own.braking_until and not _has_cause(car, scene.bodies, scene.road, scene.track):
            own.brake_testing_until = time + BRAKE_TEST_TIME
        own.braking_until = time + BRAKING_PAUSE


@kernel
def _has_cause(car: CarState, cars: Rows[CarState], road: Rows[Sample], track: TrackFacts) -> bool:
    """To brake hard: a corner, the pits, a mishap, a car ahead; or else no one close behind."""
    to_pits = (track.pit_entry - car.distance) % track.length
    may_pit = car.offset * track.pit_sign > 0 and to_pits < SIGHT_TIME * car.speed
    if may_pit or car.wheels_off or car.in_pit_lane:
        return True
    is_followed = False
    for index in range(len(cars)):
        gap = lap_gap(car, cars[index]) if cars[index].solid else 0.0
        crawls = cars[index].speed < CRAWL
        if 0 < gap < (SENSOR_RANGE if crawls else SIGHT_TIME * car.speed):
            return True
        is_followed |= -FOLLOWING_TIME * cars[index].speed < gap < 0
    return not is_followed or car.speed > safe_speed(car, road, TIMID_GRIP_USE)
