"""Small set-ups for tests."""

import numpy as np

import racesim
from racesim.sim.car import load_car
from racesim.sim.world import World
from racesim.track.model import Track


def ring(radius, width):
    angles = np.linspace(0, 2 * np.pi, round(np.pi * radius), endpoint=False)
    center = radius * np.column_stack([np.sin(angles), -np.cos(angles)])
    return Track("ring", center, np.full_like(center, width / 2))


def world_on(track, physics="kinematic", rows=1, car=None):
    """A world whose cars can all touch each other."""
    world = World([track], car or load_car(), physics, rows)
    for row in range(rows):
        world.reset(row, group=0)
    return world


def run(world, seconds):
    for _ in range(round(seconds / 0.02)):
        world.step()


def staged(track, drivers, *placements, **rules):
    """A race past its countdown, with cars set down at (progress, offset, speed, angle)."""
    race = racesim.Race(track, drivers, **rules)
    while race.time < 0:
        race.step()
    for index, placement in enumerate(placements):
        race._world.place(index, *placement)
    race._look()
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
