"""Running the race that `racesim race` asks for, in the window or without one."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

from racesim.cli import terminal
from racesim.game.ghosts import Ghost, load_ghosts
from racesim.game.preferences import Preferences
from racesim.race.files import RaceFiles
from racesim.race.race import Race
from racesim.race.results import Results
from racesim.sim.state import STEP
from racesim.support.errors import Failures, InputError, require_within
from racesim.support.picture_files import require_picture_of_kind
from racesim.support.writing import require_suffix
from racesim.track.options import TrackOptions

if TYPE_CHECKING:
    from racesim.ui.screens.app import Event

SCREENSHOT_TIMES = (-3, 100_000)  # s


@dataclass(frozen=True)
class Screenshot:
    path: Path
    time: float
    overwrite: bool

    def __post_init__(self) -> None:
        require_within("--at", self.time, SCREENSHOT_TIMES, " s")
        require_suffix(self.path, ".png")
        require_picture_of_kind(self.path, "screenshot", self.overwrite)

    def take(self, race: Race) -> None:
        from racesim.ui.broadcast.clips import save_screenshot
        from racesim.ui.broadcast.live import LiveBroadcast

        broadcast = LiveBroadcast(race)
        while race.time < self.time - STEP / 2 and not race.finished:
            race.step()
            broadcast.observe()
        save_screenshot(broadcast, self.path)


def checked_ghosts(
    paths: list[Path], where: TrackOptions, rules: dict[str, Any]
) -> tuple[Ghost, ...]:
    """`rules` are the flags that were given."""
    if paths and (clashes := [*where.given(), *rules.keys() & {"car", "physics"}]):
        raise InputError(
            f"a ghost brings its own track, car and physics, so not with --{clashes[0]}"
        )
    return load_ghosts(paths)


def as_json(results: Results) -> None:
    terminal.print_json(results.to_dict())


def race_headless(
    race: Race,
    report: Callable[[Results], None],
    files: RaceFiles,
    shot: Screenshot | None,
    runs_to_end: bool,
) -> None:
    failures = Failures()
    with race:
        with failures.noted(), files.writing(race):
            if shot:
                with failures.noted():
                    shot.take(race)
            if runs_to_end:
                race.run()
        if race.finished:
            report(race.results())
    failures.report()


def play_in_window(
    request: "Event",
    preferences: Preferences,
    report: Callable[[Results], None],
    files: RaceFiles = RaceFiles(),
    stays: bool = True,
) -> None:
    from racesim.ui.platform.window import open_window
    from racesim.ui.screens.app import App

    with open_window(preferences) as window:
        app = App(window, preferences, report, files, stays)
        app.play(request)
    app.failures.report()
