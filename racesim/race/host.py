"""The process in which a Python bot or a policy runs apart. `HostedBot` is its other end."""

import logging
import os
import pickle
import sys
import threading
import time
from pathlib import Path
from typing import Any, BinaryIO

import msgspec
import numpy as np

from racesim.drivers.frame import RaceInfo
from racesim.drivers.interface import NO_FAULTS, Driver
from racesim.drivers.outside.bot_file import load_bot, place_in_running_bot
from racesim.drivers.outside.process.excerpt import paste
from racesim.drivers.outside.process.loading_time import LoadingWatch
from racesim.drivers.outside.process.protocol import HOME, HostAnswer
from racesim.drivers.view import View, view_of
from racesim.race.guard import Guard
from racesim.rules.result import CarResult
from racesim.sim.car import Car
from racesim.sim.state import AUTOMATIC
from racesim.support.errors import InputError, describe_error
from racesim.support.streams import STDERR, STDOUT
from racesim.track.model import Track

LONG_CALL = 0.04  # s after which the line that a call stands at is told
LARGEST = 1e300  # JSON has no infinity
MISSING = ("ModuleNotFoundError", "FileNotFoundError")
ADVICE = ". A confined bot sees only its own file or folder: enter its folder, or add --trust"


class Host:
    """Each public method answers the request of its name."""

    def __init__(self, file: Path, answers: BinaryIO) -> None:
        self._file, self._answers, self._writing = file, answers, threading.Lock()
        self._calls = 0

    def load(self) -> HostAnswer:
        try:
            self._guard = Guard(_driver_in(self._file), self._file.name)
        except InputError as error:
            return HostAnswer(error=str(error).replace(f"{self._file.parent}{os.sep}", "", 1))
        return HostAnswer(name=str(self._guard.driver.name))

    def track(self, track: Track, car: Car, rng_state: dict[str, Any]) -> None:
        rng = np.random.default_rng()
        rng.bit_generator.state = rng_state
        self._layout: dict[str, Any] = {
            "track": track,
            "ray_angles": (self._guard.prepare(track, car, rng),),
        }

    def race(self, info: dict[str, Any], cutting: tuple[Any, ...]) -> None:
        self._info = RaceInfo(**info, **self._layout)
        self._guard.start(self._view(cutting))

    def drive(self, cutting: tuple[Any, ...]) -> HostAnswer:
        *pedals, gear, pit = self._guard.orders(self._view(cutting))[:6]
        steer, throttle, brake, handbrake = map(_finite, pedals)
        return HostAnswer(
            steer, throttle, brake, handbrake, gear=None if gear == AUTOMATIC else gear, pit=pit
        )

    def pit(self, cutting: tuple[Any, ...]) -> HostAnswer | None:
        if service := self._guard.service(self._view(cutting)):
            return HostAnswer(
                fuel=_finite(service.fuel), repair=_finite(service.repair), tires=service.tires
            )
        return None

    def end(self, result: CarResult) -> None:
        self._guard.call(self._guard.driver.end_race, result)

    def shutdown(self) -> None:
        self._guard.call(self._guard.driver.shutdown)

    def serve(self, kind: str, *arguments: Any) -> None:
        self._calls += 1  # it is odd during a call
        try:
            answer = getattr(self, kind)(*arguments) or HostAnswer()
        except NO_FAULTS as error:  # here only the bot can have raised it
            answer = HostAnswer(error=describe_error(error))
        if answer.error is None:
            guard = self._guard
            answer.error, answer.traceback, answer.log = (
                guard.error,
                guard.account,
                guard.driver._channels,
            )
            if guard.place:  # without the line's code, since an error may be published
                answer.error = f"{guard.place}: {guard.error}"
        if (
            answer.error
            and self._file.is_relative_to(HOME)
            and any(each in answer.error for each in MISSING)
        ):
            answer.error += ADVICE
        self._calls += 1
        self._send(answer)

    def tell_where_stuck(self) -> None:
        told = None
        while True:
            calls = self._calls
            time.sleep(LONG_CALL)
            place = calls % 2 and calls == self._calls and place_in_running_bot()
            if place and told != (calls, place):
                told = calls, place
                self._send(HostAnswer(note=place))

    def tell_of_loading(self, is_loading: bool) -> None:
        self._send(HostAnswer(note="", is_loading=is_loading))

    def _view(self, cutting: tuple[Any, ...]) -> View:
        return view_of(paste(self._info, cutting), 0)

    def _send(self, answer: HostAnswer) -> None:
        with self._writing:
            self._answers.write(msgspec.json.encode(answer) + b"\n")
            self._answers.flush()


def _driver_in(file: Path) -> Driver:
    if file.suffix == ".py":
        return load_bot(file)
    from racesim.drivers.policies.onnx_file import is_policy, load_policy  # a bot needs none of it

    return load_policy(file) if is_policy(file) else load_bot(file)


def _finite(number: float) -> float:
    return max(-LARGEST, min(LARGEST, number))


def main() -> None:
    """The pipes move to other descriptors, out of the way of the bot's `print` and `input`."""
    requests, answers = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(STDOUT), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(STDERR, STDOUT)
    sys.stdout = sys.stderr = open(STDERR, "w", 1, "utf-8", "replace", closefd=False)  # noqa: SIM115
    logging.getLogger("racesim").setLevel(logging.CRITICAL)  # faults go into the answers
    host = Host(Path(sys.argv.pop()), answers)
    sys.meta_path.insert(0, LoadingWatch(host.tell_of_loading))
    threading.Thread(target=host.tell_where_stuck, daemon=True).start()
    while requests.peek(1):
        host.serve(*pickle.load(requests))
    sys.stderr.flush()
    os._exit(0)  # the bot's own threads must not keep it alive


if __name__ == "__main__":
    main()
