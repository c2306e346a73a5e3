"""What commands print. Results go to standard output, and all else to standard error."""

import json
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, TypeVar

import rich.box
import rich.progress
from rich.console import Console
from rich.table import Table
from rich.text import Text

from racesim.race.results import Results
from racesim.sim.compiled import FIRST_START_NOTICE, is_first_start
from racesim.text import clock, counted, printable

Item = TypeVar("Item")

PIPED_WIDTH = 200  # columns: wide enough that no row wraps


def _write(content: Text | Table, *, stderr: bool = False) -> None:
    console = Console(stderr=stderr, highlight=False)
    if not console.is_terminal:
        console.width = PIPED_WIDTH
    with console.capture() as capture:
        console.print(content, soft_wrap=isinstance(content, Text))
    # A name that the terminal's encoding lacks is no reason to lose the results.
    console.file.write(capture.get().encode(console.encoding, "replace").decode(console.encoding))
    console.file.flush()


def say(message: str) -> None:
    _write(Text(printable(message)), stderr=True)


def print_line(line: str) -> None:
    _write(Text(printable(line)))


def announce_compiling() -> None:
    if is_first_start():
        say(FIRST_START_NOTICE)


def print_json(document: Any) -> None:
    print(json.dumps(document, allow_nan=False), flush=True)


def print_table(title: str, headings: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """The second column is a name, and the rest are figures. Piped, there are no rules."""
    table = Table(box=rich.box.SIMPLE_HEAD if Console().is_terminal else None)
    for column, heading in enumerate(headings):
        table.add_column(heading, justify="left" if column == 1 else "right")
    for row in rows:
        table.add_row(*(Text(printable(str(cell))) for cell in row))
    print_line(title)
    _write(table)


def print_results(results: Results) -> None:
    track = results.track
    print_table(
        f"{track['name']}, {track['length_m']:,.0f} m, {counted(results.laps, 'lap')}",
        ["", "Car", "Laps", "Time", "Best lap", "Stops", "Contacts", "Off road"],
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
            ]
            for car in results.cars
        ),
    )


def with_progress(items: Iterable[Item], total: int, description: str) -> Iterator[Item]:
    console = Console(stderr=True)
    yield from rich.progress.track(
        items, description, total, console=console, transient=True, disable=not console.is_terminal
    )
