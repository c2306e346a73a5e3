"""How a field of rivals is spread in pace, and where a matched race puts them on the grid."""

from collections.abc import Sequence
from typing import TypeVar

import numpy as np

from racesim.options import Difficulty
from racesim.track.model import Track

Driver = TypeVar("Driver")

EVEN_SPREAD = 1.05  # at a fixed level: the slowest rival's lap, over the quickest's
CONE_SPREAD = 1.2  # matched among cones, so that a cone costs one place and not six
# Any other matched field is a close pack round the player's pace, and a tail for them to race
# after a mishap. These are shares of the quickest rival's lap.
PACK_STEP, PACK_SPREAD = 0.005, 0.045  # from each rival to the next, and the most in all
TAIL = (0.03, 0.12, 0.27)  # more, for the last three
LEAST_PACK = 3  # rivals that are never in the tail
AHEAD_ON_THE_GRID = 3  # rivals


def spread_of(rivals: int, difficulty: Difficulty, track: Track) -> list[float]:
    """Each one's lap over the quickest's, the quickest first."""
    if difficulty != "matched":
        return np.geomspace(1, EVEN_SPREAD, rivals).tolist()
    if not has_room_to_pass(track):
        return np.geomspace(1, CONE_SPREAD, rivals).tolist()
    laps = 1 + np.arange(rivals) * min(PACK_STEP, PACK_SPREAD / max(1, rivals - 1))
    tail = TAIL[: max(0, rivals - LEAST_PACK)]
    laps[rivals - len(tail) :] += tail
    return laps.tolist()


def has_room_to_pass(track: Track) -> bool:
    return not len(track.cones)


def matched_grid(rivals: Sequence[Driver], players: Sequence[Driver], track: Track) -> list[Driver]:
    """From the rivals, the slowest first. The players have cars to chase and cars to hold off.

    The quickest start in front, or the tail would hold the pack up in one long queue.
    """
    order = list(reversed(rivals))
    ahead = min(AHEAD_ON_THE_GRID, (len(order) + 1) // 2) if has_room_to_pass(track) else 0
    return [*order[:ahead], *players, *order[ahead:]]
