"""A driver from a user's Python file. The code is trusted: it runs as any import would."""

import copy
import importlib.util
import inspect
import linecache
import sys
import traceback
import uuid
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from importlib.machinery import SourceFileLoader
from pathlib import Path
from types import FrameType, ModuleType
from typing import Any

import cloudpickle

from racesim.drivers.controls import Controls
from racesim.drivers.interface import Driver, Withdrawal, endow
from racesim.drivers.view import View
from racesim.support.errors import InputError, describe_error
from racesim.support.files import PACKAGE, naming_file, read_bytes
from racesim.support.interrupts import interruptible
from racesim.support.text import printable
from racesim.support.working_folder import WorkingFolder

MODULE_PREFIX = "racesim_bot_"


class NonStarter(Driver):
    """Stands in for a driver that cannot race, so that the others can."""

    def __init__(self, cause: str) -> None:
        self._cause = cause

    def drive(self, view: View) -> Controls:
        raise Withdrawal(self._cause)


@interruptible
def load_bot(path: Path, working_folder: Path | None = None) -> Driver:
    """Runs the file afresh each time, so an edit takes effect and two cars share no globals."""
    file, folder = path.resolve(), WorkingFolder(working_folder)
    name = f"{MODULE_PREFIX}{uuid.uuid5(uuid.NAMESPACE_URL, str(file)).hex}"
    module = importlib.util.module_from_spec(_spec_of(name, file))
    sys.modules[module.__name__] = module  # where dataclasses and pickle look for it
    with naming_file(path):
        content = read_bytes(path)
        with _explaining(str(file)), _importing_from(file.parent):
            driver = folder.call(_run, _decoded(content), module)
    endow(driver, _working_folder=folder)
    return driver


def _spec_of(name: str, file: Path) -> Any:
    return importlib.util.spec_from_file_location(
        name, file, loader=SourceFileLoader(name, str(file))
    )


def portable(driver: object) -> object:
    """A stand-in that comes back as the driver from a pickle or a deep copy."""
    return _BotFromFile(driver) if type(driver).__module__.startswith(MODULE_PREFIX) else driver


class _BotFromFile:
    """Its class cannot be imported by name, so a pickle has to carry the code."""

    def __init__(self, bot: object) -> None:
        self._bot = bot

    def __reduce__(self) -> tuple[Any, ...]:
        if module := sys.modules.get(type(self._bot).__module__):
            cloudpickle.register_pickle_by_value(module)
        return cloudpickle.loads, (cloudpickle.dumps(self._bot),)

    def __deepcopy__(self, memo: dict[int, Any]) -> object:
        return copy.deepcopy(self._bot, memo)


def place_in_bot(frames: Iterable[tuple[FrameType, int]]) -> str | None:
    """The last line of a bot's own files among some frames, which begin with the outermost."""
    folder, place = None, None
    for frame, line in frames:
        file = Path(frame.f_code.co_filename)
        if str(frame.f_globals.get("__name__")).startswith(MODULE_PREFIX):
            folder = file.parent
        if folder and file.is_relative_to(folder) and not _is_library(file):
            code = linecache.getline(str(file), line or 0).strip()
            place = printable(f"{file.relative_to(folder).as_posix()}, line {line}: {code}")
    return place


def _is_library(file: Path) -> bool:
    """A bot's folder may have a virtual environment in it, or racesim itself."""
    return "site-packages" in file.parts or file.is_relative_to(PACKAGE)


def place_in_running_bot() -> str | None:
    """The line of a bot file that any thread is running now."""
    stacks = (list(traceback.walk_stack(frame)) for frame in sys._current_frames().values())
    return place_in_bot(frame for stack in stacks for frame in reversed(stack))


def _decoded(content: bytes) -> str:
    try:
        return importlib.util.decode_source(content)
    except (SyntaxError, UnicodeError) as error:
        raise InputError(f"Python cannot read its text ({error}): save it as UTF-8") from error


def _run(source: str, module: ModuleType) -> Driver:
    exec(compile(source, str(module.__file__), "exec"), vars(module))
    driver = _driver_class(module)()
    # A property that fails should do so here, where it is explained.
    str(driver.name), bool(driver.is_person)
    return driver


def _driver_class(module: ModuleType) -> type[Driver]:
    """The file's own subclass. Those that it imports, or builds that one on, do not count."""
    own = {
        each
        for each in vars(module).values()
        if inspect.isclass(each) and issubclass(each, Driver) and each.__module__ == module.__name__
    }
    last = [each for each in own if not own.intersection(each.__subclasses__())]
    if len(last) != 1:
        found = ", ".join(sorted(each.__name__ for each in last)) or "none"
        raise InputError(f"a bot file must define one subclass of racesim.Driver; this has {found}")
    return last[0]


@contextmanager
def _explaining(filename: str) -> Iterator[None]:
    """Turn whatever the file raises into a complaint that names the line."""
    try:
        yield
    except (InputError, KeyboardInterrupt):
        raise
    except BaseException as error:
        frames = traceback.extract_tb(error.__traceback__)
        lines = [frame.lineno for frame in frames if frame.filename == filename]
        if isinstance(error, SyntaxError) and error.filename == filename:
            lines = [error.lineno]
        place = f"line {lines[-1]}: " if lines else ""
        cause = describe_error(error).removesuffix(f" ({Path(filename).name}, {place[:-2]})")
        raise InputError(place + cause) from error


@contextmanager
def _importing_from(folder: Path) -> Iterator[None]:
    """Let a bot import its neighbors, and then forget them: another's may have the same names.

    No bytecode is written for them, since it would hide an edit that is made in the same second.
    """
    known, writes_none = set(sys.modules), sys.dont_write_bytecode
    sys.path.insert(0, str(folder))
    sys.dont_write_bytecode = True
    importlib.invalidate_caches()
    try:
        yield
    finally:
        sys.dont_write_bytecode = writes_none
        with suppress(ValueError):  # the bot may have changed the path
            sys.path.remove(str(folder))
        for name in sys.modules.keys() - known:
            top = name.partition(".")[0]
            origin = Path(getattr(sys.modules[name], "__file__", None) or folder / top)
            is_neighbor = origin == folder / f"{top}.py" or origin.is_relative_to(folder / top)
            if top not in known and is_neighbor and any(folder.glob(f"{top}*")):
                del sys.modules[name]
