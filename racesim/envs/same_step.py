"""A vector environment in the manner of Stable-Baselines3, without importing it.

An episode's last step already shows the next one's start, and each row has an `info` of its own.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np

from racesim.envs.vector import VectorRaceEnvV1
from racesim.jit.records import Array
from racesim.support.errors import InputError

Info = dict[str, Any]


class SameStepEnvs:
    def __init__(self, envs: VectorRaceEnvV1) -> None:
        if not isinstance(envs, VectorRaceEnvV1):
            raise InputError(
                f"for_sb3 takes what gymnasium.make_vec or self_play gives, not {envs!r}. For "
                "wrappers, put Stable-Baselines3's own round what it returns"
            )
        self.envs = envs
        self.reset_infos: list[Info] = [{} for _ in range(envs.num_envs)]

    def reset(self, seeds: Sequence[int | None], options: Sequence[Info]) -> Array:
        """Each has an entry for each row. A race goes by those of its first row."""
        rows, agents = np.arange(self.envs.num_envs), self.envs.agents
        if not any(options):
            return self._reset(rows >= 0, seeds, {})
        for first in rows[::agents]:
            observations = self._reset(rows // agents == first // agents, seeds, options[first])
        return observations

    def step(self, actions: Array) -> tuple[Array, Array, Array, list[Info]]:
        observations, rewards, terminated, truncated, columns = self.envs.step(actions)
        are_done = terminated | truncated
        infos = _by_row(columns | {"TimeLimit.truncated": truncated & ~terminated}, slice(None))
        if are_done.any():
            for row in np.flatnonzero(are_done):
                infos[row]["terminal_observation"] = observations[row].copy()
            observations[are_done] = self._reset(are_done, None, {})[are_done]
        return observations, rewards.astype(np.float32), are_done, infos

    def _reset(self, mask: Array, seeds: Sequence[int | None] | None, options: Info) -> Array:
        observations, columns = self.envs.reset(seed=seeds, options=options | {"reset_mask": mask})
        for row, info in zip(np.flatnonzero(mask), _by_row(columns, mask), strict=True):
            self.reset_infos[row] = info
        return observations


def _by_row(columns: dict[str, Array], rows: Array | slice) -> list[Info]:
    """Without Gymnasium's masks, and with Python's own numbers, as a single environment gives."""
    chosen = {name: column[rows] for name, column in columns.items() if not name.startswith("_")}
    values = [each.tolist() if each.ndim == 1 else each for each in chosen.values()]
    return [dict(zip(chosen, row, strict=True)) for row in zip(*values, strict=True)]
