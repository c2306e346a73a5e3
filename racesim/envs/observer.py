"""What the same cars see in each of many races."""

from collections.abc import Callable
from functools import cached_property
from typing import NamedTuple

import numpy as np

from racesim.drivers.policies.observation import (
    expect_lookahead,
    write_accelerations,
    write_lookahead,
    write_observation,
    write_ranges,
    write_rivals,
    write_traction,
)
from racesim.drivers.policies.pixels import paint
from racesim.drivers.policies.senses import Senses
from racesim.drivers.readings import find_rivals
from racesim.jit.compiled import by_reference, entry_point, kernel, specialized
from racesim.jit.records import Array, Ints
from racesim.race.model import RaceModel
from racesim.race.state import RaceState, Workspace, scene_of
from racesim.rules.scene import Scene
from racesim.sim.lidar import Lidar, Sight, make_lidar, scan
from racesim.sim.sensors import SECTORS, SENSOR_RANGE, cast_rays, make_fan, sense_cars
from racesim.track.geometry import Points

NO_FIGURES = np.empty((0, 0), np.float32)
NO_RACES = np.arange(0)


@by_reference
class Sensing(NamedTuple):
    """`Senses` as kernels take them, for some cars in a row."""

    first_car: int
    fan: Points
    beams: int  # entries that are left for a lidar, in place of the rays
    sectors: int
    bounds: tuple[int, ...]


class Observer:
    """Observations have a row for each of its cars, race after race."""

    def __init__(self, senses: Senses, model: RaceModel, state: RaceState, cars: range) -> None:
        self._model, self._state, self._count = model, state, len(cars)
        self._has_pixels = senses.observation == "pixels"
        self._lidar = make_lidar(senses.ray_angles) if senses.observation == "lidar" else None
        self.sensing = Sensing(
            cars.start,
            make_fan([] if self._lidar else senses.ray_angles),
            int(senses.rays) if self._lidar else 0,
            SECTORS if senses.proximity else 0,
            senses.bounds,
        )

    def observe(self, races: Ints, into: Array) -> None:
        """Of one car in each of some races."""
        if not self._has_pixels:
            self._observe_races(self._model, self._state, self.sensing, races, into)
        self.complete(self._state, races, into)

    def figures_of(self, observations: Array) -> Array:
        """What there is for `observe_car` to write."""
        return NO_FIGURES if self._has_pixels else observations

    def complete(self, state: RaceState, races: Ints, into: Array) -> None:
        """Add what `observe_car` leaves out, so that it is compiled only for those who use it."""
        if self._has_pixels or self._lidar:
            by_race, first = into.reshape(-1, self._count, *into.shape[1:]), self.sensing.first_car
            if self._lidar:
                self._scan_races(self._model, state, races, first, self._lidar, by_race)
            else:
                self._paint_races(self._model, state, races, first, by_race)

    @cached_property
    def _observe_races(self) -> Callable[..., None]:
        examples = self._model, self._state, self.sensing, NO_RACES, NO_FIGURES
        return specialized(observe_races, *examples)

    @cached_property
    def _scan_races(self) -> Callable[..., None]:
        none = np.empty((0,) * 3, np.float32)
        return specialized(scan_races, self._model, self._state, NO_RACES, 0, self._lidar, none)

    @cached_property
    def _paint_races(self) -> Callable[..., None]:
        none = np.empty((0,) * 5, np.uint8)
        return specialized(paint_races, self._model, self._state, NO_RACES, 0, none)


@kernel
def observe_car(
    scene: Scene, index: int, sensing: Sensing, workspace: Workspace, observation: Array
) -> None:
    car, rays = scene.cars[index], workspace.ranges[: len(sensing.fan)]
    sectors = workspace.sectors[: sensing.sectors]
    points, others, accelerations, traction, end = sensing.bounds
    expect_lookahead(car, scene.road, car.spacing, (others - points) // 2)
    cast_rays(car, scene.road, sensing.fan, rays)
    if sensing.sectors:
        sense_cars(scene.bodies, index, scene.rules.contact, SENSOR_RANGE, sectors)
    write_observation(car, rays, sectors, observation[sensing.beams :])
    if points < others:
        write_lookahead(car, scene.road, car.spacing, observation[points:others])
    if others < accelerations:
        rivals = workspace.readings.rivals
        found = find_rivals(scene.bodies, index, scene.rules.contact, SENSOR_RANGE, rivals)
        write_rivals(car, rivals[:found], observation[others:accelerations])
    if accelerations < traction:
        write_accelerations(car, observation[accelerations:])
    if traction < end:
        write_traction(car, scene.specs[index], scene.road, car.spacing, observation[traction:])


@entry_point
def observe_races(
    model: RaceModel, state: RaceState, sensing: Sensing, races: Ints, observations: Array
) -> None:
    for race in races:
        scene = scene_of(model, state, race)
        observe_car(scene, sensing.first_car, sensing, state.workspace[0], observations[race])


@entry_point
def scan_races(
    model: RaceModel, state: RaceState, races: Ints, first: int, lidar: Lidar, by_race: Array
) -> None:
    """Begin the observations of the cars from the `first` on with what their lidars see."""
    ranges = state.workspace[0].ranges[: len(lidar.fan)]
    for race in races:
        scene = scene_of(model, state, race)
        radius, contact = scene.track.cone_radius, scene.rules.contact
        sight = Sight(scene.road, scene.walls, radius, scene.bodies, contact, SENSOR_RANGE)
        for car in range(by_race.shape[1]):
            scan(sight, first + car, lidar, ranges)
            write_ranges(ranges, SENSOR_RANGE, by_race[race, car])


@entry_point
def paint_races(
    model: RaceModel, state: RaceState, races: Ints, first: int, by_race: Array
) -> None:
    for race in races:
        scene = scene_of(model, state, race)
        for car in range(by_race.shape[1]):
            paint(by_race[race, car], scene.bodies, first + car, scene.road)
