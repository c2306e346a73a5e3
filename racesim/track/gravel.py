"""Gravel traps, which lie outside the tighter corners and reach to the barrier."""

import numpy as np

from racesim.track.filters import blurred, running_max
from racesim.track.geometry import Floats
from racesim.track.shape import LEFT, RIGHT, TrackShape

TRAP_RADIUS = 110.0  # m: corners this tight have gravel outside them
TRAP_REACH = 12  # samples beyond each end of a corner
TRAP_LAG = 5  # samples by which a trap lies further on than its corner
TRAP_TAPER = 4  # samples over which its ends narrow
TRAP_SETBACK = 2.0  # m of grass between the road and a trap
NARROWEST_TRAP = 2.3  # m
LEAST_DEPTH = 0.45  # a trap ends in a point, a little before its depth is one half


def gravel_edges(track: TrackShape) -> Floats:
    """From the center line to the gravel on the left and on the right; infinite where none is."""
    if track.size != 1:
        return track.size * gravel_edges(track.full_size)
    return np.column_stack([_edge(track, LEFT, 1), _edge(track, RIGHT, -1)])


def _edge(track: TrackShape, column: int, side: int) -> Floats:
    is_tight = side * track.curvature < -1 / TRAP_RADIUS
    outside = np.roll(running_max(is_tight, 2 * TRAP_REACH), TRAP_LAG)
    depth = blurred(outside.astype(float), TRAP_TAPER)
    barrier = track.barriers[:, column]
    room = barrier - track.widths[:, column] - TRAP_SETBACK
    is_free = (room > NARROWEST_TRAP) & (side * track.pit_offsets[:, 1] <= 0)
    is_free &= (track.surfaces == "asphalt") & (track.edges == "run-off")
    edge = barrier - room * np.sqrt(np.clip(2 * depth - 1, 0, 1))
    return np.where((depth > LEAST_DEPTH) & is_free, edge, np.inf)
