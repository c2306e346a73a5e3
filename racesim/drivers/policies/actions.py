"""From a policy's action to the controls of a car, and back."""

import math
from itertools import product

import numpy as np
from numpy.typing import ArrayLike

from racesim.drivers.built_in.skills.handling import (
    AnyCar,
    grip_limit,
    split_pedal,
    steer_for,
)
from racesim.jit.compiled import kernel
from racesim.jit.records import Array
from racesim.sim.maths import clamp
from racesim.sim.state import Instruments
from racesim.sim.trigonometry import tan
from racesim.support.errors import InputError
from racesim.track.geometry import Floats

MOVES = np.array(list(product((-1.0, -0.2, 0.0, 0.2, 1.0), (-1.0, 0.0, 1.0))))  # steer and pedal
HALVINGS = 14  # in the search for the action that gives a steering control


def read_actions(actions: ArrayLike, count: int, discrete: bool) -> Floats:
    """A row of steering and pedal for each of so many cars."""
    if discrete:
        moves = np.ravel(actions)
        are_whole = len(moves) == count and moves.dtype.kind in "iu"
        if are_whole and 0 <= moves.min() <= moves.max() < len(MOVES):
            return MOVES[moves]
        raise InputError(f"an action is a whole number under {len(MOVES)}, not {actions!r}")
    pairs = np.array(actions, float, order="C", ndmin=2)
    if pairs.shape != (count, 2):
        raise InputError(f"an action is [steer, pedal], so {(count, 2)} is due, not {pairs.shape}")
    if math.isnan(np.vdot(pairs, pairs)):  # much quicker than `isnan(...).any()` for a few
        raise InputError("an action cannot be NaN")
    return pairs


def write_actions(pairs: Floats, discrete: bool) -> Array:
    """Rows of steering and pedal as members of the action space: the nearest, if it is discrete."""
    if discrete:
        return np.square(pairs[:, None] - MOVES).sum(axis=2).argmin(axis=1)
    return pairs.astype(np.float32)


@kernel
def aided_controls(
    view: Instruments, car: AnyCar, steer: float, pedal: float, dynamic: bool
) -> tuple[float, float, float]:
    """Steering, throttle and brake. Here `steer` is a share of the tightest possible curve."""
    throttle, brake = split_pedal(view, car, pedal, dynamic)
    curvature = clamp(steer, 1.0) * tightest_curve(view, car, 1.0)
    return steer_for(view, car, curvature, dynamic), throttle, brake


@kernel
def tightest_curve(view: Instruments, car: AnyCar, grip_use: float) -> float:
    """That the lock allows, and at speed a share of the grip."""
    at_lock, squared = tan(car.steer_lock) / car.wheelbase, view.speed**2
    return min(at_lock, grip_use * grip_limit(view, car) / squared) if squared else at_lock


@kernel
def aided_steering_for(view: Instruments, car: AnyCar, control: float, dynamic: bool) -> float:
    """The `steer` from which `aided_controls` comes nearest to this steering control."""
    low, high, tightest = -1.0, 1.0, tightest_curve(view, car, 1.0)
    for _ in range(HALVINGS):
        middle = (low + high) / 2
        if steer_for(view, car, middle * tightest, dynamic) < control:
            low = middle
        else:
            high = middle
    return (low + high) / 2
