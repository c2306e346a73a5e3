"""Making any driver from its name or its file."""

import os
from collections.abc import Sequence
from itertools import accumulate
from pathlib import Path

from racesim.drivers.built_in.base import BuiltIn
from racesim.drivers.built_in.brains.brain import load_brain
from racesim.drivers.built_in.brains.driver import BrainDriver
from racesim.drivers.built_in.catalog import BUILT_IN
from racesim.drivers.interface import Driver, endow
from racesim.drivers.outside.bot_file import NonStarter, load_bot
from racesim.drivers.outside.process.drivers import JsonBot
from racesim.drivers.outside.process.manifest import (
    MANIFEST,
    NOTEBOOK,
    explain_notebook,
    load_manifest,
    unwrapped,
)
from racesim.drivers.outside.process.program import prepare
from racesim.drivers.outside.scr.driver import Scr
from racesim.drivers.outside.scr.port import Link
from racesim.drivers.policies.onnx_file import is_policy, load_policy
from racesim.support.errors import InputError
from racesim.support.text import tidy_name

AnyDriver = Driver | BuiltIn
DriverChoice = str | Path | AnyDriver

NAMES = (*BUILT_IN, Scr.name)
PROGRAM_SUFFIXES = (
    *(".js", ".mjs", ".ts", ".java", ".jar", ".class", ".kt", ".c", ".cc", ".cpp", ".cs", ".go"),
    *(".rs", ".rb", ".lua", ".jl", ".sh", ".exe", ".toml", NOTEBOOK),
)


def make_field(
    choices: Sequence[DriverChoice],
    link: Link = Link(),
    forgiving: bool = False,
) -> list[AnyDriver]:
    """A new driver for each name or file; an object is its own."""
    for choice in choices:
        if not isinstance(choice, DriverChoice):
            raise InputError(f"a driver must be a name or an instance of Driver, not {choice!r}")
    seats = zip(choices, labels(choices), links(choices, link), strict=True)
    return [
        choice
        if isinstance(choice, AnyDriver)
        else make_driver(str(choice), label, own_link, forgiving)
        for choice, label, own_link in seats
    ]


def make_driver(choice: str, label: str, link: Link, forgiving: bool) -> AnyDriver:
    """If `forgiving`, one that cannot be made is entered all the same, and retires on the grid."""
    try:
        driver = _make(choice, label, link)
    except InputError as error:
        if not forgiving:
            raise
        driver = NonStarter(str(error))
    if not driver.name:
        endow(driver, name=label)
    return driver


def _make(choice: str, label: str, link: Link) -> AnyDriver:
    name = choice.lower()
    if name in BUILT_IN:
        return BUILT_IN[name]()
    if name == Scr.name:
        return Scr(link)
    require_known(choice)
    if is_bot(choice):
        return _load(unwrapped(Path(choice)))
    return BrainDriver(brain=load_brain(Path(choice)), label=label)


def _load(path: Path) -> Driver:
    """A Python bot runs in this process, where a debugger can reach it."""
    if not path.is_dir():
        return load_policy(path) if is_policy(path) else load_bot(path)
    manifest = load_manifest(path)
    if not manifest.python:
        return JsonBot(prepare(path))
    bot = load_bot(path / manifest.python, working_folder=path)
    if manifest.name and not bot.name:
        endow(bot, name=manifest.name)
    return bot


def name_of(driver: AnyDriver) -> str:
    return str(driver.name or type(driver).__name__)


def is_scr(choice: object) -> bool:
    return isinstance(choice, Scr) or (isinstance(choice, str) and choice.lower() == Scr.name)


def is_bot(choice: str) -> bool:
    """Whether it names what may fail or hang: a Python or ONNX file, or a bot's folder or zip."""
    is_folder = choice.lower() not in NAMES and os.path.isdir(choice)  # noqa: PTH112
    return is_folder or choice.lower().endswith((".py", ".zip")) or is_policy(choice)


def is_source(choice: str) -> bool:
    """Whether it names a file in another language, which cannot race by itself."""
    return not is_bot(choice) and Path(choice).suffix.lower() in PROGRAM_SUFFIXES


def require_known(choice: str) -> None:
    if choice.lower() in NAMES:
        return
    if not os.path.exists(choice):  # noqa: PTH110
        raise InputError(
            f"no driver or file {choice!r}: give a Python file, a bot's folder, an ONNX file, "
            f"a brain file, or one of {', '.join(NAMES)}"
        )
    if is_source(choice) and choice.lower().endswith(NOTEBOOK):
        raise InputError(explain_notebook(choice))
    if is_source(choice):
        raise InputError(
            f"{choice} is not Python, so give its folder, with a {MANIFEST} that says how to run "
            "it. racesim new-driver FOLDER --language javascript writes one"
        )


def labels(choices: Sequence[DriverChoice]) -> list[str]:
    """What to call each: a file goes by its stem, and by as many folders as tell it from others."""
    paths = [_label_parts(choice) for choice in choices]

    def label(own: tuple[str, ...]) -> str:
        depth = 1
        while depth < len(own) and any(own[-depth:] == each[-depth:] for each in {*paths} - {own}):
            depth += 1
        return tidy_name("/".join(own[-depth:]))

    return list(map(label, paths))


def _label_parts(choice: DriverChoice) -> tuple[str, ...]:
    name = "" if isinstance(choice, AnyDriver) else str(choice)
    if name.lower() in NAMES:
        return (name.lower(),)
    path = Path(name)
    if os.path.isdir(name):  # noqa: PTH112
        return path.parts if path.name not in ("", "..") else (path.resolve().name,)
    return (*path.parent.parts, path.stem)


def links(choices: Sequence[DriverChoice], first: Link) -> list[Link]:
    """Each `scr` takes the next port."""
    return [*map(first.later, accumulate(map(is_scr, choices), initial=0))][:-1]
