"""Where cars start."""

from racesim.errors import InputError
from racesim.track.model import Track

MOST_CARS = 40
POLE_SETBACK = 6.0  # m behind the line
SLOT_SPACING = 8.0  # m from one car to the next, on alternate sides
WIDEST_STAGGER = 3.0  # m either side of the road's middle


def grid_slots(track: Track, cars: int) -> list[tuple[float, float]]:
    """The progress and offset of each slot, pole position first."""
    if POLE_SETBACK + cars * SLOT_SPACING > track.length:
        raise InputError(f"{cars} cars do not fit on a lap of {track.length:.0f} m")
    slots = []
    for slot in range(cars):
        progress = -POLE_SETBACK - slot * SLOT_SPACING
        left, right = track.widths[round(progress / track.spacing)].tolist()
        stagger = min(WIDEST_STAGGER, (left + right) / 4.5)
        slots.append((progress, (left - right) / 2 + stagger * (-1) ** slot))
    return slots
