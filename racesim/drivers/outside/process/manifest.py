"""A bot that is a folder, and the bot.toml that describes it."""

import re
import shlex
from pathlib import Path
from typing import Annotated

import msgspec
from msgspec import Meta

from racesim.drivers.outside.process.bot_folder import IGNORED, is_zip, unzipped
from racesim.drivers.outside.process.protocol import READINGS, USUAL_READINGS, VERSION
from racesim.drivers.view import FARTHEST_MOUNT
from racesim.sim.sensors import DEFAULT_RAY_ANGLES, MOST_RAYS, SENSOR_RANGE
from racesim.support.errors import InputError
from racesim.support.files import is_file, naming_file, read_bytes
from racesim.support.text import nearest
from racesim.support.validation import checked, read_toml

MANIFEST = "bot.toml"
USUAL_FILES = ("my_bot.py", "bot.py", "main.py")  # among several, in a folder without a manifest
NOTEBOOK = ".ipynb"
DEEPEST = 8  # folders and zips round a bot
DRIVER_CLASS = re.compile(rb"^class \w+\(.*\bDriver\b", re.MULTILINE)
PLAIN_BACKSLASH = re.compile(r"""\\(?![ "'])""")  # as in a path on Windows

Command = str | list[str]
Meters = Annotated[float, Meta(ge=-FARTHEST_MOUNT, le=FARTHEST_MOUNT)]


class Fan(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    count: Annotated[int, Meta(ge=1, le=MOST_RAYS)] = len(DEFAULT_RAY_ANGLES)
    field_of_view: Annotated[float, Meta(ge=1, le=360)] = 180
    max_range: Annotated[float, Meta(gt=0, le=SENSOR_RANGE)] = SENSOR_RANGE


class MountedFan(Fan, frozen=True, forbid_unknown_fields=True):
    mount: tuple[Meters, Meters] = (0.0, 0.0)


class Manifest(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """`docs/protocol.md` explains each key."""

    name: str = ""
    python: str = ""
    protocol: int = VERSION
    build: Command = ""
    run: Command = ""
    readings: list[str] = msgspec.field(default_factory=lambda: list(USUAL_READINGS))
    rays: Fan = Fan()
    scan: MountedFan = MountedFan()


def words_of(command: Command) -> list[str]:
    """No shell runs it, so it means the same on every system."""
    if not isinstance(command, str):
        return command
    if re.search("[\b\f]", command):
        raise InputError(f"write the command {command!r} in single quotes, to keep its backslash")
    try:
        words = shlex.split(PLAIN_BACKSLASH.sub("\b", command))  # a stand-in, which shlex leaves
    except ValueError as error:
        raise InputError(f"the command {command!r} has a stray quote") from error
    return [word.replace("\b", "\\") for word in words]


def unwrapped(path: Path, depth: int = 0) -> Path:
    """The bot in what someone hands in, which may be zipped, and some folders down."""
    path = unzipped(path) if is_zip(path) else path
    inside = [each for each in path.glob("[!.]*") if each.name not in IGNORED]
    if depth > DEEPEST or any(map(_marks_bot, inside)):
        return path
    inside = [each for each in inside if not each.is_symlink()]
    if policies := [each for each in inside if each.suffix.lower() == ".onnx"]:
        return policies[0] if len(policies) == 1 else path
    ways = [each for each in inside if each.is_dir() and any(map(_may_be_bot, each.rglob("*")))]
    ways = ways or [each for each in inside if is_zip(each)]
    if len(ways) > 1:
        names = " and ".join(sorted(each.name for each in ways)[:2])
        raise InputError(f"{path}: it has several bots, such as {names}; hand in one")
    return unwrapped(ways[0], depth + 1) if ways else path


def _marks_bot(path: Path) -> bool:
    return path.suffix.lower() == ".py" or path.name.lower().startswith(MANIFEST)


def _may_be_bot(path: Path) -> bool:
    return _marks_bot(path) or path.suffix.lower() in (".onnx", ".zip", NOTEBOOK)


def load_manifest(folder: Path) -> Manifest:
    """A folder with a Python bot in it may do without one."""
    path = next((each for each in folder.iterdir() if each.name.lower() == MANIFEST), None)
    if path is None:
        return Manifest(python=_python_file_in(folder))
    with naming_file(path):
        if path.is_symlink() or not is_file(path):
            raise InputError("it must be a plain file")
        manifest = checked(read_toml(path), Manifest)
        if manifest.protocol != VERSION:
            raise InputError(f"this racesim speaks protocol {VERSION}, and not {manifest.protocol}")
        if bool(manifest.python) == bool(words_of(manifest.run)):
            raise InputError('it needs either "run", a command, or "python", a file')
        if ".." in Path(manifest.python).parts or Path(manifest.python).anchor:
            raise InputError('"python" must name a file in this folder')
        words_of(manifest.build)
        readings = [each.lower() for each in manifest.readings]
        if unknown := sorted(set(readings) - set(READINGS)):
            raise InputError(f"there is no reading {unknown[0]!r}{nearest(unknown[0], READINGS)}")
    return msgspec.structs.replace(manifest, readings=readings)


def explain_notebook(name: str) -> str:
    return f"{name} is a notebook, which cannot race: put its driver in a {USUAL_FILES[0]}"


def _python_file_in(folder: Path) -> str:
    if misnamed := next(folder.glob(f"{MANIFEST}?*"), None):
        raise InputError(f"{folder}: rename {misnamed.name} to {MANIFEST}")
    files = [path for path in folder.glob("[!.]*") if path.suffix.lower() == ".py"]
    usual = [folder / name for name in USUAL_FILES if folder / name in files]
    if len(files) > 1:
        files = usual[:1] or [each for each in files if _has_driver(each)]
    if len(files) == 1:
        return files[0].name
    if notebook := next(folder.glob(f"[!.]*{NOTEBOOK}"), None):
        raise InputError(explain_notebook(notebook.name))
    raise InputError(
        f"{folder}: a bot's folder needs a {MANIFEST}, one Python file, or a {USUAL_FILES[0]}"
    )


def _has_driver(file: Path) -> bool:
    return is_file(file) and not file.is_symlink() and bool(DRIVER_CLASS.search(read_bytes(file)))
