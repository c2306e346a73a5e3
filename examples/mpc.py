"""Model predictive control with CasADi. It tracks the best lap, and makes up for a delay.

python -m pip install casadi
racesim --style cones --delay 0.1 --drivers examples/mpc.py
"""

from collections import deque, namedtuple

import casadi
import numpy as np

import racesim

STEP = 0.02  # s between two calls of `drive`
STAGES, STAGE_STEPS = 12, 3  # of a plan, and steps in each; it plans anew after the first
STAGE = STAGE_STEPS * STEP
# For each physics: times the best lap's speeds; the share of the grip to use; s in which the car
# takes up a new curvature; and rad more steering that its tires need for each m/s² sideways.
Tuning = namedtuple("Tuning", "pace grip_use lag understeer")
TUNINGS = {"kinematic": Tuning(1.02, 1.0, 0.01, 0.0), "dynamic": Tuning(0.95, 0.85, 0.12, 0.0015)}
# What each stage costs: for a m² beside the line, a (m/s)² off its speed, a squared change in the
# curvature, and a squared share of the grip too much.
LINE_COST, SPEED_COST, STEERING_COST, GRIP_COST = 30.0, 1.0, 3000.0, 1000.0
STATE = "x", "y", "yaw", "speed", "side_speed", "yaw_rate", "progress"
QUIET = {"print_time": False, "ipopt": {"print_level": 0, "sb": "yes", "max_iter": 30, "tol": 1e-3}}


class Mpc(racesim.Driver):
    def new_race(self, view):
        self.tuning = TUNINGS[view.physics]
        lap = racesim.best_lap(view.track, view.car, physics=view.physics)
        self.line, self.speeds = lap.line @ [1, 1j], self.tuning.pace * lap.speeds
        self.steps = np.roll(self.line, -1) - self.line
        self.along = np.cumsum(abs(self.steps)) - abs(self.steps)
        self.solve, self.plan = make_solver(view.car, self.tuning), np.zeros((2, STAGES))
        self.sent = deque([(0, 0, 0)] * round(view.delay / STEP))
        self.path = np.empty((0, 2))

    def drive(self, view):
        if view.time >= 0 and round(view.time / STEP) % STAGE_STEPS == 0:
            self.replan(view)
        car, (curvature, push) = view.car, self.plan[:, 0]
        force = car.laden_mass(view.fuel) * push + car.drag * view.speed**2
        angle = np.arctan(car.wheelbase * curvature)
        angle += self.tuning.understeer * curvature * view.speed**2
        controls = (
            angle / car.steer_lock,
            force / max(1.0, car.drive_force(view.speed)),
            -force / car.brake_force,
        )
        self.sent.append(controls)
        self.sent.popleft()
        return racesim.Controls(*controls)

    def replan(self, view):
        """From where the car will be once the controls that are on their way have reached it."""
        *state, progress = (getattr(view, name) for name in STATE)
        if self.sent:
            soon = view.simulate([self.sent])
            *state, progress = (getattr(soon, name)[0, -1] for name in STATE)
        sample = view.track.sample_at(progress)
        beyond = (complex(*state[:2]) - self.line[sample]) / self.steps[sample]
        place, speed = self.along[sample] + beyond.real * abs(self.steps[sample]), state[3]
        goals = []
        for _ in range(STAGES):
            place += STAGE * speed
            wanted = self.at(place, self.speeds)
            speed = min(wanted, speed + STAGE * view.grip * 9.81)
            point, way = self.at(place, self.line), np.angle(self.at(place, self.steps))
            goals.append([point.real, point.imag, way, wanted])
        guess = np.column_stack([self.plan[:, 1:], self.plan[:, -1]])
        plan, path = self.solve(
            state, self.plan[0, 0], self.tuning.grip_use * view.grip, np.transpose(goals), guess
        )
        self.plan, self.path = np.array(plan), np.array(path).T

    def at(self, place, values):
        return np.interp(place, self.along, values, period=abs(self.steps).sum())

    def sketch(self, view):
        return racesim.Sketch("MPC", lines=[self.path])


def make_solver(car, tuning):
    """A kinematic bicycle, whose inputs are its curvature and its push in m/s²."""
    problem, mass = casadi.Opti(), car.laden_mass(car.tank)
    start, last_curvature, grip = problem.parameter(6), problem.parameter(), problem.parameter()
    goals, plan = problem.parameter(4, STAGES), problem.variable(2, STAGES)
    x, y, yaw, speed, side_speed, yaw_rate = casadi.vertsplit(start)
    rear_arm, earlier, cost, path = car.front_weight_share * car.wheelbase, last_curvature, 0, []
    bend = yaw_rate / casadi.fmax(speed, 1)
    slide = side_speed / casadi.fmax(speed, 1) - rear_arm * bend
    for stage in range(STAGES):
        curvature, push = casadi.vertsplit(plan[:, stage])
        run = STAGE * (speed + STAGE * push / 2)
        bend = curvature + (bend - curvature) * np.exp(-STAGE / tuning.lag)
        course = yaw + bend * (run / 2 + rear_arm) + slide
        x, y = x + run * casadi.cos(course), y + run * casadi.sin(course)
        yaw, speed = yaw + run * bend, speed + STAGE * push

        goal_x, goal_y, goal_way, goal_speed = casadi.vertsplit(goals[:, stage])
        astray = (y - goal_y) * casadi.cos(goal_way) - (x - goal_x) * casadi.sin(goal_way)
        most = grip * (9.81 + car.downforce * speed**2 / mass)
        excess = casadi.fmax(
            0, ((push / tuning.grip_use) ** 2 + (curvature * speed**2) ** 2) / most**2 - 1
        )
        cost += LINE_COST * astray**2 + SPEED_COST * (speed - goal_speed) ** 2
        cost += STEERING_COST * (curvature - earlier) ** 2 + GRIP_COST * excess**2
        earlier, path = curvature, [*path, casadi.vertcat(x, y)]
    tightest = np.tan(car.steer_lock) / car.wheelbase
    problem.subject_to(problem.bounded(-tightest, plan[0, :], tightest))
    problem.minimize(cost)
    problem.solver("ipopt", QUIET | {"expand": True})
    inputs = [start, last_curvature, grip, goals, plan]
    return problem.to_function("solve", inputs, [plan, casadi.horzcat(*path)])
