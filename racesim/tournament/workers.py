"""Heats in other processes, which can be killed when a bot hangs, and replaced when one crashes."""

import logging
import multiprocessing
import os
import signal
import sys
import threading
import time
import warnings
from collections.abc import Callable, Generator, Sequence
from concurrent.futures import ThreadPoolExecutor
from logging.handlers import QueueHandler
from multiprocessing.connection import Connection
from queue import SimpleQueue
from typing import Any

from racesim.drivers.bot_file import place_in_running_bot
from racesim.drivers.interface import Restart
from racesim.support.errors import InputError, TrackWarning
from racesim.tournament.schedule import Heat
from racesim.tournament.tournament import Outcome, Tournament

NO_ONE = -1
TICK = 0.05  # s between looks at a worker
LONGEST_PLACE = 200  # bytes
SPAWN = multiprocessing.get_context("spawn")

log = logging.getLogger(__name__)


def run_heats(
    tournament: Tournament, heats: Sequence[Heat], workers: int, timeout: float
) -> Generator[Outcome, None, None]:
    """In order. A bot that takes `timeout` seconds over one call is barred from that heat."""
    crew = [Worker(tournament, timeout) for _ in range(workers)]
    idle: SimpleQueue[Worker] = SimpleQueue()
    for worker in crew:
        idle.put(worker)

    def run(heat: Heat) -> tuple[Outcome, list[logging.LogRecord]]:
        worker = idle.get()
        try:
            return worker.run(heat)
        finally:
            idle.put(worker)

    pool, told = ThreadPoolExecutor(workers), set()
    try:
        for outcome, records in pool.map(run, heats):
            for record in records:
                # The first line names the car, whose failure is told once and not for each heat.
                if (headline := record.getMessage().partition("\n")[0]) not in told:
                    told.add(headline)
                    logging.getLogger(record.name).handle(record)
            yield outcome
    except KeyboardInterrupt:
        for place in filter(None, (worker.stuck_at for worker in crew)):
            log.warning("Stopped in %s", place)
        raise
    finally:
        for worker in crew:
            worker.is_wanted = False
        pool.shutdown(cancel_futures=True)
        for worker in crew:
            worker.stop()


class Worker:
    """A process that runs one heat at a time."""

    def __init__(self, tournament: Tournament, timeout: float) -> None:
        self.is_wanted = True
        self._tournament, self._timeout = tournament, timeout
        self._pulse = SPAWN.RawArray("q", 2)  # whose code is running, and a count of such calls
        self._place = SPAWN.RawArray("c", LONGEST_PLACE)
        self._process: Any = None

    @property
    def stuck_at(self) -> str:
        """The line of a bot that is taking long over one call, if one is."""
        return self._place.value.decode(errors="ignore")

    def run(self, heat: Heat) -> tuple[Outcome, list[logging.LogRecord]]:
        """Each fault bars one more driver, and the heat starts over without it."""
        barred: dict[int, str] = {}
        while True:
            self._start()
            self._pipe.send((heat, barred))
            if not (fault := self._wait()):
                try:
                    answer = self._pipe.recv()
                except (EOFError, OSError):
                    fault = "it ended the process that it ran in"
                else:
                    if isinstance(answer, InputError):
                        raise answer
                    return answer
            self.stop()
            if self._pulse[0] == NO_ONE or not self.is_wanted:
                raise InputError(f"the process for {heat.name} was stopped")
            barred[self._pulse[0]] = fault

    def stop(self) -> None:
        if self._process:
            self._process.kill()
            self._process.join()
            self._pipe.close()
            self._process = None

    def _start(self) -> None:
        if not self._process:
            self._pulse[0], self._place.value = NO_ONE, b""
            self._pipe, far_end = SPAWN.Pipe()
            arguments = self._tournament, far_end, self._pulse, self._place
            self._process = SPAWN.Process(target=_serve, args=arguments)
            self._process.start()
            far_end.close()

    def _wait(self) -> str | None:
        """Ticks are counted, not the clock read, so that a laptop's sleep condemns no one."""
        last, ticks = None, 0
        while not self._pipe.poll(TICK):
            pulse = tuple(self._pulse)
            last, ticks = pulse, ticks + 1 if pulse == last and pulse[0] != NO_ONE else 0
            if ticks * TICK > self._timeout or not self.is_wanted:
                where = f"; it was in {self.stuck_at}" if self.stuck_at else ""
                return f"it did not return within {self._timeout:g} s{where}"
        return None


def _serve(tournament: Tournament, pipe: Connection, pulse: Any, place: Any) -> None:
    def watch(driver: int, function: Callable[[], Any]) -> Any:
        pulse[0], pulse[1] = driver, pulse[1] + 1
        try:
            return function()
        except (KeyboardInterrupt, Restart) as error:  # here only the bot can have raised it
            raise RuntimeError(repr(error)) from error
        finally:
            pulse[0] = NO_ONE

    threading.Thread(target=_tell_where_stuck, args=(pulse, place), daemon=True).start()
    records = _detach()
    tournament.try_out(cars=1)
    while True:
        heat, barred = pipe.recv()
        try:
            outcome = tournament.run(heat, barred, watch)
            sys.stdout.flush()
            pipe.send((outcome, [records.get() for _ in range(records.qsize())]))
        except InputError as error:
            pipe.send(error)


def _tell_where_stuck(pulse: Any, place: Any) -> None:
    while True:
        calls = pulse[1]
        time.sleep(TICK / 2)
        line = place_in_running_bot() if pulse[1] == calls else None
        place.value = (line or "").encode()[: LONGEST_PLACE - 1]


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
