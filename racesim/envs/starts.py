"""Starting an episode away from the grid."""

import math
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from racesim.envs.scoring import Episode
from racesim.jit.compiled import entry_point, kernel
from racesim.jit.records import Array, Ints, Rows, Table
from racesim.race.model import RaceModel
from racesim.race.setup import RaceSetup
from racesim.race.starts import SPEEDS, Start, place_at_starts, read_starts
from racesim.race.state import RaceState, scene_of
from racesim.rules.grid import POLE_SETBACK, SLOT_SPACING
from racesim.rules.scene import Scene
from racesim.sim.progress import place_car, safe_speed
from racesim.sim.scale import enlarged_figures
from racesim.sim.tires import feel_road
from racesim.support.errors import require_within

PLACEMENT_KEYS = ("progress", "offset", "speed", "angle")
PACES = (0.3, 1.0)  # shares of a safe speed that a random start draws between
FASTEST = 45.0  # m/s: the most that counts as safe
GRIP_USE = 0.5  # share of the grip that a safe speed needs
SPREAD = 1.5  # times as far apart as on the grid, for cars that are moving
EDGE_ROOM = 1.2  # m from a car's center to the border
NOT_GIVEN = math.nan

DUEL_STRAIGHTS = 3  # the longest of the lap, on one of which a duel starts
DUEL_DRAWS = (
    (0.0, 0.1),  # share of that straight which lies behind the second car
    (-0.5, 0.5),  # times the cars' offsets on the grid
    (0.55, 0.65),  # share of a safe speed, for the first car
    (40.0, 55.0),  # m from one car to the next, at full size
    (0.85, 1.05),  # share of the first car's speed that the others have more
)


class Placement(NamedTuple):
    """In true units. What is `NOT_GIVEN` is left as on the grid."""

    grip: float
    origin: float = NOT_GIVEN
    """How far along the lap the first car is."""
    across: float = NOT_GIVEN
    """A lone car's place, from −1 at the right edge to 1 at the left."""
    pace: float = 0.0
    """A share of the speed that is safe there."""
    offset: float = NOT_GIVEN
    """The agents' offset in meters, in place of `across`."""
    speed: float = NOT_GIVEN
    """The agents' speed in m/s, in place of `pace`."""
    angle: float = 0.0
    """The track's direction minus the agents' yaw."""
    spread: float = SPREAD
    run: float = 0.0
    """How much faster the cars behind the first are, as a share of its speed."""
    stagger: float = 1.0
    """Times the cars' offsets on the grid."""


PLACEMENT = np.dtype([(name, float) for name in Placement._fields], align=True)


def draw_placement(
    rng: np.random.Generator,
    setup: RaceSetup,
    grip: float,
    start: str,
    wishes: Mapping[str, Any],
    slots: Ints,
) -> Placement:
    """`wishes` are the options of `reset`. `slots` are the agents' on the grid."""
    track = setup.track
    if start == "random":
        along, across, pace = rng.random(3).tolist()
        pace = PACES[0] + pace * (PACES[1] - PACES[0])
        placement = Placement(grip, along * track.length, 2 * across - 1, pace)
    elif start == "duel":
        placement = _draw_duel(rng, setup, grip)
    else:
        placement = Placement(grip)
    if "progress" in wishes:
        lap = round(track.length)
        require_within("progress", wishes["progress"], (-lap, lap), " m")
        lead = int(slots.min()) * placement.spread * SLOT_SPACING * setup.size
        placement = placement._replace(origin=float(wishes["progress"]) + lead)
    if "offset" in wishes:
        place = wishes.get("progress", np.nan_to_num(placement.origin))
        barriers = track.barriers[track.sample_at(place)]
        left, right = (barriers - EDGE_ROOM * setup.size).round(2).tolist()
        require_within("offset", wishes["offset"], (-right, left), " m")
        placement = placement._replace(offset=float(wishes["offset"]))
    if "speed" in wishes:
        require_within("speed", wishes["speed"], SPEEDS, " m/s")
        placement = placement._replace(speed=float(wishes["speed"]))
    if "angle" in wishes:
        require_within("angle", wishes["angle"], (-math.pi, math.pi), " rad")
        placement = placement._replace(angle=float(wishes["angle"]))
    return placement


def _draw_duel(rng: np.random.Generator, setup: RaceSetup, grip: float) -> Placement:
    """The first car is slow onto a long straight, and the next bears down on it from behind.

    Side by side, a car that is blind to the other would get past as often as one that is not.
    """
    track = setup.track
    longest = sorted(track.segments, key=lambda each: (each.kind == "straight", each.length))
    straight = longest[-1 - rng.integers(min(DUEL_STRAIGHTS, len(longest)))]
    along, stagger, pace, gap, run = rng.uniform(*np.transpose(DUEL_DRAWS)).tolist()
    origin = (straight.start + along * straight.length + gap * setup.size) % track.length
    return Placement(grip, origin, pace=pace, spread=gap / SLOT_SPACING, stagger=stagger, run=run)


def place_as_given(
    scene: Scene, episodes: Rows[Episode], setup: RaceSetup, starts: Sequence[Mapping[str, float]]
) -> None:
    """Move the cars to the `starts` of a `Race`. Their progress then counts from the first car."""
    read = read_starts(starts, setup.track, len(setup.field))
    places = [Start(**enlarged_figures(each._asdict(), setup.size)) for each in read]
    place_at_starts(scene, places)
    episodes["origin"] = origin = max(each.progress for each in places)
    for index in range(len(places)):
        feel_road(scene.cars[index], scene.specs[index], scene.cars[index].wetness)
        _count_from(scene, index, origin)


@entry_point
def place_cars(
    model: RaceModel, state: RaceState, episodes: Table[Episode], races: Ints, placements: Array
) -> None:
    """Move races that have just been lined up. Their cars' progress then counts from the origin."""
    for row in range(len(races)):
        scene, own = scene_of(model, state, races[row]), episodes[races[row]]
        origin = _place_field(scene, len(own), placements[row], model.sizes[scene.clock.track])
        for agent in range(len(own)):
            own[agent].origin = origin


@kernel
def _place_field(scene: Scene, agents: int, placement: Placement, size: float) -> float:
    """Returns the origin, at full size."""
    is_moved = not math.isnan(placement.origin)
    origin, safe = placement.origin / size if is_moved else 0.0, FASTEST
    for index in range(len(scene.cars)):
        car, spec = scene.cars[index], scene.specs[index]
        car.road_grip = placement.grip
        progress = placement.spread * (car.progress + POLE_SETBACK) if is_moved else car.progress
        offset = placement.stagger * car.offset
        place_car(car, spec, scene.road, origin + progress, offset, 0.0, 0.0)
        feel_road(car, spec, car.wetness)
        car.speed = FASTEST
        safe = min(safe, safe_speed(car, scene.road, GRIP_USE))
    for index in range(len(scene.cars)):
        car, here = scene.cars[index], scene.road[scene.cars[index].cell]
        offset, speed, angle = car.offset, placement.pace * safe, 0.0
        if car.progress < origin - car.car_length / 2:
            speed *= 1 + placement.run
        if len(scene.cars) == 1 and not math.isnan(placement.across):
            width = here.left_width if placement.across > 0 else here.right_width
            offset = placement.across * (width - EDGE_ROOM)
        if index >= len(scene.cars) - agents:
            offset = offset if math.isnan(placement.offset) else placement.offset / size
            speed = speed if math.isnan(placement.speed) else placement.speed / math.sqrt(size)
            angle = placement.angle
        place_car(car, scene.specs[index], scene.road, car.progress, offset, speed, angle)
        _count_from(scene, index, origin)
    return origin


@kernel
def _count_from(scene: Scene, index: int, origin: float) -> None:
    car, notes = scene.cars[index], scene.notes[index]
    car.progress -= origin
    notes.last_progress = notes.headway_mark = car.progress
