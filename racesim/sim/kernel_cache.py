"""Keeping compiled kernels on disk. No trouble with that folder stops the program."""

import hashlib
import logging
import os
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

import numba
import platformdirs
from numba.core.caching import CompileResultCacheImpl, FunctionCache, UserProvidedCacheLocator

# A kernel in one of these draws only on its own module and on `sim`.
OUTER_LAYERS = ("cli", "ui", "report", "game", "tournament", "editor")
NO_HOME = Path(os.devnull)  # in place of a cache folder: nothing can be kept under it
FIRST_START_NOTICE = "Compiling the simulation. This takes a little while, the first time only."

log = logging.getLogger(__name__)


def _fingerprint() -> str:
    """A digest of every module from which a kernel could take a function or a constant.

    Numba rebuilds a cached function only when its own file changes, not when a callee's does.
    A cache folder for each state of the sources rules out stale kernels.
    """
    digest, package = hashlib.sha256(), Path(__file__).parents[1]
    for path in sorted(package.rglob("*.py")):
        source = path.read_bytes()
        if path.relative_to(package).parts[0] not in OUTER_LAYERS or b"sim.compiled" in source:
            digest.update(source)
    return digest.hexdigest()[:16]


def _root() -> Path:
    try:
        return Path(numba.config.CACHE_DIR or platformdirs.user_cache_path("racesim")).absolute()
    except RuntimeError:
        return NO_HOME


ROOT = _root()
CACHE = ROOT / _fingerprint()


class _Locator(UserProvidedCacheLocator):  # type: ignore[misc]
    """Always our folder. Numba's own would refuse to define a function that it cannot save."""

    @classmethod
    def from_function(cls, function: Any, file: str) -> "_Locator":
        locator = cls(function, file)
        locator._cache_path = str(CACHE / function.__module__)
        return locator


class _Storage(CompileResultCacheImpl):  # type: ignore[misc]
    _locator_classes = (_Locator,)


class KernelCache(FunctionCache):  # type: ignore[misc]
    _impl_class = _Storage

    def load_overload(self, signature: Any, context: Any) -> Any:
        try:
            return super().load_overload(signature, context)
        except Exception:  # unpickling a damaged file can raise anything
            with suppress(OSError):
                self.flush()
            return None

    def save_overload(self, signature: Any, compiled: Any) -> None:
        try:
            super().save_overload(signature, compiled)
        except Exception as error:
            _warn_once(getattr(error, "strerror", None) or "its files are damaged")


@cache
def _warn_once(cause: str) -> None:
    log.warning(
        "The compiled simulation cannot be kept %s, so every start will be this slow. "
        "Set NUMBA_CACHE_DIR to a folder that has room and can be written to.",
        "without a home folder" if ROOT == NO_HOME else f"in {ROOT} ({cause})",
    )


def is_first_start() -> bool:
    """Whether the kernels have yet to be compiled."""
    with suppress(OSError):
        return not numba.config.DISABLE_JIT and not any(CACHE.rglob("*advance*.nbc"))
    return True
