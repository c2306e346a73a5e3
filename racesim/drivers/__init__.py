"""The built-in drivers, and making any driver from its name or its file."""

from collections.abc import Callable, Mapping, Sequence
from pathlib import Path

from racesim.drivers.ace import Ace
from racesim.drivers.ars import Ars
from racesim.drivers.bot_file import NonStarter, load_bot
from racesim.drivers.brain_driver import BrainDriver, Neural, Sensor
from racesim.drivers.brains.brain import load_brain
from racesim.drivers.follower import Follower
from racesim.drivers.scr import Link, Scr
from racesim.drivers.torcs import Torcs
from racesim.race.driver import Driver
from racesim.support.errors import InputError
from racesim.support.files import is_file
from racesim.support.text import tidy_name

Choice = str | Path | Driver

# The slowest first. Each takes a margin: a share of the grip to leave unused.
RACERS: dict[str, Callable[[float], Driver]] = {
    kind.name: kind for kind in (Sensor, Ars, Torcs, Neural, Ace)
}
BUILT_IN = (Follower.name, *RACERS, Scr.name)

# The quicker ones start behind, so that there is overtaking to watch.
DEFAULT_FIELD = tuple(name for name in RACERS for _ in range(2))


def make_field(
    choices: Sequence[Choice],
    link: Link = Link(),
    margins: Mapping[str, float] = {},
    forgiving: bool = False,
) -> list[Driver]:
    """A new driver for each name or file; an object is its own."""
    for choice in choices:
        if not isinstance(choice, Choice):
            raise InputError(f"a driver must be a name or an instance of Driver, not {choice!r}")
    return [
        choice
        if isinstance(choice, Driver)
        else make_driver(str(choice), label, own_link, margins.get(label, 0.0), forgiving)
        for choice, label, own_link in zip(
            choices, labels(choices), links(choices, link), strict=True
        )
    ]


def make_driver(choice: str, label: str, link: Link, margin: float, forgiving: bool) -> Driver:
    """If `forgiving`, one that cannot be made is entered all the same, and retires on the grid."""
    try:
        driver = _make(choice, link, margin)
    except InputError as error:
        if not forgiving:
            raise
        driver = NonStarter(str(error))
    if not driver.name:
        vars(driver)["name"] = label  # even if it is a frozen dataclass
    return driver


def _make(choice: str, link: Link, margin: float) -> Driver:
    name = choice.lower()
    if name in RACERS:
        return RACERS[name](margin)
    if name in BUILT_IN:
        return Scr(link) if name == Scr.name else Follower()
    require_known(choice)
    path = Path(choice)
    return load_bot(path) if is_bot_file(choice) else BrainDriver(load_brain(path), margin)


def is_bot_file(choice: str) -> bool:
    return choice.lower().endswith(".py")


def require_known(choice: str) -> None:
    if choice.lower() not in BUILT_IN and not is_file(choice):
        raise InputError(
            f"no driver or file {choice!r}: give a Python file, a brain file, "
            f"or one of {', '.join(BUILT_IN)}"
        )


def labels(choices: Sequence[Choice]) -> list[str]:
    """What to call each: a file goes by its stem, and by as many folders as tell it from others."""
    paths = [
        (name.lower(),) if name.lower() in BUILT_IN else (*Path(name).parent.parts, Path(name).stem)
        for name in ("" if isinstance(choice, Driver) else str(choice) for choice in choices)
    ]

    def label(own: tuple[str, ...]) -> str:
        depth = 1
        while depth < len(own) and any(own[-depth:] == each[-depth:] for each in {*paths} - {own}):
            depth += 1
        return tidy_name("/".join(own[-depth:]))

    return list(map(label, paths))


def links(choices: Sequence[Choice], first: Link) -> list[Link]:
    """Each `scr` takes the next port."""
    is_scr = [isinstance(choice, str) and choice.lower() == Scr.name for choice in choices]
    return [first.later(sum(is_scr[:index])) for index in range(len(choices))]
