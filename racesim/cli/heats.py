"""What `tournament` and `league` share: some flags, and running the heats that those ask for."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import msgspec
from cyclopts import Parameter

from racesim.cli import terminal, tournament_flags
from racesim.cli.flags import given
from racesim.cli.tournament_flags import Flags, OwnFlags
from racesim.drivers.field import labels
from racesim.drivers.outside.process.confinement import Hindrance
from racesim.drivers.outside.process.drivers import LOADING_TIME, Patience
from racesim.drivers.outside.scr.port import Link
from racesim.options import RaceOptions
from racesim.race.setup import numbered
from racesim.rules.grid import MOST_CARS
from racesim.support.errors import require_within
from racesim.support.text import counted, short_names
from racesim.support.threads import usable_cores
from racesim.tournament.entrants import prepare_bots
from racesim.tournament.folder import Progress
from racesim.tournament.heats import Heat
from racesim.tournament.run import TournamentRun
from racesim.tournament.tournament import Tournament
from racesim.track.options import TrackOptions

HEAT = 10
SECRET_SEEDS = 10**12  # too many for a bot to search, or to be trained on
RACES, WORKERS = (1, 100_000), (1, 256)
TIMEOUTS = (0.1, 86_400)  # s
BUDGETS = (0.001, 60_000)  # ms
MOST_LIVE_BOTS = 40  # by default, as each takes some 100 MB
SLOWEST_SHOWN = 4  # bots


@Parameter(name="*", group="Heats")
@dataclass(frozen=True, kw_only=True)
class HeatFlags:
    heat: int | None = None
    """The most cars in one race; 10 if not given. A larger field races in heats, by pace."""
    solo: bool | None = None
    """Run each driver alone, and rank them by time."""
    timeout: float | None = None
    """Seconds that a bot may take over one call before it loses that race; 10 if not given."""
    budget: float | None = None
    """Milliseconds that a bot's steps may take on average. A limit makes results depend on the
    machine, so a tournament has none if not given. A league's is then 20, which is real time."""
    trust: bool | None = None
    """Run Python bots unconfined, for those that need their author's other files. Where no bot
    can be confined, as on macOS and Windows, this lets any of them run."""
    workers: int | None = None
    """How many races at a time; one for each core if not given. Results do not depend on it."""

    @property
    def shaping(self) -> Flags:
        """Those that are kept with the results."""
        return {name: value for name, value in given(self).items() if name != "workers"}


def check_flags(flags: Flags, workers: int | None) -> OwnFlags:
    own = msgspec.convert(flags, OwnFlags)
    require_within("--races", own.races, RACES)
    require_within("--heat", own.heat, (1, MOST_CARS))
    require_within("--timeout", own.timeout, TIMEOUTS, " s")
    require_within("--workers", 1 if workers is None else workers, WORKERS)
    if own.budget is not None:
        require_within("--budget", own.budget, BUDGETS, " ms")
    return own


def plan_heats(
    progress: Progress,
    own: OwnFlags,
    out: Path | None,
    link: Link = Link(),
    names: list[str] | None = None,
) -> Tournament:
    """Bad options are refused here, and all is compiled and built before any worker starts."""
    where = msgspec.convert(progress.flags, TrackOptions)
    options = msgspec.convert(progress.flags, RaceOptions)
    terminal.say(f"Seeds from {where.seed}")
    patience = Patience(own.timeout, own.budget and own.budget / 1000, LOADING_TIME)
    programs, unconfined = prepare_bots(own.drivers, out, own.trust, _agrees)
    names = names or numbered(labels(own.drivers))
    plan = Tournament(
        where,
        options,
        own.drivers,
        names,
        link,
        tracks=own.races,
        heat_size=own.heat_size,
        is_solo=own.solo,
        records=bool(out),
        patience=patience,
        programs=programs,
    )
    tournament_flags.require_no_loss(progress, plan)
    plan.try_out()
    if unconfined:
        progress.unconfined = unconfined
        terminal.say(f"Bots run in separate processes, but are not confined: {unconfined}.")
    return plan


def _agrees(hindrance: Hindrance) -> bool:
    return terminal.confirm(
        f"Bots cannot be confined, since {hindrance.cause}. To mend that, {hindrance.remedy}. "
        "Run them all the same, with your files and your network in their reach?"
    )


def run_heats(run: TournamentRun, workers: int | None, on_race: Callable[[Heat], None]) -> None:
    def tell(heat: Heat) -> None:
        show(*_news(run))
        on_race(heat)

    bots = min(len(run.plan.programs), run.plan.heat_size)
    workers = workers or min(usable_cores(), MOST_LIVE_BOTS // max(1, bots) if bots else WORKERS[1])
    with terminal.live_table() as show:
        show(*_news(run))
        run.run(1 if run.plan.has_clients else workers, tell)


def _news(run: TournamentRun) -> tuple[str, list[tuple[str, str]]]:
    slowest = sorted(run.step_milliseconds.items(), key=lambda each: -each[1])
    shown = short_names(run.plan.names)
    rows = [(shown[name], f"{each:,.3f} ms a step") for name, each in slowest[:SLOWEST_SHOWN]]
    qualifying = f"Qualifying {run.scores_done / run.scores_planned:.0%} done"
    return f"{qualifying}, and {run.heats_done} of {counted(run.heats_planned, 'heat')} run", rows
