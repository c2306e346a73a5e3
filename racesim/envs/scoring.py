"""From what the referee found to an agent's reward and `info`."""

import math

from racesim.jit.compiled import kernel
from racesim.jit.records import Record
from racesim.rules.laps import position_of
from racesim.rules.records import FINISHED, OUT_OF_TIME, RUNNING
from racesim.rules.scene import Scene
from racesim.sim.state import STEP

PROGRESS_REWARD = 0.1  # for each m
TIME_COST = 0.1  # for each s
OFF_ROAD_COST = 1.0  # for each s, besides earning nothing for the way there
MOST_OFF_ROAD = 0.1  # share of the way that a finisher may have driven there
PLACE_REWARD = 5.0
PENALTY_COST = 2.0  # for each s


class Weights(Record):
    """What each term of the reward is multiplied by."""

    progress: float
    time: float
    off_road: float
    position: float
    penalty: float
    stall: float


class Episode(Record):
    """What one agent's last action led to."""

    reward: float
    terminated: bool
    truncated: bool
    # The `info`
    progress_reward: float
    time_reward: float
    stall_reward: float
    progress_m: float
    finished: bool
    track_seed: int
    position_reward: float
    penalty_reward: float
    off_road_reward: float
    on_road: bool
    contacts: int
    damage: float
    lap: int
    position: int
    x: float
    y: float
    lap_is_clean: bool
    penalty: float
    lap_time: float
    speed: float
    offset: float
    angle: float
    wheels_off: int
    new_contacts: int
    # Where it began
    origin: float  # m along the lap, from which its laps are counted
    first_progress: float
    first_position: int
    noise_seed: int
    # What it has been paid or charged for so far
    steps: int
    progress: float
    off_road_gain: float
    off_road_time: float
    place_pay: float
    is_scored: bool  # false for an action that came after its end
    # What the expert would do next
    has_advice: bool
    expert_steer: float
    expert_pedal: float


_NAMES = Episode.dtype.names or ()
INFO_KEYS = _NAMES[_NAMES.index("progress_reward") : _NAMES.index("origin")]


@kernel
def clear_rewards(episode: Episode) -> None:
    episode.reward = episode.progress_reward = episode.time_reward = episode.stall_reward = 0.0
    episode.position_reward = episode.penalty_reward = episode.off_road_reward = 0.0
    episode.new_contacts, episode.is_scored, episode.has_advice = 0, False, False


@kernel
def score(episode: Episode, weights: Weights, scene: Scene, index: int, size: float) -> None:
    """Rewards add up until they are cleared."""
    car, timing, clock = scene.cars[index], scene.timings[index], scene.clock
    steps = clock.step if timing.status == RUNNING else scene.notes[index].end_step
    distance = scene.rules.laps * car.lap_length
    progress = min(car.progress, distance)
    position = _place(scene, index)
    if steps:
        _pay_for_driving(episode, weights, scene, index, progress, steps)
        _pay_for_racing(episode, weights, scene, index, progress, position)
    else:
        episode.first_progress, episode.first_position = progress, position
    episode.progress, episode.steps, episode.position = progress, steps, position
    _describe(episode, scene, index, size)

    kept_to_road = car.off_road_gain <= MOST_OFF_ROAD * distance
    episode.finished = timing.status == FINISHED and kept_to_road
    episode.truncated = timing.status == OUT_OF_TIME
    episode.terminated = timing.status != RUNNING and not episode.truncated
    if episode.terminated and not episode.finished:
        # It is charged for all the time that it had left, so that giving up saves nothing.
        time_cost = weights.stall * TIME_COST
        episode.stall_reward = -time_cost * car.step * (clock.last_step - steps)
    episode.is_scored = True
    episode.reward = episode.progress_reward + episode.time_reward + episode.stall_reward
    episode.reward += episode.position_reward + episode.penalty_reward + episode.off_road_reward


@kernel
def _pay_for_driving(
    episode: Episode, weights: Weights, scene: Scene, index: int, progress: float, steps: int
) -> None:
    car, distance = scene.cars[index], scene.rules.laps * scene.cars[index].lap_length
    gain = progress - episode.progress
    gain -= car.off_road_gain - episode.off_road_gain
    share = distance / (distance - episode.first_progress)  # so that every grid slot pays the same
    episode.progress_reward += weights.progress * PROGRESS_REWARD * share * gain
    episode.time_reward -= weights.time * TIME_COST * car.step * (steps - episode.steps)
    off_road_steps = (car.off_road_time - episode.off_road_time) / STEP
    episode.off_road_reward -= weights.off_road * OFF_ROAD_COST * car.step * off_road_steps
    episode.off_road_gain, episode.off_road_time = car.off_road_gain, car.off_road_time


@kernel
def _pay_for_racing(
    episode: Episode, weights: Weights, scene: Scene, index: int, progress: float, position: int
) -> None:
    """A pass pays at once. What the grid slot was worth is paid along the way.

    So the sum depends only on the finishing place, and is 0 for the middle of the field.
    """
    distance, first = scene.rules.laps * scene.cars[index].lap_length, episode.first_progress
    share = (progress - first) / (distance - first) if scene.timings[index].status == RUNNING else 1
    slot_worth = (len(scene.cars) + 1) / 2 - episode.first_position
    pay = PLACE_REWARD * (episode.first_position - position + share * slot_worth)
    episode.position_reward += weights.position * (pay - episode.place_pay)
    new_penalty = scene.timings[index].penalty - episode.penalty
    episode.penalty_reward -= weights.penalty * PENALTY_COST * new_penalty
    episode.place_pay = pay


@kernel
def _place(scene: Scene, index: int) -> int:
    """A finisher's episode ends now, so those who are about to beat it on penalties count too."""
    own = scene.timings[index]
    if own.status == OUT_OF_TIME:
        return _place_at_time_limit(scene, index)
    position = position_of(scene.cars, scene.timings, len(scene.cars), index)
    if own.status != FINISHED:
        return position
    for other in range(len(scene.cars)):
        car, theirs = scene.cars[other], scene.timings[other]
        to_go = (own.end_progress - car.progress) / (max(car.speed, 1.0) * car.step) * STEP
        position += theirs.status == RUNNING and 0 < to_go < own.penalty - theirs.penalty
    return position


@kernel
def _place_at_time_limit(scene: Scene, index: int) -> int:
    """Behind the finishers and ahead of the retired. Among the rest, penalties count."""
    own, position = _progress_after_penalty(scene, index), 1
    for other in range(len(scene.cars)):
        status, theirs = scene.timings[other].status, _progress_after_penalty(scene, other)
        is_ahead = theirs > own or (theirs == own and other < index)
        position += status == FINISHED or (status == OUT_OF_TIME and is_ahead)
    return position


@kernel
def _progress_after_penalty(scene: Scene, index: int) -> float:
    car = scene.cars[index]
    return car.progress - scene.timings[index].penalty / STEP * max(car.speed, 1.0) * car.step


@kernel
def _describe(episode: Episode, scene: Scene, index: int, size: float) -> None:
    """In true units."""
    car, timing = scene.cars[index], scene.timings[index]
    episode.progress_m = (episode.origin + episode.progress) * size
    episode.x, episode.y, episode.offset = car.x * size, car.y * size, car.offset * size
    episode.speed, episode.angle = car.speed * math.sqrt(size), car.angle
    episode.wheels_off = car.wheels_off
    episode.lap_time = episode.steps * STEP - timing.lap_start
    if timing.status == FINISHED:
        episode.lap_time = timing.last_lap
    episode.new_contacts += car.contacts - episode.contacts
    episode.on_road, episode.contacts, episode.damage = car.on_road, car.contacts, car.damage
    episode.lap, episode.penalty = min(timing.laps + 1, scene.rules.laps), timing.penalty
    # For a finisher, the referee has begun another lap by now, which this episode will not drive.
    may_be_clean = episode.lap_is_clean or timing.status != FINISHED
    episode.lap_is_clean = timing.lap_is_clean and may_be_clean
