"""A driver from a user's Python file. The code is trusted: it runs as any import would."""

import inspect
import sys
import traceback
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from types import ModuleType

from racesim.errors import InputError
from racesim.files import blaming, read_text
from racesim.race.cockpit import describe
from racesim.race.driver import Controls, Driver, Withdrawal
from racesim.race.view import View


class NonStarter(Driver):
    """Stands in for a driver that cannot race, so that the others can."""

    def __init__(self, cause: str) -> None:
        self._cause = cause

    def drive(self, view: View) -> Controls:
        raise Withdrawal(self._cause)


def load_bot(path: Path) -> Driver:
    """Runs the file afresh each time, so an edit takes effect and two cars share no globals."""
    module = ModuleType(f"racesim_bot_{uuid.uuid5(uuid.NAMESPACE_URL, str(path.resolve())).hex}")
    module.__file__ = str(path.resolve())
    sys.modules[module.__name__] = module  # where dataclasses and pickle look for it
    with blaming(path):
        source = read_text(path)
        with _explaining(module.__file__), _importing_from(path.resolve().parent):
            exec(compile(source, module.__file__, "exec"), vars(module))
            driver = _driver_class(module)()
            str(driver.name)  # a property that fails should do so here, where it is explained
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
    except InputError:
        raise
    except (Exception, SystemExit) as error:
        frames = traceback.extract_tb(error.__traceback__)
        lines = [frame.lineno for frame in frames if frame.filename == filename]
        if isinstance(error, SyntaxError) and error.filename == filename:
            lines = [error.lineno]
        raise InputError((f"line {lines[-1]}: " if lines else "") + describe(error)) from error


@contextmanager
def _importing_from(folder: Path) -> Iterator[None]:
    """Let a bot import its neighbors, and then forget them: another's may have the same names."""
    known = set(sys.modules)
    sys.path.insert(0, str(folder))
    try:
        yield
    finally:
        sys.path.remove(str(folder))
        for name in sys.modules.keys() - known:
            top = name.partition(".")[0]
            origin = Path(getattr(sys.modules[name], "__file__", None) or folder / top)
            is_neighbor = origin == folder / f"{top}.py" or origin.is_relative_to(folder / top)
            if top not in known and is_neighbor and any(folder.glob(f"{top}*")):
                del sys.modules[name]
