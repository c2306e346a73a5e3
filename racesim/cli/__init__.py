"""The command line: a module for each command."""

import os
import sys
import warnings
from collections.abc import Sequence

import cyclopts

from racesim.cli import terminal
from racesim.cli.new_driver import new_driver
from racesim.cli.race import race
from racesim.cli.replay import replay
from racesim.cli.tournament import tournament
from racesim.cli.track import track
from racesim.cli.train import train
from racesim.errors import InputError, TrackWarning
from racesim.game.settings import Logging
from racesim.text import nearest
from racesim.version import __version__

BAD_INPUT, INTERRUPTED = 2, 130

app = cyclopts.App(
    name="racesim",
    help="A 2D racing simulator. With no command, it runs a race.",
    version=__version__,
    default_parameter=cyclopts.Parameter(negative=(), consume_multiple=True),
)
app.default(race)
for command in (race, track, tournament, train, replay, new_driver):
    app.command(command)


def main(arguments: Sequence[str] | None = None) -> int:
    """Run a command, and return the program's exit status."""
    terminal.set_up_logging(Logging())
    try:
        command, bound, _ = app.parse_args(arguments, print_error=False, exit_on_error=False)
        with warnings.catch_warnings():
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
    except KeyboardInterrupt:
        return INTERRUPTED
    except BrokenPipeError:
        # The reader left, as `head` does. Python would complain again on flushing at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    return 0
