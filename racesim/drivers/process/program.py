"""From a bot's files to a command that runs it: copied aside, built, and perhaps confined."""

import hashlib
import os
import shutil
import stat
import sys
import tempfile
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path

from racesim.drivers.process import confinement
from racesim.drivers.process.child import Child, ChildError, Launch, Wait
from racesim.drivers.process.manifest import IGNORED, Manifest, load_manifest, unwrapped, words_of
from racesim.drivers.process.reaper import entrust
from racesim.support.errors import InputError

HOST = "racesim.race.host"
PYTHONS = ("python", "python3")  # in a command, these mean the one that runs racesim
MOST_FILES, MOST_BYTES = 20_000, 500_000_000  # of one bot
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
        first, *rest = command
        words = [sys.executable if first in PYTHONS else first, *rest]
        if self.private is not None and self.files:
            launch = confinement.confined(words, self.files, self.private, is_build)
            return launch._replace(variables=launch.variables | STEADY)
        words[0] = _find(words[0], self.files) or words[0]
        python_path = {"PYTHONPATH": os.pathsep.join(map(os.path.abspath, sys.path))}
        return Launch(words, self.files, STEADY | dict(os.environ) | python_path)


_programs: dict[tuple[str, tuple[Path, ...] | None], Program] = {}


def prepare(path: Path, private: Sequence[Path] | None = None, trust: bool = False) -> Program:
    """From a Python file or a bot's folder. Raises `InputError` for what is neither.

    Given `private` folders, it is confined; but a Python bot is not if it has `trust`.
    """
    path = unwrapped(path)
    manifest = load_manifest(path) if path.is_dir() else Manifest(python=path.name)
    hidden = None if private is None or (trust and manifest.python) else tuple(private)
    if manifest.python and hidden is None:
        file = path / manifest.python if path.is_dir() else path
        return Program(manifest, _hosting(file.absolute()))
    key = digest_of_bot(path), hidden
    if key not in _programs or _programs[key].failure:  # a compiler may have been installed since
        _programs[key] = _built(path, manifest, hidden)
    return _programs[key]


def digest_of_bot(path: Path) -> str:
    digest = hashlib.sha256()
    for name, file in _files_of(path):
        content = os.fsencode(file.readlink()) if file.is_symlink() else file.read_bytes()
        digest.update(hashlib.sha256(os.fsencode(name.as_posix())).digest() + content)
    return digest.hexdigest()


def _hosting(file: Path) -> tuple[str, ...]:
    return PYTHONS[0], "-P", "-m", HOST, str(file)


def _built(path: Path, manifest: Manifest, private: tuple[Path, ...] | None) -> Program:
    command = (
        _hosting(confinement.HOME / manifest.python) if manifest.python else words_of(manifest.run)
    )
    program = Program(manifest, tuple(command), _copy(path), private)
    build = words_of(manifest.build)
    for name, *_ in filter(None, (build, command)):
        if Path(name).name == name and name not in PYTHONS and not shutil.which(name):
            return replace(program, failure=f"it needs {name}, which is not installed here")
    if build:
        child = None
        try:
            child = Child(program.launch(build, is_build=True))
            child.wait = Wait(BUILD_TIME, "end")
            child.run_to_end()
        except ChildError as error:
            cause = str(error).replace("ended the process that it ran in,", "ended")
            return replace(
                program, failure=f"its build failed: {cause}", details=child.prints if child else ""
            )
        finally:
            if child:
                child.stop()
    return program


def _find(program: str, folder: Path | None) -> str | None:
    """On Windows, a program is not looked for in the folder that it will run in."""
    if Path(program).name == program or folder is None:
        return shutil.which(program)
    return next(
        filter(None, (shutil.which(folder / f"{program}{end}") for end in ("", ".exe"))), None
    )


def _files_of(path: Path) -> Iterator[tuple[Path, Path]]:
    """Each after its name within the bot. A link is not followed: it may lead to a rival's file."""
    if not path.is_dir():
        yield Path(path.name), path.resolve()
        return
    count = size = 0
    for folder, folders, names in os.walk(path):
        folders[:] = sorted(set(folders) - set(IGNORED))
        for file in (Path(folder, name) for name in sorted({*names, *folders} - set(IGNORED))):
            facts = file.lstat()
            count, size = count + 1, size + facts.st_size
            if count > MOST_FILES or size > MOST_BYTES:
                limits = f"{MOST_FILES:,} files and {MOST_BYTES // 10**6} MB"
                raise InputError(f"{path}: a bot's folder may hold {limits}")
            if stat.S_ISREG(facts.st_mode) or stat.S_ISLNK(facts.st_mode):
                yield file.relative_to(path), file


def _copy(path: Path) -> Path:
    """Open to any user, as a confined bot may be another. The folder round it is private."""
    copy = Path(tempfile.mkdtemp(dir=_workshop()))
    for name, file in _files_of(path):
        (copy / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(file, copy / name, follow_symlinks=False)
    for each in (copy, *copy.rglob("*")):
        if not each.is_symlink():
            each.chmod(0o777)
    return copy


@cache
def _workshop() -> str:
    entrust(folder := tempfile.mkdtemp(prefix="racesim-"))
    return folder
