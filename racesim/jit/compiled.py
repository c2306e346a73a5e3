"""The three kinds of compiled function. None allocates, so arrays pass between them at no cost."""

from collections.abc import Callable, Hashable
from typing import Any, TypeVar

import numba
import numpy as np
from numba import types
from numba.core import cgutils
from numba.extending import lower_builtin, register_jitable, type_callable

from racesim.jit import fingerprint
from racesim.jit.linking import OPTIONS, FragmentCompiler
from racesim.jit.programs import ENTRY_POINTS, PARTS, CompiledUnit, Part
from racesim.jit.workshop import Job, compile_expected, expected

Function = TypeVar("Function", bound=Callable[..., Any])

_types: dict[Hashable, Any] = {}


def kernel(function: Function, inline: str = "never") -> Function:
    """A function that is compiled into its callers. Called from Python, it is plain Python."""
    fingerprint.KERNELS.add(function)
    return register_jitable(inline=inline, pipeline_class=FragmentCompiler, **OPTIONS)(function)


def pasted(function: Function) -> Function:
    """A kernel that returns a tuple of records or a slice, and so has to be inlined by numba."""
    return kernel(function, "always")


def part(function: Function) -> Function:
    """A kernel that is compiled and kept by itself, for the types that it is annotated with."""
    PARTS[function] = Part(function)
    return function


def entry_point(function: Function) -> Function:
    """A way into compiled code from Python. It lets other threads run, and is kept on disk."""
    program = CompiledUnit(function, nogil=True)
    ENTRY_POINTS[program.dispatcher] = program
    return program.dispatcher


def expect(function: Callable[..., Any], *arguments: object) -> Job:
    """Have a part, or an entry point for arguments like these, compiled with the next batch."""
    if function in PARTS:
        job = Job(PARTS[function], PARTS[function].signature.args)
    else:
        job = Job(ENTRY_POINTS[function], tuple(map(_type_of, arguments)))
    expected[job] = None
    return job


def _type_of(value: Any) -> Any:
    """Numba works a record's type out anew each time, which takes milliseconds."""
    if (key := _likeness(value)) not in _types:
        _types[key] = numba.typeof(value)
    return _types[key]


def _likeness(value: Any) -> tuple[Any, ...]:
    if isinstance(value, np.ndarray | np.void):
        return type(value), value.dtype, value.ndim, value.flags.writeable, value.flags.c_contiguous
    return type(value), *map(_likeness, value if isinstance(value, tuple) else ())


def specialized(function: Function, *arguments: object) -> Function:
    """An entry point for the types of these arguments, which it no longer checks.

    Checking those of a race's many arrays takes as long as a step of several cars.
    """
    if numba.config.DISABLE_JIT:
        return function
    job = expect(function, *arguments)
    compile_expected()
    return job.load()


def copy_fields(into: Any, source: Any) -> None:
    """Those that two records have in common. Kernels can call this."""
    for name in into.dtype.fields.keys() & source.dtype.fields.keys():
        into[name] = source[name]


type_callable(copy_fields)(lambda _: lambda into, source: types.none)


@lower_builtin(copy_fields, types.Record, types.Record)  # type: ignore[untyped-decorator]
def _copy_compiled(context: Any, builder: Any, signature: Any, records: Any) -> Any:
    into, source = signature.args
    for name in filter(source.fields.__contains__, into.fields):
        kind = context.get_data_type(into.typeof(name))
        target, origin = (
            cgutils.get_record_member(builder, record, its.offset(name), kind)
            for record, its in zip(records, signature.args, strict=True)
        )
        builder.store(builder.load(origin), target)
    return context.get_dummy_value()
