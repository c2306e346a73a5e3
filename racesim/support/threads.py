"""How many threads are worth starting."""

import os

from racesim.support.errors import whole_within

THREADS = (1, 256)


def usable_cores() -> int:
    """A container or `taskset` may allow fewer than the machine has."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return min(cores or 1, THREADS[1])


def checked_threads(threads: int) -> int:
    return whole_within("the number of threads", threads, THREADS)
