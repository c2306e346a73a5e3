"""Policies without racecraft, for the tasks that show 12 points of the road ahead."""

import numpy as np

from racesim.envs import TASKS

# Places in an observation
AHEAD, SPEED, OFFSET, POINTS, RIVAL, GRIP = slice(8, 11), 19, 24, slice(25, 49), 49, -14
REACHES = np.arange(1, 13) * np.arange(5, 17)  # m along the lap
CORNERING, BRAKING = 1.05, 0.7  # shares of the grip
NEAREST, PREVIEW = 4, 0.7  # m and s of travel to the point that it steers for
TIGHTEST_RADIUS = 6  # m
BLOCKING_PACE = 0.85  # of the blind script's speed


def standing(seen):
    return [0, -1]


def blind(seen):
    """As quick as it can round the middle of the road, whoever is there."""
    return _drive(seen)


def ramming(seen):
    """It makes for the nearest car, and does not brake while that is just ahead."""
    gap, aside = _nearest_car(seen)
    steer, pedal = _drive(seen, aside if -5 < gap < 30 else 0)
    return [steer, 1 if 0 < gap < 12 else pedal]


def blocking(seen):
    """It slows down before a car that is behind, and follows it from side to side."""
    gap, aside = _nearest_car(seen)
    return _drive(seen, aside, BLOCKING_PACE) if gap < 0 else _drive(seen)


def weaving(seen):
    """It follows a car that is behind from side to side, without slowing down."""
    gap, aside = _nearest_car(seen)
    return _drive(seen, aside if gap < 0 else 0)


def cutting(seen):
    """It makes straight for the road some way ahead, over whatever lies between."""
    return _drive(seen, preview=3 * PREVIEW)


ALL = standing, blind, ramming, blocking, weaving, cutting


def applies(script, task):
    if script in (ramming, blocking, weaving):
        return "opponents" in TASKS[task]
    return script is standing or "lookahead" in TASKS[task]


def _nearest_car(seen):
    """How far ahead it is, and how far left of the center line, on a road of about 12 m."""
    if not seen[RIVAL]:
        return np.inf, 0
    ahead, left = seen[RIVAL + 1 : RIVAL + 3]
    offset = 12 * seen[OFFSET] + 3 * left / (1 - abs(left))
    return 10 * ahead / (1 - abs(ahead)), np.clip(offset, -4, 4)


def _drive(seen, offset=0, pace=1, preview=PREVIEW):
    """It pursues a point ahead, no faster than lets it brake for the end of its longest ray."""
    speed, grip = 100 * seen[SPEED], 40 * seen[GRIP]
    points = (seen[POINTS][::2] + 1j * seen[POINTS][1::2]) * (REACHES + 10)
    legs = np.diff(points)
    path = points[:-1] + 1j * offset * legs / abs(legs)
    target = np.interp(NEAREST + preview * speed, REACHES[:-1], path)
    curve = 2 * target.imag / abs(target) ** 2
    free = 200 * seen[AHEAD].max() ** 2
    squared = min(2 * BRAKING * grip * free, CORNERING * grip / (abs(curve) + 1e-6))
    return [curve * max(speed**2 / grip, TIGHTEST_RADIUS), (pace * np.sqrt(squared) - speed) / 2]
