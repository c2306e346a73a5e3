"""A whole tournament, which keeps what it has so far and can go on from there."""

import logging
from collections.abc import Callable
from contextlib import closing
from pathlib import Path

from racesim.race.results import Results
from racesim.support import interrupts
from racesim.support.errors import Failures
from racesim.tournament import folder
from racesim.tournament.folder import Progress
from racesim.tournament.logs import BotLogs
from racesim.tournament.schedule import Heat
from racesim.tournament.tournament import Account, Tournament
from racesim.tournament.workers import run_heats

log = logging.getLogger(__name__)


class TournamentRun:
    def __init__(
        self, plan: Tournament, heats: list[Heat], progress: Progress, out: Path | None
    ) -> None:
        self.plan, self.heats, self.progress, self.out = plan, heats, progress, out
        self.failures = Failures()
        self._results = folder.load_heats(out, heats[: progress.heats_done]) if out else []
        if len(progress.step_times) != len(plan.drivers):
            progress.step_times = [(0, 0.0)] * len(plan.drivers)

    @property
    def heats_done(self) -> int:
        return len(self._results)

    @property
    def heats_in_round(self) -> int:
        return sum(heat.round == 0 for heat in self.heats[: len(self.plan.drivers)])

    @property
    def results(self) -> list[Results]:
        """Of whole rounds, since drivers are compared with all who drove the same track."""
        return self._results[: self.heats_done - self.heats_done % self.heats_in_round]

    @property
    def step_milliseconds(self) -> dict[str, float]:
        """The mean of each bot that has taken a step, by its car's name."""
        times = zip(self.plan.names, self.progress.step_times, strict=True)
        return {name: 1000 * seconds / steps for name, (steps, seconds) in times if steps}

    def run(self, workers: int, on_heat: Callable[[Heat], None]) -> None:
        logs, heats = BotLogs(self.plan.names, self.out), self.heats[self.heats_done :]
        self._save_progress()
        with closing(run_heats(self.plan, heats, workers)) as accounts:
            for heat, account in zip(heats, accounts, strict=True):
                with interrupts.held():
                    self._keep(heat, account, logs)
                on_heat(heat)
        if self.out:
            self._remake_replays(self.out, len(self.heats) - len(heats), workers)

    def _keep(self, heat: Heat, account: Account, logs: BotLogs) -> None:
        self._results.append(account.results)
        for driver, (steps, seconds) in account.step_times.items():
            earlier = self.progress.step_times[driver]
            self.progress.step_times[driver] = earlier[0] + steps, earlier[1] + seconds
        with self.failures.noted():
            logs.add(heat, account)
        if self.out:
            with self.failures.noted():
                folder.save_heat(self.out, heat, account)
        self._save_progress()

    def _remake_replays(self, out: Path, among: int, workers: int) -> None:
        """Those of the first heats that are missing. Their results stand in any case."""
        results = dict(zip(self.heats[:among], self._results, strict=False))
        lost = [heat for heat in results if not folder.has_replay(out, heat)]
        if lost and self.plan.has_clients:
            log.warning("A race with an SCR client is not run again for its missing replay.")
            return
        with closing(run_heats(self.plan, lost, workers)) as accounts:
            for heat, account in zip(lost, accounts, strict=True):
                if account.results.cars == results[heat].cars:
                    with self.failures.noted():
                        folder.save_replay(out, heat, account)
                else:
                    log.warning("%s has no replay, and no longer runs as it did.", heat.name)

    def _save_progress(self) -> None:
        self.progress.heats_done = self.heats_done
        if self.out:
            with self.failures.noted():
                folder.save_progress(self.out, self.progress)
