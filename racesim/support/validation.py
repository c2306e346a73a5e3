"""Checking what people type into files: letter case is forgiven, and the rest is named."""

import reprlib
from collections.abc import Callable, Collection, Iterable
from pathlib import Path
from typing import Any, TypeVar, cast

import msgspec
from msgspec.inspect import (
    BoolType,
    FloatType,
    ListType,
    LiteralType,
    Metadata,
    StructType,
    TupleType,
    Type,
    UnionType,
    VarTupleType,
    type_info,
)

from racesim.support.errors import InputError
from racesim.support.files import read_text
from racesim.support.text import nearest

Content = TypeVar("Content")
MOST_FAULTS = 40  # in one message
TRUTHS = {"true": True, "false": False}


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


def checked_whole(
    typed: dict[str, Any], kind: type[Content], conflicts: Callable[[dict[str, Any]], Iterable[str]]
) -> Content:
    """The same, but a refusal lists every fault: of each key, and between those that have none."""
    fields = {each.name: each for each in msgspec.structs.fields(cast(Any, kind))}
    faults, seen, sound = [], set(), {}
    for key, value in typed.items():
        try:
            name = _choose(key, fields, f"there is no key {key!r}")
            if name in seen:
                raise InputError(f"{name} is given twice")
            seen.add(name)
            sound[name] = _checked_value(value, fields[name].type, name)
        except InputError as error:
            faults.append(str(error))
    if missing := [name for name, each in fields.items() if each.required and name not in seen]:
        faults.append(f"it lacks {', '.join(missing)}")
    faults += conflicts(sound)
    if faults[1:]:
        numbered = (f"({number}) {each}." for number, each in enumerate(faults[:MOST_FAULTS], 1))
        raise InputError(f"{len(faults)} things are wrong: {' '.join(numbered)}")
    if faults:
        raise InputError(faults[0])
    return kind(**sound)


def _checked_value(value: Any, hint: Any, name: str) -> Any:
    expected = type_info(hint)
    try:
        return msgspec.convert(_tidy(value, expected, f"{name}."), hint, strict=False)
    except (msgspec.ValidationError, InputError) as error:
        raise InputError(
            f"{name} must be {_in_words(expected)}, not {reprlib.repr(value)}"
        ) from error


def _in_words(expected: Type) -> str:
    match expected:
        case UnionType(types=(first, *_)):
            return _in_words(first)
        case FloatType(ge=least, le=most):
            return f"from {least:,g} to {most:,g}"
        case VarTupleType(item_type=item, min_length=least, max_length=most):
            return f"a list of {least} to {most} numbers, each {_in_words(item)}"
        case BoolType():
            return "true or false"
        case LiteralType(values=words):
            return " or ".join(map(str, words))
    return "text"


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
        case ListType(item_type=UnionType() | TupleType() as item_type), list():
            return [_tidy(item, item_type, place) for item in value]
        case TupleType(item_types=kinds), list() if len(kinds) == len(value):
            return [_tidy(item, kind, place) for item, kind in zip(value, kinds, strict=True)]
        case UnionType(types=(LiteralType(), BoolType())), str() if spelling(value) in TRUTHS:
            return TRUTHS[spelling(value)]
        case UnionType(types=(LiteralType(), FloatType())), str() if value[:1].isdecimal():
            return value
        case UnionType(types=(LiteralType() as words, *others)), str() | list():
            return _tidy(value, words if isinstance(value, str) else others[0], place)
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
