"""Making any driver from its name or its file."""

from collections.abc import Sequence
from pathlib import Path

from racesim.drivers.bot_file import NonStarter, load_bot
from racesim.drivers.brains.brain import load_brain
from racesim.drivers.brains.driver import BrainDriver
from racesim.drivers.built_in import BuiltIn
from racesim.drivers.catalog import BUILT_IN
from racesim.drivers.interface import Driver, endow
from racesim.drivers.scr.driver import Scr
from racesim.drivers.scr.port import Link
from racesim.support.errors import InputError
from racesim.support.files import is_file
from racesim.support.text import tidy_name

AnyDriver = Driver | BuiltIn
DriverChoice = str | Path | AnyDriver

NAMES = (*BUILT_IN, Scr.name)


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
    if is_bot_file(choice):
        return load_bot(Path(choice))
    return BrainDriver(brain=load_brain(Path(choice)), label=label)


def name_of(driver: AnyDriver) -> str:
    return str(driver.name or type(driver).__name__)


def is_bot_file(choice: str) -> bool:
    return choice.lower().endswith(".py")


def require_known(choice: str) -> None:
    if choice.lower() not in NAMES and not is_file(choice):
        raise InputError(
            f"no driver or file {choice!r}: give a Python file, a brain file, "
            f"or one of {', '.join(NAMES)}"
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
    return (*Path(name).parent.parts, Path(name).stem)


def links(choices: Sequence[DriverChoice], first: Link) -> list[Link]:
    """Each `scr` takes the next port."""
    is_scr = [isinstance(choice, str) and choice.lower() == Scr.name for choice in choices]
    return [first.later(sum(is_scr[:index])) for index in range(len(choices))]
