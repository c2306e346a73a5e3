"""What is compiled and kept as one piece: an entry point or a part, with the kernels that it calls.

A caller finds a part through a slot in memory, which is filled when the part is loaded. So the two
can be compiled in any order, in different processes, and an edit to one leaves the other as it is.
"""

import hashlib
import pickle
import sys
from functools import cache, cached_property
from pathlib import Path
from typing import Any

import llvmlite.binding
import numba
import numpy as np
from numba import types
from numba.core.caching import NullCache
from numba.core.compiler import CompileResult
from numba.core.serialize import dumps

from racesim.jit import fingerprint, kernel_cache
from racesim.jit.compiled import PARTS, slot_of
from racesim.jit.lessons import signature_of, symbol_of, teach_numba
from racesim.jit.linking import OPTIONS, ProgramCompiler
from racesim.support.files import PACKAGE


class CompiledUnit(NullCache):  # type: ignore[misc]
    """It serves as its dispatcher's cache."""

    def __init__(self, function: Any, **options: bool) -> None:
        self.function = function
        self.dispatcher = numba.njit(function, pipeline_class=ProgramCompiler, **OPTIONS | options)
        self.dispatcher._cache = self

    @cached_property
    def _trace(self) -> tuple[bytes, list[Any]]:
        return fingerprint.trace(self.function)

    @property
    def parts(self) -> list[Any]:
        """Those that it calls itself."""
        return [unit_of(each) for each in self._trace[1]]

    @cache  # noqa: B019 - programs live as long as the process
    def path(self, arguments: tuple[Any, ...]) -> Path:
        signatures = [arguments, *(part.signature.args for part in self.parts)]
        signatures += [[part.signature.return_type for part in self.parts]]
        kinds = type(self), [[_spelled(each) for each in signature] for signature in signatures]
        digest = hashlib.sha256(_toolchain() + self._trace[0] + repr(kinds).encode()).hexdigest()
        return (
            kernel_cache.ROOT / f"{self.function.__module__}.{self.function.__name__}-{digest[:16]}"
        )

    def load_overload(self, arguments: tuple[Any, ...], context: Any) -> Any:
        """Numba compiles the function if this returns nothing."""
        if content := kernel_cache.load(self.path(arguments)):
            return CompileResult._rebuild(context, *pickle.loads(content))
        teach_numba()
        return None

    def save_overload(self, arguments: tuple[Any, ...], compiled: Any) -> None:
        kernel_cache.save(self.path(arguments), dumps(compiled._reduce()))

    def load(self, arguments: tuple[Any, ...]) -> Any:
        """From the disk, or else by compiling it. It can run once its parts are loaded too."""
        return self.dispatcher.compile(arguments)


class Part(CompiledUnit):
    def __init__(self, function: Any) -> None:
        super().__init__(function, no_cpython_wrapper=True, no_cfunc_wrapper=False)
        llvmlite.binding.add_symbol(symbol_of(function), slot_of(function))

    @property
    def signature(self) -> Any:
        return signature_of(self.function)

    def load(self, arguments: tuple[Any, ...]) -> None:
        self.dispatcher.compile(arguments)
        compiled = self.dispatcher.overloads[arguments]
        if compiled.signature.return_type != self.signature.return_type:
            raise TypeError(f"{symbol_of(self.function)} does not return what it is annotated with")
        name = compiled.fndesc.llvm_cfunc_wrapper_name
        PARTS[self.function].value = compiled.library.get_pointer_to_function(name)


_units: dict[Any, CompiledUnit] = {}


def unit_of(marked: Any) -> CompiledUnit:
    """Of a part or an entry point."""
    if marked not in _units:
        unit = Part(marked) if marked in PARTS else CompiledUnit(marked.py_func, nogil=True)
        _units.setdefault(marked, unit)  # another thread may have been quicker
    return _units[marked]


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
