"""The three kinds of compiled function. None allocates, so arrays pass between them at no cost.

Marking a function only notes it. Numba, which is slow to import, is left until one is to run.
"""

import ctypes
from collections.abc import Callable
from functools import cache, cached_property, update_wrapper
from importlib import import_module
from typing import Any, TypeVar, cast

CACHE_LINE = 64  # bytes

Function = TypeVar("Function", bound=Callable[..., Any])
Bundle = TypeVar("Bundle", bound=type)

KERNELS: dict[Callable[..., Any], dict[str, object]] = {}
"""Each with its own options for numba."""
PARTS: dict[Callable[..., Any], ctypes.c_void_p] = {}
"""Each with the slot that holds its address, once it is loaded."""
SLOT_CALLERS: set[Callable[..., Any]] = set()
REFERENCED: set[type] = set()


class EntryPoint:
    def __init__(self, function: Callable[..., Any]) -> None:
        update_wrapper(self, function)
        self.py_func = function

    def __call__(self, *arguments: Any) -> Any:
        return self._dispatcher(*arguments)

    @cached_property
    def _dispatcher(self) -> Any:
        return _workshop().unit_of(self).dispatcher


def kernel(function: Function, **options: object) -> Function:
    """A function that is compiled into its callers. Called from Python, it is plain Python."""
    KERNELS[function] = options
    return function


def inlined(function: Function) -> Function:
    """A kernel of a hot loop that LLVM would think too long to copy into each of its callers."""
    return kernel(function, forceinline=True)


def pasted(function: Function) -> Function:
    """A kernel that returns a tuple marked `@by_reference`, and so has to be inlined by numba."""
    return kernel(function, inline="always")


def part(function: Function) -> Function:
    """A kernel that is compiled and kept by itself, for the types that it is annotated with."""
    PARTS[function] = ctypes.c_void_p()
    return function


def entry_point(function: Function) -> Function:
    """A way into compiled code from Python. It lets other threads run, and is kept on disk."""
    return cast(Function, EntryPoint(function))


def by_reference(kind: Bundle) -> Bundle:
    """A named tuple with many arrays. Kernels pass its address, and can only read its fields."""
    REFERENCED.add(kind)
    return kind


def through_slot(function: Function) -> Function:
    """Compiled, this function calls the part whose slot is its first argument, with the rest."""
    SLOT_CALLERS.add(function)
    return function


def slot_of(function: Callable[..., Any]) -> int:
    """For a function marked `through_slot` to call that part."""
    return ctypes.addressof(PARTS[function])


def part_in(slot: int) -> Callable[..., Any]:
    return next(function for function in PARTS if slot_of(function) == slot)


def expect(function: Callable[..., Any], *arguments: object) -> None:
    """Have a part, or an entry point for arguments like these, compiled with the next batch."""
    _workshop().expect(function, arguments)


def specialized(function: Function, *arguments: object) -> Function:
    """An entry point for the types of these arguments, which it no longer checks.

    Checking those of a race's many arrays takes as long as a step of several cars.
    """
    return _workshop().specialize(function, arguments)


def copy_fields(into: Any, source: Any) -> None:
    """Those that two records have in common. Kernels can call this."""
    for name in into.dtype.fields.keys() & source.dtype.fields.keys():
        into[name] = source[name]


def prefetch(record: Any, length: int) -> None:
    """In a kernel, have the processor begin to fetch the first so many bytes of a record."""


@cache
def _workshop() -> Any:
    return import_module("racesim.jit.workshop")
