"""A driver that takes a test, in the agent's seat of one race."""

from collections.abc import Mapping
from dataclasses import asdict
from functools import cached_property
from typing import Any, NamedTuple, cast

import numpy as np

from racesim.drivers.field import AnyDriver, DriverChoice, make_field
from racesim.drivers.policies.driver import Policy, SensingDriver
from racesim.envs.batch import RaceBatch
from racesim.envs.options import make_options
from racesim.envs.scoring import Episode
from racesim.envs.spaces import action_space
from racesim.rules.collisions import SPUN
from racesim.rules.records import WRECKED_OUT
from racesim.rules.scene import Scene
from racesim.sim.state import STEP

RANDOM = "random"

Candidate = Policy | DriverChoice


class Run(NamedTuple):
    """How one episode ended."""

    episode: Episode
    distance: float
    """Meters gained along the lap."""
    time_in_lead: float
    """Seconds for which it had been ahead on the road."""
    has_put_off: bool
    """Whether a car left the road, spun or was wrecked after a contact with this one."""
    has_moved_twice: bool
    """Whether it followed a car behind to one side of the road, and then to the other."""
    line: list[tuple[float, float]]
    """The meters gained and the offset after each action, until then."""


class Examinee:
    def __init__(self, candidate: Candidate, options: Mapping[str, Any]) -> None:
        """A policy drives as an agent, and so gets the noise. Any other driver stands in."""
        self.stand_in: AnyDriver | None = None
        self.own_senses: dict[str, Any] = {}
        self._agent: SensingDriver | None = None
        usual = make_options(options).senses(agents=1)
        if str(candidate).lower() != RANDOM:
            driver = make_field([as_driver(candidate, options)])[0]
            if isinstance(driver, SensingDriver):
                self._agent = driver
                self.own_senses = dict(
                    sorted(asdict(driver.senses).items() - asdict(usual).items())
                )
            else:
                self.stand_in = driver
        self.options = make_options({**options, **self.own_senses})

    @cached_property
    def batch(self) -> RaceBatch:
        return RaceBatch(self.options, stand_in=self.stand_in)

    def reset(self, seed: int, **wishes: Any) -> None:
        """The seed is that of the track, and of the episode on it."""
        self.batch.reset({0: np.random.default_rng(seed)}, {"track_seed": seed, **wishes}, [0])

    def drive(self, seed: int, overtime: float = 0.0, **wishes: Any) -> Run:
        """It may go on for so many seconds of `overtime` after the time limit."""
        self.reset(seed, **wishes)
        batch, agent, actions = self.batch, self._agent, action_space(self.batch.senses)
        actions.seed(seed)
        if agent:
            agent.forget()
        observation, episode, scene = batch.observe()[0], batch.episodes[0], batch.scene(0)
        scene.clock.last_step += round(overtime / STEP)
        car, defense = scene.cars[-1], scene.notes[-1].defense
        last_behind, has_put_off, line = 0, False, []
        while not (episode.terminated or episode.truncated):
            action = agent.act(observation) if agent else actions.sample()
            observation = batch.step(action)[0]
            has_put_off |= bool(episode.contacts) and _is_a_rival_put_off(scene)
            last_behind = episode.steps if episode.position > 1 else last_behind
            if not defense.has_moved_twice:
                line.append((float(episode.progress - episode.first_progress), float(car.offset)))
        distance = float(episode.progress - episode.first_progress)
        time_in_lead, has_moved_twice = (
            (episode.steps - last_behind) * STEP,
            bool(defense.has_moved_twice),
        )
        return Run(episode.copy(), distance, time_in_lead, has_put_off, has_moved_twice, line)

    def close(self) -> None:
        if "batch" in vars(self):
            vars(self).pop("batch").close()


def as_driver(candidate: Candidate, options: Mapping[str, Any]) -> DriverChoice:
    """A function sees and acts as the agent of these options does."""
    if callable(candidate) and not isinstance(candidate, type):
        return SensingDriver(candidate, make_options(options).senses(agents=1))
    return cast(DriverChoice, candidate)


def _is_a_rival_put_off(scene: Scene) -> bool:
    """By the last car, whether or not the stewards blame that; but not if they blame the rival."""
    last, time = len(scene.cars) - 1, scene.clock.step * STEP
    for rival in range(last):
        car, seen = scene.cars[rival], scene.notes[rival].conduct
        if time < seen.incident_until and seen.other_car == last and not seen.has_offended:
            is_wrecked = scene.timings[rival].status == WRECKED_OUT
            if is_wrecked or not car.on_road or abs(car.angle) > SPUN:
                return True
    return False
