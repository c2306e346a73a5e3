"""Small set-ups for tests."""

import numpy as np

import racesim
from racesim.drivers.built_in.catalog import BUILT_IN
from racesim.rules.retirement import NEVER
from racesim.sim.progress import place_car
from racesim.sim.road import road_of
from racesim.sim.scale import enlarged_figures
from racesim.track.model import Track


def ring(radius, width):
    angles = np.linspace(0, 2 * np.pi, round(np.pi * radius), endpoint=False)
    center = radius * np.column_stack([np.sin(angles), -np.cos(angles)])
    return Track("ring", center, np.full_like(center, width / 2))


class World:
    """The physics alone, for cars that can all touch each other. Tests set controls in `cars`."""

    def __init__(self, track, physics="kinematic", rows=1, car=None):
        race = racesim.Race(
            track, [parked() for _ in range(rows)], car=car or "gt", physics=physics
        )
        self._model, self._state, self._advance = race._model, race._state, race._kernel
        self._state.clocks[0].step = 0
        self.cars, self.specs, self.road = self._state.cars[0], race._model.specs[0], road_of(track)
        self.walls = race._model.walls[0]
        self._new_car = self.cars[0].copy()
        for row in range(rows):
            self.place(row, 0)

    def reset(self, row):
        self.cars[row] = self._new_car

    def place(self, row, *placement):
        place(self.cars[row], self.specs[row], self.road, *placement)

    def step(self):
        orders, notes = self._state.orders[0], self._state.notes[0]
        for control in ("steer", "throttle", "brake"):
            orders[control] = self.cars[control]
        orders["gear"], notes["headway_step"] = self.cars["wanted_gear"], NEVER
        self._state.timings[0]["laps"], self.cars["damage"] = 9999, 0  # so that no car's race ends
        self._advance(self._model, self._state, 1)


def place(car, spec, road, progress, offset=0.0, speed=0.0, angle=0.0):
    place_car(car, spec, road, *map(float, (progress, offset, speed, angle)))


def set_down(race, index, *placement):
    """Move one car of a race to (progress, offset, speed, angle), in true units."""
    figures = dict(zip(("progress", "offset", "speed", "angle"), placement, strict=False))
    placement = enlarged_figures(figures, race.setup.size).values()
    place(race._state.cars[0, index], race._model.specs[0, index], race._model.roads[0], *placement)
    race._forget_frame()


def upset(race, index=0, **fields):
    """Change some of the state of one car of a race."""
    for name, value in enlarged_figures(fields, race.setup.size).items():
        race._state.cars[0, index][name] = value
    race._forget_frame()
    return race


def own_line(track, driver, car):
    """The x and y of the line that a built-in driver plans."""
    return track.offset_line(BUILT_IN[driver].plan(track, car, "kinematic")["own"]["offset"])


def run(world, seconds):
    for _ in range(round(seconds / 0.02)):
        world.step()


def staged(track, drivers, *placements, **rules):
    """A race past its countdown, with cars set down at (progress, offset, speed, angle)."""
    race = racesim.Race(track, drivers, **rules)
    race.step(150)
    for index, placement in enumerate(placements):
        set_down(race, index, *placement)
    return race


def watch(race, seconds, car=0):
    """One car's views over some time."""
    views = []
    for _ in range(round(seconds / 0.02)):
        race.step()
        views.append(race.views[car])
    return views


class Scripted(racesim.Driver):
    """Drives by a function of the view."""

    def __init__(self, function):
        self.drive = function

    def drive(self, view):
        raise NotImplementedError


def parked():
    return Scripted(lambda view: racesim.Controls(brake=1))


def cruise(view, speed, offset=0.0):
    """Controls that hold a speed and an offset."""
    steer = (view.angle - (view.offset - offset) / view.width) / view.car.steer_lock
    error = speed - view.speed
    return racesim.Controls(steer, throttle=min(0.6, error), brake=-error / 4)
