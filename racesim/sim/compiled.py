"""Compiling with numba. Kernels allocate nothing, so arrays pass between them at no cost."""

from collections.abc import Callable
from typing import Any, TypeVar

import numba
from numba.extending import register_jitable

from racesim.sim.kernel_cache import KernelCache

Function = TypeVar("Function", bound=Callable[..., Any])

OPTIONS = {"error_model": "numpy", "no_cfunc_wrapper": True, "_nrt": False}


def kernel(function: Function) -> Function:
    """A function that is compiled into its callers. Called from Python, it is plain Python."""
    return register_jitable(**OPTIONS)(function)


def inlined(function: Function) -> Function:
    """A kernel whose call would cost more than its work, for the many arrays that it is passed."""
    return register_jitable(forceinline=True, **OPTIONS)(function)


def pasted(function: Function) -> Function:
    """A kernel that returns a tuple of records or a slice, which only a paste of its text can."""
    return register_jitable(inline="always", **OPTIONS)(function)


def entry_point(function: Function) -> Function:
    """A way into compiled code from Python. It lets other threads run, and is kept on disk."""
    compiled = numba.njit(function, nogil=True, **OPTIONS)
    if not numba.config.DISABLE_JIT:
        compiled._cache = KernelCache(function)
    return compiled
