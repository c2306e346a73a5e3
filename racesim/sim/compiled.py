"""Compiling kernels with numba, and keeping them on disk."""

import hashlib
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

import numba
import platformdirs
from numba.extending import register_jitable

Function = TypeVar("Function", bound=Callable[..., Any])

OUTER_LAYERS = ("cli", "ui", "game", "tournament")  # a kernel here draws only on itself and `sim`


def _fingerprint() -> str:
    """A digest of every module from which a kernel could take a function or a constant.

    Numba rebuilds a cached function only when its own file changes, not when a callee's does.
    A cache folder for each state of the sources rules out stale kernels.
    """
    digest = hashlib.sha256()
    for path in sorted(Path(__file__).parents[1].rglob("*.py")):
        source = path.read_bytes()
        if path.parent.name not in OUTER_LAYERS or b"sim.compiled" in source:
            digest.update(source)
    return digest.hexdigest()[:16]


FIRST_START_NOTICE = "Compiling the simulation. This takes a little while, the first time only."
CACHE = Path(numba.config.CACHE_DIR or platformdirs.user_cache_path("racesim")) / _fingerprint()


def kernel(function: Function) -> Function:
    """Compile a function that allocates nothing and lets other threads run.

    Without numba's runtime (`_nrt`), passing arrays between kernels costs no reference counting.
    """
    others_cache, numba.config.CACHE_DIR = numba.config.CACHE_DIR, str(CACHE)
    try:
        return numba.njit(
            function, cache=True, nogil=True, no_cfunc_wrapper=True, error_model="numpy", _nrt=False
        )
    finally:
        numba.config.CACHE_DIR = others_cache


def shared(function: Function) -> Function:
    """A plain Python function that kernels can call too."""
    return register_jitable(error_model="numpy", _nrt=False)(function)


def inlined(function: Function) -> Function:
    """Part of a kernel: one that returns a slice, as no callee may, or is called for every row."""
    return numba.njit(function, inline="always")


def is_first_start() -> bool:
    """Whether the kernels have yet to be compiled."""
    return not numba.config.DISABLE_JIT and not any(CACHE.rglob("*step_cars*.nbi"))
