"""The lap that `ace` plans, for a controller to follow or to be compared with."""

import math
from pathlib import Path
from typing import NamedTuple

import numpy as np

from racesim.drivers.built_in.ace.driver import Ace, approach_for
from racesim.drivers.built_in.skills.lanes import Lines
from racesim.drivers.built_in.skills.pace import lap_speeds, nerve_on
from racesim.options import Physics, RaceOptions
from racesim.race.alone import drive_alone
from racesim.race.setup import CarChoice, RaceSetup, enter, make_car
from racesim.sim.body import ROLLING_RESISTANCE
from racesim.sim.car import Car
from racesim.sim.fit import own_car, race_size
from racesim.sim.state import GRAVITY
from racesim.support.arrays import frozen
from racesim.support.errors import InputError, warn_of_track
from racesim.support.files import MAX_FILE_SIZE, open_bytes
from racesim.support.writing import require_own_kind, write_file
from racesim.track import geometry
from racesim.track.formats.loading import load_track
from racesim.track.geometry import Floats
from racesim.track.model import Track

# TUM's files have two comments above their header, and some readers skip them unseen.
HEAD = """# racesim race line
# psi_rad is 0 along the y axis
# s_m; x_m; y_m; psi_rad; kappa_radpm; vx_mps; ax_mps2
"""
SPEED_STEP = 0.25  # m/s between the entries of a table of the engine's pull


class BestLap(NamedTuple):
    """A flying lap, with a row for each of the track's samples."""

    line: Floats
    """x and y."""
    speeds: Floats
    time: float

    def save(self, path: str | Path, *, overwrite: bool = False) -> None:
        """As CSV, in the columns of TUM's race lines. The last row is the first again."""
        path, loop = Path(path), geometry.from_xy(self.line)
        if path.suffix.lower() != ".csv":
            raise InputError(f"cannot write {path}: a race line's name must end in .csv")
        require_own_kind(path, _is_race_line, "race line", overwrite)
        headings = np.angle(-geometry.normals(loop))
        pushes = (np.roll(self.speeds, -1) ** 2 - self.speeds**2) / (
            2 * geometry.edge_lengths(loop)
        )
        table = np.column_stack(
            [self.line, headings, geometry.curvatures(loop), self.speeds, pushes]
        )
        table = np.column_stack([geometry.distances_along(loop), np.vstack([table, table[0]])])
        rows = ("; ".join(f"{value:.7f}" for value in row) + "\n" for row in table.tolist())
        write_file(path, (HEAD + "".join(rows)).encode())


def best_lap(
    track: Track | str | Path, car: CarChoice | None = None, *, physics: Physics = "kinematic"
) -> BestLap:
    """The plan that `ace` drives alone in the dry: in the track's own car, if none is given.

    It is tried on the track, and slowed to the time that it took if that was longer.
    """
    track = track if isinstance(track, Track) else load_track(track)
    car, physics = (
        make_car(own_car(track) if car is None else car),
        RaceOptions(physics=physics).physics,
    )
    driven = _test_lap(track, car, physics)
    size = race_size(track, [car])
    full_track, full_car = track.enlarged(size), car.enlarged(size)
    lines = Ace.plan(full_track, full_car, physics)
    nerve = nerve_on(track.is_plain, physics == "dynamic")
    limits = lap_speeds(lines, full_car, approach_for(full_car, physics).grip_use.less(1 - nerve))
    speeds = math.sqrt(size) * reachable_speeds(lines, full_car, limits)
    line = track.offset_line(size * lines["own"]["offset"])
    steps = geometry.edge_lengths(geometry.from_xy(line))
    planned = float(sum(2 * steps / (speeds + np.roll(speeds, -1))))
    time = max(planned, driven)
    return BestLap(frozen(line), frozen(speeds * planned / time), time)


def _test_lap(track: Track, car: Car, physics: Physics) -> float:
    """The time of the second of two, which is a flying one."""
    ace, options = Ace(), RaceOptions(laps=2, physics=physics)
    timing = drive_alone(RaceSetup(track, enter([ace], [car]), options), ace)
    if timing is None:
        raise InputError(f"ace cannot lap {track.name} in the car {car.name}, so it has no time")
    if timing.last_lap_fault:
        warn_of_track(f"ace does not lap {track.name} cleanly in the car {car.name}")
    return float(timing.last_lap)


def reachable_speeds(lines: Lines, car: Car, limits: Floats) -> Floats:
    """The limits for corners and braking, lowered to what the engine and the tires can reach."""
    mass, speeds = car.laden_mass(car.tank), limits.tolist()
    top_speed = car.redline_speed(len(car.gears))
    pulls = (car.drive_forces(np.arange(0, top_speed + SPEED_STEP, SPEED_STEP)) / mass).tolist()
    own, slowest = lines["own"], int(limits.argmin())
    road = list(
        zip(*(each.tolist() for each in (own["step"], own["bend"], lines["grip"])), strict=True)
    )
    speeds[slowest] = min(speeds[slowest], top_speed)
    for sample in np.arange(slowest, slowest + 2 * len(speeds)) % len(speeds):
        (step, bend, surface), speed = road[sample], speeds[sample]
        grip = car.grip * surface * (GRAVITY + car.downforce * speed**2 / mass)
        spare = math.sqrt(max(0.0, grip**2 - (bend * speed**2) ** 2))
        push = min(pulls[int(speed / SPEED_STEP)], car.traction * grip, spare)
        push -= car.drag * speed**2 / mass + ROLLING_RESISTANCE * GRAVITY
        onward = (sample + 1) % len(speeds)
        speeds[onward] = min(
            speeds[onward], top_speed, math.sqrt(max(1.0, speed**2 + 2 * push * step))
        )
    return np.array(speeds)


def _is_race_line(path: Path) -> bool:
    with open_bytes(path, MAX_FILE_SIZE) as file:
        return file.read(len(HEAD)) == HEAD.encode()
