"""Where cars start, and whose pit box is whose."""

from itertools import cycle

from racesim.jit.records import Record, Rows, rows
from racesim.rules.records import NO_BOX
from racesim.support.errors import InputError
from racesim.track.model import Track
from racesim.track.pit_lane import BOX_WIDTH
from racesim.track.shape import RIGHT

MOST_CARS = 40
POLE_SETBACK, RUN_UP = 6.0, 400.0  # m behind the line: on the grid, and for a flying start
SLOT_SPACING = 8.0  # m from one car to the next, on alternate sides
WIDEST_STAGGER = 3.0  # m either side of the road's middle
STAGGER_SHARE, CAUTIOUS_SHARE = 1 / 4.5, 1 / 5.5  # of a road too narrow for that; between walls
HAIRPIN_RADIUS, CAR_REACH = 8.0, 2.0  # m; and m before and after a slot in which one counts
TRAFFIC_GAP = 30.0  # m at the least between two slow cars, and between them and the grid
COUNTDOWN_STEPS = 150

Place = tuple[float, float]  # a progress and an offset


class Slot(Record):
    progress: float
    offset: float
    pit_box: float
    box_edge: float  # m from the center line to the near side of the box


def lay_out_slots(
    track: Track, competitors: int, traffic: int, pit_stops: bool, flying_start: bool
) -> Rows[Slot]:
    """Pole position has the last box. Where there are more cars than boxes, they share."""
    slots = rows(Slot, competitors + traffic)
    setback = min(RUN_UP, track.length / 3) if flying_start else None
    places = grid_places(track, competitors, setback)
    places += _traffic_places(track, SLOT_SPACING - places[-1][0], traffic)
    slots["progress"], slots["offset"] = zip(*places, strict=True)
    slots["pit_box"] = NO_BOX
    boxes = track.pit_lane.boxes[::-1] if track.pit_lane and pit_stops else ()
    for slot, box in zip(slots[:competitors], cycle(boxes), strict=False):
        slot.pit_box = box
        slot.box_edge = abs(track.pit_offsets[track.sample_at(box), 1]) - BOX_WIDTH
    return slots


def grid_places(track: Track, cars: int, setback: float | None = None) -> list[Place]:
    """Pole position first."""
    setback, spacing = setback or POLE_SETBACK, SLOT_SPACING
    share = STAGGER_SHARE if track.is_plain else CAUTIOUS_SHARE
    if setback + cars * spacing > track.length:
        raise InputError(f"{cars} cars do not fit on this lap")
    places = []
    for slot in range(cars):
        progress = -setback - slot * spacing
        left, right = track.widths[round(progress / track.spacing)].tolist()
        stagger = min(WIDEST_STAGGER, share * (left + right))
        if len(track.placed_cones) and _is_in_hairpin(track, progress):
            stagger = 0.0  # or its nose would stand among the cones
        places.append((progress, (left - right) / 2 + stagger * (-1) ** slot))
    return places


def _is_in_hairpin(track: Track, progress: float) -> bool:
    bends = (
        track.curvature[track.sample_at(progress + each)] for each in (-CAR_REACH, 0, CAR_REACH)
    )
    return bool(max(map(abs, bends)) > 1 / HAIRPIN_RADIUS)


def _traffic_places(track: Track, tail: float, cars: int) -> list[Place]:
    """Spread round the lap. They count as behind the grid, so no one lets them by as leaders."""
    gap = (track.length - tail) / (cars + 1)
    if cars and gap < TRAFFIC_GAP:
        raise InputError(f"{cars} slow cars do not fit on this lap")
    places = [-tail - gap * (car + 1) for car in range(cars)]
    share = 1 / 2 if track.is_plain else 2 * CAUTIOUS_SHARE
    return [(each, -share * track.widths[round(each / track.spacing), RIGHT]) for each in places]
