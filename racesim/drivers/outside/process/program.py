"""From a bot's files to a command that runs it: copied aside, built, and perhaps confined."""

import os
import re
import shutil
import sys
import tempfile
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from racesim.drivers.outside.process import confinement
from racesim.drivers.outside.process.bot_folder import (
    LIMITS,
    MOST_BYTES,
    copy_bot,
    digest_of_bot,
    is_within_limits,
    workshop,
)
from racesim.drivers.outside.process.child import Child, ChildError, Launch, Wait
from racesim.drivers.outside.process.manifest import Manifest, load_manifest, words_of
from racesim.drivers.outside.process.protocol import HOME
from racesim.support.errors import HostError

HOST = "racesim.race.host"
PYTHONS = ("python", "python3")  # in a command, these mean the one that runs racesim
BUILD_TIME = 180.0  # s
# Each bot has one core's worth, and its sets keep one order from run to run.
STEADY = {"OPENBLAS_NUM_THREADS": "1", "OMP_NUM_THREADS": "1", "PYTHONHASHSEED": "0"}


@dataclass(frozen=True)
class Program:
    """It can be sent to another process, and started there any number of times."""

    manifest: Manifest
    command: tuple[str, ...] = ()
    files: Path | None = None
    private: tuple[Path, ...] | None = None
    """Folders that it must not see; `None` if it is not confined."""
    failure: str = ""
    """Why it cannot start, in one line."""
    details: str = ""

    def launch(self, command: Sequence[str], is_build: bool = False) -> Launch:
        first, *rest = (_with_own_slashes(word, self.files) for word in command)
        words = [sys.executable if first in PYTHONS else first, *rest]
        if self.private is not None and self.files:
            launch = confinement.confined(words, self.files, self.private, is_build)
            return launch._replace(variables=launch.variables | STEADY)
        words[0] = _find(words[0], self.files) or words[0]
        variables = STEADY | dict(os.environ)
        if first in PYTHONS:  # any other Python would break on this one's libraries
            variables["PYTHONPATH"] = os.pathsep.join(map(os.path.abspath, sys.path))
        return Launch(words, self.files, variables)


_programs: dict[tuple[str, tuple[Path, ...] | None], Program] = {}


def prepare(path: Path, private: Sequence[Path] | None = None, trust: bool = False) -> Program:
    """From a Python file or a bot's folder. Raises `InputError` for what is neither.

    Given `private` folders, it is confined; but a Python bot is not if it has `trust`.
    """
    manifest = load_manifest(path) if path.is_dir() else Manifest(python=path.name)
    hidden = None if private is None or (trust and manifest.python) else tuple(private)
    if manifest.python and hidden is None:
        folder = path.absolute() if path.is_dir() else None
        file = folder / manifest.python if folder else path.absolute()
        return Program(manifest, _hosting(file), folder)
    if tool := missing_tool(manifest):
        return Program(manifest, failure=f"it needs {tool}, which is not installed here")
    key = digest_of_bot(path), hidden
    if key not in _programs or _programs[key].failure:
        _programs[key] = _built(path, manifest, hidden)
    return _programs[key]


def missing_tool(manifest: Manifest) -> str | None:
    """A compiler or a runtime that it names, and that is not on the PATH."""
    firsts = [words[0] for words in map(words_of, (manifest.build, manifest.run)) if words]
    tools = [name for name in firsts if not re.search(r"[/\\]", name) and name not in PYTHONS]
    return next((name for name in tools if not shutil.which(name)), None)


def _hosting(file: Path) -> tuple[str, ...]:
    return PYTHONS[0], "-P", "-m", HOST, str(file)


def _built(path: Path, manifest: Manifest, private: tuple[Path, ...] | None) -> Program:
    """Nothing is left on the disk of one that fails."""
    command = _hosting(HOME / manifest.python) if manifest.python else words_of(manifest.run)
    try:
        yard = Path(tempfile.mkdtemp(dir=workshop()))
        copy_bot(path, files := yard / "bot")
    except OSError as error:  # its own files have just been read, for their digest
        raise HostError(f"{path.name} cannot be copied aside: {error}") from error
    program = Program(manifest, tuple(command), files, private)
    if words_of(manifest.build):
        program = _after_build(program, files)
    if not program.failure:
        return program
    # Unlike rmtree, this also removes what the build has made read-only.
    with tempfile.TemporaryDirectory(dir=workshop(), ignore_cleanup_errors=True) as rubbish:
        yard.rename(Path(rubbish, yard.name))
    if (room := shutil.disk_usage(workshop()).free) < MOST_BYTES:
        raise HostError(
            f"the build of {path.name} failed, and may have lacked room: "
            f"{workshop().parent} has only {room // 10**6} MB free"
        )
    return replace(program, files=None)


def _after_build(program: Program, files: Path) -> Program:
    def check_size(_: int = 0) -> str:
        return "" if is_within_limits(files) else LIMITS

    launch = program.launch(words_of(program.manifest.build), is_build=True)
    child = None
    try:
        child = Child(launch._replace(checks=(*launch.checks, check_size)))
        child.wait = Wait(BUILD_TIME, "end")
        child.run_to_end()
        cause = ""
    except ChildError as error:
        cause = str(error).replace("ended the process that it ran in,", "ended")
    finally:
        if child:
            child.stop()
    if cause := check_size() or cause:
        details = child.prints if child else ""
        return replace(program, failure=f"its build failed: {cause}", details=details)
    return program


def _with_own_slashes(word: str, folder: Path | None) -> str:
    """A path into the bot's folder may have been typed on Windows."""
    top, backslash, _ = word.partition("\\")
    is_path = top and backslash and folder and os.path.isdir(folder / top)  # noqa: PTH112
    return word.replace("\\", os.sep) if is_path else word


def _find(program: str, folder: Path | None) -> str | None:
    """On Windows, a program is not looked for in the folder that it will run in."""
    if Path(program).name == program or folder is None:
        return shutil.which(program)
    return next(
        filter(None, (shutil.which(folder / f"{program}{end}") for end in ("", ".exe"))), None
    )
