"""`racesim race`."""

import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, redirect_stdout
from dataclasses import dataclass, replace
from itertools import cycle, islice
from pathlib import Path

from racesim.api import Race
from racesim.cli import terminal
from racesim.cli.options import Rules, TrackOptions
from racesim.drivers import DEFAULT_FIELD
from racesim.drivers.person import Person
from racesim.errors import InputError, require_within
from racesim.race.driver import Driver
from racesim.race.grid import MOST_CARS
from racesim.race.results import Results
from racesim.race.telemetry import telemetry_log
from racesim.sim.state import STEP

SCREENSHOT_TIMES = (-3, 100_000)  # s
DEFAULT_SCREENSHOT_TIME = 10.0  # s


def race(
    *,
    where: TrackOptions = TrackOptions(),
    rules: Rules = Rules(),
    drivers: list[str] | None = None,
    cars: int | None = None,
    drive: bool = False,
    headless: bool = False,
    json: bool = False,
    telemetry: Path | None = None,
    screenshot: Path | None = None,
    at: float | None = None,
) -> None:
    """Watch a race, drive in one, or run one without a window.

    Parameters
    ----------
    drivers
        The field, pole position first: follower, sensor, torcs, ars or ace.
    cars
        How many cars, from 1 to 40, cycling through the drivers. With --drive, one is yours.
    drive
        Drive a car yourself, from the back of the grid.
    headless
        No window: race as fast as possible and print the results.
    json
        Print the results as JSON. A window closes when the race ends.
    telemetry
        Write every car's every step to this CSV file.
    screenshot
        Write a picture of the race to this PNG file, without a window.
    at
        When to take the screenshot, in seconds of race time; 10 if not given.
    """
    meeting = Meeting(where.settled(), rules, _field(drivers, cars, drive), drive, telemetry)
    if at is not None and screenshot is None:
        raise InputError("--at says when to take a screenshot: give --screenshot FILE.png too")
    if drive and (headless or screenshot):
        raise InputError("--drive needs the window, so not with --headless or --screenshot")
    in_window = not (headless or screenshot) and _has_display(drive)

    report = _as_json if json else terminal.print_results
    if in_window:
        _race_in_window(meeting, report, stays=not json)
        return
    photograph = screenshot and _Photograph(
        screenshot, DEFAULT_SCREENSHOT_TIME if at is None else at
    )
    with meeting.running(meeting.prepare()) as (contest, after_step):
        if photograph:
            photograph.take(contest, after_step)
        while not contest.finished and (headless or json or not photograph):
            contest.step()
            after_step()
    if contest.finished:
        report(contest.results())


@dataclass(frozen=True)
class Meeting:
    """Everything that it takes to start the race, and to start it again."""

    where: TrackOptions
    rules: Rules
    drivers: list[str]
    drive: bool
    telemetry: Path | None

    def prepare(self) -> Race:
        track = self.where.build()
        if self.where.track is None:
            terminal.say(f"Seed {self.where.seed}")
        terminal.announce_compiling()
        field: list[str | Driver] = [*self.drivers, *([Person()] if self.drive else [])]
        with redirect_stdout(sys.stderr):
            return self.rules.race(track, self.where, field)

    @contextmanager
    def running(self, contest: Race) -> Iterator[tuple[Race, Callable[[], None]]]:
        """The race, and what to call after each step. What drivers print stays off the results."""
        with ExitStack() as stack:
            stack.enter_context(redirect_stdout(sys.stderr))
            stack.enter_context(contest)
            log = self.telemetry and stack.enter_context(telemetry_log(self.telemetry))
            yield contest, (lambda: log(contest.views)) if log else (lambda: None)


@dataclass(frozen=True)
class _Photograph:
    path: Path
    time: float

    def __post_init__(self) -> None:
        require_within("--at", self.time, SCREENSHOT_TIMES, " s")
        if self.path.suffix.lower() != ".png":
            raise InputError(f"cannot write {self.path}: the name must end in .png")

    def take(self, contest: Race, after_step: Callable[[], None]) -> None:
        from racesim.ui.broadcast import Broadcast
        from racesim.ui.screenshot import save_screenshot

        broadcast = Broadcast(contest)
        while contest.time < self.time - STEP / 2 and not contest.finished:
            contest.step()
            broadcast.observe()
            after_step()
        save_screenshot(broadcast, self.path)


def _field(drivers: list[str] | None, cars: int | None, drive: bool) -> list[str]:
    names = drivers or list(DEFAULT_FIELD)
    if cars is None:
        return names
    require_within("--cars", cars, (1, MOST_CARS))
    if drivers:
        return list(islice(cycle(names), cars - drive))
    kinds = list(dict.fromkeys(names))
    return sorted(islice(cycle(kinds[::-1]), cars - drive), key=kinds.index)


def _as_json(results: Results) -> None:
    terminal.print_json(results.to_dict())


def _has_display(drive: bool) -> bool:
    from racesim.ui.window import has_display

    if has_display():
        return True
    if drive:
        raise InputError("--drive needs a window, and there is no display")
    terminal.say("There is no display, so the race runs here in the terminal.")
    return False


def _race_in_window(meeting: Meeting, report: Callable[[Results], None], stays: bool) -> None:
    from racesim.ui.broadcast import Broadcast
    from racesim.ui.race_screen import RaceScreen
    from racesim.ui.window import open_window

    def prepare() -> tuple[Race, Broadcast]:
        contest = meeting.prepare()
        return contest, Broadcast(contest, last.camera if last else None)

    last: Broadcast | None = None
    with open_window() as window:
        choice = "restart"
        while choice in ("restart", "new track"):
            if choice == "new track":
                meeting = replace(meeting, where=meeting.where.another())
            contest, last = window.wait_for(prepare)
            window.set_title(contest.track.name)
            with meeting.running(contest) as (_, after_step):
                choice = RaceScreen(window, last, after_step, stays).run()
            if contest.finished or (not stays and choice == "quit"):
                report(contest.results())
