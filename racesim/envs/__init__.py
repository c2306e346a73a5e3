"""Environments for reinforcement learning. Importing this registers `Race-v1` and the tasks."""

from typing import Any

try:
    import gymnasium
except ModuleNotFoundError as error:
    raise ImportError('racesim.envs needs the rl extra: pip install ".[rl]" in a clone') from error

from racesim.envs.demonstrations import from_replay
from racesim.envs.evaluation import evaluate
from racesim.envs.policy import PolicyDriver, observe, tag_policy
from racesim.envs.tasks import TASKS, id_of
from racesim.envs.vector import self_play

__all__ = [
    "TASKS",
    "PolicyDriver",
    "evaluate",
    "for_sb3",
    "from_replay",
    "observe",
    "parallel_env",
    "self_play",
    "tag_policy",
]

# Saved specs name these classes, so they keep their names.
for _id, _options in {
    "racesim/Race-v1": {},
    **{id_of(task): dict(TASKS[task]) for task in TASKS},
}.items():
    gymnasium.register(
        _id,
        entry_point="racesim.envs.single:RaceEnvV1",
        vector_entry_point="racesim.envs.vector:VectorRaceEnvV1",
        kwargs=_options,
    )


def for_sb3(envs: Any) -> Any:
    """What `gymnasium.make_vec` or `self_play` gave, as Stable-Baselines3's `VecEnv`."""
    from racesim.envs.sb3 import RaceVecEnv

    return RaceVecEnv(envs)


def parallel_env(agents: int = 4, **options: Any) -> Any:
    """One race in PettingZoo's parallel API. Only this needs PettingZoo."""
    from racesim.envs.parallel import ParallelRaceEnv

    return ParallelRaceEnv(agents, **options)
