"""The flags that shape a tournament: kept in its folder, and checked when it is resumed."""

import os
from contextlib import chdir, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from racesim.cli import terminal
from racesim.drivers.field import NAMES
from racesim.options import RaceOptions
from racesim.rules.grid import MOST_CARS
from racesim.sim.car import is_shipped
from racesim.sim.fit import own_car
from racesim.support.errors import InputError
from racesim.support.files import SHIPPED_TRACKS, digest_of, shipped_files
from racesim.support.text import as_flag, counted
from racesim.tournament.folder import Progress
from racesim.tournament.submissions import digest_of_entrant
from racesim.tournament.tournament import Tournament
from racesim.track.formats.loading import find_track, load_track
from racesim.track.styles import STYLES

Flags = dict[str, Any]
FREE_FLAGS = ("races", "trust")  # which may change when it is resumed
FILE_FLAGS = ("drivers", "car", "track")


@dataclass(frozen=True)
class OwnFlags:
    drivers: list[str]
    races: int = 10
    solo: bool = False
    timeout: float = 10.0
    budget: float | None = None
    heat: int = MOST_CARS  # as it was before there were heats; a new tournament always has its own
    trust: bool = False

    @property
    def heat_size(self) -> int:
        return 1 if self.solo else min(self.heat, len(self.drivers))


def _listed(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [value]


def working_folder_from(out: Path) -> str:
    """A relative path, so that a project can be moved as a whole."""
    try:
        return Path(os.path.relpath(Path.cwd().resolve(), out.resolve())).as_posix()
    except ValueError:  # on another drive
        return str(Path.cwd())


def find_working_folder(progress: Progress, out: Path) -> Path:
    """Where it began; or, if that was not kept or the files have gone, where they are now."""
    out = out.resolve()
    kept = [(out / progress.working_folder).resolve()] if progress.working_folder else []
    files = [name for name in _own_files(progress.flags) if not Path(name).is_absolute()]
    places = [place for place in (*kept, Path.cwd(), *out.parents) if place.is_dir()]
    return max(places, key=lambda place: sum((place / name).exists() for name in files))


def require_same_flags(given: Flags, progress: Progress, home: Path, out: Path) -> None:
    """`home` is the folder that it began in."""
    with chdir(home):
        begun = _defaults(progress.flags) | progress.flags
    for name, value in given.items():
        with chdir(home):
            earlier = _meaning(name, begun.get(name))
        if name not in FREE_FLAGS and value != begun.get(name) and _meaning(name, value) != earlier:
            raise InputError(f"{as_flag(name, value)} is not as the tournament in {out} began")


def _defaults(flags: Flags) -> Flags:
    of_track: Flags = {"reverse": False}
    if "track" in flags:
        track = load_track(flags["track"], scale=flags.get("scale", 1), width=flags.get("width"))
        of_track |= {"scale": 1.0, "car": [own_car(track)]}
    else:
        style = STYLES[flags.get("style", "circuit")]
        of_track |= {"style": "circuit", "hull": "concave", "car": [style.car]}
        of_track |= {"length": style.length, "width": style.width}
    return RaceOptions(balance=False).keywords | of_track | vars(OwnFlags([])) | {"track": None}


def _meaning(name: str, value: Any) -> Any:
    """The same for any two ways of naming a file."""
    if name not in FILE_FLAGS or value is None:
        return value
    files = _own_files({name: value})
    return [Path(each).resolve() if each in files else each.lower() for each in _listed(value)]


def _own_files(flags: Flags) -> list[str]:
    """As they were typed."""
    files = [each for each in flags.get("drivers", ()) if each.lower() not in NAMES]
    files += [each for each in _listed(flags.get("car", [])) if not is_shipped(each)]
    shipped = shipped_files(SHIPPED_TRACKS)
    return files + [each for each in _listed(flags.get("track", [])) if each.lower() not in shipped]


def note_changed_files(progress: Progress) -> None:
    for name in _own_files(progress.flags):
        path = Path(name)
        with suppress(InputError):
            path = find_track(name) if name == progress.flags.get("track") else path
        digest = digest_of_entrant(path) if path.is_dir() else digest_of(path)
        if digest and progress.digests.setdefault(name, digest) != digest:
            terminal.say(f"{name} has changed since the tournament began: its results mix versions")


def require_no_loss(progress: Progress, plan: Tournament) -> None:
    begun = -(-progress.heats_done // plan.heats_on_track)
    if plan.tracks < begun:
        raise InputError(
            f"--races {plan.tracks} would drop results: {counted(begun, 'race')} have been run"
        )
