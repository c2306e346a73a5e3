"""The pit lane, and finding a place for one."""

from typing import Annotated, Literal

import msgspec
import numpy as np

from racesim.support.errors import InputError
from racesim.track.geometry import Amount, Floats, runs, shorter_way
from racesim.track.room import BARRIER_SETBACK

VERGE = 2.0  # m between the road and the lane
LANE_WIDTH = 4.5  # m
BOX_WIDTH = 4.5  # m
BOX_LENGTH = 14.0  # m
PIT_WIDTH = VERGE + LANE_WIDTH + BOX_WIDTH  # m from the road's edge to the back of the boxes
SLIP_ROAD = 45.0  # m over which the lane leaves the road, and rejoins it
APRON = 12.0  # m of limited lane before the first box and after the last
LEAST_BOXES, MOST_BOXES = 5, 20
TIGHTEST_RADIUS = 250.0  # m of any bend that the lane follows
ROUNDING = 1e-3  # m by which machines may differ on a length, or on a place along the lap
BRAKING_ROOM = 120.0  # m of a straight left free after the exit, where it can spare them


class PitLane(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """A lane beside the road. Places are meters along the lap, and it may span the start line."""

    side: Literal["left", "right"]
    entry: float
    exit: float
    boxes: Annotated[tuple[float, ...], msgspec.Meta(min_length=1, max_length=100)]
    """The middle of each box, in driving order."""
    speed_limit: Annotated[float, msgspec.Meta(ge=5, le=100)] = 22.0
    """In m/s, from `SLIP_ROAD` after the entry until as far before the exit."""

    @property
    def sign(self) -> int:
        """The sign of offsets in the lane."""
        return 1 if self.side == "left" else -1

    def length(self, lap_length: float) -> float:
        return (self.exit - self.entry) % lap_length

    def depth(self, distances: Amount, lap_length: float) -> Amount:
        """How far each place is inside the lane from its nearer end; negative outside it."""
        return lane_depth(distances, self.entry, self.length(lap_length), lap_length)

    def paving(self, distances: Floats, lap_length: float) -> tuple[Floats, Floats]:
        """How far beyond the road's edge the lane's asphalt begins and ends at each place."""
        depth = self.depth(distances, lap_length)
        begins = np.interp(depth, [SLIP_ROAD, SLIP_ROAD + APRON], [0, VERGE])
        ends = np.interp(depth, [0, SLIP_ROAD / 2, SLIP_ROAD], [0, VERGE + LANE_WIDTH, PIT_WIDTH])
        return begins, ends

    def check(self, lap_length: float) -> None:
        """Refuse a lane, from a file, that cars could not use."""
        places = np.array([self.entry, self.exit, *self.boxes])
        on_lap = ((places >= 0) & (places <= lap_length + ROUNDING)).all()
        if not on_lap or self.depth(places[2:], lap_length).min() < SLIP_ROAD + APRON:
            raise InputError(
                f"the pit lane must lie on the lap, with every box {SLIP_ROAD + APRON:.0f} m or "
                "more inside its entry and its exit"
            )

    def reversed(self, lap_length: float) -> "PitLane":
        """The same asphalt, for a lap driven the other way."""
        return PitLane(
            side="right" if self.side == "left" else "left",
            entry=-self.exit % lap_length,
            exit=-self.entry % lap_length,
            boxes=tuple(-box % lap_length for box in reversed(self.boxes)),
            speed_limit=self.speed_limit,
        )


def lane_depth(distances: Amount, entry: float, length: float, lap_length: float) -> Amount:
    return length / 2 - abs(shorter_way(distances - entry - length / 2, lap_length))


def lane_length(boxes: int) -> float:
    return 2 * (SLIP_ROAD + APRON) + boxes * BOX_LENGTH


def find_pit_lane(curvature: Floats, free_ground: Floats, spacing: float) -> PitLane | None:
    """A lane on the straight nearest the start line that has `free_ground` for one."""
    count = len(curvature)
    is_straight = abs(curvature)[:, None] < 1 / TIGHTEST_RADIUS
    fits = (free_ground > PIT_WIDTH + BARRIER_SETBACK) & is_straight
    sites = [
        (int(np.minimum(run, count - run).min()), -len(run), column, int(run[0]))
        for column in (0, 1)
        for run in runs(fits[:, column])
        if (len(run) - 1) * spacing + ROUNDING >= lane_length(LEAST_BOXES)
    ]
    if not sites:
        return None
    _, negative_size, column, first = min(sites)
    available = (-negative_size - 1) * spacing
    boxes = min(MOST_BOXES, int((available + ROUNDING - lane_length(0)) / BOX_LENGTH))
    length, lap_length = lane_length(boxes), count * spacing

    earliest = (first - negative_size - 1) % count * spacing - available
    latest = earliest + max(0.0, available - length - BRAKING_ROOM)
    entry = min(max(-length / 2, earliest), latest)
    first_box = entry + SLIP_ROAD + APRON + BOX_LENGTH / 2
    return PitLane(
        side="right" if column else "left",
        entry=entry % lap_length,
        exit=(entry + length) % lap_length,
        boxes=tuple((first_box + box * BOX_LENGTH) % lap_length for box in range(boxes)),
    )
