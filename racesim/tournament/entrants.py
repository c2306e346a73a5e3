"""Getting a tournament's bots ready: each built once, and kept from the others' files."""

import re
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path

from racesim.drivers.field import is_bot, is_source, require_known
from racesim.drivers.outside.process.bot_folder import workshop
from racesim.drivers.outside.process.confinement import Hindrance, find_hindrance
from racesim.drivers.outside.process.manifest import Manifest, unwrapped
from racesim.drivers.outside.process.program import Program, missing_tool, prepare
from racesim.drivers.policies.onnx_file import is_policy
from racesim.support.errors import HostError, InputError

TRUSTED = "--trust was given"
STARTERS_TOOLS = ("node", "java", "javac", "g++")  # which an entrant may count on


def prepare_bots(
    drivers: Sequence[str], out: Path | None, trust: bool, agrees: Callable[[Hindrance], bool]
) -> tuple[dict[int, Program], str]:
    """By their places in the list; and why some are not confined, if so.

    One that cannot be got ready only retires. No code runs unconfined without `trust`, unless the
    user `agrees`.
    """
    paths = {
        index: Path(each) for index, each in enumerate(drivers) if is_bot(each) or is_source(each)
    }
    hindrance = find_hindrance() if paths else None
    has_code = any(is_bot(each) and not is_policy(each) for each in drivers)
    if hindrance and has_code and not trust and not agrees(hindrance):
        raise InputError(
            f"bots cannot be confined, since {hindrance.cause}. To mend that, {hindrance.remedy}. "
            "Or add --trust, if you trust them with your files and your network"
        )
    places = {Path.cwd(), (out or Path()).resolve()}
    places |= {path.resolve().parent for path in paths.values()}
    private = None if hindrance else sorted(places)
    programs = {index: _prepared(path, private, trust) for index, path in paths.items()}
    require_confinement(each for each in programs.values() if each.failure)
    if all(each.private is not None or each.failure for each in programs.values()):
        return programs, ""
    return programs, hindrance.cause if hindrance else TRUSTED


def require_confinement(failed: Iterable[Program]) -> None:
    """Before a confined bot is blamed, see that confinement itself still works."""
    if any(each.private is not None for each in failed) and (hindrance := find_hindrance()):
        raise HostError(f"bots can no longer be started, since {hindrance.cause}")


def _prepared(path: Path, private: list[Path] | None, trust: bool) -> Program:
    try:
        require_known(str(path))
        program = prepare(unwrapped(path), private, trust)
    except HostError:
        raise
    except InputError as error:
        return _failed(str(error), path)
    except OSError as error:
        return _failed(f"{path.name} cannot be read: {error.strerror}", path)
    if (tool := missing_tool(program.manifest)) in STARTERS_TOOLS:
        raise HostError(f"{path} needs {tool}: install that, or take the bot out")
    return program


def _failed(cause: str, path: Path) -> Program:
    """The cause may be published, so it names no folder of this machine."""
    aside = re.escape(str(workshop())) + r".tmp\w+."
    return Program(Manifest(), failure=re.sub(aside, "", cause.replace(str(path), path.name)))
