"""Taking a trained policy from an environment to a race."""

from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike, NDArray

from racesim.drivers.interface import Controls, Driver
from racesim.drivers.observation import (
    observation_size,
    ray_angles,
    read_actions,
    write_observation,
)
from racesim.drivers.view import View
from racesim.envs.options import Options
from racesim.sim.state import STEP

Observation = NDArray[np.float32]


def observe(view: View, rays: int = Options.rays, proximity: bool = False) -> Observation:
    """What an environment with these options would give its agent in this car's place."""
    sectors = view.proximity if proximity else np.empty(0)
    observation = np.empty(observation_size(rays, proximity), np.float32)
    write_observation(view, view.rays_at(ray_angles(rays)), sectors, observation)
    return observation


class PolicyDriver(Driver):
    """Drives by a function from observation to action. Give it the options that it trained with."""

    def __init__(
        self,
        policy: Callable[[Observation], ArrayLike],
        *,
        rays: int = Options.rays,
        proximity: bool = False,
        discrete: bool = False,
        action_repeat: int = 1,
    ) -> None:
        self.ray_angles = ray_angles(rays).tolist()
        self._policy, self._proximity = policy, proximity
        self._discrete, self._action_repeat = discrete, action_repeat
        self._controls = Controls()

    def drive(self, view: View) -> Controls:
        if view.time < 0:
            return Controls()  # an episode has no countdown
        if round(view.time / STEP) % self._action_repeat == 0:
            action = self._policy(observe(view, len(self.ray_angles), self._proximity))
            steer, pedal = read_actions(action, 1, self._discrete)[0].tolist()
            self._controls = Controls(steer, throttle=pedal, brake=-pedal)
        return self._controls
