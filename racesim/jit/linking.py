"""A quicker first start: only whole programs are optimized, and not each kernel in them.

Numba optimizes every function and turns it into machine code, and then does so again inside each
of its callers, and theirs. A kernel is only ever run from inside an entry point, so its own turn
can be skipped. With the race's hundreds of kernels, that more than halves the time to compile.
"""

import gc
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from graphlib import TopologicalSorter
from typing import Any

import numba
from llvmlite.binding import Linkage, parse_assembly
from numba import types
from numba.core.codegen import JITCodeLibrary
from numba.core.compiler import Compiler

OPTIONS = {"error_model": "numpy", "no_cfunc_wrapper": True, "_nrt": False}
# Numba's passes for what no kernel has: closures, `with`, `raise`, arithmetic on whole arrays,
# and memory to let go of
UNUSED_PASSES = {
    "with_lifting", "inline_closure_likes", "rewrite_semantic_constants", "dead_branch_prune",
    "Rewrite dynamic raises", "make_function_op_code_to_jit_function", "inline_inlinables",
    "find_literally", "literal_unroll", "LiteralPropagation", "nopython_rewrites",
    "ir_legalization",
}  # fmt: skip
# What the classes below override or set. A name that they only read fails by itself.
LIBRARY_HOOKS = {
    "codegen", "finalize", "_finalized", "get_pointer_to_function", "_optimize_functions",
    "_optimize_final_module", "add_ir_module", "_get_module_for_linking",
}  # fmt: skip
COMPILER_HOOKS = {"define_pipelines", "compile_extra"}
C_WRAPPER = "cfunc."  # before a function's name, gives that of its wrapper
RARE_COLLECTIONS = 500_000  # new objects between two collections: compiling keeps most of them
ROOMY_FRAME = 2**16  # words: its block is rounded up to twice that, and the rest is spare

_resolved: dict[Any, Any] = {}


def _require(names: set[str], present: Iterable[str]) -> None:
    """Numba would pass over a hook or a pass under its old name, and only be slow or wrong."""
    if missing := sorted(names.difference(present)):
        raise RuntimeError(
            f"racesim cannot compile with numba {numba.__version__}, which has no "
            f"{', '.join(missing)}. Install racesim again, to get a numba that it supports"
        )


_require(LIBRARY_HOOKS, dir(JITCodeLibrary))
_require(COMPILER_HOOKS, dir(Compiler))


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

    def add_ir_module(self, module: Any) -> None:
        """Numba would keep a part out of its C wrapper, which then copies its many arguments."""
        wrappers = [each for each in module.functions if each.name.startswith(C_WRAPPER)]
        for block in (block for wrapper in wrappers for block in wrapper.blocks):
            for instruction in block.instructions:
                if instruction.opname == "call":
                    instruction.attributes.discard("noinline")
        super().add_ir_module(module)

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

    def _get_module_for_linking(self) -> Any:
        """Only its functions' names. Numba keeps this beside the code, and parses it on loading."""
        return parse_assembly(
            "\n".join(
                f'define void @"{function.name}"() {{ ret void }}'
                for function in self._final_module.functions
                if not function.is_declaration and function.linkage == Linkage.external
            )
        )

    def _optimize_final_module(self) -> None:
        """With kernels made private, LLVM inlines those of one caller and drops unused arguments.

        Numba's first round of passes is left out: it serves reference counts, and there are none.
        A part is private too, as it is only reached through its C wrapper.
        """
        functions = {function.name: function for function in self._final_module.functions}
        for name, function in functions.items():
            if function.linkage == Linkage.linkonce_odr or C_WRAPPER + name in functions:
                function.linkage = Linkage.internal
        passes, builder = self._codegen._module_pass_manager()
        passes.run(self._final_module, builder)


class _LeanCompiler(Compiler):  # type: ignore[misc]
    library: type[JITCodeLibrary]

    def define_pipelines(self) -> Any:
        (pipeline,) = super().define_pipelines()
        _require(UNUSED_PASSES, (each[0].name() for each in pipeline.passes))
        pipeline.passes[:] = [
            each for each in pipeline.passes if each[0].name() not in UNUSED_PASSES
        ]
        return [pipeline]

    def compile_extra(self, function: Any) -> Any:
        self.state.library = self.library(self.state.targetctx.codegen(), function.__qualname__)
        self.state.library.enable_object_caching()
        return super().compile_extra(function)


class FragmentCompiler(_LeanCompiler):
    library = _Fragment


class ProgramCompiler(_LeanCompiler):
    library = _Program

    def compile_extra(self, function: Any) -> Any:
        with _shortcuts(self.state.typingctx):
            return _call_with_room(super().compile_extra, function)


def _call_with_room(call: Callable[[Any], Any], argument: Any) -> Any:
    """Python maps a new 16 KB for its frames whenever a call outgrows the last, and frees it on
    return. Numba's recursion would do so 270,000 times. One outsized frame brings room for it all.
    """
    return call(argument)


_call_with_room.__code__ = _call_with_room.__code__.replace(co_stacksize=ROOMY_FRAME)


@contextmanager
def _shortcuts(typing: Any) -> Iterator[None]:
    """Numba types each `+` anew, and spells out every record's fields for unread logs."""

    def resolve_once(function: Any, arguments: Any, keywords: Any) -> Any:
        if keywords or not all(isinstance(each, types.Type) for each in arguments):
            return resolve(function, arguments, keywords)
        key = function, tuple(arguments)
        if key not in _resolved:
            _resolved[key] = resolve(function, arguments, keywords)
        return _resolved[key]

    resolve, spell, thresholds = (
        typing.resolve_function_type,
        types.Record.__repr__,
        gc.get_threshold(),
    )
    typing.resolve_function_type, types.Record.__repr__ = resolve_once, lambda record: record.name
    gc.set_threshold(RARE_COLLECTIONS)
    try:
        yield
    finally:
        typing.resolve_function_type, types.Record.__repr__ = resolve, spell
        gc.set_threshold(*thresholds)
