"""Compiling with numba. Kernels allocate nothing, so arrays pass between them at no cost."""

from collections.abc import Callable
from typing import Any, TypeVar

import numba
from numba.extending import register_jitable

from racesim.sim.kernel_cache import KernelCache
from racesim.sim.linking import FragmentCompiler, ProgramCompiler

Function = TypeVar("Function", bound=Callable[..., Any])

OPTIONS = {"error_model": "numpy", "no_cfunc_wrapper": True, "_nrt": False}
INNER_OPTIONS = OPTIONS | {"pipeline_class": FragmentCompiler}

_kernels: set[Callable[..., Any]] = set()


def kernel(function: Function) -> Function:
    """A function that is compiled into its callers. Called from Python, it is plain Python."""
    _kernels.add(function)
    return register_jitable(**INNER_OPTIONS)(function)


def pasted(function: Function) -> Function:
    """A kernel that returns a tuple of records or a slice, and so has to be inlined by numba."""
    return register_jitable(inline="always", **INNER_OPTIONS)(function)


def entry_point(function: Function) -> Function:
    """A way into compiled code from Python. It lets other threads run, and is kept on disk."""
    compiled = numba.njit(function, nogil=True, pipeline_class=ProgramCompiler, **OPTIONS)
    if not numba.config.DISABLE_JIT:
        compiled._cache = KernelCache(function)
    return compiled


def specialized(function: Function, *arguments: object) -> Function:
    """An entry point for the types of these arguments, which it no longer checks.

    Checking those of a race's many arrays takes as long as a step of several cars.
    """
    dispatcher: Any = function
    if numba.config.DISABLE_JIT:
        return function
    return dispatcher.compile(tuple(map(numba.typeof, arguments)))


def share_compiled() -> float:
    """How far a first start has got: from 0 to nearly 1, for a few kernels are never needed."""
    return len(FragmentCompiler.begun) / len(_kernels)
