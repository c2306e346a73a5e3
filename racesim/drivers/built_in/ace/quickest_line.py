"""The line of least lap time for a car, by optimal control.

The unknowns are the offset and the squared speed at each knot. The car is a point with the real
one's grip, downforce, drag and engine. A primal-dual interior-point method finds them, taking
Gauss-Newton steps in which each edge of the line involves only the knots round it.
"""

from typing import NamedTuple

import numpy as np

from racesim.drivers.built_in.ace.dual import Dual
from racesim.sim.body import ROLLING_RESISTANCE
from racesim.sim.car import Car
from racesim.sim.state import GRAVITY
from racesim.track import geometry
from racesim.track.filters import blurred
from racesim.track.geometry import Floats
from racesim.track.ground import footing_of
from racesim.track.knots import Knots, eased, knots_between
from racesim.track.model import Track
from racesim.track.ring import Ring, step_share

MOST_ROUNDS = 50
FIRST_BARRIER, LAST_BARRIER = 1e-2, 2e-5  # s that keeping off each limit is worth
BARRIER_FALL = 0.25  # what a whole step multiplies it by
SETTLED = 1e-3  # share of the lap time: a round that changes it less is the last
STEP_SHARE = 0.9  # of the way to a limit that one round may go
LEAST_KEPT = 0.3  # share of a slack that is left after a round, however far that went
LONGEST_STEP = 1.5  # m: beyond that the linear model of the curvature fails
FIRST_GRIP_USE, WIDEST_FIRST_TURN = 0.6, 300.0  # and m: for the speeds that it starts from
FIRST_PUSH = 3.0  # m/s² at which those speeds rise and fall
FIRST_ROOM = 0.1  # share of the way from the first line to the middle, to start clear of the bounds
LEAST_SLACK = 0.2  # that a limit starts with, even if it is broken
STRIDE_SMOOTHNESS = 0.04  # s for each sample left out, or the filled-in curvature would overshoot
ENGINE_SPEEDS = np.arange(0.0, 240.0, 0.25)  # m/s
GEAR_BLUR = 12  # of those speeds, over which the steps between gears are smoothed

# An edge's unknowns, where the offset of its first knot is number 0 and that knot's speed 1.
STENCIL = np.array([-2, 0, 2, 4, 1, 3])
OFFSETS, SQUARED_SPEEDS = slice(0, None, 2), slice(1, None, 2)
BOUNDS = slice(-2, None)  # among the limits; the others are the car's


class Edges(NamedTuple):
    """The lap, from each knot to the next."""

    time: Dual
    limits: list[Dual]  # each must be negative
    grip_uses: list[Dual]  # the first limit is the sum of their squares, less 1
    roughness: Dual  # half its square is added to the time
    time_bends: list[Floats]  # rows of J, for the time's second derivatives as JᵀJ


class Problem:
    def __init__(self, track: Track, knots: Knots, car: Car, smoothness: float) -> None:
        self._knots = knots
        self._smoothness = np.hypot(smoothness, STRIDE_SMOOTHNESS * (knots.strides - 1))
        self._after = knots.neighbors[2]
        mass = car.laden_mass(car.tank)
        self._drag, self.grip = car.drag / mass, car.grip * GRAVITY
        self._air_grip = car.grip * car.downforce / mass
        surface = footing_of(track.surfaces)[0]
        self._surface = surface[knots.samples]
        usual_grip = np.median(surface) * (self.grip + self._air_grip * ENGINE_SPEEDS**2)
        traction = car.traction * usual_grip
        pull = np.minimum(car.drive_forces(ENGINE_SPEEDS) / mass, traction)
        self._first_top_speed = FIRST_GRIP_USE * car.redline_speed(len(car.gears))
        self._pull = blurred(pull, GEAR_BLUR, "clip")
        self._pull_slope = np.gradient(self._pull, ENGINE_SPEEDS)

    def gentle_squared_speeds(self, offsets: Floats) -> Floats:
        """To start from: well within the car's limits."""
        turns, spans = self._knots.shape(offsets)[:2]
        bends = np.maximum(abs(turns / spans), 1 / WIDEST_FIRST_TURN)
        most = FIRST_GRIP_USE * self.grip * self._surface / bends
        return np.minimum(eased(most, 2 * FIRST_PUSH * spans), self._first_top_speed**2)

    def edges(self, unknowns: Floats) -> Edges:
        length, bend, next_bend, swing = self._shape(unknowns[OFFSETS])
        entry = _unknown(unknowns[SQUARED_SPEEDS], 4)
        leaving = _unknown(unknowns[SQUARED_SPEEDS][self._after], 5)
        squared = (entry + leaving) * 0.5
        speed, grip = squared.sqrt(), (squared * self._air_grip + self.grip) * self._surface
        time = length / speed

        push = (leaving - entry) / length * 0.5 + squared * self._drag
        push += ROLLING_RESISTANCE * GRAVITY
        sideways = squared / grip * 0.5**0.5
        uses = [push / grip, bend * sideways, next_bend * sideways]
        limits = [
            uses[0] * uses[0] + uses[1] * uses[1] + uses[2] * uses[2] + -1.0,
            (push - speed.through(ENGINE_SPEEDS, self._pull, self._pull_slope)) * (1 / self.grip),
        ]
        roughness = (uses[2] - uses[1]) / time.sqrt() * self._smoothness
        root = np.sqrt(time.value)
        bends = [swing * root, squared.slopes * (0.75**0.5 * root / squared.value)]
        return Edges(time, limits, uses, roughness, bends)

    def _shape(self, offsets: Floats) -> tuple[Dual, Dual, Dual, Floats]:
        """Each edge's length, the curvature at its two ends, and the slopes of its direction."""
        turns, spans, turning, stretching = self._knots.shape(offsets)
        bend = Dual(turns, turning) / Dual(spans, stretching)
        edges, normals = geometry.edges(self._knots.line(offsets)), self._knots.normals
        # Moving an edge's end changes its logarithm: real to stretch it, imaginary to turn it.
        moves, length = np.array([-normals, normals[self._after]]) / edges, abs(edges)
        stretches, swings, here, there = np.zeros((4, len(STENCIL), len(offsets)))
        stretches[1:3], swings[1:3] = moves.real * length, moves.imag
        here[:3], there[1:4] = bend.slopes, bend.slopes.take(self._after, axis=1)
        next_bend = Dual(bend.value[self._after], there)
        return Dual(length, stretches), Dual(bend.value, here), next_bend, swings


def quickest_offsets(
    track: Track, car: Car, bounds: tuple[Floats, Floats], start: Floats, smoothness: float
) -> Floats:
    """`start` is a good line to improve on. `smoothness`, in s, prices quick steering."""
    knots = knots_between(track, *bounds)
    problem = Problem(track, knots, car, smoothness)
    lowest, highest, start = (each[knots.samples] for each in (*bounds, start))
    unknowns = np.empty(2 * len(start))
    offsets, squared_speeds = unknowns[OFFSETS], unknowns[SQUARED_SPEEDS]
    offsets[:] = start + FIRST_ROOM * ((lowest + highest) / 2 - start)
    squared_speeds[:] = problem.gentle_squared_speeds(offsets)
    members = (2 * np.arange(len(start)) + STENCIL[:, None]) % len(unknowns)
    ring = Ring(members)
    slacks, multipliers = np.empty(0), np.empty(0)

    barrier, lap = FIRST_BARRIER, np.inf
    for _ in range(MOST_ROUNDS):
        edges = problem.edges(unknowns)
        edges.limits.extend([_unknown(offsets - highest, 1), _unknown(offsets - lowest, 1) * -1.0])
        excess = np.array([limit.value for limit in edges.limits])
        slopes = np.array([limit.slopes for limit in edges.limits])
        if not slacks.size:
            slacks = np.where(excess < 0, -excess, LEAST_SLACK)
            multipliers = FIRST_BARRIER / slacks
        forces = (barrier + multipliers * (excess + slacks)) / slacks
        step = _newton_step(ring, edges, slopes, forces, multipliers, slacks)
        slack_step = -excess - slacks - np.einsum("lkn,kn->ln", slopes, step[members])
        multiplier_step = (barrier - multipliers * slack_step) / slacks - multipliers
        share = min(
            step_share(slacks[BOUNDS], slack_step[BOUNDS], STEP_SHARE),
            step_share(squared_speeds, step[SQUARED_SPEEDS], STEP_SHARE),
            LONGEST_STEP / max(abs(step[OFFSETS]).max(), 1e-9),
        )
        unknowns += share * step
        slacks = np.maximum(slacks + share * slack_step, LEAST_KEPT * slacks)
        multipliers = np.maximum(multipliers + multiplier_step, (1 - STEP_SHARE) * multipliers)
        barrier = max(LAST_BARRIER, barrier * BARRIER_FALL**share)
        last_lap, lap = lap, edges.time.value.sum()
        if barrier == LAST_BARRIER and abs(last_lap - lap) < SETTLED * lap:
            break
    return knots.filled_in(offsets.copy())


def _newton_step(
    ring: Ring, edges: Edges, slopes: Floats, forces: Floats, multipliers: Floats, slacks: Floats
) -> Floats:
    roughness = edges.roughness
    gradient = edges.time.slopes + roughness.slopes * roughness.value
    gradient += np.einsum("lkn,ln->kn", slopes, forces)
    rows = [
        *(slopes * np.sqrt(multipliers / slacks)[:, None]),
        *(use.slopes * np.sqrt(2 * multipliers[0]) for use in edges.grip_uses),
        *edges.time_bends,
        roughness.slopes,
    ]
    right_side = ring.total(gradient)
    return -ring.solve(np.array(rows), np.zeros_like(right_side), right_side)


def _unknown(values: Floats, number: int) -> Dual:
    """Values that change one for one with an unknown, by its place in `STENCIL`."""
    slopes = np.zeros((len(STENCIL), len(values)))
    slopes[number] = 1.0
    return Dual(values, slopes)
