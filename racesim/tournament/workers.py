"""Heats in other processes, so that they run on every core."""

import logging
import multiprocessing
import os
import signal
import sys
import threading
import warnings
from collections import deque
from collections.abc import Generator, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import suppress
from multiprocessing.connection import Connection
from queue import SimpleQueue
from typing import Any

from racesim.support import interrupts
from racesim.support.errors import InputError, TrackWarning
from racesim.tournament.schedule import Heat
from racesim.tournament.tournament import Account, Tournament

SPAWN = multiprocessing.get_context("spawn")
TICK = 0.2  # s between looks for Ctrl-C, which on Windows breaks into no wait
TIDYING_TIME = 3.0  # s in which a worker may end its bots


def run_heats(
    tournament: Tournament, heats: Sequence[Heat], workers: int
) -> Generator[Account, None, None]:
    """In order."""
    crew = [Worker(tournament) for _ in range(min(workers, len(heats)))]
    idle: SimpleQueue[Worker] = SimpleQueue()
    for worker in crew:
        idle.put(worker)

    def run(heat: Heat) -> Account:
        worker = idle.get()
        try:
            return worker.run(heat)
        finally:
            idle.put(worker)

    pool = ThreadPoolExecutor(workers)
    try:
        jobs = deque(pool.submit(run, heat) for heat in heats)
        while jobs:
            if wait([jobs[0]], TICK).done:
                yield jobs.popleft().result()
    finally:
        pool.shutdown(wait=False, cancel_futures=True)
        with interrupts.held():
            for worker in crew:
                worker.stop()
            pool.shutdown()


class Worker:
    """A process that runs one heat at a time."""

    def __init__(self, tournament: Tournament) -> None:
        self._pipe, far_end = SPAWN.Pipe()
        self._process: Any = SPAWN.Process(target=_serve, args=(tournament, far_end))
        self._process.start()
        far_end.close()

    def run(self, heat: Heat) -> Account:
        try:
            self._pipe.send(heat)
            answer = self._pipe.recv()
        except (EOFError, OSError):
            raise InputError(f"the process for {heat.name} was stopped") from None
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
            heat = pipe.recv()
            try:
                pipe.send(tournament.run(heat))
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
