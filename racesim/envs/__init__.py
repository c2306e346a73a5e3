"""Environments for reinforcement learning. Importing this registers `racesim/Race-v0` and `-v1`."""

try:
    import gymnasium
    import pettingzoo  # noqa: F401
except ModuleNotFoundError as error:
    raise ImportError('racesim.envs needs the rl extra: pip install ".[rl]" in a clone') from error

from racesim.envs.parallel import ParallelRaceEnv as parallel_env  # noqa: N813
from racesim.envs.policy import PolicyDriver, observe
from racesim.envs.vector import self_play

__all__ = ["PolicyDriver", "observe", "parallel_env", "self_play"]

gymnasium.register(
    "racesim/Race-v0",
    entry_point="racesim.envs.single:RaceEnv",
    vector_entry_point="racesim.envs.vector:VectorRaceEnv",
)
gymnasium.register(
    "racesim/Race-v1",
    entry_point="racesim.envs.single:RaceEnvV1",
    vector_entry_point="racesim.envs.vector:VectorRaceEnvV1",
)
