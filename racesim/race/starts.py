"""Starting a race from places of the user's choice, and not from the grid."""

import cmath
import math
from collections.abc import Collection, Mapping, Sequence
from itertools import combinations
from typing import NamedTuple

import shapely

from racesim.rules.scene import Scene
from racesim.sim.barriers import meet_barriers
from racesim.sim.contacts import meet
from racesim.sim.maths import cross
from racesim.sim.progress import find_cell, place_car
from racesim.sim.road import road_of, walls_of
from racesim.sim.walls import is_hidden
from racesim.support.errors import InputError, require_within
from racesim.track.floor_plan import floor_within
from racesim.track.model import Track

ON_TRACK, IN_WORLD = ("progress", "offset", "angle", "speed"), ("x", "y", "yaw", "speed")
SPEEDS = (0, 120)  # m/s
FARTHEST = 10**7  # m
IN_WALL = "start {} is inside a wall, or beyond it"


class Start(NamedTuple):
    """As in a `View`. The first lap ends at a progress of one lap's length."""

    progress: float = 0.0
    offset: float = 0.0
    angle: float = 0.0
    speed: float = 0.0


def read_starts(
    starts: Sequence[Mapping[str, float]], track: Track, cars: int
) -> tuple[Start, ...]:
    is_list = isinstance(starts, Collection) and all(isinstance(each, Mapping) for each in starts)
    if not is_list or len(starts) != cars:
        raise InputError(f"starts must hold a dict for each car, and there are {cars}")
    read = tuple(_read_start(each, track) for each in starts)
    for number, start in enumerate(read, 1):
        place = shapely.Point(track.point_at(start.progress, start.offset))
        if track.walls and not floor_within(track.walls, track.centerline[0]).contains(place):
            raise InputError(IN_WALL.format(number))
    return read


def _read_start(start: Mapping[str, float], track: Track) -> Start:
    is_pose = start.keys() <= set(IN_WORLD) and start.keys() >= {"x", "y"}
    if not is_pose and not start.keys() <= set(ON_TRACK):
        choices = " or ".join(", ".join(keys) for keys in (ON_TRACK, IN_WORLD))
        raise InputError(f"a start takes {choices}; not {', '.join(map(str, start))}")
    limits = {"speed": SPEEDS, "progress": (-round(track.length), math.floor(track.length))}
    for name, value in start.items():
        require_within(f"a start's {name}", value, limits.get(name, (-FARTHEST, FARTHEST)))
    figures = {name: float(value) for name, value in start.items()}
    return _start_at(track, **figures) if is_pose else Start(**figures)


def _start_at(
    track: Track, x: float, y: float, yaw: float | None = None, speed: float = 0.0
) -> Start:
    """In the lap's second half, a car has yet to begin its first lap, as on the grid."""
    road, place = road_of(track), complex(x, y)
    by_distance = abs(road["center"] - place).argsort().tolist()
    walls = walls_of(track)  # the nearest sample may lie beyond a thin one
    in_sight = (each for each in by_distance if not is_hidden(walls, place, road[each].center))
    cell, share = find_cell(road, next(in_sight, by_distance[0]), place)
    here, there = road[cell], road[(cell + 1) % len(road)]
    tangent = here.tangent + share * (there.tangent - here.tangent)
    aside = place - here.center - share * (there.center - here.center)
    return Start(
        track.gap(0.0, (cell + share) * track.spacing),
        cross(tangent, aside) / abs(tangent) ** 2,
        0.0 if yaw is None else cmath.phase(tangent) - yaw,
        speed,
    )


def place_at_starts(scene: Scene, starts: Sequence[Start]) -> None:
    """Move the cars of a race that has just been lined up."""
    for index, start in enumerate(starts):
        car, spec, notes = scene.cars[index], scene.specs[index], scene.notes[index]
        place_car(car, spec, scene.road, start.progress, start.offset, start.speed, start.angle)
        notes.last_progress = notes.headway_mark = start.progress
        place = car.x, car.y
        meet_barriers(car, spec, scene.road, scene.walls)
        if (car.x, car.y) != place:
            raise InputError(IN_WALL.format(index + 1))
    cars, specs = scene.cars, scene.specs
    for one, other in combinations(range(len(cars)), 2):
        if scene.rules.contact and meet(
            cars[one], specs[one], one, cars[other], specs[other], other
        ):
            raise InputError(f"start {one + 1} is inside another car")
