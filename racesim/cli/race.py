"""`racesim race`."""

import gc
from pathlib import Path

from msgspec.structs import asdict

from racesim.cli import terminal
from racesim.cli.flags import RaceFlags, ScrFlags, TrackFlags, given
from racesim.game.levels import read_difficulty
from racesim.support.errors import InputError, require_within
from racesim.track.options import TrackOptions
from racesim.track.themes import ThemeName

DEFAULT_SCREENSHOT_TIME = 10.0  # s


def race(
    *,
    where: TrackFlags = TrackOptions(),
    race_flags: RaceFlags = RaceFlags(),
    drivers: list[str] | None = None,
    cars: int | None = None,
    drive: bool = False,
    time_trial: bool = False,
    ghost: list[Path] | None = None,
    players: int | None = None,
    difficulty: str | None = None,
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
        Drive a car yourself. At a fixed difficulty, you start from the back of the grid.
    time_trial
        Drive alone, against the ghost of your best lap.
    ghost
        Up to five ghost files to race in a time trial, on their own track and in their own car.
    players
        1 or 2 people who drive. Two share a split screen.
    difficulty
        The pace of the built-in drivers: a level from 0 to 100, easy, medium, hard, expert, or
        matched to your recent laps. If not given, matched with --drive, and otherwise expert.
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
    # Only now, as `--help` shows this command's flags.
    from racesim.cli import racing
    from racesim.game.players import MOST_PLAYERS
    from racesim.game.preferences import Preferences
    from racesim.game.request import RaceRequest, Role, count_people, fill_field
    from racesim.game.settings import Settings, load_settings
    from racesim.race.files import RaceFiles

    if not gc.get_freeze_count():
        gc.freeze()  # looking through all that has been imported would slow the exit
    time_trial = time_trial or bool(ghost)
    role: Role = "time trial" if time_trial else "race" if drive or players else "watch"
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
    ghosts = racing.checked_ghosts(ghost or [], where, given(race_flags))
    at = DEFAULT_SCREENSHOT_TIME if at is None else at
    shot = None
    if screenshot:
        from racesim.cli.screenshot import Screenshot  # only now, as it loads pygame

        shot = Screenshot(screenshot, at, overwrite)
    has_named_drivers = bool(drivers)
    from_file = load_settings(settings) if settings else None
    if from_file:
        terminal.set_up_logging(from_file.logging.level, from_file.logging.file)
        where = from_file.where(where)
        from_file.race.move_to(where)
        if not drivers:
            drivers = from_file.race.field
            cars = from_file.race.cars if cars is None else cars
    chosen = from_file or Settings()
    usual = chosen.race.difficulty if role == "race" else "expert"

    in_window = not (headless or screenshot) and terminal.has_display(role != "watch")
    request = RaceRequest(
        where.settled(),
        chosen.race.options.changed(**given(race_flags)),
        fill_field(drivers, cars, count_people(role, players or 1)),
        is_default_field=not drivers,
        has_named_drivers=has_named_drivers,
        role=role,
        players=players or 1,
        theme=theme or chosen.race.theme or None,
        difficulty=usual if difficulty is None else read_difficulty(difficulty),
        tuning=asdict(chosen.drivers),
        link=scr.link(real_time=in_window),
    )
    request = request.at(ghosts[0].venue, ghosts=ghosts) if ghosts else request
    files = RaceFiles(telemetry, record, overwrite)
    with terminal.results_only(racing.as_json if json else terminal.print_results) as report:
        if in_window:
            racing.play_in_window(request, Preferences(from_file), report, files, stays=not json)
        else:
            runs_to_end = headless or json or not shot
            racing.race_headless(request.prepare(), report, files, shot, runs_to_end)
