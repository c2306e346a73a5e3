"""Taking a trained policy from an environment to a race."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from racesim.drivers.interface import Controls, Driver
from racesim.drivers.observation import (
    ACCELERATIONS,
    observation_size,
    ray_angles,
    read_actions,
    write_accelerations,
    write_lookahead,
    write_observation,
    write_rivals,
)
from racesim.drivers.view import View
from racesim.envs.batch import checked_agents
from racesim.envs.options import Options, Sight, make_options
from racesim.envs.pixels import SIZE, paint_view
from racesim.sim.road import road_of
from racesim.sim.sensors import SENSOR_RANGE
from racesim.sim.state import STEP

Observation = NDArray[Any]
# Those of the environments that change nothing about what one agent sees or does
BATCH_KEYWORDS = ("races", "num_envs", "threads", "max_episode_steps", "version")


def observe(
    view: View,
    rays: int = Options.rays,
    proximity: bool = False,
    *,
    lookahead: int = 0,
    rivals: int = 0,
    observation: Sight = "rays",
    field_of_view: float = Options.field_of_view,
    accelerations: bool = False,
) -> Observation:
    """What an environment with these options would give its agent in this car's place."""
    road = road_of(view.track)
    if observation == "pixels":
        picture = np.empty((SIZE, SIZE, 3), np.uint8)
        paint_view(picture, view._frame.bodies, view._index, road)
        return picture
    end = observation_size(rays, proximity, lookahead, rivals)
    values = np.empty(end + ACCELERATIONS * bool(accelerations), np.float32)
    points_start = observation_size(rays, proximity, 0)
    others_start = observation_size(rays, proximity, lookahead)
    points, others = values[points_start:others_start], values[others_start:end]
    angles, reach = ray_angles(rays, field_of_view), SENSOR_RANGE * view.size
    ranges = view.scan(angles, reach) if observation == "lidar" else view.rays_at(angles)
    sectors = view.proximity if proximity else np.empty(0)
    write_observation(view, ranges, sectors, values)
    write_lookahead(view, road, view.track.spacing, points)
    write_rivals(view, view.rivals if rivals else [], others)  # type: ignore[arg-type]
    if accelerations:
        write_accelerations(view, values[end:])
    return values


class PolicyDriver(Driver):
    """Drives by a function from observation to action. Give it the options that it trained with."""

    def __init__(
        self, policy: Callable[[Observation], ArrayLike], agents: int = 1, **options: Any
    ) -> None:
        own = {name: value for name, value in options.items() if name not in BATCH_KEYWORDS}
        self._policy, self._options = policy, make_options(own)
        self._cars = checked_agents(agents) + len(self._options.opponents)
        self.ray_angles = self._options.ray_angles.tolist()
        self._controls = Controls()

    def drive(self, view: View) -> Controls:
        options = self._options
        if view.time < 0:
            return Controls()  # an episode has no countdown
        if round(view.time / STEP) % options.action_repeat == 0:
            seen = observe(
                view,
                options.rays,
                options.has_proximity(self._cars),
                lookahead=options.lookahead,
                rivals=options.rivals,
                observation=options.observation,
                field_of_view=options.field_of_view,
                accelerations=options.accelerations,
            )
            steer, pedal = read_actions(self._policy(seen), 1, options.discrete)[0].tolist()
            self._controls = Controls(steer, throttle=pedal, brake=-pedal)
        return self._controls
