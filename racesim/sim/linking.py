"""A quicker first start: only whole programs are optimized, and not each kernel in them.

Numba optimizes every function and turns it into machine code, and then does so again inside each
of its callers, and theirs. A kernel is only ever run from inside an entry point, so its own turn
can be skipped. With the race's hundreds of kernels, that more than halves the time to compile.
"""

import gc
from graphlib import TopologicalSorter
from typing import Any, ClassVar

from llvmlite.binding import Linkage
from numba.core.codegen import JITCodeLibrary
from numba.core.compiler import Compiler

RARE_COLLECTIONS = 500_000  # new objects between two collections: compiling keeps most of them


class _NoMachineCode:
    def set_env(self, *_: object) -> None:
        """There is nowhere to write the address of the function's globals."""


class _Fragment(JITCodeLibrary):  # type: ignore[misc]
    codegen = _NoMachineCode()

    def _optimize_functions(self, module: Any) -> None:
        module.data_layout = self._codegen._data_layout

    def finalize(self) -> None:
        """Without copying its callees into it: the program takes each of them once."""
        self._finalized = True

    def get_pointer_to_function(self, name: str) -> int:
        return 0


class _Program(JITCodeLibrary):  # type: ignore[misc]
    _linking_libraries: list[Any]

    def finalize(self) -> None:
        """Callers come before callees, since LLVM links in only what is already called."""
        callees: dict[Any, list[Any]] = {}
        waiting = list(self._linking_libraries)
        while waiting:
            if (library := waiting.pop()) not in callees:
                is_linked = not isinstance(library, _Fragment)
                callees[library] = [] if is_linked else library._linking_libraries
                waiting += callees[library]
        self._linking_libraries = [*TopologicalSorter(callees).static_order()][::-1]
        super().finalize()

    def _optimize_final_module(self) -> None:
        """With kernels made private, LLVM inlines those of one caller and drops unused arguments.

        Numba's first round of passes is left out: it serves reference counts, and there are none.
        """
        for function in self._final_module.functions:
            if function.linkage == Linkage.linkonce_odr:
                function.linkage = Linkage.internal
        passes, builder = self._codegen._module_pass_manager()
        passes.run(self._final_module, builder)


class FragmentCompiler(Compiler):  # type: ignore[misc]
    begun: ClassVar[set[Any]] = set()

    def compile_extra(self, function: Any) -> Any:
        self.begun.add(function)
        self.state.library = _Fragment(self.state.targetctx.codegen(), function.__qualname__)
        return super().compile_extra(function)


class ProgramCompiler(Compiler):  # type: ignore[misc]
    def compile_extra(self, function: Any) -> Any:
        self.state.library = _Program(self.state.targetctx.codegen(), function.__qualname__)
        self.state.library.enable_object_caching()
        thresholds = gc.get_threshold()
        gc.set_threshold(RARE_COLLECTIONS)
        try:
            return super().compile_extra(function)
        finally:
            gc.set_threshold(*thresholds)
