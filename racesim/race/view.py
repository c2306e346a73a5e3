"""What a driver sees."""

from dataclasses import dataclass, field
from functools import cached_property

import msgspec
import numpy as np
from numpy.typing import ArrayLike

from racesim.race.results import Status
from racesim.race.sheet import Sheet
from racesim.sim.car import Car
from racesim.sim.sensors import SECTORS, SENSOR_RANGE, sense_cars
from racesim.sim.state import ROW, Records
from racesim.sim.world import Physics, World, make_fan
from racesim.track.geometry import Floats
from racesim.track.model import Track
from racesim.track.segments import Segment

REAR_VIEW = 70.0  # m behind that rivals are seen


class Rival(msgspec.Struct, frozen=True, gc=False):
    """Another car nearby. The fields after `gap` mean what they do in `View`."""

    gap: float
    """Meters along the lap from your center to its center; negative behind you."""
    offset: float
    speed: float
    angle: float
    x: float
    y: float
    progress: float
    in_pit_lane: bool


@dataclass(frozen=True)
class Venue:
    """What stays the same through a race."""

    track: Track
    car: Car
    physics: Physics
    laps: int
    contact: bool
    world: World
    competitors: int = 1
    """How many of the cars are in the race. The rest are slow traffic."""
    fans: list[Records] = field(default_factory=list)


class Moment:
    """A copy of the whole race at one step, from which views work out what drivers ask for."""

    def __init__(self, venue: Venue, time: float, sheets: tuple[Sheet, ...], cars: Records) -> None:
        self.venue = venue
        self.time = time
        self.sheets = sheets
        # By way of bytes, because numpy copies records one field at a time.
        self.cars: Records = np.frombuffer(bytearray(cars), cars.dtype)

    def views(self) -> list["View"]:
        rows = enumerate(self.cars.view(READINGS).tolist())
        return [View(*row, self.time, self, index) for index, row in rows]  # type: ignore[call-arg]

    @cached_property
    def order(self) -> list[int]:
        """The competitors' indices, the leader's first."""
        ranks = list(map(Sheet.rank, self.sheets, self.cars["progress"].tolist()))
        return sorted(range(self.venue.competitors), key=ranks.__getitem__)

    @cached_property
    def traffic(self) -> list[tuple[int, float, tuple[float, ...]]]:
        """The index and distance of each car that others can touch, and its fields as a `Rival`."""
        rows = self.cars.view(TRAFFIC).tolist() if self.venue.contact else []
        return [(index, row[1], row[2:]) for index, row in enumerate(rows) if row[0]]


class View(msgspec.Struct, frozen=True, eq=False):
    """One car's readings at one step; they never change afterward.

    Units are meters, seconds and radians. Angles and offsets are positive to the left.
    """

    x: float
    y: float
    yaw: float
    speed: float
    """Forward; negative in reverse."""
    side_speed: float
    yaw_rate: float
    front_wheel_speed: float
    """At the tread: under `speed` when the wheels lock, over it when they spin."""
    rear_wheel_speed: float
    steer: float
    """With `throttle` and `brake`, the controls of the last step."""
    throttle: float
    brake: float
    gear: int
    rpm: float
    fuel: float
    """Liters."""
    damage: float
    """The car is out at 10,000."""
    distance: float
    """Along the lap from the start line."""
    progress: float
    """The same over the whole race; negative on the grid."""
    offset: float
    """From the center line."""
    angle: float
    """The track's direction minus the car's yaw."""
    width: float
    """Of the road here."""
    on_road: bool
    """Whether the car's center is between the borders."""
    in_pit_lane: bool
    wheels_off: int
    """How many are on the grass."""
    contacts: int
    """How many it has had, with cars and barriers."""
    impact: float
    """The speed at which it hit something in the last step, or 0."""
    solid: bool
    """False while others pass through the car: after a rescue, and once its race is over."""
    time: float
    """Since the start; negative in the countdown."""
    _moment: Moment
    _index: int

    @property
    def track(self) -> Track:
        return self._moment.venue.track

    @property
    def car(self) -> Car:
        return self._moment.venue.car

    @property
    def physics(self) -> Physics:
        return self._moment.venue.physics

    @property
    def segment(self) -> Segment:
        return self.track.segment_at(self.distance)

    @property
    def rays(self) -> Floats:
        """To the road's edge along each of `Driver.ray_angles`: 200 at most, 0 off the road."""
        return self._cast(self._moment.venue.fans[self._index])

    def rays_at(self, angles: ArrayLike) -> Floats:
        """The same along any other directions."""
        return self._cast(make_fan(np.asarray_chkfinite(angles, float).reshape(1, -1)))

    @property
    def proximity(self) -> Floats:
        """To the nearest car's center in 36 sectors, or 200. Sector i starts at 10i − 180°."""
        sectors = np.empty(SECTORS)
        sense_cars(self._moment.cars, self._index, sectors)
        return sectors

    @property
    def rivals(self) -> list[Rival]:
        """The cars from 70 m behind to 200 m ahead that this one could touch."""
        lap, own = self.track.length, self._index
        behind = min(REAR_VIEW, lap / 2)
        start = self.distance - behind
        return [
            Rival(gap, *fields)  # type: ignore[arg-type]
            for index, distance, fields in self._moment.traffic
            if (gap := (distance - start) % lap - behind) < SENSOR_RANGE and index != own
        ]

    @property
    def name(self) -> str:
        """The car's name in the results."""
        return self._sheet.name

    @property
    def status(self) -> Status:
        return self._sheet.status

    @property
    def position(self) -> int:
        """In the race: 1 leads. Slow traffic comes after the last."""
        return [*self._moment.order, self._index].index(self._index) + 1

    @property
    def laps(self) -> int:
        """The length of the race."""
        return self._moment.venue.laps

    @property
    def lap(self) -> int:
        """The lap being driven, from 1."""
        return min(len(self._sheet.lap_ends) + 1, self.laps)

    @property
    def lap_time(self) -> float:
        return self.time - self._sheet.lap_start

    @property
    def lap_is_clean(self) -> bool:
        """False once all four wheels have left the road in this lap, so that it sets no best."""
        return self._sheet.lap_is_clean

    @property
    def last_lap(self) -> float | None:
        return self._sheet.lap_times[-1] if self._sheet.lap_ends else None

    @property
    def best_lap(self) -> float | None:
        return self._sheet.best_lap

    @property
    def pit_box(self) -> float | None:
        """How far along the lap this car's box is; `None` on a track without a pit lane."""
        return self._sheet.pit_box

    @property
    def pit_box_free(self) -> bool:
        """False while a car that shares the box is in the pit lane."""
        in_lane = self._moment.cars["in_pit_lane"].tolist()
        return not any(
            in_lane[index] and sheet.status == "running" and index != self._index
            for index, sheet in enumerate(self._moment.sheets)
            if sheet.pit_box == self.pit_box
        )

    @property
    def pit_stops(self) -> int:
        """How many have begun."""
        return self._sheet.pit_stops

    @property
    def service_time_left(self) -> float:
        """Until the crew lets the car go; 0 outside a stop."""
        ends = self._sheet.service_ends
        return 0.0 if ends is None else max(0.0, ends - self.time)

    @property
    def penalty(self) -> float:
        """Seconds that will be added to its race time."""
        return self._sheet.penalty

    def _cast(self, fan: Records) -> Floats:
        moment, index = self._moment, self._index
        return moment.venue.world.cast_rays(moment.cars[index : index + 1], fan)[0]

    @property
    def _sheet(self) -> Sheet:
        return self._moment.sheets[self._index]


def practice_views(venue: Venue, time: float, cars: Records) -> list[View]:
    """Views of cars for which no one keeps times or places, as in training."""
    return Moment(venue, time, (Sheet("", None),) * len(cars), cars).views()


# The parts of a row that views and rivals are made from, in the order of their fields.
READINGS = ROW[[name for name in View.__struct_fields__ if name in (ROW.names or ())]]
TRAFFIC = ROW[["solid", "distance", *Rival.__struct_fields__[1:]]]
