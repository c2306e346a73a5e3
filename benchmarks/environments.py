"""The environments' speed and memory. Needs envpool, gymnasium[box2d] and psutil."""

import warnings
from itertools import cycle, product

import gymnasium
import numpy as np

import racesim.envs
from benchmarks import peers
from benchmarks.sweep import main, resident
from racesim.drivers.built_in.catalog import RACERS
from racesim.envs.batch import RaceBatch
from racesim.envs.options import make_options
from racesim.sim.state import STEP
from racesim.track.styles import STYLES

ID, ENVS, TRACKS = "racesim/Race-v1", 1024, 64
TASKS = "Race-v1", "TimeTrial-v0", "Overtake-v0"
SETTLING = 10.0  # s of driving, after which episodes end at their usual rate
PACES, PACED_LAPS = (0.9, 0.7, 0.5), 5
SECONDS = 2.0  # for one measure: several episodes of random actions


def _single_rate(env):
    """A function that measures steps a second, with random actions drawn beforehand."""
    env.reset(seed=0)
    actions = cycle([env.action_space.sample() for _ in range(1009)])

    def step():
        if any(env.step(next(actions))[2:4]):
            env.reset()

    return lambda: peers.rate(step, SECONDS)


def _vector_pace(task, seeds):
    """A function that measures car-seconds a second for the agents, and the seconds in a step."""
    envs = gymnasium.make_vec(f"racesim/{task}", ENVS, track_seeds=seeds, threads=1)
    envs.reset(seed=0)
    actions = cycle(np.random.default_rng(0).uniform(-1, 1, (101, ENVS, 2)))
    seconds = STEP * envs.unwrapped.senses.action_repeat
    for _ in range(round(SETTLING / seconds)):
        envs.step(next(actions))
    return lambda: peers.rate(lambda: envs.step(next(actions)), SECONDS) * ENVS * seconds, seconds


def speed(seed):
    """1,024 environments on one core and 64 tracks, with random actions and resets"""
    tasks = {task: _vector_pace(task, range(seed, seed + TRACKS)) for task in TASKS}
    theirs, *paces = peers.take_turns(peers.racetrack(), *(pace for pace, _ in tasks.values()))
    steps = theirs / peers.RACETRACK_STEP
    print(f"envpool's Racetrack-v0: {steps:,.0f} steps and {theirs:,.0f} car-seconds a second")
    for (task, (_, seconds)), pace in zip(tasks.items(), paces, strict=True):
        print(
            f"{task}: {pace / seconds:,.0f} steps and {pace:,.0f} car-seconds a second,",
            f"{pace / seconds / steps:.1f} and {pace / theirs:.1f} times",
        )


def _opponents_laps(driver, style, pace, seed):
    """The agents stand behind it, and are out before it comes round."""
    options = {"style": style, "track_seeds": range(seed, seed + 100), "grid": "back"}
    options |= {"opponents": [driver], "pace": pace, "action_repeat": 250, "time_limit": 900}
    batch = RaceBatch(make_options(options), races=PACED_LAPS, threads=1)
    batch.reset({race: np.random.default_rng(race) for race in range(PACED_LAPS)})
    while batch.get_state().arrays.clocks["running"].any():
        batch.step(np.zeros((PACED_LAPS, 2)))
    laps = batch.get_state().arrays.timings["last_lap"][:, 0]
    return np.where(laps > 0, laps, np.nan)


def paces(seed):
    """an opponent's lap speed at a pace, over its usual one: the median, and the laps it failed"""
    for style, driver in product(STYLES, [*RACERS, "learned"]):
        usual = _opponents_laps(driver, style, 1, seed)
        shares = {pace: usual / _opponents_laps(driver, style, pace, seed) for pace in PACES}
        figures = (
            f"{pace}: {np.nanmedian(each):.2f} ({np.isnan(each).sum()})"
            for pace, each in shares.items()
        )
        print(f"{style:8} {driver:8}", *figures, sep="   ")


def single(seed):
    """one environment on 64 tracks that are already built, with random actions and resets"""
    seeds = range(seed, seed + TRACKS)
    env = gymnasium.make(ID, track_seeds=seeds)
    for each in seeds:
        env.reset(options={"track_seed": each})
    with warnings.catch_warnings(action="ignore"):
        car_racing = gymnasium.make("CarRacing-v3")
    one, pixels = peers.take_turns(_single_rate(env), _single_rate(car_racing))
    print(f"{one:,.0f} steps against CarRacing-v3's {pixels:,.0f}: {one / pixels:.0f} times")


def _held_throttle(**options):
    """A function that measures car-seconds a second, once the cars are well into their episodes."""
    envs, actions = gymnasium.make_vec(ID, ENVS, **options), np.tile([0, 0.3], (ENVS, 1))
    envs.reset(seed=0)
    for _ in range(3000):
        envs.step(actions)
    return lambda: peers.rate(lambda: envs.step(actions), 0.5) * ENVS * STEP


def vector(_):
    """1,024 environments on the default seeds, all given [0, 0.3], after 3,000 steps"""
    one, two, opposed, racetrack = peers.take_turns(
        _held_throttle(threads=1),
        _held_throttle(threads=2),
        _held_throttle(threads=1, opponents=["ace"] * 3),
        peers.racetrack(),
        rounds=15,
    )
    print(
        f"{one / STEP:,.0f} steps a second, {one / racetrack:.1f} times Racetrack-v0's pace;",
        f"two threads gain {two / one:.2f} times; three aces cost {one / opposed:.1f} times",
    )


def version_1(seed):
    """Race-v1 with random actions on one core: pixels, and self-play with four agents a race"""
    seeds, rng = range(seed, seed + TRACKS), np.random.default_rng(0)

    def vector_rate(envs):
        envs.reset(seed=0)
        return lambda: peers.rate(lambda: envs.step(rng.uniform(-1, 1, (ENVS, 2))), SECONDS) * ENVS

    with warnings.catch_warnings(action="ignore"):
        car_racing = gymnasium.make("CarRacing-v3")
    pixels, theirs, alone, together = peers.take_turns(
        _single_rate(gymnasium.make("racesim/Race-v1", observation="pixels", track_seeds=seeds)),
        _single_rate(car_racing),
        vector_rate(gymnasium.make_vec("racesim/Race-v1", ENVS, track_seeds=seeds, threads=1)),
        vector_rate(racesim.envs.self_play(ENVS // 4, 4, track_seeds=seeds, threads=1)),
    )
    print(
        f"pixels: {pixels:,.0f} against CarRacing-v3's {theirs:,.0f}: {pixels / theirs:.0f} times"
    )
    print(
        f"self-play: {together:,.0f} car-steps against {alone:,.0f}: {together / alone:.2f} times"
    )


def memory(seed):
    """resident MB over 10,000 resets, nearly all on new tracks"""
    env, marks = gymnasium.make(ID, track_seeds=range(seed, seed + 10**6)), []
    env.reset(seed=0)
    for reset in range(1, 10_001):
        env.reset()
        env.step([0, 1])
        marks += [resident()] * (reset % 2000 == 0)
    print("every 2,000 resets:", marks)


if __name__ == "__main__":
    main(speed, paces, single, vector, version_1, memory)
