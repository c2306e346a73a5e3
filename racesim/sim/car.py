"""A class of car, as a TOML file specifies it."""

import math
from collections.abc import Iterator, Mapping
from functools import lru_cache
from itertools import pairwise
from pathlib import Path
from typing import Annotated, Any, Literal, Self

import msgspec
import numpy as np
from msgspec import Meta

from racesim.jit.records import Rows, field_names, rows
from racesim.options import TANKS
from racesim.sim.scale import POWERS, enlarged, enlarged_figures, unit
from racesim.sim.state import MOST_GEARS, TORQUE_SAMPLES, Spec
from racesim.support.arrays import frozen
from racesim.support.files import SHIPPED_CARS, find_file, naming_file, shipped_files
from racesim.support.text import tidy_name
from racesim.support.validation import checked_whole, read_toml
from racesim.track.geometry import Floats
from racesim.track.styles import CIRCUIT

FUEL_DENSITY = 0.75  # kg/l
RPM = math.tau / 60  # rad/s

GT_LENGTH, GT_WIDTH = 4.5, 1.95  # m
LEAST_FULL_SIZE = 1.5  # m: a shorter car is a model
SUBSTEPS = 5  # of the dynamic model in each step, for a full-size car
STEERING_RATE = 5.0  # rad/s at the front wheels
INERTIA_INDEX = 1.1  # yaw inertia over that of two masses at the axles
FRONT_STIFFNESS, REAR_STIFFNESS = 2 / 0.11, 2.2 / 0.08  # a stiffer rear is stable
LEAST_GYRATION = 0.1  # wheelbases from the center, at which a car's mass may seem to lie
PITCH_RESPONSE = 0.06  # share of a change in acceleration that the springs pass on each sub-step
# The figures that all real cars share. A model's follow from its scale.
REFLEXES = {
    "shift_time": 0.07,  # s without drive
    "yaw_agility": 0.9,  # rad/s² for each m/s² of grip, under kinematic physics
    "least_turning_speed": 1.0,  # m/s: under kinematic physics, a slower car turns no quicker
    "least_slipping_speed": 2.5,  # m/s: slip is measured against no less, or it would be infinite
    "nudging_speed": 12.0,  # m/s: a wall turns a slower car less, so that it can work itself free
    "scrape_memory": 1.5,  # s in which it recovers from a wall
    "grass_damping": 0.14,  # m/s² for each m/s
    "gravel_damping": 0.7,
    "corner_rounding": 0.1,  # m by which a corner may trail another, and share in a hit
    "fragility": 3.0,  # points of damage for each (m/s)² at which it meets something fixed
    "tire_softness": 1.0,  # times the race's rate of wear
}

Drive = Literal["front", "rear", "four"]
# The share of the push that goes to the front wheels, and the share of the grip that it has
LAYOUTS: dict[Drive, tuple[float, float]] = {
    "front": (1.0, 0.5),
    "rear": (0.0, 0.62),
    "four": (0.4, 1.0),
}
Ratio = Annotated[float, Meta(ge=0.1, le=30)]
Share = Annotated[float, Meta(ge=0.2, le=0.85)]
Torque = Annotated[float, Meta(ge=0, le=5000)]
Stiffness = Annotated[float, Meta(ge=1, le=100)]


class Car(msgspec.Struct, frozen=True, forbid_unknown_fields=True, kw_only=True):
    """What never changes about a car. `assets/cars/gt.toml` explains each figure."""

    name: str = ""
    mass: Annotated[float, Meta(ge=1, le=10_000)]
    length: Annotated[float, Meta(ge=0.2, le=6)]
    width: Annotated[float, Meta(ge=0.05, le=2.4)]
    wheelbase: Annotated[float, Meta(ge=0.1, le=4)]
    front_weight_share: Share
    mass_height: Annotated[float, Meta(ge=0, le=1)]
    steer_lock_degrees: Annotated[float, Meta(ge=10, le=50)]
    grip: Annotated[float, Meta(ge=0.3, le=2.5)]
    wheel_radius: Annotated[float, Meta(ge=0.01, le=1)]
    brake_force: Annotated[float, Meta(ge=1, le=500_000)]
    front_brake_share: Annotated[float, Meta(ge=0, le=1)]
    drag: Annotated[float, Meta(ge=0, le=10)]
    downforce: Annotated[float, Meta(ge=0, le=10)]
    drive: Drive = "rear"
    idle_rpm: Annotated[float, Meta(ge=0, le=30_000)] = 0.0
    redline_rpm: Annotated[float, Meta(ge=100, le=120_000)]
    torque: Annotated[tuple[Torque, ...], Meta(min_length=2, max_length=TORQUE_SAMPLES)]
    gears: Annotated[tuple[Ratio, ...], Meta(min_length=1, max_length=MOST_GEARS)] = (1.0,)
    reverse_gear: Ratio | None = None
    final_drive: Ratio = 1.0
    tank: Annotated[float, Meta(ge=0, le=TANKS[1])] = 0.0
    fuel_per_joule: Annotated[float, Meta(ge=0, le=1e-5)] = 1e-7
    yaw_inertia: Annotated[float, Meta(ge=1e-4, le=100_000)] | None = None
    steering_rate_degrees: Annotated[float, Meta(ge=10, le=5000)] | None = None
    gradual_steering: bool = False
    front_stiffness: Stiffness = FRONT_STIFFNESS
    rear_stiffness: Stiffness = REAR_STIFFNESS
    linear_grip: Annotated[float, Meta(ge=0, le=0.9)] = 0.0

    def __post_init__(self) -> None:
        for name in ("torque", "gears"):  # a list would make the car unhashable
            msgspec.structs.force_setattr(self, name, tuple(getattr(self, name)))
        if conflicts := list(_conflicts(msgspec.structs.asdict(self))):
            raise ValueError("; ".join(conflicts))

    @property
    def scale(self) -> float:
        """A model's length over a GT's; 1 for any other car. Its reflexes follow from this."""
        return self.length / GT_LENGTH if self.length < LEAST_FULL_SIZE else 1.0

    @property
    def front_drive(self) -> float:
        return LAYOUTS[self.drive][0]

    @property
    def traction(self) -> float:
        return LAYOUTS[self.drive][1]

    @property
    def steer_lock(self) -> float:
        """The front wheels' angle at full steering, in radians."""
        return math.radians(self.steer_lock_degrees)

    @property
    def rear_arm(self) -> float:
        """Meters from the center of mass back to the rear axle."""
        return self.wheelbase * self.front_weight_share

    @property
    def front_arm(self) -> float:
        return self.wheelbase - self.rear_arm

    @property
    def steering_rate(self) -> float:
        """In rad/s."""
        if self.steering_rate_degrees:
            return math.radians(self.steering_rate_degrees)
        return STEERING_RATE * unit("steering_rate", self.scale)

    def enlarged(self, size: float) -> Self:
        """The car that behaves alike in a world where what has this size is full size."""
        if size == 1:
            return self
        figures = {name: getattr(self, name) for name in self.__struct_fields__ if name in POWERS}
        figures = {name: value for name, value in figures.items() if value is not None}
        torque = tuple(each / unit("torque", size) for each in figures.pop("torque"))
        grown = enlarged_figures(figures, size)
        return msgspec.structs.replace(self, torque=torque, **grown)

    def laden_mass(self, fuel: float) -> float:
        return self.mass + FUEL_DENSITY * fuel

    def redline_speed(self, gear: int) -> float:
        """The most speed that a forward gear gives."""
        return self.redline_rpm * RPM * self.wheel_radius / self.gears[gear - 1] / self.final_drive

    def drive_force(self, speed: float) -> float:
        """The engine's push at full throttle in the best gear, in newtons."""
        return float(self.drive_forces(np.array([speed]))[0])

    def drive_forces(self, speeds: Floats) -> Floats:
        """The same at each of many speeds."""
        gearing = np.array(self.gears) * self.final_drive / self.wheel_radius
        rpm = np.maximum(speeds[:, None] * gearing / RPM, self.idle_rpm)
        return (self._torque_at(rpm) * gearing * (rpm < self.redline_rpm)).max(axis=1)

    def _torque_at(self, rpm: Floats) -> Floats:
        return np.interp(rpm, np.linspace(0, self.redline_rpm, len(self.torque)), self.torque)


def _conflicts(figures: Mapping[str, Any]) -> Iterator[str]:
    """Between figures that are each within their range. Any of them may be missing."""
    if any(low <= high for low, high in pairwise(figures.get("gears", ()))):
        yield "each of the gears must have a smaller ratio than the one before"
    if figures.get("wheelbase", 0) > figures.get("length", math.inf):
        yield "the wheelbase cannot be more than the length"
    if figures.get("idle_rpm", 0) >= figures.get("redline_rpm", math.inf):
        yield "idle_rpm must be under redline_rpm"
    least_inertia = figures.get("mass", 0) * (LEAST_GYRATION * figures.get("wheelbase", 0)) ** 2
    if (figures.get("yaw_inertia") or math.inf) < least_inertia:
        yield f"yaw_inertia must be at least {least_inertia:.3g} kg·m² for this mass and wheelbase"
    torque = figures.get("torque", [1])
    if not (torque[0] or (figures.get("idle_rpm") and any(torque))):
        yield "the torque cannot be 0 at rest, or the car could not move off"


def load_car(path_or_name: str | Path = CIRCUIT.car) -> Car:
    """A shipped class, such as `gt` or `kart`, or a TOML file like theirs."""
    path = find_file(path_or_name, SHIPPED_CARS, "car")
    return _read_shipped_car(path) if path.parent == SHIPPED_CARS else _read_car(path)


@lru_cache
def _read_shipped_car(path: Path) -> Car:
    """These files never change, unlike a user's."""
    return _read_car(path)


def _read_car(path: Path) -> Car:
    with naming_file(path):
        car = checked_whole(read_toml(path), Car, _conflicts)
    return msgspec.structs.replace(car, name=tidy_name(car.name or path.stem))


def is_shipped(car: Car | str | Path) -> bool:
    return str(car).lower() in shipped_files(SHIPPED_CARS)


@lru_cache(maxsize=64)
def pack_car(car: Car, size: float = 1.0) -> Rows[Spec]:
    """The car as kernels read it, enlarged for a race of some size: an array of one `Spec`."""
    ratios = np.array([-(car.reverse_gear or car.gears[0]), 0, *car.gears])
    gearing = ratios * car.final_drive / car.wheel_radius
    usual_inertia = INERTIA_INDEX * car.mass * car.front_arm * car.rear_arm
    inertia = car.yaw_inertia or usual_inertia
    # Stiffer tires, or a body that turns more easily, need shorter sub-steps to stay stable.
    stiffness = max(car.front_stiffness / FRONT_STIFFNESS, car.rear_stiffness / REAR_STIFFNESS)
    fineness = max(1, round(stiffness * max(1.0, usual_inertia / inertia)))
    derived = {
        **{name: value * unit(name, car.scale) for name, value in REFLEXES.items()},
        "top_gear": len(car.gears),
        "yaw_inertia": inertia,
        "substeps": fineness * round(SUBSTEPS / math.sqrt(car.scale)),
        "pitch_response": PITCH_RESPONSE / fineness,
        "gearing": np.pad(gearing, (0, MOST_GEARS - len(car.gears))),
        "torque": car._torque_at(np.linspace(0, car.redline_rpm, TORQUE_SAMPLES + 1)),
    }
    specs = rows(Spec, 1)
    for field in field_names(Spec):
        specs[field] = derived[field] if field in derived else getattr(car, field)
    return frozen(enlarged(specs, size))
