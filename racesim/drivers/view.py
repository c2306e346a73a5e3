"""What a driver sees."""

import math
from collections.abc import Callable
from functools import cache, lru_cache
from itertools import starmap
from typing import TYPE_CHECKING, Any

import msgspec
import numpy as np
from numpy.typing import ArrayLike

from racesim.drivers.controls import Controls, controls_for
from racesim.drivers.frame import Frame, Scan
from racesim.drivers.readings import RivalReading, service_time_left
from racesim.drivers.rollouts import Rollouts, Start, simulate
from racesim.drivers.unpacking import unpacker
from racesim.jit.compiled import entry_point, specialized
from racesim.jit.records import Rows, rows, rows_over, struct_of
from racesim.options import Physics
from racesim.rules.clean_laps import FAULTS
from racesim.rules.records import NO_BOX
from racesim.rules.result import STATUSES, Status
from racesim.sim.car import Car
from racesim.sim.lidar import Lidar, Sight, make_lidar, scan
from racesim.sim.progress import find_cell
from racesim.sim.road import road_of, walls_of
from racesim.sim.sensors import MOST_RAYS, SECTORS, SENSOR_RANGE, cast_rays, make_fan, sense_cars
from racesim.sim.state import STEP, CarState, Instruments, Rail, Sample
from racesim.sim.tires import Tires
from racesim.support.arrays import frozen
from racesim.support.errors import InputError, require_within
from racesim.track.geometry import Floats, Points
from racesim.track.ground import Surface
from racesim.track.model import Track
from racesim.track.segments import Segment

INSTRUMENTS = unpacker(CarState, Instruments)
LONGEST_SCAN = 100_000  # m
FARTHEST_MOUNT = 5  # m from the car's center, each way

_cast_rays, _scan = entry_point(cast_rays), entry_point(scan)
_sense_cars = entry_point(sense_cars)

if TYPE_CHECKING:  # mypy cannot follow `struct_of`
    Rival = RivalReading

    class _Instruments(Instruments, msgspec.Struct, frozen=True):
        pass
else:
    Rival = struct_of(RivalReading, "Rival", __name__)
    _Instruments = struct_of(Instruments, "_Instruments", __name__)


class View(_Instruments, frozen=True, eq=False):
    """One car's readings at one step; they never change afterward.

    It begins with the fields of `Instruments`.
    Units are meters, seconds and radians. Angles and offsets are positive to the left.
    """

    time: float
    """Since the start; negative in the countdown."""
    size: float
    """Of the race, beside GT racing: 1 on a full-size track."""
    _frame: Frame
    _index: int

    @property
    def track(self) -> Track:
        return self._frame.info.track

    @property
    def car(self) -> Car:
        return self._frame.info.cars[self._index]

    @property
    def physics(self) -> Physics:
        return self._frame.info.physics

    @property
    def tires(self) -> Tires:
        return "wet" if self.has_wet_tires else "slick"

    @property
    def surface(self) -> Surface:
        """Of the road here."""
        return self.track.surfaces[self._frame.cars["cell"].item(self._index)].item()

    @property
    def segment(self) -> Segment:
        return self.track.segment_at(self.distance)

    @property
    def rays(self) -> Floats:
        """To the road's edge along each of `Driver.ray_angles`: 200 at most, 0 off the road."""
        return self._cast(_fan_of(self._frame.info.ray_angles[self._index]))

    def rays_at(self, angles: ArrayLike) -> Floats:
        """The same along any other directions."""
        return self._cast(make_fan(np.asarray_chkfinite(angles, float).ravel()))

    def scan(
        self, angles: ArrayLike, max_range: float = SENSOR_RANGE, mount: ArrayLike = (0, 0)
    ) -> Floats:
        """A lidar: to the first barrier, wall, cone, obstacle or solid car.

        Its `mount` is so many meters ahead of the car's center, and to its left.
        """
        require_within("max_range", max_range, (0, LONGEST_SCAN), " m")
        try:
            frame, beams, reach = self._frame, np.array(angles, float).ravel(), float(max_range)
        except (TypeError, ValueError) as error:
            raise InputError(f"a scan takes a list of angles: {error}") from error
        lidar, ranges = _lidar_of(beams.tobytes()), np.empty(len(beams))
        track, place = self.track, _checked_mount(mount)
        bodies = self._seen_from(complex(*place)) if any(place) else frame.bodies
        road, walls = road_of(track), walls_of(track)
        sight = Sight(road, walls, track.cone_radius, bodies, frame.info.contact, reach)
        _compiled_scan()(sight, self._index, lidar, ranges)
        frame.scans[self._index] = Scan(beams, reach, place)
        return ranges

    @property
    def proximity(self) -> Floats:
        """To the nearest car's center in 36 sectors, or 200. Sector i starts at 10i − 180°."""
        info, sectors = self._frame.info, np.empty(SECTORS)
        _sense_cars(self._frame.bodies, self._index, info.contact, info.reach, sectors)
        return sectors

    @property
    def rivals(self) -> list[Rival]:
        """Cars and obstacles that it could touch, from 70 m behind to 200 m ahead, times `size`."""
        return list(starmap(Rival, self._frame.rivals_of(self._index)))

    def controls_for(self, speed: float, steering_angle: float) -> Controls:
        """Those that reach and hold a speed and an angle of the front wheels. Ask at every step."""
        return controls_for(self._frame, self._index, speed, steering_angle)

    def simulate(self, controls: ArrayLike, start: Start | None = None) -> Rollouts:
        """Try N plans of T steps on this car, alone and in this weather, from this moment.

        `controls` is N × T × 3: steer, throttle and brake, with automatic gears. A fourth is
        the handbrake. `start` overrides any of x, y, yaw, speed, side_speed and yaw_rate, with a
        number or with one for each plan.
        """
        held_steps = math.ceil((self._timing("held_until") - self.time) / STEP - 1e-6)
        return simulate(self._frame, self._index, held_steps, controls, start)

    @property
    def delay(self) -> float:
        """Seconds before the controls of an outside driver reach its car."""
        return self._frame.info.delay

    @property
    def name(self) -> str:
        """The car's name in the results."""
        return self._frame.info.names[self._index]

    @property
    def status(self) -> Status:
        return STATUSES[self._timing("status")]

    @property
    def position(self) -> int:
        """In the race: 1 leads. Slow traffic comes after the last."""
        positions = self._frame.positions
        return positions[self._index] if self._index < len(positions) else len(positions) + 1

    @property
    def laps(self) -> int:
        """The length of the race."""
        return self._frame.info.laps

    @property
    def lap(self) -> int:
        """The lap being driven, from 1."""
        return min(self._timing("laps") + 1, self.laps)

    @property
    def lap_time(self) -> float:
        return self.time - self._timing("lap_start")

    @property
    def lap_is_clean(self) -> bool:
        """False once this lap can set no best: the car has left the road, or hit something."""
        return self._timing("lap_is_clean")

    @property
    def last_lap(self) -> float | None:
        return self._timing("last_lap") or None

    @property
    def best_lap(self) -> float | None:
        return self._timing("best_lap") or None

    @property
    def pit_box(self) -> float | None:
        """How far along the lap this car's box is; `None` on a track without a pit lane."""
        box = self._timing("pit_box")
        return None if box == NO_BOX else box

    @property
    def pit_box_free(self) -> bool:
        """False while a car that shares the box is in the pit lane."""
        return self._frame.is_box_free(self._index)

    @property
    def pit_stops(self) -> int:
        """How many have begun."""
        return self._timing("pit_stops")

    @property
    def service_time_left(self) -> float:
        """Until the crew lets the car go; 0 outside a stop."""
        return float(service_time_left(self._frame.timings[self._index], self.time))

    @property
    def penalty(self) -> float:
        """Seconds that will be added to its race time."""
        return self._timing("penalty")

    def _cast(self, fan: Points) -> Floats:
        ranges = np.empty(len(fan))
        _cast_rays(self._frame.cars[self._index], road_of(self.track), fan, ranges)
        return ranges

    def _seen_from(self, mount: complex) -> Rows[CarState]:
        """The race's bodies, with this car moved to where its lidar is."""
        bodies = rows_over(CarState, bytearray(self._frame.bodies.tobytes()))
        car = bodies[self._index]
        place = complex(car.x, car.y) + mount * car.heading
        car.x, car.y = place.real, place.imag
        car.cell, _ = find_cell(road_of(self.track), car.cell, place)
        return frozen(bodies)

    def _timing(self, field: str) -> Any:
        return self._frame.timings[field].item(self._index)


def view_of(frame: Frame, index: int) -> View:
    car = INSTRUMENTS.unpack_from(frame.car_bytes, index * INSTRUMENTS.size)
    return View(*car, frame.time, frame.info.size, frame, index)  # type: ignore[call-arg]


def views_of(frame: Frame) -> list[View]:
    """Of every car, traffic included."""
    cars = enumerate(INSTRUMENTS.iter_unpack(frame.car_bytes))
    return [View(*car, frame.time, frame.info.size, frame, index) for index, car in cars]  # type: ignore[call-arg]


def lap_fault(view: View) -> str | None:
    """What the car did to spoil this lap, in words. A replay does not know."""
    return FAULTS.get(view._timing("lap_fault"))


def last_lap_fault(view: View) -> str | None:
    return FAULTS.get(view._timing("last_lap_fault"))


def at_full_size(view: View) -> View:
    """As the built-in drivers see a small race."""
    return view if view.size == 1 else view_of(view._frame.full_size, view._index)


def warm_up(view: View) -> None:
    """Compile or load the kernels behind a view now, and not while a bot is being timed."""
    _ = view.rays, view.proximity, view.rivals, view.position, view.pit_box_free
    view.simulate(np.zeros((1, 1, 3)), start={})
    view_of(msgspec.structs.replace(view._frame, scans={}), view._index).scan([0.0])


def _checked_mount(mount: Any) -> tuple[float, float]:
    try:
        ahead, left = mount
    except (TypeError, ValueError):
        raise InputError(f"a mount is meters ahead and to the left, not {mount!r}") from None
    for meters in (ahead, left):
        require_within("a mount", meters, (-FARTHEST_MOUNT, FARTHEST_MOUNT), " m")
    return float(ahead), float(left)


_fan_of = lru_cache(maxsize=64)(make_fan)


@lru_cache(maxsize=64)
def _lidar_of(angles: bytes) -> Lidar:
    beams = np.frombuffer(angles)
    if len(beams) > MOST_RAYS or not np.isfinite(beams).all():
        raise InputError(f"a scan takes up to {MOST_RAYS:,} angles, in radians")
    return make_lidar(beams)


@cache
def _compiled_scan() -> Callable[..., None]:
    """It does not check its arguments' types, which would take a quarter of a scan's time."""
    road, walls = frozen(rows(Sample, 0)), frozen(rows(Rail, 0))
    sight = Sight(road, walls, 0.0, frozen(rows(CarState, 0)), True, 0.0)
    return specialized(_scan, sight, 0, make_lidar([]), np.empty(0))
