"""Compiling a batch of programs on several cores.

Numba compiles one function at a time in a process. So helper processes work through the same batch
from other places in it, and locks keep any two, or two racesims, from doing the same job.
"""

import atexit
import importlib
import logging
import os
import pickle
import subprocess
import sys
import tempfile
import threading
from collections.abc import Callable, Hashable, Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

import numba
import numpy as np

from racesim.jit import kernel_cache
from racesim.jit.programs import CompiledUnit, Part, unit_of
from racesim.support.threads import usable_cores

NOTICE = "Compiling the simulation. This takes a little while, the first time only."
MOST_HELPERS = 3
LEAST_BATCH = 3  # jobs: fewer are done before a helper has started
PATIENCE = 60.0  # s for a job that another process has begun, which may have been suspended

log = logging.getLogger(__name__)


class Job(NamedTuple):
    program: CompiledUnit
    arguments: tuple[Any, ...]

    @property
    def is_kept(self) -> bool:
        return os.path.isfile(self.program.path(self.arguments))  # noqa: PTH113

    def load(self) -> Any:
        try:
            return self.program.load(self.arguments)
        except Exception:
            expected.pop(self, None)  # so that races without it can go on
            raise


expected: dict[Job, None] = {}  # in order
batch: list[Job] = []
"""Those that are being compiled now, for a window to show."""
_ready: set[Job] = set()
_one_batch = threading.Lock()
_types: dict[Hashable, Any] = {}


def expect(marked: Callable[..., Any], examples: tuple[object, ...]) -> Job:
    unit = unit_of(marked)
    types = unit.signature.args if isinstance(unit, Part) else tuple(map(_type_of, examples))
    expected[job := Job(unit, types)] = None
    return job


def specialize(entry_point: Any, examples: tuple[object, ...]) -> Any:
    if numba.config.DISABLE_JIT:
        return entry_point.py_func
    job = expect(entry_point, examples)
    compile_expected()
    return job.load()


def compile_expected() -> None:
    """And load them, with all the parts that they call."""
    with _one_batch:
        wanted = list(expected)[::-1]
        jobs = [] if numba.config.DISABLE_JIT else list(dict.fromkeys(_with_parts(wanted)))
        try:
            batch[:] = [job for job in jobs if not job.is_kept]
            if len(batch) >= LEAST_BATCH:
                _announce()
                with _helpers(batch):
                    _work_through(batch, patience=0)
                    _work_through(batch, PATIENCE)
            for job in jobs:
                job.load()
        finally:
            batch.clear()
        _ready.update(jobs)
        for job in wanted:  # only now: after Ctrl-C, a model still counts on its drivers
            expected.pop(job, None)


def _type_of(value: Any) -> Any:
    """Numba works a record's type out anew each time, which takes milliseconds."""
    if (key := _likeness(value)) not in _types:
        _types[key] = numba.typeof(value)
    return _types[key]


def _likeness(value: Any) -> tuple[Any, ...]:
    if isinstance(value, np.ndarray | np.void):
        return type(value), value.dtype, value.ndim, value.flags.writeable, value.flags.c_contiguous
    return type(value), *map(_likeness, value if isinstance(value, tuple) else ())


def _with_parts(jobs: Iterable[Job]) -> Iterator[Job]:
    for job in jobs:
        if job not in _ready:
            yield job
            yield from _with_parts(Job(part, part.signature.args) for part in job.program.parts)


@cache
def _announce() -> None:
    """Once, though a start may compile several batches."""
    log.warning(NOTICE)


def _work_through(jobs: list[Job], patience: float) -> None:
    """Where the cache cannot be written, nothing is done here."""
    import filelock  # only now, as it is slow to import

    for job in jobs:
        path = Path(f"{job.program.path(job.arguments)}.lock")
        with suppress(OSError), filelock.FileLock(path, timeout=patience):
            if not job.is_kept:
                job.load()
            path.unlink()


@contextmanager
def _helpers(jobs: list[Job]) -> Iterator[None]:
    named = [
        (job.program.function.__module__, job.program.function.__name__, job.arguments)
        for job in jobs
    ]
    count = (
        0 if kernel_cache.ROOT == kernel_cache.NO_HOME else min(usable_cores() - 1, MOST_HELPERS)
    )
    variables = os.environ | {"PYTHONPATH": os.pathsep.join(map(str, sys.path))}
    with ExitStack() as stack:
        for number in range(count):
            last = len(jobs) - number * len(jobs) // (count + 1)
            with suppress(OSError), tempfile.TemporaryFile() as orders:
                pickle.dump(named[:last][::-1] + named[last:], orders)
                orders.seek(0)
                command, quiet = [sys.executable, "-P", "-m", __name__], subprocess.DEVNULL
                helper = subprocess.Popen(
                    command, env=variables, stdin=orders, stdout=quiet, stderr=quiet
                )
                stack.enter_context(helper)
                stack.callback(helper.kill)
                atexit.register(helper.kill)  # a closed window does not wait for this thread
        yield


def _help() -> None:
    for module, name, arguments in pickle.load(sys.stdin.buffer):
        function = getattr(importlib.import_module(module), name)
        _work_through([Job(unit_of(function), arguments)], patience=0)


if __name__ == "__main__":
    _help()
