"""Episodes of Race-v1 whose outcomes under the second release are in `v2/episodes.json`.

They use the public interface alone, so that any release can play them. Never change one.
"""

from pathlib import Path

import gymnasium
import numpy as np

import racesim.envs
from tests.stored.scenes import EVERY, PHYSICS, ROUTES, hold

STORED = Path(__file__).parent / "v2" / "episodes.json"
INFO = [
    "progress_reward",
    "time_reward",
    "stall_reward",
    "position_reward",
    "penalty_reward",
    "off_road_reward",
    "progress_m",
    "finished",
    "track_seed",
    "on_road",
    "contacts",
    "damage",
    "lap",
    "position",
    "x",
    "y",
    "lap_is_clean",
    "penalty",
]
SHORT = {"length": 1000, "track_seeds": range(20)}
VARIED = {
    "draws": {"length": (1000, 1400), "width": (9, 14), "grip": (0.7, 1.2), "start": "random"},
    "cars": SHORT | {"car": ["gt", "touring", "formula"], "laps": 2, "action_repeat": 5},
    "senses": SHORT | {"lookahead": 8, "rivals": 2, "proximity": True, "noise": 0.01},
    "terminates": SHORT | {"off_road": "terminate", "start": "random", "time_limit": 20},
}


def _rows(env, policy, seed, options=None):
    """Every so often: some of the observation, the sum of each reward so far, and the rest."""
    (observation, info), sums, rows = env.reset(seed=seed, options=options), np.zeros(7), []
    for step in range(6000):
        observation, reward, terminated, truncated, info = env.step(policy(observation, info))
        sums += [reward, *(info[key] for key in INFO[:6])]
        if step % (4 * EVERY) == 0 or terminated or truncated:
            rest = [info[key] for key in INFO[6:]]
            rows.append([*observation[::3].tolist(), *sums, *rest, terminated, truncated, step])
        if terminated or truncated:
            break
    return rows


def route(name, physics):
    env = gymnasium.make("racesim/Race-v1", physics=physics, **SHORT)
    return _rows(env, lambda seen, _: hold(seen, *ROUTES[name]), seed=3)


def varied(name):
    env = gymnasium.make("racesim/Race-v1", **VARIED[name])
    return [row for seed in (1, 2) for row in _rows(env, lambda seen, _: hold(seen, 0.3, 14), seed)]


def pit_lane(seconds):
    """Over the lane's limit for so long, on the oval."""
    env = gymnasium.make("racesim/Race-v1", track="oval", time_limit=seconds)
    start = {"progress": -60, "offset": 12.25, "speed": 30}
    return _rows(env, lambda *_: [0.0, 0.2], 0, start)


def shortcut():
    def across_the_inside(seen, info):
        return hold(seen, 0.95 * (230 < info["progress_m"] < 380), 12)

    env = gymnasium.make("racesim/Race-v1", track="oval", time_limit=30)
    return _rows(env, across_the_inside, 0, {"progress": 200, "speed": 12})


def pixels():
    env = gymnasium.make("racesim/Race-v1", observation="pixels", discrete=True, **SHORT)
    env.reset(seed=5)
    return [env.step(8)[0].mean(axis=(0, 1)) for _ in range(200)][::20]


def vector():
    """With resets on the way."""
    envs = gymnasium.make_vec("racesim/Race-v1", 3, start="random", time_limit=4, **SHORT)
    (observations, _), rows = envs.reset(seed=7), []
    for _ in range(500):
        observations, rewards, *_ = envs.step([hold(each, 0.0, 15) for each in observations])
        rows.append([*observations[:, ::6].ravel().tolist(), *rewards])
    return rows[::EVERY]


def passing():
    """Three agents in lanes of their own, the last on the grid the fastest."""
    env = racesim.envs.parallel_env(agents=3, track="oval", time_limit=14)
    (observations, infos), rows = env.reset(seed=1), []
    order = sorted(env.agents, key=lambda agent: -infos[agent]["progress_m"])
    plans = dict(zip(order, [(0.3, 5), (-0.3, 9), (0.0, 13)], strict=True))
    sums = np.zeros(3)
    while env.agents:
        actions = {agent: hold(observations[agent], *plans[agent]) for agent in env.agents}
        observations, rewards, _, _, infos = env.step(actions)
        sums += [rewards[agent] for agent in order]
        rows.append([*sums, *(infos[agent]["position"] for agent in order)])
    return rows[::EVERY] + rows[-1:]


EPISODES = {
    **{f"{name} {each}": (route, name, each) for name in ROUTES for each in PHYSICS},
    **{name: (varied, name) for name in VARIED},
    **{f"pit lane for {seconds} s": (pit_lane, seconds) for seconds in (0.3, 3)},
    **{each.__name__: (each,) for each in (shortcut, pixels, vector, passing)},
}


def play(name):
    episode, *arguments = EPISODES[name]
    return np.array(episode(*arguments), float)
