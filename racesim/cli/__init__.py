"""The command line: a module for each command."""

import gc
import traceback
import warnings
from collections.abc import Sequence

import cyclopts

from racesim.cli import terminal, whole_numbers
from racesim.cli.race import race
from racesim.support import interrupts
from racesim.support.errors import InputError, TrackWarning
from racesim.support.text import nearest
from racesim.support.version import __version__

BAD_INPUT, INTERRUPTED, TERMINATED = 2, 130, 143
COLLECTION_INTERVAL = 50_000  # new objects: at Python's own, collecting slows every start
# Each is imported only when it is asked for.
COMMANDS = {
    "career": "Go on with your career, or start one: cups from karts to formula cars.",
    "daily": "Drive the track of the day against the clock.",
    "championship": "Drive a season of races for points, watch one, or run one without a window.",
    "track": "Show a track, or write it to a file.",
    "edit": "Draw a circuit, or change one.",
    "tournament": "Rank drivers over many tracks.",
    "league": "Race one more round among a folder of bots, rate them, and write a web site.",
    "train": "Evolve a driver, and watch it learn.",
    "evaluate": "Score a driver or a trained policy on a task's fixed test.",
    "replay": "Play a recorded race.",
    "report": "Compare any two laps of a recorded race, on a page for a browser.",
    "new_driver": "Write a short bot that already laps, for you to make faster.",
}

app = cyclopts.App(
    name="racesim",
    help="A 2D racing simulator. With no command, it runs a race.",
    version=__version__,
    default_parameter=cyclopts.Parameter(
        negative=(), consume_multiple=True, converter=whole_numbers.convert
    ),
)
app.default(race)
app.command(race)
for name, summary in COMMANDS.items():
    app.command(f"racesim.cli.{name}:{name}", name=name.replace("_", "-"), help=summary)


def main(arguments: Sequence[str] | None = None) -> int:
    """Run a command, and return the program's exit status."""
    gc.set_threshold(COLLECTION_INTERVAL)
    terminal.set_up_logging()
    try:
        command, bound, _ = app.parse_args(arguments, print_error=False, exit_on_error=False)
        with interrupts.unwinding(), warnings.catch_warnings():
            warnings.simplefilter("default", TrackWarning)
            warnings.showwarning = lambda message, *_: terminal.say(f"Note: {message}.")
            command(*bound.args, **bound.kwargs)
    except cyclopts.UnusedCliTokensError as error:
        word = (error.unused_tokens or [""])[0]
        hint = "; it belongs after a flag such as --drivers" if "." in word else nearest(word, app)
        terminal.say(f"racesim: {word!r} is no command{hint}")
        return BAD_INPUT
    except (InputError, cyclopts.CycloptsError) as error:
        terminal.say(f"racesim: {error}")
        return BAD_INPUT
    except KeyboardInterrupt as error:
        from racesim.drivers.outside.bot_file import place_in_bot, place_in_running_bot

        if place := place_in_bot(traceback.walk_tb(error.__traceback__)) or place_in_running_bot():
            terminal.say(f"Stopped in {place}")
        return TERMINATED if isinstance(error, interrupts.Terminated) else INTERRUPTED
    except terminal.ReaderLeftError:
        terminal.give_up_output()
    except OSError as error:
        parts = "racesim", error.filename, error.strerror or error
        terminal.say(": ".join(str(part) for part in parts if part))
        terminal.give_up_output()
        return BAD_INPUT
    return 0
