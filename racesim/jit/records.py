"""Kinds of record, declared as classes so that mypy can check every field's name.

No instance of such a class is ever made. A record is one element of a numpy structured array, and
its fields read and write as attributes, compiled or not.
"""

from collections.abc import Iterator
from typing import (
    TYPE_CHECKING,
    Annotated,
    Any,
    ClassVar,
    Generic,
    TypeVar,
    get_args,
    get_origin,
    get_type_hints,
    overload,
)

import msgspec
import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]
Ints = NDArray[np.int64]
Number = TypeVar("Number", bound=np.generic)
Matrix = np.ndarray[tuple[int, int], np.dtype[Number]]


class Record:
    """A field is a number, another record, or `Annotated[an array of either, its length]`."""

    dtype: ClassVar[np.dtype[Any]]

    def __init_subclass__(cls) -> None:
        cls.dtype = np.dtype((np.record, _layout(cls)))


def _layout(hint: Any) -> Any:
    if get_origin(hint) is Annotated:
        array, length = get_args(hint)
        element = get_args(array)[-1]
        return _layout((get_args(element) or [element])[0]), length
    if not issubclass(hint, Record):
        return hint
    hints = get_type_hints(hint, include_extras=True)
    fields = [(name, _layout(each)) for name, each in hints.items() if name != "dtype"]
    return np.dtype(fields, align=True)


Kind = TypeVar("Kind", bound=Record)


class Rows(np.ndarray[Any, Any], Generic[Kind]):
    """The type of an array of records. A field's name picks its column."""

    if TYPE_CHECKING:

        @overload  # type: ignore[override]
        def __getitem__(self, key: int) -> Kind: ...
        @overload
        def __getitem__(self, key: slice) -> "Rows[Kind]": ...
        @overload
        def __getitem__(self, key: str) -> Array: ...
        def __getitem__(self, key: Any) -> Any: ...
        def __iter__(self) -> Iterator[Kind]: ...  # type: ignore[override]


class Table(np.ndarray[Any, Any], Generic[Kind]):
    """The same with two dimensions."""

    if TYPE_CHECKING:

        @overload  # type: ignore[override]
        def __getitem__(self, key: int) -> Rows[Kind]: ...
        @overload
        def __getitem__(self, key: tuple[int, int]) -> Kind: ...
        @overload
        def __getitem__(self, key: slice) -> "Table[Kind]": ...
        @overload
        def __getitem__(self, key: str) -> Array: ...
        def __getitem__(self, key: Any) -> Any: ...


class Cube(np.ndarray[Any, Any], Generic[Kind]):
    """And with three."""


def rows(kind: type[Kind], count: int) -> Rows[Kind]:
    """New records, all zero."""
    zeros: Any = np.zeros(count, kind.dtype)
    return zeros


def table(kind: type[Kind], *shape: int) -> Table[Kind]:
    zeros: Any = np.zeros(shape, kind.dtype)
    return zeros


def cube(kind: type[Kind], *shape: int) -> Cube[Kind]:
    zeros: Any = np.zeros(shape, kind.dtype)
    return zeros


def rows_over(kind: type[Kind], content: bytes | bytearray) -> Rows[Kind]:
    """The records that some bytes hold, without a copy."""
    records: Any = np.frombuffer(content, kind.dtype)
    return records


def field_names(kind: type[Record]) -> tuple[str, ...]:
    return kind.dtype.names or ()


def make_record(kind: type[Kind], **fields: object) -> Kind:
    return changed(rows(kind, 1)[0], **fields)


def changed(record: Kind, **fields: object) -> Kind:
    """A copy, with other values in some fields."""
    copy: Any = np.array([record], record.dtype)
    for name, value in fields.items():
        copy[name] = value
    return copy[0]


def struct_of(kind: type[Record], name: str, module: str) -> Any:
    """A frozen Python class with the same fields."""
    fields = [(field, get_type_hints(kind)[field]) for field in field_names(kind)]
    return msgspec.defstruct(
        name, fields, module=module, namespace={"__doc__": kind.__doc__}, frozen=True
    )
