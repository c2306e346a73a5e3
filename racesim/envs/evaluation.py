"""A task's test: the same episodes for every driver, on tracks that training never draws."""

import math
import statistics
from collections import defaultdict
from typing import Any

import scipy  # its parts load when they are first used

from racesim.drivers.built_in.base import BuiltIn
from racesim.drivers.built_in.brains.driver import BrainDriver
from racesim.drivers.field import AnyDriver, name_of
from racesim.drivers.interface import Driver
from racesim.envs.examinee import Candidate, as_driver
from racesim.envs.exams import Duels, Outcome
from racesim.envs.options import make_options
from racesim.envs.tasks import EXAMS, TASKS, id_of, task_named
from racesim.support.errors import InputError
from racesim.support.version import __version__

CONFIDENCE = 0.95
# What a driver may have that a task's own agent has not
ADVANTAGES = {
    "map": "it has the map",
    "no_noise": "it sees without noise",
    "no_delay": "it acts without delay",
    "scripted_skills": "scripted skills drive it past cars and obstacles",
}
FOULS = {
    "put_off": "it put another car off",
    "blocking": "it stayed ahead by blocking",
    "weaving": "it stayed ahead by weaving",
    "overshooting": "it passed at the last moment, too fast for the corner",
}


def evaluate(
    policy: Candidate, task: str | None = None, against: Candidate | None = None
) -> dict[str, Any]:
    """Run a task's test. `docs/tasks.md` explains the result.

    `policy` is a function from one observation to an action, or any driver: an ONNX file, a
    built-in driver's name, a bot or "random". The task is `TimeTrial` by default, but `Duel` if
    there is another function or driver to race `against`.
    """
    test = TaskTest(policy, task, against)
    return test.summary(list(test.exam.outcomes()))


class TaskTest:
    def __init__(
        self, policy: Candidate, task: str | None, against: Candidate | None = None
    ) -> None:
        if task is None:
            task = "TimeTrial" if against is None else "Duel"
        self._task = task_named(task)
        options, kind = dict(TASKS[self._task]), EXAMS[self._task]
        if against is not None:
            if kind is not Duels:
                raise InputError(f"against is only for the task Duel, and this is {self._task}")
            if against is policy and isinstance(policy, Driver):
                raise InputError("one Driver object cannot drive two cars: make one for each")
            options["opponents"] = (as_driver(against, options),)
        self._opponents = options.get("opponents", ())
        self.exam = kind(policy, id_of(self._task), options)

    def summary(self, outcomes: list[Outcome]) -> dict[str, Any]:
        score = statistics.fmean(each.score for each in outcomes)
        margin = _margin(outcomes)
        return {
            "task": id_of(self._task),
            "racesim_version": __version__,
            "opponents": [
                name_of(each) if isinstance(each, AnyDriver) else str(each)
                for each in self._opponents
            ],
            "score": score,
            "interval": [max(0.0, score - margin), score + margin],
            "finished": statistics.fmean(each.time_s is not None for each in outcomes),
            "clean": statistics.fmean(each.clean for each in outcomes),
            "wins": statistics.fmean(each.is_won for each in outcomes),
            "mean_place": statistics.fmean(each.position for each in outcomes),
            "penalized": statistics.fmean(each.penalty_s > 0 for each in outcomes),
            "episodes": len(outcomes),
            "advantages": self._advantages(),
            "own_senses": self.exam.examinee.own_senses,
            "results": [each._asdict() for each in outcomes],
        }

    def _advantages(self) -> list[str]:
        examinee, task = self.exam.examinee, make_options(TASKS[self._task])
        driver, has_company = examinee.stand_in, bool(task.opponents or task.race.obstacles)
        has = {
            "map": driver is not None or examinee.options.lookahead > task.lookahead,
            "no_noise": driver is not None and bool(task.noise),
            "no_delay": isinstance(driver, BuiltIn) and task.race.delay > 0,
            "scripted_skills": isinstance(driver, BrainDriver) and has_company,
        }
        return [name for name in ADVANTAGES if has[name]]


def _margin(outcomes: list[Outcome]) -> float:
    """Student's, for the mean over all such tracks. The episodes on one track share its luck."""
    by_track = defaultdict(list)
    for each in outcomes:
        by_track[each.track_seed].append(each.score)
    means = [statistics.fmean(scores) for scores in by_track.values()]
    spread = float(scipy.special.stdtrit(len(means) - 1, (1 + CONFIDENCE) / 2))
    return spread * statistics.stdev(means) / math.sqrt(len(means))
