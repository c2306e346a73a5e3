"""The course of an SCR session: handshake, states and actions, restart and shutdown."""

import logging
import math

from racesim.drivers.controls import Controls
from racesim.drivers.interface import Driver, Restart, Withdrawal
from racesim.drivers.outside.scr import wire
from racesim.drivers.outside.scr.port import Link, Port
from racesim.drivers.outside.scr.readings import readings
from racesim.drivers.view import View
from racesim.sim.car import Car
from racesim.sim.state import STEP
from racesim.track.model import Track

FULL_LOCK = math.radians(21)  # what a client means by steering of 1, whatever our car's lock
CLUTCH_BITE = 3.0  # share of the torque passed, for each unit of pedal let up
FIRST_STATE = -1.0  # s of race time
REAL_TIME_WAIT = 0.01  # s for an answer
FOCUS_INTERVAL, WIDEST_FOCUS = 1.0, 90  # s of race time, and degrees

log = logging.getLogger(__name__)


class Scr(Driver):
    name = "scr"
    races_again = False
    """If so, its client is not shut down at the end, but told to restart for the next race."""

    def __init__(self, link: Link = Link()) -> None:
        self._link, self.port = link, Port(link)
        self._degrees: list[float] | None = None
        self.notice = f"Waiting for an SCR client on UDP {self.port.address}"

    def new_track(self, track: Track, car: Car) -> None:
        """A client that is here already is left from a race which has been restarted."""
        self.port.dismiss(wire.RESTART)
        self._degrees, self._action = None, wire.ClientAction()
        self._next_focus, self._missed = -math.inf, 0

    def new_race(self, view: View) -> None:
        self._on_grid, self._has_sent_state = view, False
        log.warning(self.notice)

    def is_connected(self, patience: float = 0.0) -> bool:
        """Whether a client has said hello, or does within some seconds."""
        self._degrees = self._degrees or self.port.greet(patience)
        return self._degrees is not None

    def drive(self, view: View) -> Controls:
        if not self.is_connected(self._link.patience):
            address, seconds = self.port.address, self._link.patience
            raise Withdrawal(f"no client came to {address} within {seconds:g} s")
        if view.time >= FIRST_STATE:
            self._send_state(view)
            self._action = self._await_action()
        action = self._action
        if int(action.meta) == 1:
            raise Restart
        return Controls(
            steer=_clamp(action.steer, -1) * FULL_LOCK / view.car.steer_lock,
            throttle=_clamp(action.accel, 0) * _clamp(CLUTCH_BITE * (1 - action.clutch), 0),
            brake=action.brake,
            gear=int(action.gear),
        )

    def shutdown(self) -> None:
        if self._degrees and not self._has_sent_state:
            self._send_state(self._on_grid)  # snakeoil fails on a shutdown before its first state
        if not self.races_again:
            self.dismiss()

    def dismiss(self) -> None:
        self.port.dismiss(wire.SHUTDOWN)
        self.port.close()

    def _send_state(self, view: View) -> None:
        state = readings(view, self._degrees or (), self._focus(view), self._on_grid.progress)
        self.port.send(wire.write_state(state))
        self._has_sent_state = True

    def _focus(self, view: View) -> int | None:
        degrees = int(self._action.focus)
        if abs(degrees) > WIDEST_FOCUS or view.time < self._next_focus:
            return None
        self._next_focus = view.time + FOCUS_INTERVAL - STEP / 2
        return degrees

    def _await_action(self) -> wire.ClientAction:
        link = self._link
        action = next(self.port.actions(REAL_TIME_WAIT if link.real_time else link.timeout), None)
        self._missed = 0 if action else self._missed + 1
        if not action and (not link.real_time or self._missed * STEP > link.timeout):
            address = self.port.address
            raise Withdrawal(f"the client on {address} was silent for {link.timeout:g} s")
        # Late answers would otherwise queue up, and the car be driven ever further in the past.
        backlog = self.port.actions(0.0) if link.real_time else ()
        for newer in backlog:
            action = action if action and action.meta else newer
        return action or self._action


def _clamp(value: float, low: float) -> float:
    return max(low, min(1.0, value))
