"""Getting a tournament's bots ready: each built once, and kept from the others' files."""

from collections.abc import Sequence
from pathlib import Path

from racesim.drivers.field import is_bot, is_source, require_known
from racesim.drivers.process.confinement import why_not_confined
from racesim.drivers.process.manifest import Manifest
from racesim.drivers.process.program import Program, prepare
from racesim.support.errors import InputError

TRUSTED = "--trust was given"


def prepare_bots(drivers: Sequence[str], out: Path | None, trust: bool) -> dict[int, Program]:
    """By their places in the list. One that cannot be got ready only retires."""
    paths = {
        index: Path(each) for index, each in enumerate(drivers) if is_bot(each) or is_source(each)
    }
    places = {path.resolve().parent for path in paths.values()} | {
        Path.cwd(),
        (out or Path()).resolve(),
    }
    private = None if not paths or why_not_confined() else sorted(places)
    programs = {}
    for index, path in paths.items():
        try:
            require_known(drivers[index])
            programs[index] = prepare(path, private, trust)
        except InputError as error:
            programs[index] = _failed(str(error), path)
        except OSError as error:
            programs[index] = _failed(f"{path.name} cannot be read: {error.strerror}", path)
    return programs


def why_unconfined(programs: dict[int, Program]) -> str:
    """Empty if every bot that can start is confined."""
    if all(each.private is not None or each.failure for each in programs.values()):
        return ""
    return why_not_confined() or TRUSTED


def _failed(cause: str, path: Path) -> Program:
    """The cause may be published, so it names no folder of this machine."""
    return Program(Manifest(), failure=cause.replace(str(path), path.name))
