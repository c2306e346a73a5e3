"""Scenes whose outcomes under the first release are in `v1/behavior.json`.

They use the public interface alone, so that any release can play them. Never change one.
"""

from pathlib import Path

import numpy as np

import racesim
import racesim.envs

STORED = Path(__file__).parent / "v1"
SPEED, ANGLE, OFFSET = 19, 23, 24
EVERY = 50  # steps between two rows of a trajectory

TRACKS = {
    "0": {"seed": 0},
    "7": {"seed": 7},
    "11 short": {"seed": 11, "length": 1000},
    "42 convex": {"seed": 42, "hull": "convex", "width": 8},
    "777512 reversed": {"seed": 777_512, "length": 2000, "reverse": True},
    "largest": {"seed": 2**63 - 1, "length": 10_000, "width": 20},
}
# The offset to hold, in widths of the road, and the speed in m/s. The barrier is at 1.42.
ROUTES = {"road": (0.1, 13), "grass": (0.9, 9), "barrier": (-1.6, 9), "stall": (0.0, 0.5)}
DRIVERS = ("bot.py", "neural/trained.json", "sensor/champion.json", "neural/champion.json")


def center_line(name):
    return racesim.generate_track(**TRACKS[name]).centerline[::40]


def hold(observation, offset, speed):
    """An observed offset stops at one width, so a car that is sent farther leans on the barrier."""
    steer = 1.6 * (np.pi * observation[ANGLE] + 0.5 * (offset - observation[OFFSET]))
    return np.clip([steer, min(0.4, (speed - 100 * observation[SPEED]) / 4)], -1, 1)


def laps(driver, physics):
    """Two laps alone, or as far as all its wheels stay on the road."""
    track = racesim.generate_track(5, length=1500)
    race = racesim.Race(track, [STORED / driver], laps=2, physics=physics)
    while not (race.finished or race.views[0].wheels_off):
        race.step()
    (car,), (view,) = race.results().cars, race.views
    return [*car.lap_times_s, car.time_s, view.progress, view.fuel]


PHYSICS = ("kinematic", "dynamic")
SCENES = {
    **{f"center line {name}": (center_line, name) for name in TRACKS},
    **{f"laps {name} {each}": (laps, name, each) for name in DRIVERS for each in PHYSICS},
}


def play(name):
    scene, *arguments = SCENES[name]
    return np.array(scene(*arguments), float)
