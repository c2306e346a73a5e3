"""A copy of a replay for others' eyes."""

from collections.abc import Callable
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

import msgspec

from racesim.race.replay import archive
from racesim.race.replay.archive import Header
from racesim.race.results import Results
from racesim.support.documents import decode_document, encode_document
from racesim.support.errors import InputError
from racesim.support.files import naming_file
from racesim.support.writing import atomic_write


def copy_replay(path: Path, copy: Path, edit: Callable[[Results], Results]) -> None:
    """With other results, whose cars are the same ones in the same order, but may be renamed."""
    with naming_file(path):
        try:
            with ZipFile(path) as source:
                members = {name: source.read(name) for name in source.namelist()}
            header = decode_document(
                members[archive.HEADER], archive.FORMAT, archive.VERSION, Header
            )
        except archive.DAMAGE as error:
            raise InputError("this is no replay, or is damaged") from error
    members[archive.HEADER] = encode_document(
        archive.FORMAT, archive.VERSION, _with_results(header, edit(header.results))
    )
    with atomic_write(copy) as file, ZipFile(file, "w", ZIP_DEFLATED) as target:
        for name, content in members.items():
            target.writestr(name, content)


def _with_results(header: Header, results: Results) -> Header:
    def renamed(change: archive.Change) -> archive.Change:
        name = names.get(change.timing.name, change.timing.name)
        return archive.Change(change.step, msgspec.structs.replace(change.timing, name=name))

    names = {old.name: new.name for old, new in zip(header.results.cars, results.cars, strict=True)}
    changes = [list(map(renamed, each)) for each in header.changes]
    return msgspec.structs.replace(header, results=results, changes=changes)
