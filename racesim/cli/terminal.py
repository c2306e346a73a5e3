"""What commands print. Results go to standard output, and all else to standard error."""

import io
import json
import logging
import os
import sys
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, nullcontext, redirect_stdout, suppress
from typing import IO, TYPE_CHECKING, Any, TypeVar

import rich.box
import rich.live
import rich.progress
import rich.prompt
from rich.console import Console
from rich.table import Table
from rich.text import Text

from racesim.rules.events import REASONS
from racesim.support.errors import InputError
from racesim.support.streams import STDERR, STDOUT, diverted
from racesim.support.text import clock, counted, printable

if TYPE_CHECKING:
    from racesim.race.results import Results

Item = TypeVar("Item")

PIPED_WIDTH = 200  # columns: wide enough that no row wraps
NEWS_INTERVAL = 5.0  # s


class ReaderLeftError(OSError):
    """The program that read our output has had enough, as `head` does. No other pipe counts."""


def _write(content: Text | Table, *, stderr: bool = False) -> None:
    """Without styles, since a classic Windows console would show their escape codes."""
    real, text = Console(stderr=stderr), io.StringIO()
    width = real.width if real.is_terminal else PIPED_WIDTH
    plain = Console(file=text, width=width, color_system=None)
    plain.print(content, soft_wrap=isinstance(content, Text))
    # A name that the terminal's encoding lacks is no reason to lose the results.
    _send(text.getvalue().encode(real.encoding, "replace").decode(real.encoding), real.file)


def _send(text: str, stream: IO[str]) -> None:
    try:
        print(text, end="", file=stream, flush=True)
    except BrokenPipeError as error:
        raise ReaderLeftError from error
    except OSError as error:
        raise OSError(error.errno, error.strerror, "standard output") from error


def say(message: str) -> None:
    with suppress(OSError):  # there is nowhere left to complain
        _write(Text(printable(message)), stderr=True)


def give_up_output() -> None:
    """If standard output has failed, Python would complain again on flushing it at exit."""
    try:
        sys.stdout.flush()
    except OSError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), STDOUT)


def confirm(question: str) -> bool:
    """No, unless a person is at the terminal and says yes."""
    if not (sys.stdin and sys.stdin.isatty()):
        return False
    try:
        prompt = Text(printable(question))
        return rich.prompt.Confirm.ask(prompt, console=Console(stderr=True), default=False)
    except EOFError:
        return False


class _TerminalLog(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        for line in self.format(record).splitlines():
            say(line)


class _LogFile(logging.FileHandler):
    def handleError(self, record: logging.LogRecord) -> None:  # noqa: N802
        say(f"The log {self.baseFilename} ends here, as it cannot be written: {sys.exception()}")
        logging.getLogger("racesim").removeHandler(self)
        with suppress(OSError):
            self.close()


def set_up_logging(level: str = "warning", file: str = "") -> None:
    log = logging.getLogger("racesim")
    while log.handlers:
        log.handlers.pop().close()
    log.propagate = False  # a bot may set up logging of its own
    log.setLevel(level.upper())
    log.addHandler(_TerminalLog())
    try:
        if file:
            log.addHandler(_LogFile(file, encoding="utf-8"))
    except (OSError, ValueError) as error:
        raise InputError(f"cannot write the log {file}: {error}") from error


@contextmanager
def results_only(report: Callable[[Item], None]) -> Iterator[Callable[[Item], None]]:
    """Send whatever bots print, by any means, to standard error. Yields a way to still report."""

    def divert() -> None:
        diversion.enter_context(diverted(STDOUT, STDERR))
        diversion.enter_context(redirect_stdout(sys.stderr))

    def undiverted_report(item: Item) -> None:
        diversion.close()
        report(item)
        divert()

    with ExitStack() as diversion:
        divert()
        yield undiverted_report


def has_display(is_driven: bool) -> bool:
    """If there is none, it says so; or, where a person was to drive, it refuses."""
    from racesim.ui.platform import window

    if window.has_display():
        return True
    if is_driven:
        raise InputError("driving needs a window, and there is no display")
    say("There is no display, so the race runs here in the terminal.")
    return False


def print_line(line: str) -> None:
    _write(Text(printable(line)))


def print_json(document: Any) -> None:
    _send(json.dumps(document, allow_nan=False) + "\n", sys.stdout)


def print_table(title: str, headings: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """The second column is a name, and the rest are figures. Piped, there are no rules."""
    table = Table(
        box=rich.box.SIMPLE_HEAD.substitute(Console().options) if Console().is_terminal else None
    )
    for column, heading in enumerate(headings):
        table.add_column(heading, justify="left" if column == 1 else "right")
    for row in rows:
        table.add_row(*(Text(printable(str(cell))) for cell in row))
    print_line(title)
    _write(table)


def print_results(results: "Results") -> None:
    track = results.track
    print_table(
        f"{track['name']}, {track['length_m']:,.0f} m, {counted(results.laps, 'lap')}",
        ["", "Car", "Laps", "Time", "Best lap", "Stops", "Contacts", "Off road", "Penalty"],
        (
            [
                car.position,
                car.name,
                car.laps,
                results.outcome(car),
                clock(car.best_lap_s),
                car.pit_stops,
                car.contacts,
                f"{car.off_track_s:.1f} s",
                f"{car.penalty_s:g} s" if car.penalty_s else "–",
            ]
            for car in results.cars
        ),
    )
    for car in results.cars:
        if car.wrong_way:
            print_line(f"{car.name}: {results.about_direction(car)}")
        cones = [each for each in car.penalties if each.reason == REASONS["cone"]]
        if cones:
            print_line(f"{car.name}: {sum(each.seconds for each in cones):g} s for hitting cones")
        for penalty in (each for each in car.penalties if each not in cones):
            when = clock(penalty.time_s)
            print_line(f"{car.name}: {penalty.seconds:g} s for {penalty.reason}, at {when}")
    handicaps = {f"{car.driver} {car.handicap}": None for car in results.cars if car.handicap}
    if handicaps:
        print_line(f"Balanced: {'; '.join(handicaps)}")


def with_progress(items: Iterable[Item], total: int, description: str) -> Iterator[Item]:
    console = Console(stderr=True)
    yield from rich.progress.track(
        items, description, total, console=console, transient=True, disable=not console.is_terminal
    )


@contextmanager
def live_table() -> Iterator[Callable[[str, Sequence[Sequence[str]]], None]]:
    """Yields a way to show news under a title. Where it cannot be redrawn, it is said at times."""
    console, last_said = Console(stderr=True), time.monotonic()

    def show(title: str, rows: Sequence[Sequence[str]]) -> None:
        nonlocal last_said
        if console.is_terminal:
            table = Table(title, "", box=None)
            for row in rows:
                table.add_row(*(Text(printable(cell)) for cell in row))
            live.update(table, refresh=True)
        elif time.monotonic() > last_said + NEWS_INTERVAL:
            last_said = time.monotonic()
            say("; ".join([title, *map(": ".join, rows)]))

    live = rich.live.Live(console=console, transient=True, auto_refresh=False)
    with live if console.is_terminal else nullcontext():
        yield show
