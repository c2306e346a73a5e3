"""A stand-in for someone at the keyboard."""

import math
from collections import deque
from functools import lru_cache
from unittest.mock import patch

import numpy as np

from racesim.drivers.aids import Aids
from racesim.drivers.person import Keys, Person
from racesim.drivers.view import at_full_size
from racesim.game.request import RaceRequest
from racesim.options import RaceOptions
from racesim.track.ground import footing_of
from racesim.track.options import TrackOptions

REACTION_STEPS = 10  # 0.2 s
CORNERING, BRAKING = 0.55, 0.5  # shares of the grip
DEAD_BAND = 0.12  # share of full steering


@lru_cache(maxsize=1)
def _surface_grips(track):
    return footing_of(track.surfaces)[0]


def choose_keys(view, held):
    """Which keys to press on seeing this, knowing which were `held` in the steps since."""
    step, view = 0.02 / math.sqrt(view.size), at_full_size(view)  # as the camera shows it
    track, speed, grip = view.track, max(view.speed, 0.0), view.car.grip * view.surface_grip * 9.81
    most_curve = min(
        0.2,
        (grip + view.car.grip * view.car.downforce * speed**2 / view.car.mass) / max(speed**2, 1),
    )
    # Like a person, it allows for where the keys that it has already pressed will take the car.
    place, heading, wheel = (
        complex(view.x, view.y),
        view.yaw,
        view.yaw_rate / max(speed, 1) / most_curve,
    )
    for keys in held:
        wanted = keys.left - keys.right
        wheel += np.clip(wanted - wheel, -0.13, 0.13) * (
            0.45 if wanted * wheel >= 0 and wanted else 1
        )
        heading += wheel * most_curve * speed * step
        place += speed * step * complex(math.cos(heading), math.sin(heading))
    here = view.distance + speed * step * len(held)
    to_target = complex(*track.point_at(here + 7 + 0.45 * speed)) - place
    curve = 2 * math.sin(np.angle(to_target) - heading) / abs(to_target) / most_curve

    ahead = np.arange(150)
    samples = (int(here / track.spacing) + ahead) % len(track.curvature)
    bends = abs(track.curvature[samples])
    grip = view.car.grip * 9.81 * np.minimum.accumulate(_surface_grips(track)[samples])
    safe = np.sqrt(
        (
            CORNERING * grip / np.maximum(bends, 1e-5) + 2 * BRAKING * grip * ahead * track.spacing
        ).min()
    )
    return Keys(
        up=bool(speed < safe - 1.5),
        down=bool(speed > safe + 0.5),
        left=bool(curve > max(wheel, DEAD_BAND)),
        right=bool(curve < min(wheel, -DEAD_BAND)),
    )


class ScriptedPlayer(Person):
    """It has only on-off keys, and each reaches the car 0.2 s after what prompted it."""

    is_person = False  # so that a race in which it is stuck still ends

    def __init__(self, aids=Aids()):
        super().__init__(aids)
        self._on_the_way = deque([Keys()] * REACTION_STEPS)

    def drive(self, view):
        self._on_the_way.append(choose_keys(view, self._on_the_way))
        self.keys = self._on_the_way.popleft()
        return super().drive(view)


class ThrottleHolder(Person):
    """It holds Up, and touches nothing else."""

    is_person = False

    def __init__(self, aids=Aids()):
        super().__init__(aids)
        self.keys = Keys(up=True)


def race_the_bots(difficulty, seed, player=ScriptedPlayer, style=None, **rules):
    """The player's result in the race that the J key starts."""
    with patch("racesim.game.request.Person", player):
        race = RaceRequest(
            TrackOptions(seed=seed, style=style),
            RaceOptions(**rules),
            role="race",
            difficulty=difficulty,
        ).prepare()
    return next(car for car in race.run().cars if car.driver == Person.name)
