"""What `for_sb3` gives. Only this module needs Stable-Baselines3."""

from collections.abc import Iterable
from typing import Any

from racesim.envs.same_step import Info, SameStepEnvs
from racesim.envs.vector import VectorRaceEnvV1
from racesim.jit.records import Array
from racesim.support.errors import InputError

try:
    from stable_baselines3.common.vec_env import VecEnv
except ModuleNotFoundError as error:
    raise ImportError("for_sb3 needs Stable-Baselines3: pip install stable-baselines3") from error

Indices = int | Iterable[int] | None
OF_ONE_ROW = {
    "observation_space": "single_observation_space",
    "action_space": "single_action_space",
}


class RaceVecEnv(VecEnv):  # type: ignore[misc]
    """All its rows are one environment, so they share its attributes and its methods."""

    def __init__(self, envs: VectorRaceEnvV1) -> None:
        self._same_step, self._envs = SameStepEnvs(envs), envs
        super().__init__(envs.num_envs, envs.single_observation_space, envs.single_action_space)
        self.senses, self.reset_infos = envs.senses, self._same_step.reset_infos
        self.metadata["render_fps"] = envs.metadata["render_fps"]

    def reset(self) -> Array:
        observations = self._same_step.reset(self._seeds, self._options)
        self._reset_seeds()
        self._reset_options()
        return observations

    def step_async(self, actions: Array) -> None:
        self._actions = actions

    def step_wait(self) -> tuple[Array, Array, Array, list[Info]]:
        return self._same_step.step(self._actions)

    def close(self) -> None:
        self._envs.close()

    def get_images(self) -> list[Array]:
        """One for each race."""
        return list(self._envs.render())

    def get_attr(self, attr_name: str, indices: Indices = None) -> list[Any]:
        value = getattr(self._envs, OF_ONE_ROW.get(attr_name, attr_name))
        return [value for _ in self._get_indices(indices)]

    def set_attr(self, attr_name: str, value: Any, indices: Indices = None) -> None:
        self._require_all(indices)
        setattr(self._envs, attr_name, value)

    def env_method(
        self, method_name: str, *arguments: Any, indices: Indices = None, **keywords: Any
    ) -> list[Any]:
        """It is called once."""
        self._require_all(indices)
        return [getattr(self._envs, method_name)(*arguments, **keywords)] * self.num_envs

    def env_is_wrapped(self, wrapper_class: type, indices: Indices = None) -> list[bool]:
        return [False for _ in self._get_indices(indices)]

    def _require_all(self, indices: Indices) -> None:
        if set(self._get_indices(indices)) != set(range(self.num_envs)):
            raise InputError("these rows are all one environment, so leave out `indices`")
