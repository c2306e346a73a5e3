"""A task's test: the same episodes for every driver, on tracks that training never draws."""

import math
import statistics
from collections.abc import Callable, Iterator
from contextlib import closing
from dataclasses import asdict
from typing import Any, NamedTuple, cast

import msgspec
import numpy as np
import scipy  # its parts load when they are first used

from racesim.drivers.built_in.base import BuiltIn
from racesim.drivers.built_in.brains.driver import BrainDriver
from racesim.drivers.built_in.learned import Learned
from racesim.drivers.field import AnyDriver, DriverChoice, make_field
from racesim.drivers.policies.driver import Policy, SensingDriver
from racesim.envs.batch import RaceBatch
from racesim.envs.options import make_options
from racesim.envs.spaces import action_space
from racesim.envs.tasks import TASKS, id_of, task_named
from racesim.support.files import ASSETS
from racesim.support.version import __version__

TEST_SEEDS = range(10**12, 10**12 + 100)  # of the tracks, and of the episodes on them
CONFIDENCE = 0.95
REFERENCE_TIMES = ASSETS / "tasks.json"
RANDOM = "random"
# What a driver may have that a task's own agent has not
ADVANTAGES = {
    "map": "it has the map",
    "no_noise": "it sees without noise",
    "no_delay": "it acts without delay",
    "scripted_skills": "scripted skills drive it past cars and obstacles",
}


class Outcome(NamedTuple):
    track_seed: int
    time_s: float | None
    """With penalties; `None` if it did not finish."""
    clean: bool
    position: int


def evaluate(policy: Policy | DriverChoice, task: str = "TimeTrial") -> dict[str, Any]:
    """Run a task's test. `docs/tasks.md` explains the result.

    `policy` is a function from one observation to an action, or any driver: an ONNX file, a
    built-in driver's name, a bot or "random".
    """
    test = TaskTest(policy, task)
    return test.summary(list(test.outcomes()))


class TaskTest:
    def __init__(self, policy: Policy | DriverChoice, task: str) -> None:
        self._task = task_named(task)
        self._driver: AnyDriver | None = None
        self._policy = policy if callable(policy) and not isinstance(policy, type) else None
        options: dict[str, Any] = TASKS[self._task] | {"start": "grid", "track_seeds": TEST_SEEDS}
        self._forget: Callable[[], None] = lambda: None
        self._own_senses: dict[str, Any] = {}
        if self._policy is None and str(policy).lower() != RANDOM:
            driver = make_field([cast(DriverChoice, policy)])[0]
            if isinstance(driver, SensingDriver):  # as an agent, it gets the task's noise
                usual = asdict(make_options(options).senses(agents=1))
                self._own_senses = dict(sorted(asdict(driver.senses).items() - usual.items()))
                self._policy, self._forget = driver.act, driver.forget
            else:
                self._driver = driver
        self.options = make_options(options | self._own_senses)

    def outcomes(self) -> Iterator[Outcome]:
        with closing(RaceBatch(self.options, stand_in=self._driver)) as batch:
            for seed in TEST_SEEDS:
                yield self._drive(batch, seed)

    def summary(self, outcomes: list[Outcome]) -> dict[str, Any]:
        references = msgspec.json.decode(REFERENCE_TIMES.read_bytes())[id_of(self._task)]
        pairs = list(zip(outcomes, references, strict=True))
        scores = [reference / each.time_s if each.time_s else 0.0 for each, reference in pairs]
        score, count = statistics.fmean(scores), len(scores)
        # Student's interval for the mean over all such tracks
        margin = (
            scipy.special.stdtrit(count - 1, (1 + CONFIDENCE) / 2)
            * statistics.stdev(scores)
            / math.sqrt(count)
        )
        return {
            "task": id_of(self._task),
            "racesim_version": __version__,
            "score": score,
            "interval": [max(0.0, score - float(margin)), score + float(margin)],
            "finished": sum(each.time_s is not None for each in outcomes) / count,
            "clean": sum(each.clean for each in outcomes) / count,
            "episodes": count,
            "advantages": self._advantages(),
            "own_senses": self._own_senses,
            "results": [each._asdict() | {"reference_s": reference} for each, reference in pairs],
        }

    def _advantages(self) -> list[str]:
        driver, task = self._driver, make_options(TASKS[self._task])
        has_skills = isinstance(driver, Learned | BrainDriver)
        has = {
            "map": driver is not None or self.options.lookahead > task.lookahead,
            "no_noise": driver is not None and task.noise > 0,
            "no_delay": isinstance(driver, BuiltIn) and task.race.delay > 0,
            "scripted_skills": has_skills and bool(task.opponents or task.race.obstacles),
        }
        return [name for name in ADVANTAGES if has[name]]

    def _drive(self, batch: RaceBatch, seed: int) -> Outcome:
        batch.reset({0: np.random.default_rng(seed)}, {"track_seed": seed}, seeded=[0])
        self._forget()
        actions = action_space(batch.senses)
        actions.seed(seed)
        observation, episode = batch.observe()[0], batch.episodes[0]
        while not (episode.terminated or episode.truncated):
            action = self._policy(observation) if self._policy else actions.sample()
            observation = batch.step(action)[0]
        time = round(float(episode.lap_time + episode.penalty), 3) if episode.finished else None
        is_clean = bool(episode.finished and not (episode.off_road_time or episode.contacts))
        return Outcome(seed, time, is_clean, int(episode.position))
