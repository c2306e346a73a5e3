"""What is compiled and kept as one piece: an entry point or a part, with the kernels that it calls.

A caller finds a part through a slot in memory, which is filled when the part is loaded. So the two
can be compiled in any order, in different processes, and an edit to one leaves the other as it is.
"""

import ctypes
import hashlib
import pickle
import sys
from collections.abc import Callable
from functools import cache, cached_property
from pathlib import Path
from typing import Any, get_args, get_origin, get_type_hints

import llvmlite.binding
import numba
import numpy as np
from llvmlite import ir
from numba import types
from numba.core.caching import NullCache
from numba.core.compiler import CompileResult
from numba.core.serialize import dumps
from numba.core.typing.templates import AbstractTemplate, infer_global
from numba.extending import lower_builtin

from racesim.jit import fingerprint, kernel_cache
from racesim.jit.linking import OPTIONS, ProgramCompiler
from racesim.jit.records import Record, Rows, Table
from racesim.support.files import PACKAGE

ENTRY_POINTS: dict[Any, "CompiledUnit"] = {}
PARTS: dict[Any, "Part"] = {}


class CompiledUnit(NullCache):  # type: ignore[misc]
    """It serves as its dispatcher's cache."""

    def __init__(self, function: Any, **options: bool) -> None:
        self.function = function
        self.dispatcher = numba.njit(function, pipeline_class=ProgramCompiler, **OPTIONS | options)
        self.dispatcher._cache = self

    @cached_property
    def _trace(self) -> tuple[bytes, list[Any]]:
        return fingerprint.trace(self.function, PARTS)

    @property
    def parts(self) -> list["Part"]:
        """Those that it calls itself."""
        return [PARTS[each] for each in self._trace[1]]

    @cache  # noqa: B019 - programs live as long as the process
    def path(self, arguments: tuple[Any, ...]) -> Path:
        signatures = [arguments, *(part.signature.args for part in self.parts)]
        signatures += [[part.signature.return_type for part in self.parts]]
        names = [[_spelled(each) for each in signature] for signature in signatures]
        digest = hashlib.sha256(_toolchain() + self._trace[0] + repr(names).encode()).hexdigest()
        return (
            kernel_cache.ROOT / f"{self.function.__module__}.{self.function.__name__}-{digest[:16]}"
        )

    def load_overload(self, arguments: tuple[Any, ...], context: Any) -> Any:
        content = kernel_cache.load(self.path(arguments))
        return content and CompileResult._rebuild(context, *pickle.loads(content))

    def save_overload(self, arguments: tuple[Any, ...], compiled: Any) -> None:
        kernel_cache.save(self.path(arguments), dumps(compiled._reduce()))

    def load(self, arguments: tuple[Any, ...]) -> Any:
        """From the disk, or else by compiling it. It can run once its parts are loaded too."""
        return self.dispatcher.compile(arguments)


class Part(CompiledUnit):
    def __init__(self, function: Any) -> None:
        super().__init__(function, no_cpython_wrapper=True, no_cfunc_wrapper=False)
        self.slot, self._symbol = ctypes.c_void_p(), f"{function.__module__}.{function.__name__}"
        llvmlite.binding.add_symbol(self._symbol, ctypes.addressof(self.slot))
        _teach_numba(function, self._find_slot)

    @property
    def signature(self) -> Any:
        return _signature_of(self.function)

    def load(self, arguments: tuple[Any, ...]) -> None:
        self.dispatcher.compile(arguments)
        compiled = self.dispatcher.overloads[arguments]
        if compiled.signature.return_type != self.signature.return_type:
            raise TypeError(f"{self._symbol} does not return what it is annotated with")
        name = compiled.fndesc.llvm_cfunc_wrapper_name
        self.slot.value = compiled.library.get_pointer_to_function(name)

    def _find_slot(self, builder: Any, values: list[Any]) -> tuple[Any, list[Any]]:
        module = builder.module
        slot = module.globals.get(self._symbol) or ir.GlobalVariable(
            module, ir.IntType(8), self._symbol
        )
        return slot, values


def slot_of(function: Callable[..., Any]) -> int:
    """For a function marked `through_slot` to call that part."""
    return ctypes.addressof(PARTS[function].slot)


def part_in(slot: int) -> Callable[..., Any]:
    return next(function for function in PARTS if slot_of(function) == slot)


def through_slot(function: Any) -> Any:
    """Compiled, this function calls the part whose slot is its first argument, with the rest."""

    def find_slot(builder: Any, values: list[Any]) -> tuple[Any, list[Any]]:
        return builder.inttoptr(values[0], ir.IntType(8).as_pointer()), values[1:]

    _teach_numba(function, find_slot)
    return function


def _teach_numba(function: Any, find_slot: Callable[..., tuple[Any, list[Any]]]) -> None:
    class Typing(AbstractTemplate):  # type: ignore[misc]
        key = function

        def generic(self, given: tuple[Any, ...], _: object) -> Any:
            """Numbers are converted. An array is passed as it is, whether writable or not."""
            declared = _signature_of(function)
            pairs = zip(declared.args, given, strict=True)
            return declared.return_type(
                *(own if own in types.number_domain else its for own, its in pairs)
            )

    infer_global(function, types.Function(Typing))

    @lower_builtin(function, types.VarArg(types.Any))  # type: ignore[untyped-decorator]
    def call(context: Any, builder: Any, signature: Any, values: list[Any]) -> Any:
        slot, values = find_slot(builder, values)
        declared = _signature_of(function).args[-len(values) :]
        kind = ir.FunctionType(
            context.get_value_type(signature.return_type), map(context.get_value_type, declared)
        )
        return builder.call(
            builder.load(builder.bitcast(slot, kind.as_pointer().as_pointer())), values
        )


@cache
def _signature_of(function: Any) -> Any:
    *arguments, result = map(_numba_type, get_type_hints(function).values())
    return result(*arguments)


def _numba_type(hint: Any) -> Any:
    origin = get_origin(hint)
    if origin in (Rows, Table):
        return types.Array(_numba_type(get_args(hint)[0]), 1 if origin is Rows else 2, "C", True)
    if origin is tuple:
        return types.Tuple([*map(_numba_type, get_args(hint))])
    if origin:  # `Floats` and the like
        scalar = get_args(get_args(hint)[-1])[0] if origin is np.ndarray else get_args(hint)[0]
        return types.Array(numba.from_dtype(np.dtype(scalar)), 1, "C", True)
    if issubclass(hint, tuple):
        return types.BaseTuple.from_types([*map(_numba_type, get_type_hints(hint).values())], hint)
    return numba.from_dtype(hint.dtype) if issubclass(hint, Record) else numba.typeof(hint())


def _spelled(kind: Any) -> Any:
    """A named tuple's own name leaves out those of its fields."""
    return kind.name, getattr(kind, "fields", None) if isinstance(kind, types.BaseNamedTuple) else 0


@cache
def _toolchain() -> bytes:
    """All besides the function itself that its machine code depends on."""
    sources = [path.read_bytes() for path in sorted(PACKAGE.glob("jit/*.py"))]
    processor = numba.njit(lambda: 0).targetctx.codegen().magic_tuple()
    versions = sys.version, numba.__version__, llvmlite.__version__, np.__version__
    return hashlib.sha256(
        repr((sources, processor, versions, numba.config.BOUNDSCHECK)).encode()
    ).digest()
