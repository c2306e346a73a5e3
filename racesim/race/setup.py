"""What race was asked for. Commands, environments and evolution all make this one thing."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass
from functools import cached_property
from itertools import cycle
from pathlib import Path

import msgspec

from racesim.drivers.built_in.base import BuiltIn
from racesim.drivers.built_in.commuter import Commuter
from racesim.drivers.field import AnyDriver, name_of
from racesim.drivers.interface import Driver
from racesim.jit.records import make_record
from racesim.options import RaceOptions
from racesim.race.starts import Start
from racesim.rules.grid import MOST_CARS
from racesim.rules.records import Limits
from racesim.rules.result import Handicap
from racesim.rules.retirement import BOT_LIMITS, PERSON_LIMITS
from racesim.sim.car import Car, load_car
from racesim.sim.fit import race_size, require_fit
from racesim.sim.slipstream import MOST_SLIPSTREAM
from racesim.sim.state import STEP, Conditions
from racesim.sim.tires import SET_DISTANCE
from racesim.support.errors import InputError, require_within
from racesim.support.text import tidy_name
from racesim.track.model import Track

CarChoice = Car | str | Path


@dataclass(frozen=True)
class Entry:
    """One car of a race."""

    name: str
    kind: str
    """What results call its driver."""
    car: Car
    built_in: BuiltIn | None = None
    """Without one, an outside driver fills in its orders."""
    limits: Limits = BOT_LIMITS
    handicap: Handicap | None = None

    @cached_property
    def raced_car(self) -> Car:
        """With its handicap."""
        if self.handicap is None:
            return self.car
        torque = tuple(self.handicap.power * each for each in self.car.torque)
        mass = self.car.mass + self.handicap.ballast_kg
        inertia = self.car.yaw_inertia and self.car.yaw_inertia * mass / self.car.mass
        return msgspec.structs.replace(self.car, mass=mass, torque=torque, yaw_inertia=inertia)


@dataclass(frozen=True)
class RaceSetup:
    track: Track
    field: tuple[Entry, ...]
    """Pole position first."""
    options: RaceOptions
    _: KW_ONLY
    seed: int = 0
    flying_start: bool = False
    starts: tuple[Start, ...] = ()
    """For each of the field, in place of the grid."""
    reserves: tuple[Entry, ...] = ()
    """Built-in drivers that an environment may put in the field's cars."""
    is_practice: bool = False
    """For a learner: no countdown and no pit stops, and no one collects the events."""

    def __post_init__(self) -> None:
        require_within("the number of cars", len(self.field), (1, MOST_CARS))
        for car in {entry.car for entry in self.field}:
            require_fit(car, self.track)

    @cached_property
    def size(self) -> float:
        return race_size(self.track, (entry.car for entry in self.field))

    @property
    def delay_steps(self) -> int:
        return steps_of(self.options.delay)

    @property
    def conditions(self) -> Conditions:
        options = self.options
        return make_record(
            Conditions,
            dynamic=options.physics == "dynamic",
            most_slipstream=MOST_SLIPSTREAM if options.slipstream and options.contact else 0.0,
            wear_rate=options.tire_wear / SET_DISTANCE,
        )

    @property
    def entries(self) -> tuple[Entry, ...]:
        """The field, and after it the slow traffic, in cars like that on pole position."""
        slow_car = Entry(Commuter.name, Commuter.name, self.field[0].car, Commuter())
        return self.field + (slow_car,) * self.options.traffic

    @property
    def seated(self) -> tuple[Entry, ...]:
        return self.entries + self.reserves


def steps_of(delay: float) -> int:
    return round(delay / STEP + 1e-6)  # half a step counts as one


def enter(
    drivers: Sequence[AnyDriver], cars: Sequence[Car], names: Sequence[str] | None = None
) -> tuple[Entry, ...]:
    """The classes of car cycle through the field."""
    outside = [driver for driver in drivers if isinstance(driver, Driver)]
    if len(set(map(id, outside))) < len(outside):
        raise InputError("one Driver object cannot drive two cars: make one for each")
    kinds = [tidy_name(name_of(driver)) for driver in drivers]
    people = [isinstance(driver, Driver) and driver.is_person for driver in drivers]
    if names is None:
        names = [
            kind if is_person and kinds.count(kind) == 1 else name
            for is_person, kind, name in zip(people, kinds, numbered(kinds), strict=True)
        ]
    if not len(names) == len(set(names)) == len(drivers):
        raise InputError("names must hold a different name for each driver")
    built_ins = [driver if isinstance(driver, BuiltIn) else None for driver in drivers]
    limits = [PERSON_LIMITS if is_person else BOT_LIMITS for is_person in people]
    return tuple(map(Entry, names, kinds, cycle(cars), built_ins, limits))


def numbered(kinds: Sequence[str]) -> list[str]:
    """A name for each car: its driver's, and its number among those of that name."""
    counts: Counter[str] = Counter()
    names = []
    for kind in kinds:
        counts[kind] += 1
        names.append(f"{kind} {counts[kind]}")
    return names


def make_car(choice: CarChoice, fuel: float | None = None) -> Car:
    """`fuel` is the size of its tank, in place of its own, if it has one."""
    if not isinstance(choice, CarChoice):
        raise InputError(f"a car must be a name, a file or a Car, not {choice!r}")
    car = choice if isinstance(choice, Car) else load_car(choice)
    return msgspec.structs.replace(car, tank=fuel) if fuel and car.tank else car
