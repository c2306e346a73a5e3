"""The public `Race`: it turns names and paths into tracks, cars and drivers."""

from collections.abc import Sequence
from pathlib import Path

import msgspec

from racesim.drivers import BUILT_IN, DEFAULT_FIELD
from racesim.errors import InputError, require_within
from racesim.race.contest import Contest
from racesim.race.driver import Driver
from racesim.sim.car import DEFAULT_CAR, TANKS, Car, load_car
from racesim.sim.world import Physics
from racesim.text import tidy_name
from racesim.track.formats import load_track
from racesim.track.model import Track


class Race(Contest):
    """A race, ready on the grid. `run` it to the end, or `step` it 0.02 s at a time.

    `drivers` are built-in names or `Driver` objects, pole position first. `car` is a class's name
    or a TOML file, and `fuel` the size of its tank in liters. `seed` feeds the drivers' `rng`.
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
    ) -> None:
        track = track if isinstance(track, Track) else load_track(track)
        car_name = car.name if isinstance(car, Car) else str(car)
        car = car if isinstance(car, Car) else load_car(car)
        if fuel is not None:
            require_within("the fuel", fuel, TANKS, " l")
            car = msgspec.structs.replace(car, tank=float(fuel))
        if isinstance(drivers, str | Path | Driver):
            drivers = [drivers]
        field = [_seat(driver) for driver in drivers]
        if len({id(driver) for _, driver in field}) < len(field):
            raise InputError("one Driver object cannot drive two cars: make one for each")
        options = {
            "drivers": [kind for kind, _ in field],
            "car": car_name,
            "fuel": car.tank,
            "contact": contact,
        }
        super().__init__(
            track, field, car, laps=laps, physics=physics, seed=seed, contact=contact, options=options
        )


def _seat(driver: str | Path | Driver) -> tuple[str, Driver]:
    if isinstance(driver, Driver):
        return tidy_name(str(driver.name or type(driver).__name__)), driver
    if not isinstance(driver, str | Path):
        raise InputError(f"a driver must be a name or an instance of Driver, not {driver!r}")
    if make := BUILT_IN.get(str(driver).lower()):
        return _seat(make())
    raise InputError(f"no driver {str(driver)!r}: choose from {', '.join(BUILT_IN)}")
