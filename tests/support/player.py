"""A stand-in for someone at the keyboard."""

import cmath
import math
from collections import deque
from contextlib import ExitStack, contextmanager
from functools import partial
from typing import NamedTuple
from unittest.mock import patch

import numpy as np

from racesim.drivers.aids import Aids
from racesim.drivers.built_in.skills.lanes import plan_lines
from racesim.drivers.person import STEER_IN, STEER_OUT, Keys, Person
from racesim.drivers.view import at_full_size
from racesim.game.request import RaceRequest
from racesim.game.settings import Player
from racesim.options import RaceOptions
from racesim.sim.state import GRAVITY, STEP
from racesim.track.ground import footing_of
from racesim.track.options import TrackOptions

SHORTEST_PRESS = 4  # steps: no finger is quicker than 0.08 s
EDGE_ROOM, FLANK_ROOM = 0.7, 1.2  # m that it leaves
DEAD_BAND = 0.12  # share of full steering
MOOD_TIME = 4.0  # s for which a misjudgment lasts
AIM_ERROR = 8.0  # m across the road, for each share by which it misjudges a speed
LAPSE_TIME = 0.6  # s
STUCK_TIME, BACKING_TIME = 4.0, 2.0  # s


class Skill(NamedTuple):
    cornering: float = 0.55  # share of the grip
    braking: float = 0.5
    reaction: float = 0.2  # s
    road_share: float = 0.0  # that its line uses; at 0, it keeps to the middle
    sloppiness: float = 0.0  # share by which it commonly misjudges a corner's speed
    lapses: float = (
        0.0  # in a minute: moments in which it looks away, and its keys stay as they are
    )


def _safe_speeds(track, curvature, skill):
    """At each sample, for tires with a grip of 1 g on asphalt."""
    ahead = np.arange(150)
    samples = (np.arange(len(curvature))[:, None] + ahead) % len(curvature)
    grip = GRAVITY * np.minimum.accumulate(footing_of(track.surfaces)[0][samples], axis=1)
    bends = np.maximum(abs(curvature[samples]), 1e-5)
    squares = skill.cornering * grip / bends + 2 * skill.braking * grip * ahead * track.spacing
    return np.sqrt(squares.min(axis=1)).tolist()


def _turned(wheel, keys):
    wanted = keys.left - keys.right
    most = STEP / (STEER_IN if wanted * wheel >= 0 and wanted else STEER_OUT)
    return wheel + max(-most, min(most, wanted - wheel))


class ScriptedPlayer(Person):
    """It has only on-off keys, and each reaches the car a reaction time after what prompted it."""

    is_person = False  # so that a race in which it is stuck still ends

    def __init__(self, aids=Aids(), skill=Skill()):
        super().__init__(aids)
        self.skill = skill
        self._on_the_way = deque([Keys()] * round(skill.reaction / STEP))
        self._wait = self._speed_error = self._aim_error = self._moved_at = 0

    def new_race(self, view):
        super().new_race(view)
        track, car = at_full_size(view).track, at_full_size(view).car
        self._line, curvature = np.zeros(len(track.curvature)), track.curvature
        if self.skill.road_share:
            line = plan_lines(track, car, self.skill.road_share)["own"]
            self._line, curvature = line["offset"], line["curvature"]
        self._speeds = _safe_speeds(track, curvature, self.skill)

    def drive(self, view):
        if not self._wait:
            self._pressed = self._back_out(view) or self.choose_keys(view)
            looks_away = self.rng.random() < self.skill.lapses * SHORTEST_PRESS * STEP / 60
            self._wait = round(LAPSE_TIME / STEP) if looks_away else SHORTEST_PRESS
        self._wait -= 1
        self._on_the_way.append(self._pressed)
        self.keys = self._on_the_way.popleft()
        return super().drive(view)

    def choose_keys(self, view):
        step, view = STEP / math.sqrt(view.size), at_full_size(view)  # as the camera shows it
        track, speed = view.track, max(view.speed, 0.0)
        grip = view.grip * (GRAVITY + view.car.downforce * speed**2 / view.car.mass)
        most_curve = min(0.2, grip / max(speed**2, 1))
        # Like a person, it allows for where the keys that it has already pressed will take the car.
        place, heading = complex(view.x, view.y), view.yaw
        wheel = view.yaw_rate / max(speed, 1) / most_curve
        for keys in self._on_the_way:
            wheel = _turned(wheel, keys)
            heading += wheel * most_curve * speed * step
            place += cmath.rect(speed * step, heading)
        here = view.distance + speed * step * len(self._on_the_way)
        sight = (7 + 0.45 * speed) * min(1.0, view.width / 11)  # not to cut a narrow corner
        self._misjudge()
        offset, behind_others = self.way_through(view, self.own_offset(view, here + sight))
        to_target = complex(*track.point_at(here + sight, offset)) - place
        curve = 2 * math.sin(cmath.phase(to_target) - heading) / abs(to_target) / most_curve
        safe = min(self.own_speed(view, here), behind_others)
        return Keys(
            up=bool(speed < safe - 1.5),
            down=bool(speed > safe + 0.5),
            left=bool(curve > max(wheel - DEAD_BAND, DEAD_BAND)),
            right=bool(curve < min(wheel + DEAD_BAND, -DEAD_BAND)),
        )

    def own_offset(self, view, distance):
        return self._line.item(view.track.sample_at(distance)) + self._aim_error

    def own_speed(self, view, distance):
        speed = self._speeds[view.track.sample_at(distance)]
        return speed * math.sqrt(view.grip / view.surface_grip) * (1 + self._speed_error)

    def way_through(self, view, own):
        """The offset at which to pass the nearest car, and the most speed that runs into none."""
        car, edge = view.car, view.width / 2 - view.car.width / 2 - EDGE_ROOM
        braking = self.skill.braking * view.grip * GRAVITY
        offset, speed, nearest = own, math.inf, math.inf
        for rival in view.rivals:
            room, closing = rival.gap - car.length, max(0.0, view.speed - rival.speed)
            if -1.5 * car.length < rival.gap < min(nearest, 3 * car.length + 1.5 * closing):
                apart = view.offset - rival.offset
                side = math.copysign(1.0, apart if room < 1 else 0.3 * apart - rival.offset)
                beside = rival.offset + side * (car.width + FLANK_ROOM)
                offset = own if side * (beside - own) < 0 else max(-edge, min(edge, beside))
                nearest = rival.gap
            if room > -1 and abs(view.offset - rival.offset) < car.width + 0.3:
                spare = room - 1.5 - 0.4 * closing
                margin = math.copysign(math.sqrt(abs(braking * spare)), spare)
                speed = min(speed, max(3.0, rival.speed + margin))
        return offset, speed

    def _misjudge(self):
        kept = math.exp(-SHORTEST_PRESS * STEP / MOOD_TIME)
        speed, aim = self.rng.normal(0, self.skill.sloppiness * math.sqrt(1 - kept**2), 2).tolist()
        self._speed_error = kept * self._speed_error + speed
        self._aim_error = kept * self._aim_error + AIM_ERROR * aim

    def _back_out(self, view):
        """The keys for that, while it is stuck."""
        stood_for = view.time - self._moved_at
        if STUCK_TIME < stood_for < STUCK_TIME + BACKING_TIME:
            return Keys(down=True, left=view.angle < 0, right=view.angle > 0)
        if stood_for > STUCK_TIME or abs(view.speed) > view.size**0.5 or view.service_time_left:
            self._moved_at = view.time
        return None


class SeatedPlayer(ScriptedPlayer):
    """The window takes it for a person."""

    is_person = True


@contextmanager
def at_the_wheel(skill=Skill()):
    """Wherever the game seats a person, it seats a scripted player."""
    seated = partial(SeatedPlayer, skill=skill)
    seated.name = Person.name
    with ExitStack() as patches:
        for module in ("game.request", "game.championship.season", "ui.screens.career"):
            patches.enter_context(patch(f"racesim.{module}.Person", seated))
        yield


class ThrottleHolder(Person):
    """It holds Up, and touches nothing else."""

    is_person = False

    def __init__(self, aids=Aids()):
        super().__init__(aids)
        self.keys = Keys(up=True)


class NeverBraker(ScriptedPlayer):
    """It steers, and holds Up."""

    def choose_keys(self, view):
        return super().choose_keys(view)._replace(up=True, down=False)


class Rammer(ScriptedPlayer):
    """It steers at the car in front, and brakes only for corners."""

    def way_through(self, view, own):
        near = [each for each in view.rivals if 0 < each.gap < 4 * view.car.length]
        return min(near, key=lambda each: each.gap).offset if near else own, math.inf


class WallLeaner(ScriptedPlayer):
    """It enters each corner far too fast, and lets whatever is on the outside turn the car."""

    def own_offset(self, view, distance):
        bend = view.track.curvature.item(view.track.sample_at(distance))
        return -math.copysign(view.width / 2, bend) * min(1.0, 100 * abs(bend))

    def own_speed(self, view, distance):
        return 1.6 * super().own_speed(view, distance)


def against_the_bots(difficulty, seed, player=ScriptedPlayer, style=None, length=None, **rules):
    """The race that the J key starts, with a new player's aids."""
    where = TrackOptions(seed=seed, style=style, length=length)
    with patch("racesim.game.request.Person") as person:
        person.name, person.side_effect = Person.name, lambda: player(Player().aids(difficulty))
        return RaceRequest(
            where, RaceOptions(**rules), role="race", difficulty=difficulty
        ).prepare()


def own_result(results):
    return next(car for car in results.cars if car.driver == Person.name)


def race_the_bots(*arguments, **keywords):
    """The player's result in such a race."""
    return own_result(against_the_bots(*arguments, **keywords).run())
