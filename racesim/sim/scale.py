"""Between true units and full size, at which every race is run.

Under the same gravity, a small thing is a large one with its lengths times a size, its speeds and
times times the root of that, and its masses times the cube. So a small race is enlarged on its way
in, and what it shows is shrunk on the way out. The race's clock is never converted.
"""

from collections.abc import Mapping
from functools import lru_cache
from typing import Any, TypeVar

import numpy as np

from racesim.jit.compiled import entry_point
from racesim.jit.records import Array
from racesim.track.geometry import Floats

Records = TypeVar("Records", bound=Array)

# The figures that follow each power of the size. Only a full-size track has pits.
FIGURES = {
    5: "yaw_inertia",
    4: "torque",
    3: "mass brake_force tank fuel end_fuel",
    2: "drag downforce",
    1: """x y distance progress end_progress origin offset travel off_road_gain lap_length spacing
        length width car_length car_width wheelbase front_arm rear_arm mass_height wheel_radius
        corner_rounding center left right left_width right_width left_gravel right_gravel bulge
        clearance apron post next_post group_center group_radius left_cone right_cone
        cone_radius""",
    0.5: """speed side_speed front_wheel_speed rear_wheel_speed velocity impact wall_impact
        wall_push hit_speed least_turning_speed least_slipping_speed nudging_speed
        step shifting shift_time scrape_memory""",
    -0.5: """yaw_rate rpm idle_rpm redline_rpm steering_rate steering_rate_degrees
        grass_damping gravel_damping""",
    -1: "gearing fuel_per_joule yaw_agility fragility tire_softness",
}
POWERS = {name: power for power, names in FIGURES.items() for name in names.split()}


def unit(figure: str, size: float) -> float:
    """What 1 at full size is in truth."""
    return size ** POWERS.get(figure, 0)


def enlarged_figures(figures: Mapping[str, float], size: float) -> dict[str, Any]:
    return {name: value / unit(name, size) for name, value in figures.items()}


def enlarged(records: Records, size: float) -> Records:
    return shrunk(records, 1 / size)


def shrunk(records: Records, size: float) -> Records:
    if size == 1:
        return records
    content = bytearray(shrunk_bytes(records.tobytes(), records.dtype, size))
    converted: Any = np.ndarray(records.shape, records.dtype, content)
    return converted


def shrunk_bytes(content: bytes, kind: np.dtype[Any], size: float) -> bytes:
    """All fields at once, since this is done at every step that someone watches."""
    if size == 1:
        return content
    words = np.frombuffer(content).copy()
    _multiply(words, _units(kind, size))
    return words.tobytes()


@entry_point
def _multiply(words: Floats, units: Floats) -> None:
    """Those that keep their unit may be whole numbers, and are left alone."""
    for first in range(0, len(words), len(units)):
        for word in range(len(units)):
            if units[word] != 1:
                words[first + word] *= units[word]


@lru_cache(maxsize=256)
def _units(kind: np.dtype[Any], size: float) -> Floats:
    """For each eight bytes of a record."""
    record = np.zeros(1, kind)
    _fill_powers(record)
    return size ** record.view(float)


def _fill_powers(record: Array) -> None:
    for name in record.dtype.names or ():
        field = record[name]
        if field.dtype.names:
            _fill_powers(field)
        elif name in POWERS:
            field.view(float)[...] = POWERS[name]
