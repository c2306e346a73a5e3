"""How one car's race went."""

from collections.abc import Sequence
from typing import Any, Literal, get_args

import msgspec
import numpy as np

from racesim.rules.classification import Finish, full_distance_times
from racesim.rules.headway import WRONG_WAY_GROUND
from racesim.rules.records import RUNNING
from racesim.rules.scene import Scene
from racesim.sim.state import STEP

Status = Literal[
    "running", "finished", "wrecked", "out_of_fuel", "timed_out", "driver_error", "retired"
]
STATUSES: tuple[Status, ...] = (*get_args(Status), "timed_out")  # the last is for OUT_OF_TIME


class Penalty(msgspec.Struct, frozen=True):
    time_s: float
    """The race time at which it was given."""
    seconds: float
    reason: str


class Handicap(msgspec.Struct, frozen=True):
    """What a car carries to even out a field."""

    ballast_kg: int | float
    power: float
    """The share of its engine's that a restrictor leaves."""

    def __str__(self) -> str:
        return f"+{self.ballast_kg} kg, {self.power:.0%} power"


class CarResult(msgspec.Struct, frozen=True, omit_defaults=True):
    position: int
    name: str
    driver: str
    status: Status
    laps: int
    time_s: float
    """From the start to the car's finish or retirement, with any penalty."""
    lap_times_s: list[float]
    best_lap_s: float | None
    """The fastest clean lap: on the road, and with no hit on a cone, a wall or an obstacle."""
    off_track_s: float
    contacts: int
    damage: int
    fuel_l: float
    pit_stops: int
    penalty_s: float
    error: str | None = None
    penalties: tuple[Penalty, ...] = ()
    handicap: Handicap | None = None
    wrong_way: bool = False
    """Whether its race ended after it had gone back along the lap."""


def finishing_times(cars: Sequence[CarResult]) -> dict[str, float]:
    """By the name of each finisher, the time that it is ranked by."""
    finishers = [car for car in cars if car.status == "finished"]
    finishes = [Finish(car.laps, car.time_s - car.penalty_s, car.penalty_s) for car in finishers]
    times = full_distance_times(finishes)
    return {car.name: round(time, 3) for car, time in zip(finishers, times, strict=True)}


def car_result(
    scene: Scene, index: int, position: int, name: str, driver: str, **more: Any
) -> CarResult:
    """What a car does after its race has ended, as it coasts, does not count."""
    car, timing, notes = scene.cars[index], scene.timings[index], scene.notes[index]
    figures = timing.end_time, notes.end_off_road_time, notes.end_damage, notes.end_fuel
    if timing.status == RUNNING:
        figures = max(0.0, scene.clock.step * STEP), car.off_road_time, car.damage, car.fuel
    time, off_road_time, damage, fuel = map(float, figures)
    lap_ends = scene.lap_ends["time"][index, : timing.laps]
    lap_times = np.diff(lap_ends, prepend=timing.first_lap_start).tolist()
    return CarResult(
        position=position,
        name=name,
        driver=driver,
        status=STATUSES[timing.status],
        laps=int(timing.laps),
        time_s=round(time + float(timing.penalty), 3),
        lap_times_s=[round(lap, 3) for lap in lap_times],
        best_lap_s=round(float(timing.best_lap), 3) or None,
        off_track_s=round(off_road_time, 2),
        contacts=int(notes.contacts),
        damage=int(damage),
        fuel_l=round(fuel, 2),
        pit_stops=int(timing.pit_stops),
        penalty_s=float(timing.penalty),
        wrong_way=bool(notes.lost_ground > WRONG_WAY_GROUND),
        **more,
    )
