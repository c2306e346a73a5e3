"""Teaching numba to call what `compiled.py` has noted. Code that is loaded needs none of this."""

from collections.abc import Callable
from functools import cache, partial
from typing import Any, get_args, get_origin, get_type_hints

import numba
import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.core.typing.templates import AbstractTemplate, infer_global
from numba.extending import lower_builtin, register_jitable, type_callable

from racesim.jit.compiled import (
    CACHE_LINE,
    KERNELS,
    PARTS,
    REFERENCED,
    SLOT_CALLERS,
    copy_fields,
    prefetch,
)
from racesim.jit.linking import OPTIONS, FragmentCompiler
from racesim.jit.records import Cube, Record, Rows, Table
from racesim.jit.references import teach_constructor, tuple_type

DIMENSIONS = {Rows: 1, Table: 2, Cube: 3}

_taught: set[Callable[..., Any]] = set()


def teach_numba() -> None:
    """All that has been marked since the last time."""
    marked: list[Callable[..., Any]] = [*KERNELS, *PARTS, *SLOT_CALLERS, *REFERENCED]
    for function in marked:
        if function in _taught:
            continue
        _taught.add(function)
        if function in KERNELS:
            options = OPTIONS | KERNELS[function]
            register_jitable(pipeline_class=FragmentCompiler, **options)(function)
        elif function in PARTS:
            _teach_call(function, partial(_named_slot, symbol_of(function)))
        elif isinstance(function, type):
            teach_constructor(function)
        else:
            _teach_call(function, _given_slot)


def symbol_of(part: Callable[..., Any]) -> str:
    """The name of its slot in compiled code."""
    return f"{part.__module__}.{part.__name__}"


def _named_slot(symbol: str, builder: Any, values: list[Any]) -> tuple[Any, list[Any]]:
    module = builder.module
    return module.globals.get(symbol) or ir.GlobalVariable(module, ir.IntType(8), symbol), values


def _given_slot(builder: Any, values: list[Any]) -> tuple[Any, list[Any]]:
    return builder.inttoptr(values[0], ir.IntType(8).as_pointer()), values[1:]


def _teach_call(function: Any, find_slot: Callable[..., tuple[Any, list[Any]]]) -> None:
    class Typing(AbstractTemplate):  # type: ignore[misc]
        key = function

        def generic(self, given: tuple[Any, ...], _: object) -> Any:
            """Numbers are converted. An array is passed as it is, whether writable or not."""
            declared = signature_of(function)
            pairs = zip(declared.args, given, strict=True)
            return declared.return_type(
                *(own if own in types.number_domain else its for own, its in pairs)
            )

    infer_global(function, types.Function(Typing))

    @lower_builtin(function, types.VarArg(types.Any))  # type: ignore[untyped-decorator]
    def call(context: Any, builder: Any, signature: Any, values: list[Any]) -> Any:
        slot, values = find_slot(builder, values)
        declared = signature_of(function).args[-len(values) :]
        kind = ir.FunctionType(
            context.get_value_type(signature.return_type), map(context.get_value_type, declared)
        )
        return builder.call(
            builder.load(builder.bitcast(slot, kind.as_pointer().as_pointer())), values
        )


@cache
def signature_of(function: Any) -> Any:
    *arguments, result = map(_numba_type, get_type_hints(function).values())
    return result(*arguments)


@cache
def _numba_type(hint: Any) -> Any:
    origin = get_origin(hint)
    if origin in DIMENSIONS:
        return types.Array(_numba_type(get_args(hint)[0]), DIMENSIONS[origin], "C", readonly=True)
    if origin is tuple:
        return types.Tuple([*map(_numba_type, get_args(hint))])
    if origin:  # `Floats` and the like
        scalar = get_args(get_args(hint)[-1])[0] if origin is np.ndarray else get_args(hint)[0]
        dimensions = 2 if get_args(hint)[0] == tuple[int, int] else 1
        return types.Array(numba.from_dtype(np.dtype(scalar)), dimensions, "C")
    if issubclass(hint, tuple):
        return tuple_type(hint, [*map(_numba_type, get_type_hints(hint).values())])
    return numba.from_dtype(hint.dtype) if issubclass(hint, Record) else numba.typeof(hint())


type_callable(copy_fields)(lambda _: lambda into, source: types.none)
type_callable(prefetch)(lambda _: lambda record, length: types.void(record, types.intp))


@lower_builtin(prefetch, types.Record, types.intp)  # type: ignore[untyped-decorator]
def _prefetch_compiled(context: Any, builder: Any, _: Any, values: Any) -> Any:
    start, length = builder.bitcast(values[0], cgutils.voidptr_t), values[1]
    hints = [ir.IntType(32)(each) for each in (0, 3, 1)]  # to be read, into every cache, as data
    kind = ir.FunctionType(ir.VoidType(), [each.type for each in (start, *hints)])
    fetch = cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
    with cgutils.for_range_slice(builder, length.type(0), length, length.type(CACHE_LINE)) as loop:
        builder.call(fetch, [builder.gep(start, [loop[0]]), *hints])
    return context.get_dummy_value()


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
