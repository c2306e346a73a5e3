"""Compiling kernels with numba."""

from collections.abc import Callable
from typing import Any, TypeVar

import numba
from numba.extending import register_jitable

from racesim.sim.kernel_cache import KernelCache

Function = TypeVar("Function", bound=Callable[..., Any])


def kernel(function: Function) -> Function:
    """Compile a function that allocates nothing and lets other threads run.

    Without numba's runtime (`_nrt`), passing arrays between kernels costs no reference counting.
    """
    compiled = numba.njit(
        function, nogil=True, no_cfunc_wrapper=True, error_model="numpy", _nrt=False
    )
    if not numba.config.DISABLE_JIT:
        compiled._cache = KernelCache(function)
    return compiled


def shared(function: Function) -> Function:
    """A plain Python function that kernels can call too."""
    return register_jitable(error_model="numpy", _nrt=False)(function)


def inlined(function: Function) -> Function:
    """Part of a kernel: one that returns a slice, as no callee may, or is called for every row."""
    return numba.njit(function, inline="always")
