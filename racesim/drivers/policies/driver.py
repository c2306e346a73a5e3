"""A policy behind the wheel in a race."""

from collections.abc import Callable

from numpy.typing import ArrayLike

from racesim.drivers.controls import Controls
from racesim.drivers.interface import Driver
from racesim.drivers.policies.actions import aided_controls, read_actions
from racesim.drivers.policies.senses import Observation, Senses
from racesim.drivers.view import View, at_full_size
from racesim.sim.state import STEP

Policy = Callable[[Observation], ArrayLike]


class SensingDriver(Driver):
    """It sees and acts as an agent does in an environment with these senses."""

    def __init__(self, policy: Policy, senses: Senses) -> None:
        self.policy, self.senses = policy, senses
        self.ray_angles = senses.ray_angles.tolist()
        self._steer = self._pedal = 0.0

    def act(self, observation: Observation) -> ArrayLike:
        return self.policy(observation)

    def forget(self) -> None:
        """Clear what `act` has kept from earlier steps, if anything."""

    def new_race(self, view: View) -> None:
        self.forget()

    def drive(self, view: View) -> Controls:
        senses = self.senses
        if view.time < 0:
            return Controls()  # an episode has no countdown
        if round(view.time / STEP) % senses.action_repeat == 0:
            action = self.act(senses.observe(view))
            self._steer, self._pedal = read_actions(action, 1, senses.discrete)[0].tolist()
        if senses.aids:
            view, is_dynamic = at_full_size(view), view.physics == "dynamic"
            return Controls(*aided_controls(view, view.car, self._steer, self._pedal, is_dynamic))
        return Controls(self._steer, throttle=self._pedal, brake=-self._pedal)
