"""Checking what people type into files: letter case is forgiven, and the rest is named."""

from collections.abc import Collection
from pathlib import Path
from typing import Any, TypeVar

import msgspec
from msgspec.inspect import ListType, LiteralType, Metadata, StructType, Type, UnionType, type_info

from racesim.support.errors import InputError
from racesim.support.files import read_text
from racesim.support.text import nearest

Content = TypeVar("Content")


def read_toml(path: Path) -> dict[str, Any]:
    text = read_text(path)
    try:
        document = msgspec.toml.decode(text)
        repr(document)  # a hexadecimal number can be read, and still be too long to quote
    except msgspec.DecodeError:
        raise
    except ValueError as error:
        raise InputError("a number in it has thousands of digits") from error
    return document


def checked(typed: dict[str, Any], kind: type[Content]) -> Content:
    """What someone typed, as a `kind`. A stray key or word is told the nearest that would do."""
    try:
        return msgspec.convert(tidied(typed, kind), kind, strict=False)  # "3" will do for 3
    except msgspec.ValidationError as error:
        problem, _, place = str(error).partition(" - at `$.")
        raise InputError(f"{place[:-1]}: {problem}" if place else problem) from error


def tidied(typed: dict[str, Any], kind: type) -> dict[str, Any]:
    """The same, with its keys and words spelled as `kind` spells them."""
    return _tidy(typed, type_info(kind), "")


def _tidy(value: Any, expected: Type, place: str) -> Any:
    match expected, value:
        case Metadata(type=inner), _:
            return _tidy(value, inner, place)
        case LiteralType(values=words), _:
            return _choose(value, words, f"{place[:-1]} cannot be {value!r}")
        case StructType(), dict():
            return _tidy_table(value, expected, place)
        case ListType(item_type=UnionType() as item_type), list():
            return [_tidy(item, item_type, place) for item in value]
        case UnionType(types=(StructType(tag_field=str(key)), *_) as kinds), dict():
            by_tag = {kind.tag: kind for kind in kinds if isinstance(kind, StructType)}
            tag = {spelling(name): each for name, each in value.items()}.get(key)
            kind = by_tag[_choose(tag, by_tag, f"{place}{key} cannot be {tag!r}")]
            return _tidy_table(value, kind, place) | {key: kind.tag}
    return value


def _tidy_table(table: dict[str, Any], kind: StructType, place: str) -> dict[str, Any]:
    fields = {field.name: field.type for field in kind.fields}
    tidy = {}
    for key, content in table.items():
        if spelling(key) != kind.tag_field:
            name = _choose(key, fields, f"there is no key {place + key!r}")
            if name in tidy:
                raise InputError(f"{place}{name} is given twice")
            tidy[name] = _tidy(content, fields[name], f"{place}{name}.")
    return tidy


def _choose(word: object, choices: Collection[Any], complaint: str) -> Any:
    for choice in choices:
        if spelling(word) == spelling(choice):
            return choice
    raise InputError(complaint + nearest(word, choices))


def spelling(word: object) -> str:
    return "_".join(str(word).lower().replace("-", " ").split())
