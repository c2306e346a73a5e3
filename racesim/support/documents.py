"""Files that racesim writes: JSON that says what it is, and tables."""

import csv
import io
from collections.abc import Iterable
from pathlib import Path
from typing import TypeVar

import msgspec

from racesim.support.errors import InputError, NewerFormatError
from racesim.support.files import naming_file, read_text
from racesim.support.text import spreadsheet_safe
from racesim.support.writing import write_file

Content = TypeVar("Content")


def check_format(document: dict[str, object], name: str, version: int) -> None:
    """Refuse another kind of file, or one from a later racesim, before looking at the rest."""
    if document.get("format") != name:
        raise InputError(f"this is not a {_spoken(name)} file")
    if document.get("version") not in range(1, version + 1):
        raise NewerFormatError(
            f"this racesim reads format versions up to {version}, and the file has "
            f"{document.get('version')!r}; a newer racesim may read it"
        )


def encode_document(name: str, version: int, content: msgspec.Struct) -> bytes:
    return msgspec.json.encode({"format": name, "version": version} | msgspec.to_builtins(content))


def decode_document(text: str | bytes, name: str, version: int, kind: type[Content]) -> Content:
    try:
        document = msgspec.json.decode(text, type=dict)
    except msgspec.DecodeError as error:
        raise InputError(f"this is no {_spoken(name)} file, or is damaged: {error}") from error
    check_format(document, name, version)
    del document["format"], document["version"]
    return msgspec.convert(document, kind)


def save_document(path: Path, name: str, version: int, content: msgspec.Struct) -> None:
    write_file(path, encode_document(name, version, content))


def load_document(path: Path, name: str, version: int, kind: type[Content]) -> Content:
    with naming_file(path):
        return decode_document(read_text(path), name, version, kind)


def save_table(path: Path, kind: type[msgspec.Struct], rows: Iterable[msgspec.Struct]) -> None:
    """A CSV file with a column for each field."""
    write_rows(path, kind.__struct_fields__, map(msgspec.structs.astuple, rows))


def write_rows(path: Path, headings: Iterable[str], rows: Iterable[Iterable[object]]) -> None:
    table = io.StringIO()
    writer = csv.writer(table)
    writer.writerow(headings)
    for row in rows:
        writer.writerow(spreadsheet_safe(cell) if isinstance(cell, str) else cell for cell in row)
    write_file(path, table.getvalue().encode())


def _spoken(name: str) -> str:
    return name.replace("-", " ")
