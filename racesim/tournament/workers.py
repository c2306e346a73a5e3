"""Heats in other processes, which can be killed when a bot hangs, and replaced when one crashes."""

import logging
import multiprocessing
import os
import signal
import sys
import threading
import time
import warnings
from collections import deque
from collections.abc import Callable, Generator, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import suppress
from logging.handlers import QueueHandler
from multiprocessing.connection import Connection
from queue import SimpleQueue
from typing import Any, NamedTuple

import numpy as np

from racesim.drivers.bot_file import place_in_running_bot
from racesim.support.errors import InputError, TrackWarning
from racesim.tournament.blackboard import NO_ONE, SPAWN, Blackboard
from racesim.tournament.schedule import Heat
from racesim.tournament.tournament import Outcome, Tournament

TICK = 0.05  # s between looks at a worker
NEWS_INTERVAL = 0.5  # s between news of the step times

StepTimes = list[tuple[int, float]]  # for each driver, its steps and the seconds that they took

log = logging.getLogger(__name__)


class Account(NamedTuple):
    """Of one heat. The prints and the faults are by driver."""

    outcome: Outcome
    prints: dict[int, str]
    faults: dict[int, str]


def run_heats(
    tournament: Tournament,
    heats: Sequence[Heat],
    workers: int,
    timeout: float,
    tell: Callable[[StepTimes], None],
) -> Generator[Account, None, None]:
    """In order. A bot that takes `timeout` seconds over one call is barred from that heat."""
    crew = [Worker(tournament, timeout) for _ in range(workers)]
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
            is_done = wait([jobs[0]], NEWS_INTERVAL).done
            tell(add_up([worker.board.step_times for worker in crew]))
            if is_done:
                yield jobs.popleft().result()
    except KeyboardInterrupt:
        for place in filter(None, (worker.board.stuck_at for worker in crew)):
            log.warning("Stopped in %s", place)
        raise
    finally:
        for worker in crew:
            worker.is_wanted = False
        pool.shutdown(cancel_futures=True)
        for worker in crew:
            worker.stop()


def add_up(parts: Sequence[StepTimes]) -> StepTimes:
    return [(int(steps), seconds) for steps, seconds in np.sum(parts, axis=0).tolist()]


class Worker:
    """A process that runs one heat at a time."""

    def __init__(self, tournament: Tournament, timeout: float) -> None:
        self.is_wanted, self.board = True, Blackboard(len(tournament.drivers))
        self._tournament, self._timeout = tournament, timeout
        self._process: Any = None

    def run(self, heat: Heat) -> Account:
        """Each fault bars one more driver, and the heat starts over without it."""
        barred: dict[int, str] = {}
        while True:
            self._start()
            with suppress(OSError):  # the answer then tells that the process has gone
                self._pipe.send((heat, barred))
            try:
                fault = self._wait()
                answer = None if fault else self._pipe.recv()
            except (EOFError, OSError):  # on Windows, even the wait fails once the far end has gone
                fault, answer = "it ended the process that it ran in", None
            if isinstance(answer, InputError):
                raise answer
            if answer:
                outcome, faults = answer
                prints = {driver: self.board.take_prints(driver) for driver in heat.grid}
                return Account(outcome, prints, faults)
            self.stop()
            culprit, _ = self.board.pulse
            if culprit == NO_ONE or not self.is_wanted:
                raise InputError(f"the process for {heat.name} was stopped")
            barred[culprit] = fault
            for driver in set(heat.grid) - set(barred):  # they will print it all again
                self.board.take_prints(driver)

    def stop(self) -> None:
        if self._process:
            self._process.kill()
            self._process.join()
            self._pipe.close()
            self._process = None

    def _start(self) -> None:
        if not self._process:
            self.board.forget_caller()
            self._pipe, far_end = SPAWN.Pipe()
            arguments = self._tournament, far_end, self.board
            self._process = SPAWN.Process(target=_serve, args=arguments)
            self._process.start()
            far_end.close()

    def _wait(self) -> str:
        """Ticks are counted, not the clock read, so that a laptop's sleep condemns no one."""
        last, ticks = None, 0
        while not self._pipe.poll(TICK):
            pulse = self.board.pulse
            is_in_same_call = pulse == last and pulse[0] != NO_ONE
            ticks = ticks + 1 if is_in_same_call else 0
            last = pulse
            if ticks * TICK > self._timeout or not self.is_wanted:
                where = f"; it was in {self.board.stuck_at}" if self.board.stuck_at else ""
                return f"it did not return within {self._timeout:g} s{where}"
        return ""


def _serve(tournament: Tournament, pipe: Connection, board: Blackboard) -> None:
    threading.Thread(target=_tell_where_stuck, args=(board,), daemon=True).start()
    records = _detach()
    tournament.try_out(cars=1)
    while True:
        heat, barred = pipe.recv()
        try:
            outcome = tournament.run(heat, barred, board)
            failures = (records.get() for _ in range(records.qsize()))
            faults = {
                tournament.names.index(vars(each)["car"]): each.getMessage() for each in failures
            }
            pipe.send((outcome, faults))
        except InputError as error:
            pipe.send(error)


def _tell_where_stuck(board: Blackboard) -> None:
    while True:
        pulse = board.pulse
        time.sleep(TICK / 2)
        board.stuck_at = (board.pulse == pulse and place_in_running_bot()) or ""


def _detach() -> SimpleQueue[logging.LogRecord]:
    """Leave standard output, Ctrl-C and reporting to the parent; and do not outlive it."""

    def follow_parent() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    threading.Thread(target=follow_parent, daemon=True).start()
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    warnings.simplefilter("ignore", TrackWarning)
    records: SimpleQueue[logging.LogRecord] = SimpleQueue()
    faults = logging.getLogger("racesim.race.guard")
    faults.handlers, faults.propagate = [QueueHandler(records)], False
    return records
