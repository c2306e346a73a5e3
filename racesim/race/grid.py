"""Where cars start."""

from racesim.sim.world import Slot
from racesim.support.errors import InputError
from racesim.track.model import Track
from racesim.track.shape import RIGHT

MOST_CARS, MOST_TRAFFIC = 40, 20
POLE_SETBACK = 6.0  # m behind the line
SLOT_SPACING = 8.0  # m from one car to the next, on alternate sides
WIDEST_STAGGER = 3.0  # m either side of the road's middle
STAGGER_SHARE = 1 / 4.5  # of a road too narrow for that
TRAFFIC_GAP = 30.0  # m at the least between two slow cars, and between them and the grid


def grid_slots(track: Track, cars: int) -> list[Slot]:
    """Pole position first."""
    if POLE_SETBACK + cars * SLOT_SPACING > track.length:
        raise InputError(f"{cars} cars do not fit on a lap of {track.length:.0f} m")
    slots = []
    for slot in range(cars):
        progress = -POLE_SETBACK - slot * SLOT_SPACING
        left, right = track.widths[round(progress / track.spacing)].tolist()
        stagger = min(WIDEST_STAGGER, STAGGER_SHARE * (left + right))
        slots.append((progress, (left - right) / 2 + stagger * (-1) ** slot))
    return slots


def traffic_slots(track: Track, grid: int, cars: int) -> list[Slot]:
    """Spread round the lap. They count as behind the grid, so no one lets them by as leaders."""
    tail = POLE_SETBACK + grid * SLOT_SPACING
    gap = (track.length - tail) / (cars + 1)
    if cars and gap < TRAFFIC_GAP:
        raise InputError(f"{cars} slow cars do not fit on a lap of {track.length:.0f} m")
    places = [-tail - gap * (car + 1) for car in range(cars)]
    return [(place, -track.widths[round(place / track.spacing), RIGHT] / 2) for place in places]
