"""Whether a car could have driven a lap, judged by the lap's trace.

The car gets the benefit of the doubt: an empty tank, new tires, a dry road and the best gear.
"""

import math
from collections.abc import Sequence

import numpy as np

from racesim.game.venue import Venue
from racesim.jit.records import Array
from racesim.sim.body import GRASS_RESISTANCE, ROLLING_RESISTANCE
from racesim.sim.car import pack_car
from racesim.sim.dynamic import AXLE_MASS, REAR_GRIP
from racesim.sim.fit import race_size
from racesim.sim.road import road_of
from racesim.sim.state import GRAVITY, STEP
from racesim.track.geometry import Floats, Indices

TICK = 0.001  # s and m, to which a trace is rounded
FEWEST_MARKS = 10
INTERVALS, THINNING = (0.1, 0.25), 1 / 1500  # s between marks; and more for each s of a long lap
DENTED_DRAG = 2.0  # times that of a whole car
# These are at full size.
# s over which a speed is measured. A short stride shows a jump, and a long one drowns the ticks.
POWER_STRIDES, GRIP_STRIDE = (0.1, 0.3), 0.2
SPARE_POWER, SPARE_GRIP = 0.3, 0.5  # m/s that a whole lap may owe to neither engine nor tires
WALL_SWING = 0.5  # m/s more in a stride beside a wall, which can swing a car and shove it
SUDDEN_SLOWING = 12.0  # m/s from one mark to the next: full braking, and a brush with a wall
KNOCKS = 6  # strides of a lap in which it may have run into traffic or an obstacle


class Scrutiny:
    def __init__(self, venue: Venue, time: float, trace: Sequence[Sequence[float]]) -> None:
        """A mark of the `trace` has seconds into the lap, meters along it, x, y and yaw."""
        self._track, self._car, self._time = venue.track, venue.car, time
        self._slips = venue.physics == "dynamic"
        self._tempo = math.sqrt(race_size(venue.track, [venue.car]))
        self._reach = math.hypot(venue.car.length, venue.car.width) / 2
        marks = np.array(trace[:-1] if trace[-1] == trace[-2] else trace)
        self._times, self._distances, x, y, self._yaws = marks.T
        self._places = x + 1j * y
        # Where tires cannot slip, it is the rear axle that grip limits, and the nose swings.
        arm = 0.0 if self._slips else venue.car.rear_arm
        self._path = self._places - arm * np.exp(1j * self._yaws)

    def objection(self) -> str | None:
        """Why the lap is impossible, in words."""
        if not self._has_even_marks():
            return "its clock does not run as racesim's does"
        if not self._keeps_to_road():
            return "it leaves the road"
        if not self._takes_its_time():
            return "its time is not that of its lap"
        if not self._enters_plausibly():
            return "it starts faster than the car can go"
        if max(map(self._beyond_power, POWER_STRIDES)) > SPARE_POWER * self._tempo:
            return "it gathers speed faster than the engine allows"
        if self._beyond_grip() > SPARE_GRIP * self._tempo:
            return "it turns or brakes harder than the tires allow"
        return None

    def _has_even_marks(self) -> bool:
        """They are whole steps apart, and only the last may come early."""
        if len(self._times) < FEWEST_MARKS or self._times[0] < 0:
            return False
        steps = (self._times - self._times[0]) / STEP
        *gaps, last = np.diff(steps.round())
        is_whole = abs(steps - steps.round()).max() < 2 * TICK / STEP
        is_close = INTERVALS[0] - TICK < gaps[0] * STEP < INTERVALS[1] + THINNING * self._time
        return bool(is_whole and is_close and len(set(gaps)) == 1 and 0 < last <= gaps[0])

    def _keeps_to_road(self) -> bool:
        """Halfway between marks too, or it could hop over to another part of the lap."""
        distances = np.append(self._distances, _middles(self._distances))
        where = self._from_center(distances, np.append(self._places, _middles(self._places)))
        road = np.asarray(road_of(self._track))[self._samples(distances)]
        cut_corners = np.append(np.zeros_like(self._times), abs(np.diff(self._places)) / 4)
        slack = self._reach + road["apron"] + cut_corners
        left = np.maximum(road["left_width"], road["pit_high"]) + slack
        right = np.minimum(-road["right_width"], road["pit_low"]) - slack
        return bool(((right < where.imag) & (where.imag < left) & (abs(where.real) < slack)).all())

    def _takes_its_time(self) -> bool:
        """From the line, or from the grid as the oldest records do, and back to the line."""
        distances = self._distances + self._from_center(self._distances, self._places).real
        began, doubt = self._crossing(distances[:2], self._times[:2])
        if distances[0] > 0 and began < -doubt:
            return False
        past_line = distances - self._track.length
        ended, doubt = self._crossing(past_line[:-3:-1], self._times[:-3:-1])
        return bool(past_line[-1] > -2 * TICK and abs(ended - self._time) <= doubt)

    def _crossing(self, past_line: Floats, times: Floats) -> tuple[float, float]:
        """When two marks, the nearer first, put the car on the line; and how far out that is."""
        seconds = times[1] - times[0]
        speed = max(TICK, (past_line[1] - past_line[0]) / seconds)
        lag = past_line[0] / speed
        meters_out = abs(lag * seconds) * self._car.grip * GRAVITY + 2 * TICK
        return times[0] - lag, 2 * TICK + min(STEP, meters_out / speed)

    def _enters_plausibly(self) -> bool:
        """No earlier mark accounts for its first speed, so its top speed and its next must."""
        car = self._car
        first, second = abs(np.diff(self._places[:3])) / np.diff(self._times[:3])
        most = min(second, car.redline_speed(len(car.gears)))
        return bool(first < most + SUDDEN_SLOWING * self._tempo)

    def _beyond_power(self, stride: float) -> float:
        """The m/s that it gains in the lap, and that the engine cannot have given it."""
        turns = np.diff(np.unwrap(self._yaws))
        arcs = abs(np.diff(self._path)) / np.sinc(turns / math.tau)
        marks = self._marks_every(stride)
        gaps = np.diff(self._times[marks])
        speeds = np.diff(np.append(0, arcs.cumsum())[marks]) / gaps
        on_the_way = np.linspace(speeds[:-1], speeds[1:], 5)
        pulls = np.max([self._pull(each) for each in on_the_way], axis=0)
        swings = WALL_SWING * self._tempo * self._is_by_wall(marks)
        return (np.diff(speeds) - pulls * _middles(gaps) - swings - _rounding(gaps)).clip(0).sum()

    def _pull(self, speeds: Floats) -> Floats:
        """The most m/s² from the engine, less what the air and the road take."""
        car = self._car
        overshoot = STEP * car.grip * GRAVITY  # m/s past the red line, before the engine cuts out
        force = np.maximum(car.drive_forces(speeds), car.drive_forces(speeds - overshoot))
        force -= car.drag * speeds**2 + ROLLING_RESISTANCE * GRAVITY * car.mass
        return force / (car.mass * (1 + 2 * AXLE_MASS if self._slips else 1))

    def _beyond_grip(self) -> float:
        """The same for the changes in its velocity that the tires cannot have made."""
        car, marks = self._car, self._marks_every(GRIP_STRIDE)
        gaps = np.diff(self._times[marks])
        velocities, seconds = np.diff(self._path[marks]) / gaps, _middles(gaps)
        speeds = np.maximum(abs(velocities[1:]), abs(velocities[:-1]))

        rough = GRASS_RESISTANCE * GRAVITY + pack_car(car)[0].gravel_damping * speeds
        ground = np.where(self._reaches(self._track.widths, marks), rough, 0.0)
        air = DENTED_DRAG * car.drag * speeds**2 / car.mass
        slowing = (air + ground + ROLLING_RESISTANCE * GRAVITY) * seconds
        change = np.diff(velocities) * np.exp(-1j * np.angle(_middles(velocities)))
        by_tires = abs(change + np.clip(-change.real, 0, slowing))

        surfaces = road_of(self._track)["grip"][self._samples(self._distances[marks])]
        friction = car.grip * _most_nearby(surfaces) * (REAR_GRIP if self._slips else 1)
        grip = friction * (GRAVITY + car.downforce * speeds**2 / car.mass)
        beyond = (by_tires - grip * seconds - _rounding(gaps))[~self._is_by_wall(marks)]
        return np.sort(beyond.clip(0))[:-KNOCKS].sum()

    def _marks_every(self, seconds: float) -> Indices:
        """And the last."""
        every = max(1, round(seconds * self._tempo / (self._times[1] - self._times[0])))
        return np.append(np.arange(0, len(self._times) - 1, every), -1)

    def _is_by_wall(self, marks: Indices) -> Array:
        """A map's own walls may stand anywhere beyond the road's borders."""
        return self._reaches(
            self._track.widths if self._track.walls else self._track.barriers, marks
        )

    def _reaches(self, edges: Floats, marks: Indices) -> Array:
        """For each three of the marks in a row, whether the car may have been out so far."""
        offsets = self._from_center(self._distances, self._places).imag
        edge = edges[self._samples(self._distances), (offsets < 0).astype(int)]
        count = np.cumsum(abs(offsets) + self._reach > edge)
        return count[marks[2:]] > np.append(0, count)[marks[:-2]]

    def _samples(self, distances: Floats) -> Indices:
        return (distances // self._track.spacing).astype(int) % len(self._track.centerline)

    def _from_center(self, distances: Floats, places: Array) -> Array:
        """Each place as meters ahead of the center line at its distance + i meters to the left."""
        track, road = self._track, road_of(self._track)
        centers, tangents = (
            np.interp(distances, track.distances, road[name], period=track.length)
            for name in ("center", "tangent")
        )
        return (places - centers) / tangents


def _middles(figures: Array) -> Array:
    return (figures[1:] + figures[:-1]) / 2


def _most_nearby(figures: Floats) -> Floats:
    """Of each three in a row."""
    return np.max([figures[:-2], figures[1:-1], figures[2:]], axis=0)


def _rounding(gaps: Floats) -> Floats:
    """The m/s by which it may put out a change of speed."""
    return TICK * (1 / gaps[1:] + 1 / gaps[:-1])
