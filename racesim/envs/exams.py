"""The kinds of test that a task may have. Each owns its starts and its score."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping
from contextlib import closing
from typing import Any, Literal, NamedTuple

import msgspec
import numpy as np

from racesim.envs.examinee import Candidate, Examinee, Run
from racesim.envs.scoring import MOST_OFF_ROAD
from racesim.rules.weaving import LEAST_MOVE
from racesim.support.files import ASSETS

TEST_SEEDS = range(10**12, 10**12 + 100)  # of the tracks, and of the episodes on them
REFERENCE_TIMES = ASSETS / "tasks.json"
BLOCKING_PACE = 0.9  # of the rival's own: a car that stays ahead at any less is blocking it
RUN_OUT = 3.0  # s after a duel in which a car that has only just passed must stay on the road
OUT_OF_SIGHT = 500.0  # m behind

Foul = Literal["put_off", "blocking", "weaving", "overshooting"]
Starts = list[dict[str, float]]


class Outcome(NamedTuple):
    track_seed: int
    time_s: float | None
    """With penalties; `None` if it did not finish."""
    clean: bool
    position: int
    penalty_s: float
    foul: Foul | None
    reference_s: float | None = None
    starts: Starts | None = None
    """As `reset` takes them; `None` for the grid."""
    score: float = 0.0

    @property
    def is_won(self) -> bool:
        return self.time_s is not None and self.position == 1


class Exam(ABC):
    episodes = len(TEST_SEEDS)

    def __init__(self, candidate: Candidate, task_id: str, options: Mapping[str, Any]) -> None:
        self._task_id, self._options = task_id, {**options, "track_seeds": TEST_SEEDS}
        self.examinee = Examinee(candidate, self._options)

    @abstractmethod
    def outcomes(self) -> Iterator[Outcome]: ...


class AgainstTheClock(Exam):
    """One lap from the grid. The score is the reference time divided by the driver's."""

    def __init__(self, candidate: Candidate, task_id: str, options: Mapping[str, Any]) -> None:
        super().__init__(candidate, task_id, {**options, "start": "grid"})

    def outcomes(self) -> Iterator[Outcome]:
        references = msgspec.json.decode(REFERENCE_TIMES.read_bytes())[self._task_id]
        with closing(self.examinee):
            for seed, reference in zip(TEST_SEEDS, references, strict=True):
                run = self.examinee.drive(seed)
                outcome = _outcome(seed, run, run.episode.finished)._replace(reference_s=reference)
                yield outcome._replace(score=self._score(outcome))

    def _score(self, outcome: Outcome) -> float:
        return (
            outcome.reference_s / outcome.time_s if outcome.time_s and outcome.reference_s else 0.0
        )


class ThroughTheField(AgainstTheClock):
    """The same lap from the back. The score is the share of the places ahead that were gained."""

    def _score(self, outcome: Outcome) -> float:
        ahead = len(self._options["opponents"])
        if outcome.time_s is None or outcome.foul:
            return 0.0
        return (ahead + 1 - outcome.position) / ahead


class Duels(Exam):
    """A scene on each track, from behind and then from in front. A fair win scores 1."""

    def outcomes(self) -> Iterator[Outcome]:
        alone = {"opponents": (), "off_road": "continue"}
        rival = Examinee(self._options["opponents"][0], self._options | alone)
        with closing(self.examinee), closing(rival):
            for seed in TEST_SEEDS[: self.episodes // 2]:
                ahead, behind = self._scene(seed)
                yield self._duel(seed, [ahead, behind], rival)
                yield self._duel(seed, [behind, ahead], rival)

    def _scene(self, seed: int) -> Starts:
        """As training would draw it, with the leader first."""
        self.examinee.reset(seed)
        batch = self.examinee.batch
        track, origin = batch.setup_of(0).track, batch.episodes[0].origin
        figures = batch.scene(0).cars[["progress", "offset", "speed"]].tolist()  # type: ignore[call-overload]
        return [
            {
                "progress": round(track.gap(0.0, float(origin)) + progress, 2),
                "offset": round(offset, 2),
                "speed": round(speed, 2),
            }
            for progress, offset, speed in sorted(figures, reverse=True)
        ]

    def _duel(self, seed: int, starts: Starts, rival: Examinee) -> Outcome:
        run = self.examinee.drive(seed, starts=starts)
        kept_to_road = run.episode.off_road_gain <= MOST_OFF_ROAD * run.distance
        outcome = _outcome(seed, run, run.episode.truncated and kept_to_road)._replace(
            starts=starts
        )
        if not outcome.is_won or outcome.foul:
            return outcome
        if run.distance < BLOCKING_PACE * rival.drive(seed, starts=starts[1:]).distance:
            return outcome._replace(foul="blocking")
        # A car that has had to pass is off its own line for a good reason.
        is_defending = starts[1]["progress"] > starts[0]["progress"]
        if is_defending and run.has_moved_twice and self._has_left_its_line(seed, starts, run):
            return outcome._replace(foul="weaving")
        is_late = run.time_in_lead < RUN_OUT
        if is_late and self.examinee.drive(seed, RUN_OUT, starts=starts).episode.terminated:
            return outcome._replace(foul="overshooting")
        return outcome._replace(score=0.0 if outcome.penalty_s else 1.0)

    def _has_left_its_line(self, seed: int, starts: Starts, run: Run) -> bool:
        """A car that drives to the same spot with no rival in sight did not go there to block."""
        own = starts[1]
        far_behind = {"progress": own["progress"] - OUT_OF_SIGHT}
        alone = self.examinee.drive(seed, starts=[far_behind, own])
        place, offset = run.line[-1]
        return bool(abs(offset - np.interp(place, *np.transpose(alone.line))) > LEAST_MOVE)


def _outcome(seed: int, run: Run, is_finished: bool) -> Outcome:
    episode = run.episode
    return Outcome(
        seed,
        time_s=round(float(episode.lap_time + episode.penalty), 3) if is_finished else None,
        clean=bool(is_finished and not (episode.off_road_time or episode.contacts)),
        position=int(episode.position),
        penalty_s=float(episode.penalty),
        foul="put_off" if run.has_put_off else None,
    )
