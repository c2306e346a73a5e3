"""A sampling planner (MPPI): it tries many plans on its own car, and follows a blend of the best.

racesim --seed 7 --drivers examples/mppi.py
"""

import math

import numpy as np

import racesim

PLANS, KNOTS, HOLD = 192, 10, 10  # tried in a round; points in each; and steps between two points
ROUNDS = 2  # of trying, before the first point of the plan is driven
STEER_NOISE, PEDAL_NOISE = 0.15, 0.3  # the first as a share of what the tires can hold
TEMPERATURE = 0.5  # m of progress by which a plan must be better, to count e times as much
EDGE_ROOM, EDGE_COST = 1.3, 0.5  # m from the border, and m of progress for each m² nearer
LINE_COST = 0.3  # m of progress for each m² from the racing line, on average
CORNERING, BRAKING = 0.9, 0.75  # shares of the grip, for the speeds along the racing line
SPEEDING_COST = 1.0  # m of progress for each (m/s)² over those, on average
ASKEW, ALIGNED = 1.0, 0.3  # rad from the way back to the road: to give up on plans, and to resume
STALL_STEPS, REVERSE_TIME, REJOIN_SPEED = 50, 2.5, 7.0  # at rest before backing up; s; and m/s


class Mppi(racesim.Driver):
    def new_track(self, track, car):
        """A plan is only 2 s long. The racing line tells it what lies beyond."""
        points = racesim.racing_line(track, margin=EDGE_ROOM) @ [1, 1j]
        center, steps = track.centerline @ [1, 1j], np.roll(points, -1) - points
        self.line = ((points - center) / np.exp(1j * np.angle(np.roll(center, -1) - center))).imag
        curvature = np.angle(steps / np.roll(steps, 1)) / abs(steps)
        self.steering = np.arctan(car.wheelbase * curvature) / car.steer_lock
        wings = car.grip * car.downforce / car.laden_mass(car.tank)
        squares = CORNERING * car.grip * 9.81 / np.maximum(abs(curvature) - CORNERING * wings, 1e-4)
        for sample in range(len(squares) - 2, -len(squares), -1):
            grip = car.grip * 9.81 + wings * squares[sample + 1]
            braked = squares[sample + 1] + 2 * BRAKING * grip * abs(steps[sample])
            squares[sample] = min(squares[sample], braked)
        self.safe_speeds = np.sqrt(squares)
        self.plan, self.speeds = np.tile([0.0, 1.0], (KNOTS, 1)), np.zeros(KNOTS)
        self.last_sample = self.stalled = self.reverses_until = 0
        self.is_lost = False

    def drive(self, view):
        step = round(view.time / 0.02)
        if step < 0:
            return racesim.Controls()
        if controls := self.recover(view):
            return controls
        if step % HOLD == 0:
            self.plan = np.vstack(
                [self.plan[1:], [self.steering[self.last_sample], self.plan[-1, 1]]]
            )
            for _ in range(ROUNDS):
                self.improve(view)
        steer, pedal = self.plan[0]
        return racesim.Controls(steer, throttle=pedal, brake=-pedal)

    def recover(self, view):
        """No plan of 2 s gets a car out of the gravel, or turns it round. `None` if all is well."""
        error = math.remainder(view.angle - np.clip(0.06 * view.offset, -0.6, 0.6), math.tau)
        is_lost = not view.on_road or abs(error) > (ALIGNED if self.is_lost else ASKEW)
        self.is_lost, self.stalled = is_lost, self.stalled + 1 if abs(view.speed) < 0.2 else 0
        if not is_lost:
            return None
        if self.stalled > STALL_STEPS:
            self.reverses_until = view.time + REVERSE_TIME * (view.gear > 0)
            self.stalled = 0
        self.plan[:], self.speeds[:] = [0.0, 0.3], REJOIN_SPEED
        self.last_sample = view.track.sample_at(view.distance)
        if view.time < self.reverses_until:
            return racesim.Controls(-np.sign(error), throttle=0.2, gear=-1)
        pedal = min(0.3, 0.2 * (REJOIN_SPEED - view.speed))
        return racesim.Controls(error / view.car.steer_lock, throttle=pedal, brake=-pedal)

    def improve(self, view):
        car = view.car
        useful_lock = car.wheelbase * car.grip * 9.81 / (self.speeds**2 + 50) / car.steer_lock
        noise = self.rng.normal(0, [STEER_NOISE, PEDAL_NOISE], (PLANS, KNOTS, 2))
        noise = (noise + np.roll(noise, 1, axis=1)) * np.linspace(0, 2, PLANS)[:, None, None]
        noise[:, :, 0] *= useful_lock
        plans = np.clip(self.plan + noise, -1, 1)
        steer, pedal = plans.repeat(HOLD, axis=1).transpose(2, 0, 1)
        tried = view.simulate(np.stack([steer, pedal, -pedal], axis=2))
        costs = self.cost(view, tried)
        weights = np.exp((costs.min() - costs) / TEMPERATURE)
        self.plan = np.average(plans, axis=0, weights=weights)
        self.speeds = np.average(tried.speed[:, ::HOLD], axis=0, weights=weights)
        self.last_sample = view.track.sample_at(np.average(tried.progress[:, -1], weights=weights))

    def cost(self, view, tried):
        track = view.track
        samples = (tried.progress // track.spacing).astype(int) % len(track.widths)
        left, right = track.widths.T[:, samples] - EDGE_ROOM
        beyond = np.maximum(0, np.maximum(tried.offset - left, -right - tried.offset))
        too_fast = np.maximum(0, tried.speed - self.safe_speeds[samples])
        astray = ((tried.offset - self.line[samples]) ** 2).mean(axis=1)
        penalty = EDGE_COST * (beyond**2).sum(axis=1) + SPEEDING_COST * (too_fast**2).mean(axis=1)
        return penalty + LINE_COST * astray - tried.progress[:, -1]
