"""Follow the gap: steer for the farthest place that the lidar shows room to reach.

racesim --style indoor --obstacles 5 --drivers examples/follow_the_gap.py
"""

import numpy as np

import racesim

ANGLES = np.radians(np.linspace(-135, 135, 361))
AHEAD = abs(ANGLES) < np.radians(120)  # the ways that it may choose
REACH = 8.0  # m that it looks
ROOM, LEAST_ROOM = 0.2, 0.04  # m that it likes beside the car, and needs
TURN_COST = 1.0  # m of free way that a rad of turning is worth
LOOK_AHEAD, LOOK_AHEAD_TIME = 0.45, 0.15  # m, and s of travel, to the point that it steers for
CORNERING, BRAKING = 5.0, 3.5  # m/s²
CRAWL, TOP_SPEED = 0.7, 6.0  # m/s
BACKING_TIME = 0.8  # s


class FollowTheGap(racesim.Driver):
    def new_race(self, view):
        self.backs_until, self.stuck_steps = -np.inf, 0

    def drive(self, view):
        ranges = view.scan(ANGLES, REACH)
        hits = ranges * np.exp(1j * ANGLES)  # in the car's frame: ahead, and to the left
        runs = free_runs(hits, ANGLES[AHEAD], view.car.width / 2 + ROOM)
        way = ANGLES[AHEAD][np.argmax(runs - TURN_COST * abs(ANGLES[AHEAD]))]
        curvature = (
            2 * np.sin(np.clip(way, -1.5, 1.5)) / (LOOK_AHEAD + LOOK_AHEAD_TIME * abs(view.speed))
        )
        steer = np.arctan(view.car.wheelbase * curvature) / view.car.steer_lock

        self.stuck_steps = self.stuck_steps + 1 if view.time > 0 and abs(view.speed) < 0.1 else 0
        if self.stuck_steps == 25:
            self.backs_until = view.time + BACKING_TIME
        if view.time < self.backs_until:
            return racesim.Controls(-steer, throttle=0.15, gear=-1)

        (clear,) = free_runs(hits, np.zeros(1), view.car.width / 2 + LEAST_ROOM)
        stoppable = np.sqrt(2 * BRAKING * max(0, clear - view.car.length))
        holdable = np.sqrt(CORNERING / max(abs(curvature), 1e-3))
        pedal = np.clip(min(stoppable, holdable), CRAWL, TOP_SPEED) - view.speed
        return racesim.Controls(steer, throttle=min(0.6, pedal), brake=min(0.6, -pedal))


def free_runs(hits, ways, radius):
    """How far a disc could slide each way before it touched one of the hits."""
    seen = hits * np.exp(-1j * ways)[:, None]
    is_in_way = (seen.real > 0) & (abs(seen.imag) < np.minimum(radius, 0.9 * abs(hits)))
    return np.where(is_in_way, seen.real, REACH).min(axis=1)
