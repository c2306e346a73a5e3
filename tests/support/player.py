"""A stand-in for someone at the keyboard."""

import cmath
import math
from collections import deque
from contextlib import ExitStack, contextmanager
from functools import lru_cache
from unittest.mock import patch

import numpy as np

from racesim.drivers.aids import Aids
from racesim.drivers.person import Keys, Person
from racesim.drivers.view import at_full_size
from racesim.game.request import RaceRequest
from racesim.game.settings import Player
from racesim.options import RaceOptions
from racesim.track.ground import footing_of
from racesim.track.options import TrackOptions

REACTION_STEPS = 10  # 0.2 s
CORNERING, BRAKING = 0.55, 0.5  # shares of the grip
EDGE_ROOM, FLANK_ROOM = 0.7, 1.2  # m that it leaves
DEAD_BAND = 0.12  # share of full steering


@lru_cache(maxsize=2)
def _safe_speeds(track):
    """At each sample, for tires with a grip of 1 g on asphalt."""
    ahead = np.arange(150)
    samples = (np.arange(len(track.curvature))[:, None] + ahead) % len(track.curvature)
    grip = 9.81 * np.minimum.accumulate(footing_of(track.surfaces)[0][samples], axis=1)
    bends = np.maximum(abs(track.curvature[samples]), 1e-5)
    squares = CORNERING * grip / bends + 2 * BRAKING * grip * ahead * track.spacing
    return np.sqrt(squares.min(axis=1)).tolist()


def _way_through(view, braking):
    """The offset at which to pass the nearest car, and the most speed that runs into none."""
    car, edge = view.car, view.width / 2 - view.car.width / 2 - EDGE_ROOM
    offset, speed, nearest = 0.0, math.inf, math.inf
    for rival in view.rivals:
        room, closing = rival.gap - car.length, max(0.0, view.speed - rival.speed)
        if -1.5 * car.length < rival.gap < min(nearest, 3 * car.length + 1.5 * closing):
            apart = view.offset - rival.offset
            side = math.copysign(1.0, apart if room < 1 else 0.3 * apart - rival.offset)
            beside = rival.offset + side * (car.width + FLANK_ROOM)
            offset = 0.0 if side * beside < 0 else max(-edge, min(edge, beside))
            nearest = rival.gap
        if room > -1 and abs(view.offset - rival.offset) < car.width + 0.3:
            spare = room - 1.5 - 0.4 * closing
            speed = min(
                speed, max(3.0, rival.speed + math.copysign(math.sqrt(abs(braking * spare)), spare))
            )
    return offset, speed


def choose_keys(view, held):
    """Which keys to press on seeing this, knowing which were `held` in the steps since."""
    step, view = 0.02 / math.sqrt(view.size), at_full_size(view)  # as the camera shows it
    track, speed, grip = view.track, max(view.speed, 0.0), view.grip * 9.81
    most_curve = min(
        0.2,
        (grip + view.grip * view.car.downforce * speed**2 / view.car.mass) / max(speed**2, 1),
    )
    # Like a person, it allows for where the keys that it has already pressed will take the car.
    place, heading, wheel = (
        complex(view.x, view.y),
        view.yaw,
        view.yaw_rate / max(speed, 1) / most_curve,
    )
    for keys in held:
        wanted = keys.left - keys.right
        wheel += max(-0.13, min(0.13, wanted - wheel)) * (
            0.45 if wanted * wheel >= 0 and wanted else 1
        )
        heading += wheel * most_curve * speed * step
        place += speed * step * complex(math.cos(heading), math.sin(heading))
    here = view.distance + speed * step * len(held)
    offset, behind_others = _way_through(view, BRAKING * grip)
    sight = (7 + 0.45 * speed) * min(1.0, view.width / 11)  # not to cut a narrow corner
    to_target = complex(*track.point_at(here + sight, offset)) - place
    curve = 2 * math.sin(cmath.phase(to_target) - heading) / abs(to_target) / most_curve

    speeds = _safe_speeds(track)
    safe = speeds[int(here / track.spacing) % len(speeds)] * math.sqrt(
        view.grip / view.surface_grip
    )
    safe = min(safe, behind_others)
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


class SeatedPlayer(ScriptedPlayer):
    """The window takes it for a person."""

    is_person = True


@contextmanager
def at_the_wheel():
    """Wherever the game seats a person, it seats a scripted player."""
    with ExitStack() as patches:
        for module in ("game.request", "game.championship.season", "ui.screens.career"):
            patches.enter_context(patch(f"racesim.{module}.Person", SeatedPlayer))
        yield


class ThrottleHolder(Person):
    """It holds Up, and touches nothing else."""

    is_person = False

    def __init__(self, aids=Aids()):
        super().__init__(aids)
        self.keys = Keys(up=True)


class NeverBraker(ScriptedPlayer):
    """It steers, and holds Up."""

    def drive(self, view):
        self._on_the_way.append(choose_keys(view, self._on_the_way))
        self.keys = self._on_the_way.popleft()._replace(up=True, down=False)
        return Person.drive(self, view)


def race_the_bots(difficulty, seed, player=ScriptedPlayer, style=None, **rules):
    """The player's result in the race that the J key starts, with a new player's aids."""
    with patch("racesim.game.request.Person") as person:
        person.name, person.side_effect = Person.name, lambda: player(Player().aids(difficulty))
        race = RaceRequest(
            TrackOptions(seed=seed, style=style),
            RaceOptions(**rules),
            role="race",
            difficulty=difficulty,
        ).prepare()
    return next(car for car in race.run().cars if car.driver == Person.name)
