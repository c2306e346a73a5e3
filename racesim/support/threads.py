"""Threads for kernels, which do not hold the interpreter's lock."""

import os
import threading
import weakref
from collections.abc import Callable, Sequence
from queue import SimpleQueue
from typing import Any

from racesim.support.errors import whole_within

THREADS = (1, 256)


def usable_cores() -> int:
    """A container or `taskset` may allow fewer than the machine has."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return min(cores or 1, THREADS[1])


def checked_threads(threads: int) -> int:
    return whole_within("the number of threads", threads, THREADS)


Job = Callable[[], None]


class ThreadTeam:
    """Threads for jobs of under a millisecond, to which a pool's futures would add a third."""

    def __init__(self, size: int) -> None:
        self._size, self._process = size, -1

    def run(self, jobs: Sequence[Job]) -> None:
        """Do the first in this thread and the rest beside it, and wait for them all."""
        if self._process != os.getpid():  # threads do not survive a fork
            self._start()
        own, *others = jobs
        done: SimpleQueue[BaseException | None] = SimpleQueue()
        for job in others:
            self._jobs.put((job, done))
        try:
            own()
        finally:
            errors = [done.get() for _ in others]
        if error := next(filter(None, errors), None):
            raise error

    def _start(self) -> None:
        self._process = os.getpid()
        self._jobs: SimpleQueue[Any] = SimpleQueue()
        for _ in range(self._size - 1):
            threading.Thread(target=_work, args=(self._jobs,), daemon=True).start()
            weakref.finalize(self, self._jobs.put, None)


def _work(jobs: SimpleQueue[Any]) -> None:
    while _do(jobs.get()):
        pass


def _do(task: tuple[Job, SimpleQueue[BaseException | None]] | None) -> bool:
    """A function of its own, so that an idle thread holds no job that keeps its crew alive."""
    if task:
        job, done = task
        try:
            job()
        except BaseException as error:
            done.put(error)
        else:
            done.put(None)
    return task is not None
