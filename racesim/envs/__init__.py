"""Environments for reinforcement learning. Importing this registers `racesim/Race-v1`."""

from typing import Any

try:
    import gymnasium
except ModuleNotFoundError as error:
    raise ImportError('racesim.envs needs the rl extra: pip install ".[rl]" in a clone') from error

from racesim.envs.policy import PolicyDriver, observe
from racesim.envs.vector import self_play
from racesim.support.errors import InputError

__all__ = ["PolicyDriver", "observe", "parallel_env", "self_play"]

# Saved specs name these classes, so they keep their names.
gymnasium.register(
    "racesim/Race-v1",
    entry_point="racesim.envs.single:RaceEnvV1",
    vector_entry_point="racesim.envs.vector:VectorRaceEnvV1",
)


def parallel_env(agents: int = 4, version: int = 1, **options: Any) -> Any:
    """One race in PettingZoo's parallel API. Only this needs PettingZoo."""
    if version != 1:
        raise InputError(
            f"there is no version {version!r}: give version=1 or none, and see "
            f"CHANGELOG.md for how Race-v1 differs from Race-v0"
        )
    from racesim.envs.parallel import ParallelRaceEnv

    return ParallelRaceEnv(agents, **options)
