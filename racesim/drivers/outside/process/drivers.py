"""The drivers that speak to a bot's process: in JSON to any program, or to a Python bot's host."""

import math
import pickle
import sys
import time
import weakref
from abc import abstractmethod
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from operator import attrgetter, methodcaller
from typing import Any, NoReturn, Self

import msgspec
from msgspec import UNSET

from racesim.drivers.controls import Controls
from racesim.drivers.frame import Scan
from racesim.drivers.interface import Driver, PitService, Sketch, Withdrawal
from racesim.drivers.outside.process import protocol
from racesim.drivers.outside.process.child import Child, ChildError, Wait
from racesim.drivers.outside.process.excerpt import cut_out, info_for, nameless
from racesim.drivers.outside.process.program import Program
from racesim.drivers.outside.process.protocol import Answer, HostAnswer
from racesim.drivers.policies.observation import ray_angles
from racesim.drivers.view import View
from racesim.rules.result import CarResult
from racesim.sim.car import Car
from racesim.support.text import printable
from racesim.support.working_folder import SharedFolder
from racesim.track.model import Track

LOADING_TIME = 30.0  # s, beyond the limit for a call
WARM_UP_STEPS = 500  # in which a bot may overdraw its budget by the limit for a call
HICCUP = 0.25  # s by which it may do so later
CONTROLS = ("steer", "throttle", "brake", "handbrake", "speed", "steering_angle")
QUOTED = 60  # characters of a line that is no answer


@dataclass(frozen=True)
class Patience:
    """In seconds."""

    call: float = 10.0
    budget: float | None = None
    """The most that a step may take, on average."""
    loading: float = LOADING_TIME


class PipedBot(Driver):
    """Whatever goes wrong with its process retires its car, and no other."""

    decoder: msgspec.json.Decoder[Any] = msgspec.json.Decoder(Answer, strict=False)
    _working_folder = SharedFolder()

    def __init__(
        self, program: Program, patience: Patience = Patience(), echoes: bool = True
    ) -> None:
        """If it `echoes`, what it prints goes on to standard error."""
        self._program, self._patience, self._echoes = program, patience, echoes
        self.name = program.manifest.name
        self._child: Child | None = None
        self._failure, self.details = program.failure, program.details
        """A traceback, or a compiler's complaints."""
        self.steps, self.seconds = 0, 0.0
        self._excused = 0.0  # s spent on loading, after the start
        self._allowance = patience.call  # s by which it may overdraw its budget

    def __deepcopy__(self, _: object) -> Self:
        """Another process, which begins afresh."""
        return type(self)(self._program, self._patience, self._echoes)

    @property
    def prints(self) -> str:
        return self._child.prints if self._child else ""

    @property
    def was_killed(self) -> bool:
        return bool(self._child and self._child.was_killed)

    def launch(self) -> None:
        """It is started when it is first needed, unless this has done so."""
        if not (self._child or self._failure):
            try:
                launch = self._program.launch(self._program.command)
                self._child = Child(launch, _echo if self._echoes else None)
                weakref.finalize(self, self._child.stop)
            except ChildError as error:
                self._failure = str(error)

    def drive(self, view: View) -> Controls:
        request = self._request("drive", view)
        began, excused = time.perf_counter(), self._excused
        answer = self._ask(request)
        self.steps += 1
        self.seconds += time.perf_counter() - began - (self._excused - excused)
        if self._patience.budget:
            self._hold_to(self._patience.budget)
        for name in CONTROLS:
            if math.isnan(getattr(answer, name) or 0):
                self._fail(f"its {name} is NaN, as from 0 / 0 or the root of a negative number")
        return self._controls_in(answer, view)

    def pit_command(self, view: View) -> PitService:
        answer, usual = self._ask(self._request("pit", view)), super().pit_command(view)
        asked = {name: getattr(answer, name) for name in usual.__struct_fields__}
        return msgspec.structs.replace(
            usual, **{name: each for name, each in asked.items() if each is not UNSET}
        )

    def shutdown(self) -> None:
        if self._child:
            self._child.stop()

    def _controls_in(self, answer: Answer, view: View) -> Controls:
        steer = answer.steer
        if answer.steering_angle is not None:
            if steer:
                self._fail("its answer has both steer and steering_angle")
            steer = answer.steering_angle / view.car.steer_lock
        throttle, brake, gear = answer.throttle, answer.brake, answer.gear
        if answer.speed is not None:
            if throttle or brake or gear is not None:
                self._fail("its answer has a speed, and also a throttle, a brake or a gear")
            motor = view.controls_for(answer.speed, 0.0)
            throttle, brake, gear = motor.throttle, motor.brake, motor.gear
        return Controls(steer, throttle, brake, gear, answer.pit, answer.handbrake)

    def _hold_to(self, budget: float) -> None:
        overdraft = self.seconds - self.steps * budget
        if overdraft > self._allowance:
            self._fail(f"its steps took longer than the budget of {1000 * budget:g} ms")
        if self.steps == WARM_UP_STEPS:
            self._allowance = max(overdraft, 0) + HICCUP

    @abstractmethod
    def _request(self, kind: str, view: View) -> bytes: ...

    def _ask(self, request: bytes, is_first: bool = False) -> Any:
        self.launch()
        if self._failure or not (child := self._child):
            self._fail(self._failure)
        patience = self._patience
        child.wait = (
            Wait(patience.call + patience.loading, "load")
            if is_first
            else Wait(patience.call, "answer")
        )
        try:
            child.send(request)
            answer = self._receive(child)
        except ChildError as error:
            self._fail(str(error))
        child.wait = None
        for name, value in answer.log.items():
            self.log(name, math.nan if value is None else value)
        if answer.error is not None:
            self._fail(answer.error)
        return answer

    def _receive(self, child: Child) -> Any:
        line = child.receive()
        try:
            return protocol.decode(line, self.decoder)
        except msgspec.ValidationError as error:
            self._fail(f"its answer is wrong: {error}")
        except (msgspec.DecodeError, UnicodeError, RecursionError):
            text = line[:QUOTED].decode(errors="replace").strip()
            self._fail(
                f"it wrote {text!r}, which is no line of JSON; print to standard error instead"
            )

    def _fail(self, cause: str) -> NoReturn:
        self._failure = self._failure or cause
        if self._child:
            self._child.stop()
        elif self._echoes:
            _echo(self.details.encode())
        raise Withdrawal(self._failure)


def _echo(printed: bytes) -> None:
    lines = printed.decode(errors="replace").replace("\r", "").split("\n")
    print("\n".join(map(printable, lines)), end="", file=sys.stderr, flush=True)


class JsonBot(PipedBot):
    def __init__(
        self, program: Program, patience: Patience = Patience(), echoes: bool = True
    ) -> None:
        super().__init__(program, patience, echoes)
        manifest = program.manifest
        self.ray_angles = ray_angles(manifest.rays.count, manifest.rays.field_of_view).tolist()
        lidar = manifest.scan
        scan = Scan(ray_angles(lidar.count, lidar.field_of_view), lidar.max_range, lidar.mount)
        self._readers: dict[str, Callable[[View], Any]] = {
            name: attrgetter(name) for name in manifest.readings
        }
        self._readers |= (
            {"scan": methodcaller("scan", *scan)} if "scan" in manifest.readings else {}
        )
        self._has_raced = False

    def new_race(self, view: View) -> None:
        if self._has_raced:  # a process is told of one race only
            self.shutdown()
            self._child, self._failure = None, self._program.failure
        self._has_raced = True
        start = protocol.start_message(view, nameless(view.track), int(self.rng.integers(2**31)))
        self._ask(protocol.encode(start | {"scan": self._program.manifest.scan}), is_first=True)

    def sketch(self, view: View) -> Sketch:
        if view.status != "running":
            return Sketch()
        answer = self._ask(self._request("sketch", view))
        return Sketch(answer.label, answer.target_speed, answer.points, answer.lines)

    def end_race(self, result: CarResult) -> None:
        with suppress(Withdrawal):  # it may well end as soon as it has read this
            self._ask(protocol.encode({"type": "end", "result": result}))

    def _request(self, kind: str, view: View) -> bytes:
        readings = {name: read(view) for name, read in self._readers.items()}
        return protocol.encode({"type": kind, **readings})


class HostedBot(PipedBot):
    """A Python bot, whose hooks are called in `race/host.py`. Its answers are never unpickled."""

    decoder = msgspec.json.Decoder(HostAnswer)
    _is_loaded, _stuck_at = False, ""

    def load(self) -> None:
        """Wait for it, to learn its name. A failure is raised again by each later call."""
        if not self._is_loaded:
            self._is_loaded, self._loading = True, Wait(self._patience.loading, "load its kernels")
            with suppress(Withdrawal):
                self.name = self._ask(_pickled("load"), is_first=True).name or self.name

    def new_track(self, track: Track, car: Car) -> None:
        self.load()
        self._ask(_pickled("track", nameless(track), car, self.rng.bit_generator.state))

    def new_race(self, view: View) -> None:
        self._ask(_pickled("race", info_for(view), cut_out(view)))

    def end_race(self, result: CarResult) -> None:
        self._ask(_pickled("end", result))

    def shutdown(self) -> None:
        if self._stuck_at and not self._failure:  # only Ctrl-C breaks into a call like this
            _echo(f"Stopped in {self._stuck_at}\n".encode())
            self._stuck_at = ""
        with suppress(Withdrawal):
            if self._child and self._is_loaded and sys.exception() is None:
                self._ask(_pickled("shutdown"))
        super().shutdown()

    def _request(self, kind: str, view: View) -> bytes:
        return _pickled(kind, cut_out(view))

    def _receive(self, child: Child) -> Any:
        call, self._stuck_at, paused_at = child.wait, "", 0.0
        while (answer := super()._receive(child)).note is not None:
            self._stuck_at = answer.note or self._stuck_at
            if answer.is_loading is not None and call and call.what != "load":
                child.wait, now = self._loading if answer.is_loading else call, time.perf_counter()
                self._excused += now - paused_at if paused_at else 0.0
                paused_at = now if answer.is_loading else 0.0
        self.details, self._stuck_at = answer.traceback or self.details, ""
        return answer

    def _fail(self, cause: str) -> NoReturn:
        is_stuck = self._stuck_at and "within" in cause
        super()._fail(f"{cause}; it was in {self._stuck_at}" if is_stuck else cause)


def _pickled(*request: object) -> bytes:
    return pickle.dumps(request)


def piped(program: Program, patience: Patience = Patience(), echoes: bool = True) -> PipedBot:
    return (HostedBot if program.manifest.python else JsonBot)(program, patience, echoes)
