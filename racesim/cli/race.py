"""`racesim race`."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from msgspec.structs import asdict

from racesim.cli import terminal
from racesim.cli.flags import RaceFlags, ScrFlags, TrackFlags
from racesim.game.difficulty import Difficulty
from racesim.game.players import MOST_PLAYERS
from racesim.game.preferences import Preferences
from racesim.game.request import RaceRequest, Role, count_people, line_up
from racesim.game.settings import Settings, load_settings
from racesim.race.files import RaceFiles
from racesim.race.race import Race
from racesim.race.results import Results
from racesim.sim.state import STEP
from racesim.support.errors import Failures, InputError, require_within
from racesim.support.picture_files import require_picture_of_kind
from racesim.support.writing import require_suffix
from racesim.track.options import TrackOptions
from racesim.track.themes import ThemeName

SCREENSHOT_TIMES = (-3, 100_000)  # s
DEFAULT_SCREENSHOT_TIME = 10.0  # s


def race(
    *,
    where: TrackFlags = TrackOptions(),
    race_flags: RaceFlags = RaceFlags(),
    drivers: list[str] | None = None,
    cars: int | None = None,
    drive: bool = False,
    time_trial: bool = False,
    players: int | None = None,
    difficulty: Difficulty | None = None,
    theme: ThemeName | None = None,
    headless: bool = False,
    json: bool = False,
    telemetry: Path | None = None,
    record: Path | None = None,
    screenshot: Path | None = None,
    at: float | None = None,
    overwrite: bool = False,
    settings: Path | None = None,
    scr: ScrFlags = ScrFlags(),
) -> None:
    """Watch a race, drive in one, or run one without a window.

    Parameters
    ----------
    drivers
        The field, pole position first: built-in names such as ace and torcs, scr, a bot's Python
        file, or a brain's file.
    cars
        How many cars, from 1 to 40, cycling through the drivers. With --drive, one is yours.
    drive
        Drive a car yourself, from the back of the grid.
    time_trial
        Drive alone, against the ghost of your best lap.
    players
        1 or 2 people who drive. Two share a split screen.
    difficulty
        How hard the built-in drivers try. If not given, easy with --drive, and otherwise expert.
    theme
        The landscape and the light. If not given, the track picks one.
    headless
        No window: race as fast as possible and print the results.
    json
        Print the results as JSON. A window closes when the race ends.
    telemetry
        Write every car's every step to this CSV file.
    record
        Write a replay to this file.
    screenshot
        Write a picture of the race to this PNG file, without a window.
    at
        When to take the screenshot, in seconds of race time; 10 if not given.
    overwrite
        Replace a file even if racesim did not write it, or wrote it for another purpose.
    settings
        A settings file, for whatever the flags leave unsaid.
    """
    role = _role(time_trial, is_driven=bool(drive or players))
    require_within("the number of players", 1 if players is None else players, (1, MOST_PLAYERS))
    if at is not None and screenshot is None:
        raise InputError("--at says when to take a screenshot: give --screenshot FILE.png too")
    if screenshot and screenshot.resolve() in (
        each.resolve() for each in (record, telemetry) if each
    ):
        raise InputError("the screenshot needs a file of its own")
    if role != "watch" and (headless or screenshot):
        raise InputError("driving needs the window, so not with --headless or --screenshot")
    if time_trial and (drivers or cars or players == MOST_PLAYERS):
        raise InputError("a time trial is driven alone, so not with --drivers, --cars or --players")
    at = DEFAULT_SCREENSHOT_TIME if at is None else at
    shot = _Screenshot(screenshot, at, overwrite) if screenshot else None
    rules = race_flags.given()
    from_file = load_settings(settings) if settings else None
    if from_file:
        terminal.set_up_logging(from_file.logging)
        where, rules = from_file.where(where), from_file.race.rules() | rules
        if not drivers:
            drivers = from_file.race.field
            cars = from_file.race.cars if cars is None else cars
    chosen = from_file or Settings()

    in_window = not (headless or screenshot) and terminal.has_display(role != "watch")
    request = RaceRequest(
        where.settled(),
        rules,
        line_up(drivers, cars, count_people(role, players or 1)),
        is_default_field=not drivers,
        role=role,
        players=players or 1,
        theme=theme or chosen.race.theme or None,
        difficulty=difficulty or (chosen.race.difficulty if role == "race" else "expert"),
        tuning=asdict(chosen.drivers),
        link=scr.link(real_time=in_window),
    )
    files = RaceFiles(telemetry, record, overwrite)
    with terminal.results_only(_as_json if json else terminal.print_results) as report:
        if in_window:
            _race_in_window(request, Preferences(from_file), report, files, stays=not json)
        else:
            runs_to_end = headless or json or not shot
            _race_headless(request.prepare(), report, files, shot, runs_to_end)


def _role(time_trial: bool, is_driven: bool) -> Role:
    if time_trial:
        return "time trial"
    return "race" if is_driven else "watch"


@dataclass(frozen=True)
class _Screenshot:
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


def _as_json(results: Results) -> None:
    terminal.print_json(results.to_dict())


def _race_headless(
    race: Race,
    report: Callable[[Results], None],
    files: RaceFiles,
    shot: _Screenshot | None,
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


def _race_in_window(
    request: RaceRequest,
    preferences: Preferences,
    report: Callable[[Results], None],
    files: RaceFiles,
    stays: bool,
) -> None:
    from racesim.ui.platform.window import open_window
    from racesim.ui.screens.app import App

    with open_window(preferences) as window:
        app = App(window, preferences, report, files, stays)
        app.play(request)
    app.failures.report()
