"""Other simulators, to measure against in the same run. They are no dependencies of racesim."""

import time

import numpy as np

RACETRACK_ENVS, RACETRACK_STEP = 16, 0.2  # and s


def rate(step, seconds=1.0):
    """Calls a second."""
    calls, start = 0, time.perf_counter()
    while (elapsed := time.perf_counter() - start) < seconds:
        step()
        calls += 1
    return calls / elapsed


def racetrack():
    """A function that measures envpool's Racetrack-v0 on one thread, in car-seconds a second."""
    import envpool

    envs = envpool.make(
        "Racetrack-v0", env_type="gymnasium", num_envs=RACETRACK_ENVS, num_threads=1
    )
    envs.reset()
    rng = np.random.default_rng(0)

    def step():
        envs.step(rng.uniform(-1, 1, (RACETRACK_ENVS, 1)).astype(np.float32))

    return lambda: rate(step) * RACETRACK_ENVS * RACETRACK_STEP


def take_turns(*measures, rounds=5):
    """The median of each measure. Taking turns spreads a noisy machine's moods over all."""
    return np.median([[measure() for measure in measures] for _ in range(rounds)], axis=0)
