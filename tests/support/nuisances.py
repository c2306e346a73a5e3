"""Bots that get nowhere, and races that have them among honest drivers."""

import math

import numpy as np

import racesim
from racesim import Controls
from racesim.track.styles import STYLES
from tests.support.rigs import Scripted, cruise, parked
from tests.support.styles import PINNED

HONEST = ("ace", "torcs", "sensor", "ars")


def _throttle_for(view, speed):
    return 0.3 * (abs(view.speed) < speed * math.sqrt(view.size))


def circling():
    return Scripted(lambda view: Controls(1, _throttle_for(view, 4)))


def reversing():
    def drive(view):
        steer = (-view.angle - view.offset / view.width) / view.car.steer_lock
        return Controls(steer, _throttle_for(view, 4), gear=-1)

    return Scripted(drive)


def creeping():
    """It gains just enough in each minute."""
    return Scripted(lambda view: cruise(view, view.size) if view.time > 0 else Controls())


def across():
    """Drives a little way, turns across the road, and stays there."""
    has_parked = False

    def drive(view):
        nonlocal has_parked
        if view.progress < 60 * view.size:
            return cruise(view, 7 * math.sqrt(view.size), -view.width / 4)
        has_parked |= abs(view.angle) > 1.2 or view.offset > 0
        return Controls(brake=1) if has_parked else Controls(1, _throttle_for(view, 2))

    return Scripted(drive)


STALLING = parked, circling, reversing, across


def nuisance_race(seed, kinds):
    """The styles take turns. Half of the roads are as narrow as their style allows."""
    rng, name = np.random.default_rng(seed), [*PINNED][seed % len(PINNED)]
    style = STYLES[name]
    width = style.widths[0] if rng.random() < 0.5 else style.width
    track = racesim.generate_track(seed, style=name, width=width)
    field = [kind() for kind in rng.choice(kinds, rng.integers(1, 4))]
    field += rng.choice(HONEST, rng.integers(0, 4)).tolist()
    return racesim.Race(
        track,
        [field[each] for each in rng.permutation(len(field))],
        seed=seed,
        traffic=rng.integers(0, 5),
        obstacles=rng.integers(0, 5),
        physics=str(rng.choice(["kinematic", "dynamic"])),
    )
