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
from racesim.tournament.tournament import Tournament
from racesim.tournament.workers import StepTimes, add_up, run_heats

log = logging.getLogger(__name__)


class TournamentRun:
    def __init__(
        self, plan: Tournament, heats: list[Heat], progress: Progress, out: Path | None
    ) -> None:
        self.plan, self.heats, self.progress = plan, heats, progress
        self.failures = Failures()
        self._out = out
        self._results = folder.load_heats(out, heats[: progress.heats_done]) if out else []
        if len(progress.step_times) != len(plan.drivers):
            progress.step_times = [(0, 0.0)] * len(plan.drivers)

    @property
    def heats_done(self) -> int:
        return len(self._results)

    @property
    def results(self) -> list[Results]:
        """Of whole rounds, since drivers that run alone are compared on the same tracks."""
        heats_in_round = sum(heat.round == 0 for heat in self.heats[: len(self.plan.drivers)])
        return self._results[: self.heats_done - self.heats_done % heats_in_round]

    @property
    def step_milliseconds(self) -> dict[str, float]:
        """The mean of each bot file that has taken a step, by its car's name."""
        times = zip(self.plan.names, self.progress.step_times, strict=True)
        return {name: 1000 * seconds / steps for name, (steps, seconds) in times if steps}

    def run(self, workers: int, timeout: float, on_news: Callable[[], None]) -> None:
        def tell(times: StepTimes) -> None:
            self.progress.step_times = add_up([earlier, times])
            on_news()

        earlier, logs = self.progress.step_times, BotLogs(self.plan.names, self._out)
        heats = self.heats[self.heats_done :]
        self._save_progress()
        with closing(run_heats(self.plan, heats, workers, timeout, tell)) as accounts:
            for heat, account in zip(heats, accounts, strict=True):
                with interrupts.held():
                    self._results.append(account.outcome.results)
                    with self.failures.noted():
                        logs.add(heat, account)
                    if self._out:
                        with self.failures.noted():
                            folder.save_heat(self._out, heat, account.outcome)
                    self._save_progress()
        if self._out:
            self._remake_replays(self._out, len(self.heats) - len(heats), workers, timeout)

    def _remake_replays(self, out: Path, among: int, workers: int, timeout: float) -> None:
        """Those of the first heats that are missing. Their results stand in any case."""
        results = dict(zip(self.heats[:among], self._results, strict=False))
        lost = [heat for heat in results if not folder.has_replay(out, heat)]
        if lost and self.plan.has_clients:
            log.warning("A race with an SCR client is not run again for its missing replay.")
            return
        with closing(run_heats(self.plan, lost, workers, timeout, lambda _: None)) as accounts:
            for heat, account in zip(lost, accounts, strict=True):
                if account.outcome.results.cars == results[heat].cars:
                    with self.failures.noted():
                        folder.save_replay(out, heat, account.outcome)
                else:
                    log.warning("%s has no replay, and no longer runs as it did.", heat.name)

    def _save_progress(self) -> None:
        self.progress.heats_done = self.heats_done
        if self._out:
            with self.failures.noted():
                folder.save_progress(self._out, self.progress)
