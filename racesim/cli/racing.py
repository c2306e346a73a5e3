"""Running the race that `racesim race` asks for, in the window or without one."""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any

from racesim.cli import terminal
from racesim.game.ghosts import Ghost, load_ghosts
from racesim.game.preferences import Preferences
from racesim.race.files import RaceFiles
from racesim.race.race import Race
from racesim.race.results import Results
from racesim.support.errors import Failures, InputError
from racesim.track.options import TrackOptions

if TYPE_CHECKING:
    from racesim.cli.screenshot import Screenshot
    from racesim.ui.screens.app import Event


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
    shot: "Screenshot | None",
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
