"""How fast a car can take a line, and working the pedals to hold such a speed."""

import math
from dataclasses import dataclass

import numpy as np

from racesim.drivers.skills.handling import grip_limit
from racesim.race.view import View
from racesim.sim.car import Car
from racesim.sim.state import GRAVITY
from racesim.track.geometry import Floats

FLAT_OUT = 223.0  # m/s (500 mph): no limit at all
SPEED_RESPONSE = 0.15  # s in which to close an error in speed
LEAST_PEDAL_GRIP = 0.12  # share of the grip that cornering always leaves to the pedals


@dataclass(frozen=True)
class Daring:
    """The shares of its grip that a driver plans to use."""

    cornering: float
    braking: float

    def less(self, margin: float) -> "Daring":
        return Daring((1 - margin) * self.cornering, (1 - margin) * self.braking)


def corner_speeds(curvature: Floats, car: Car, share: float) -> Floats:
    """Where a share of the grip, which downforce raises with speed, just holds the curve."""
    friction = share * car.grip
    unaided = abs(curvature) - friction * car.downforce / car.laden_mass(car.tank)
    return np.sqrt(friction * GRAVITY / np.maximum(unaided, friction * GRAVITY / FLAT_OUT**2))


def speed_limits(curvature: Floats, steps: Floats, car: Car, daring: Daring) -> Floats:
    """The corner speeds round a lap, lowered to within braking distance of every slower one."""
    squares = (corner_speeds(curvature, car, daring.cornering) ** 2).tolist()
    bends, lengths = abs(curvature).tolist(), steps.tolist()
    mass = car.laden_mass(car.tank)
    slowest = int(np.argmin(squares))
    for sample in range(slowest - 1, slowest - len(squares), -1):
        ahead = squares[sample + 1]
        grip = car.grip * (GRAVITY + car.downforce * ahead / mass)
        cornering = max(bends[sample], bends[sample + 1]) * ahead / (daring.cornering * grip)
        tires = daring.braking * grip * math.sqrt(max(0.0, 1 - cornering**2))
        slowing = min(tires, daring.braking * car.brake_force / mass) + car.drag * ahead / mass
        squares[sample] = min(squares[sample], ahead + 2 * slowing * lengths[sample])
    return np.sqrt(squares)


class Pedals:
    """Holds a speed with the grip that cornering leaves over."""

    def __init__(self, car: Car) -> None:
        self._car = car
        top_speed = math.ceil(min(FLAT_OUT, car.redline_speed(len(car.gears))))
        self._drive_forces = [max(1.0, car.drive_force(speed)) for speed in range(top_speed + 1)]

    def pedal(self, view: View, target: float, curvature: float) -> float:
        """From −1, full brake, to 1, full throttle. `curvature` is the curve being steered."""
        car, speed = self._car, view.speed
        mass, grip = car.laden_mass(view.fuel), grip_limit(view, car)
        cornering = curvature * speed * speed / grip
        spare = grip * math.sqrt(max(LEAST_PEDAL_GRIP**2, 1 - cornering * cornering))
        wanted = (target - speed) / SPEED_RESPONSE + car.drag * speed * speed / mass
        if wanted >= 0:
            force = self._drive_forces[min(int(abs(speed)), len(self._drive_forces) - 1)]
            return min(wanted, spare) * mass / force
        # A car that is running wide cannot save the corner by steering: it has to slow down.
        spare = max(spare, min(1.0, abs(cornering) - 1) * grip)
        return max(wanted, -spare) * mass / car.brake_force
