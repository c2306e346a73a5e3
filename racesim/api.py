"""The public `Race`: it turns names and paths into tracks, cars and drivers."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path

import msgspec

from racesim.drivers import DEFAULT_FIELD, make_field
from racesim.drivers.commuter import Commuter
from racesim.race.contest import Contest, Entry
from racesim.race.driver import Driver
from racesim.race.grid import MOST_TRAFFIC
from racesim.sim.car import DEFAULT_CAR, TANKS, Car, is_shipped, load_car
from racesim.sim.world import Physics
from racesim.support.errors import InputError, require_within, whole_within
from racesim.support.text import tidy_name
from racesim.track.formats.loading import load_track
from racesim.track.model import Track


class Race(Contest):
    """A race, ready on the grid. `run` it to the end, or `step` it 0.02 s at a time.

    `drivers` are built-in names, bot files, brain files or `Driver` objects, pole position first;
    `names` are what to call their cars. `car` is a class's name or a TOML file, and `fuel` the size
    of its tank in liters. `seed` feeds the drivers' `rng`. `traffic` is a number of slow cars that
    are not in the race.
    """

    def __init__(
        self,
        track: Track | str | Path,
        drivers: Sequence[str | Path | Driver] = DEFAULT_FIELD,
        *,
        laps: int = 3,
        physics: Physics = "kinematic",
        seed: int = 0,
        car: Car | str | Path = DEFAULT_CAR,
        fuel: float | None = None,
        contact: bool = True,
        traffic: int = 0,
        names: Sequence[str] | None = None,
    ) -> None:
        if isinstance(drivers, str | Path | Driver):
            drivers = [drivers]
        track = track if isinstance(track, Track) else load_track(track)
        spec = car if isinstance(car, Car) else load_car(car)
        if fuel is not None:
            require_within("the fuel", fuel, TANKS, " l")
            spec = msgspec.structs.replace(spec, tank=float(fuel))
        traffic = whole_within("the traffic", traffic, (0, MOST_TRAFFIC))
        field = _enter(make_field(drivers), names)
        options = {
            "drivers": [
                entry.kind if isinstance(given, Driver) else str(given)
                for given, entry in zip(drivers, field, strict=True)
            ],
            "car": car.name if isinstance(car, Car) else str(car),
            "fuel": spec.tank,
            "contact": bool(contact),
            "traffic": traffic,
            **dict(track.recipe),
        }
        if not is_shipped(car):
            options["car_figures"] = msgspec.to_builtins(spec)
        super().__init__(
            track,
            field,
            spec,
            laps=laps,
            physics=physics,
            seed=seed,
            contact=contact,
            options=options,
            traffic=[Commuter() for _ in range(traffic)],
        )


def numbered(kinds: Sequence[str]) -> list[str]:
    """A name for each car: its driver's, and its number among those of that name."""
    counts: Counter[str] = Counter()
    names = []
    for kind in kinds:
        counts[kind] += 1
        names.append(f"{kind} {counts[kind]}")
    return names


def _enter(drivers: list[Driver], names: Sequence[str] | None) -> list[Entry]:
    if len(set(map(id, drivers))) < len(drivers):
        raise InputError("one Driver object cannot drive two cars: make one for each")
    kinds = [tidy_name(str(driver.name or type(driver).__name__)) for driver in drivers]
    if names is None:
        names = [
            kind if driver.is_person and kinds.count(kind) == 1 else name
            for driver, kind, name in zip(drivers, kinds, numbered(kinds), strict=True)
        ]
    if not len(names) == len(set(names)) == len(drivers):
        raise InputError("names must hold a different name for each driver")
    return list(map(Entry, names, kinds, drivers))
