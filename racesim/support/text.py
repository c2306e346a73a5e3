"""Text for people to read."""

import difflib
import re
import shlex
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from itertools import starmap
from typing import Any

LONGEST_NAME = 60  # characters


def printable(text: str) -> str:
    """Text without the control characters that a terminal would obey, or XML refuse."""
    if text.isprintable():
        return text
    return "".join(character if character.isprintable() else " " for character in text)


def tidy_name(name: str) -> str:
    return printable(name[:LONGEST_NAME]).strip()


def nearest(word: object, choices: Iterable[object]) -> str:
    """The end of a complaint about a word: the choice most like it."""
    (best,) = difflib.get_close_matches(str(word)[:LONGEST_NAME].lower(), map(str, choices), 1, 0)
    return f"; the nearest is {best!r}"


def clock(seconds: float | None) -> str:
    """A time as a pit board shows it: 1:09.704."""
    if seconds is None:
        return "–"
    minutes, milliseconds = divmod(round(seconds * 1000), 60_000)
    return f"{minutes}:{milliseconds / 1000:06.3f}"


def counted(count: int, noun: str) -> str:
    return f"{count} {noun}" if count == 1 else f"{count} {noun}s"


def as_command(words: str, flags: Mapping[str, Any]) -> str:
    return " ".join([words, *starmap(as_flag, flags.items())])


def as_flag(name: str, value: Any) -> str:
    flag = name.replace("_", "-")
    if isinstance(value, bool):
        return f"--{flag}" if value else f"--no-{flag}"
    return shlex.join([f"--{flag}", *map(str, value if isinstance(value, list) else [value])])


def spreadsheet_safe(text: str) -> str:
    """Text that a spreadsheet will not take for a formula."""
    return f"'{text}" if text.startswith(("=", "+", "-", "@")) else text


def short_names(names: Sequence[str]) -> dict[str, str]:
    """What to show for each: "alice" for "alice/my_bot 1", as far as that tells them apart."""
    stems = Counter(re.sub(r" \d+$", "", name) for name in names)
    plain = [name[:-2] if name.endswith(" 1") and stems[name[:-2]] == 1 else name for name in names]
    # A driver is named with its folder only where another has a file of the same name.
    short = [each.rpartition("/")[0] or each for each in plain]
    uses = Counter(short)
    return {name: own if uses[own] == 1 else name for name, own in zip(names, short, strict=True)}
