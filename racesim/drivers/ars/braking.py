"""Corner speeds from nodes a meter apart, and braking points learned corner by corner."""

import numpy as np
from scipy.ndimage import minimum_filter1d, uniform_filter1d

from racesim.drivers.skills.lanes import OWN, Lanes, Line, Profile
from racesim.drivers.skills.pace import FLAT_OUT, corner_speeds
from racesim.race.view import View
from racesim.sim.state import GRAVITY
from racesim.track.geometry import Floats

NODE_SPACING = 1.0  # m
APEX_REACH = 60  # nodes either way in which a corner's apex is the slowest
FIRST_BRAKING = 0.55  # how hard it dares to slow at first, as a share of its cornering grip
BRAKING_RANGE = (0.15, 3.0)
BOLDER, WARIER = 1.22, 0.88  # what one corner's experience does to its braking
KEEPING_UP = 2.2  # m/s over the planned speed: any less, and the braking was easy
STRUGGLING = 3.5  # m/s over the planned speed: any more, and it only just made the corner
OVERSHOOT = 1.2  # m/s over a corner's speed at its apex
LEAST_BRAKING_ROOM = 0.3  # share of its braking left at full cornering


class Braking:
    """It is never told what the brakes can do: each corner has a deceleration that it tries out."""

    def __init__(self, view: View, lanes: Lanes, confidence: float, learns: bool) -> None:
        self._lanes, self._learns = lanes, learns
        self._grip = view.car.grip * GRAVITY
        count = round(view.track.length / NODE_SPACING)
        self._spacing = view.track.length / count
        nodes = [_nodes(line, count) for line in lanes.lines]
        self._steps = [steps for steps, _ in nodes]
        self._corner_speeds = [
            corner_speeds(angles / steps, view.car, confidence) for steps, angles in nodes
        ]
        self._apexes = _find_apexes(self._corner_speeds[OWN])
        self._corner_of = np.searchsorted(self._apexes, np.arange(count)) % len(self._apexes)
        self.boldness = np.full(len(self._apexes), FIRST_BRAKING)
        self.speeds = self._plan()
        self._corner = self._corner_at(view)
        self._worst_excess, self._braked = 0.0, False

    def observe(self, view: View, planned: float, undisturbed: bool) -> None:
        """Watch how the approach goes, and draw the lesson at the apex."""
        excess = view.speed - planned
        corner = self._corner_at(view)
        if corner == self._corner:
            if undisturbed and view.brake > 0:
                self._worst_excess, self._braked = max(self._worst_excess, excess), True
            return
        if self._learns and self._braked:
            overshot = excess > OVERSHOOT or view.wheels_off > 0 or self._worst_excess > STRUGGLING
            self._revise(WARIER if overshot else BOLDER if self._worst_excess < KEEPING_UP else 1)
        self._corner, self._worst_excess, self._braked = corner, 0.0, False

    def _revise(self, factor: float) -> None:
        self.boldness[self._corner] = np.clip(self.boldness[self._corner] * factor, *BRAKING_RANGE)
        self.speeds = self._plan()

    def _corner_at(self, view: View) -> int:
        return self._corner_of.item(int(view.distance / self._spacing) % len(self._corner_of))

    def _plan(self) -> Profile:
        slowing = self.boldness[self._corner_of] * self._grip
        plans = []
        for steps, limits in zip(self._steps, self._corner_speeds, strict=True):
            # Where the first plan corners hard, the second leaves the tires less to brake with.
            cornering = (_slow_in_time(limits, slowing * steps) / limits) ** 2
            room = np.sqrt(np.maximum(1 - cornering**2, LEAST_BRAKING_ROOM**2))
            plans.append(_slow_in_time(limits, slowing * room * steps))
        return Profile(self._lanes, plans)


def _nodes(line: Line, count: int) -> tuple[Floats, Floats]:
    """The length of a line from each node to the next, and the angle that it turns there."""
    places = np.arange(count) * len(line.steps) / count
    samples = np.arange(len(line.steps))
    steps = np.interp(places, samples, line.steps, period=len(samples)) * len(samples) / count
    return steps, steps * np.interp(places, samples, line.curvature, period=len(samples))


def _find_apexes(speeds: Floats) -> np.ndarray:
    smooth = uniform_filter1d(speeds, 5, mode="wrap")
    slowest = (smooth == minimum_filter1d(smooth, 2 * APEX_REACH, mode="wrap")) & (
        speeds < FLAT_OUT / 2
    )
    slowest[smooth.argmin()] = True
    return np.flatnonzero(slowest)


def _slow_in_time(limits: Floats, work: Floats) -> Floats:
    """The most speed at each node from which every limit ahead can be met.

    Braking takes `2 × work` off the square of the speed at each node, so speed falls ever faster,
    and most of it goes in the last meters.
    """
    shed = 2 * (np.tile(work, 2).cumsum() - np.tile(work, 2))
    reachable = np.minimum.accumulate((np.tile(limits, 2) ** 2 + shed)[::-1])[::-1] - shed
    return np.sqrt(reachable[: len(limits)])
