"""A whole tournament, which keeps what it has so far and can go on from there."""

import logging
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing
from functools import partial
from itertools import chain, product
from pathlib import Path
from typing import NamedTuple

from racesim.race.results import Results
from racesim.support import interrupts
from racesim.support.errors import Failures
from racesim.support.files import is_file
from racesim.tournament import folder
from racesim.tournament.folder import Progress
from racesim.tournament.heats import Heat, grid_of, heat_name, split_field
from racesim.tournament.logs import BotLogs
from racesim.tournament.qualifying import open_qualifying, qualify
from racesim.tournament.scores import Qualifying
from racesim.tournament.tournament import Account, Tournament
from racesim.tournament.workers import Workers

log = logging.getLogger(__name__)


class Meeting(NamedTuple):
    """All that happened on one track."""

    qualifying: Qualifying
    heats: dict[str, Results]
    """By name."""


class TournamentRun:
    def __init__(self, plan: Tournament, progress: Progress, out: Path | None) -> None:
        self.plan, self.progress, self.out = plan, progress, out
        self.failures = Failures()
        self._logs = BotLogs(plan.names, out)
        self._results = folder.load_heats(out, progress.heats_done) if out else []
        self._qualifyings = folder.load_qualifyings(out, plan.tracks) if out else {}
        self.scores_done = len(self._qualifyings) * len(plan.drivers)
        if len(progress.step_times) != len(plan.drivers):
            progress.step_times = [(0, 0.0)] * len(plan.drivers)

    @property
    def heats_done(self) -> int:
        return len(self._results)

    @property
    def heats_planned(self) -> int:
        return self.plan.tracks * self.plan.heats_on_track

    @property
    def scores_planned(self) -> int:
        return self.plan.tracks * len(self.plan.drivers)

    @property
    def meetings(self) -> list[Meeting]:
        """Those that are whole, since drivers are compared on the same tracks."""
        whole = range(self.heats_done // self.plan.heats_on_track)
        return [
            Meeting(self._qualifyings[track], {heat.name: each for heat, each in self.raced(track)})
            for track in whole
            if track in self._qualifyings
        ]

    @property
    def step_milliseconds(self) -> dict[str, float]:
        """The mean of each bot that has taken a step, by its car's name."""
        times = zip(self.plan.names, self.progress.step_times, strict=True)
        return {name: 1000 * seconds / steps for name, (steps, seconds) in times if steps}

    def raced(self, track: int) -> Iterator[tuple[Heat, Results]]:
        """The heats that have been run on a track, once all have qualified there."""
        first, order = track * self.plan.heats_on_track, self._qualifyings[track].order
        for number, results in enumerate(self._results[first:][: self.plan.heats_on_track], first):
            names = {car.name for car in results.cars}
            drivers = [each for each in order if self.plan.names[each] in names]
            yield (
                Heat(heat_name(number), track, grid_of(results, drivers, self.plan.drivers)),
                results,
            )

    def run(self, workers: int, on_race: Callable[[Heat], None]) -> None:
        """As many tracks at a time as there are workers, so that their heats keep all busy."""
        self.progress.heats_done = self.heats_done
        self._save(partial(folder.save_progress, progress=self.progress))
        with closing(Workers(self.plan, workers)) as crew:
            for first in range(0, self.plan.tracks, workers):
                tracks = range(self.plan.tracks)[first : first + workers]
                self._qualify(
                    crew, [each for each in tracks if each not in self._qualifyings], on_race
                )
                if self.out:
                    self._remake_replays(crew, self.out, tracks)
                for heat, _ in chain.from_iterable(map(self.raced, tracks)):
                    on_race(heat)
                for account in crew.map(Tournament.run, [(each,) for each in self._due(tracks)]):
                    self._note(account)
                    self._keep_heat(account)
                    on_race(account.heat)
            if self.plan.has_clients:
                list(crew.map(Tournament.dismiss_clients, [()]))

    def _due(self, tracks: Sequence[int]) -> Iterator[Heat]:
        """The quickest qualifiers race each other, and the quickest of them starts in front."""
        for track in tracks:
            grids = [heat.grid for heat, _ in self.raced(track)]
            waiting = [
                each for each in self._qualifyings[track].order if each not in sum(grids, ())
            ]
            if waiting:
                first = track * self.plan.heats_on_track + len(grids)
                rest = split_field(waiting, self.plan.heats_on_track - len(grids))
                yield from (Heat(heat_name(at), track, grid) for at, grid in enumerate(rest, first))

    def _qualify(self, crew: Workers, tracks: list[int], on_race: Callable[[Heat], None]) -> None:
        begun = dict(
            zip(tracks, crew.map(open_qualifying, [(each,) for each in tracks]), strict=True)
        )
        jobs = list(product(tracks, range(len(self.plan.drivers))))
        alone: list[Account] = []
        all_runs = crew.map(qualify, [(*job, begun[job[0]].yardstick_s) for job in jobs])
        for (track, _), runs in zip(jobs, all_runs, strict=True):
            begun[track].scores.append(runs.score)
            alone.append(runs.alone)
            self.scores_done += 1
            for account in filter(None, (runs.alone, runs.chase)):
                self._note(account)
                self._save(partial(folder.save_replay, account=account))
                on_race(account.heat)
            if len(alone) == len(self.plan.drivers):
                self._keep_qualifying(track, begun[track], alone)
                alone.clear()

    def _keep_qualifying(self, track: int, qualifying: Qualifying, alone: list[Account]) -> None:
        """A heat of one car would only repeat its run alone."""
        self._qualifyings[track] = qualifying
        self._save(partial(folder.save_qualifying, track=track, qualifying=qualifying))
        if self.plan.heat_size == 1 and self.heats_done == track * len(alone):
            for heat in list(self._due([track])):
                self._keep_heat(alone[heat.grid[0]]._replace(heat=heat))

    def _note(self, account: Account) -> None:
        for driver, (steps, seconds) in account.step_times.items():
            earlier = self.progress.step_times[driver]
            self.progress.step_times[driver] = earlier[0] + steps, earlier[1] + seconds
        with self.failures.noted():
            self._logs.add(account)

    def _keep_heat(self, account: Account) -> None:
        with interrupts.held():
            self._results.append(account.results)
            self._save(partial(folder.save_heat, account=account))
            if self.out and is_file(self.out / f"{heat_name(self.progress.heats_done)}.json"):
                self.progress.heats_done += 1  # only what is really kept
            self._save(partial(folder.save_progress, progress=self.progress))

    def _remake_replays(self, crew: Workers, out: Path, tracks: Sequence[int]) -> None:
        """Those that are missing. Their results stand in any case."""
        raced = dict(each for track in tracks for each in self.raced(track))
        lost = [(heat,) for heat in raced if not is_file(folder.replay_file(out, heat.name))]
        if lost and self.plan.has_clients:
            log.warning("A race with an SCR client is not run again for its missing replay.")
            return
        for account in crew.map(Tournament.run, lost):
            if account.results.cars == raced[account.heat].cars:
                self._save(partial(folder.save_replay, account=account))
            else:
                log.warning("%s has no replay, and no longer runs as it did.", account.heat.name)

    def _save(self, save_in: Callable[[Path], None]) -> None:
        if self.out:
            with self.failures.noted():
                save_in(self.out)
