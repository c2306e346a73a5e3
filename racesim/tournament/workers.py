"""Races in other processes, so that they run on every core."""

import logging
import multiprocessing
import os
import signal
import sys
import threading
import warnings
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import suppress
from multiprocessing.connection import Connection
from queue import SimpleQueue
from typing import Any, TypeVar

from racesim.support import interrupts
from racesim.support.errors import InputError, TrackWarning
from racesim.tournament.tournament import Tournament

SPAWN = multiprocessing.get_context("spawn")
TICK = 0.2  # s between looks for Ctrl-C, which on Windows breaks into no wait
TIDYING_TIME = 3.0  # s in which a worker may end its bots

Answer = TypeVar("Answer")


class Workers:
    """Its workers are started as they are needed, and stay until it is closed."""

    def __init__(self, tournament: Tournament, size: int) -> None:
        self._tournament, self._size = tournament, size
        self._workers: list[Worker] = []
        self._idle: SimpleQueue[Worker] = SimpleQueue()
        self._pool = ThreadPoolExecutor(size)

    def map(self, job: Callable[..., Answer], tasks: Sequence[tuple[Any, ...]]) -> Iterator[Answer]:
        """What `job(tournament, *task)` gives for each task, in order."""
        while len(self._workers) < min(self._size, len(tasks)):
            self._workers.append(Worker(self._tournament))
            self._idle.put(self._workers[-1])
        futures = deque(self._pool.submit(self._run, job, task) for task in tasks)
        while futures:
            if wait([futures[0]], TICK).done:
                yield futures.popleft().result()

    def close(self) -> None:
        self._pool.shutdown(wait=False, cancel_futures=True)
        with interrupts.held():
            for worker in self._workers:
                worker.stop()
            self._pool.shutdown()

    def _run(self, job: Callable[..., Answer], task: tuple[Any, ...]) -> Answer:
        worker = self._idle.get()
        try:
            return worker.run(job, task)
        finally:
            self._idle.put(worker)


class Worker:
    """A process that runs one race at a time."""

    def __init__(self, tournament: Tournament) -> None:
        self._pipe, far_end = SPAWN.Pipe()
        self._process: Any = SPAWN.Process(target=_serve, args=(tournament, far_end))
        self._process.start()
        far_end.close()

    def run(self, job: Callable[..., Answer], task: tuple[Any, ...]) -> Answer:
        try:
            self._pipe.send((job, task))
            answer = self._pipe.recv()
        except (EOFError, OSError):
            raise InputError("a process that ran the races was stopped") from None
        if isinstance(answer, InputError):
            raise answer
        return answer

    def stop(self) -> None:
        self._process.terminate()
        self._process.join(TIDYING_TIME)
        self._process.kill()
        self._process.join()


def _serve(tournament: Tournament, pipe: Connection) -> None:
    _detach()
    with suppress(KeyboardInterrupt, EOFError), interrupts.unwinding():
        while True:
            job, task = pipe.recv()
            try:
                pipe.send(job(tournament, *task))
            except InputError as error:
                pipe.send(error)


def _detach() -> None:
    """Leave standard output, Ctrl-C and reporting to the parent; and do not outlive it."""

    def follow_parent() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    threading.Thread(target=follow_parent, daemon=True).start()
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())
    signal.signal(signal.SIGINT, lambda *_: None)  # were it ignored, bots would inherit that
    warnings.simplefilter("ignore", TrackWarning)
    logging.getLogger("racesim.race.guard").disabled = True
