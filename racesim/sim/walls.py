"""Finding the rails of a track's own walls that are near a place, or in the way."""

from racesim.jit.compiled import kernel
from racesim.jit.records import Rows
from racesim.sim.maths import cross, dot, norm
from racesim.sim.state import Rail


@kernel
def is_beyond(head: Rail, place: complex, reach: float) -> bool:
    """Whether all of a rail's group is out of reach."""
    away = place - head.group_center
    return dot(away, away) > (reach + head.group_radius) ** 2


@kernel
def next_facing(walls: Rows[Rail], index: int, place: complex, reach: float) -> int:
    """From `index` on, the first rail that faces a place and may be in reach; or their number."""
    while index < len(walls):
        rail = walls[index]
        if is_beyond(rail, place, reach):
            index += rail.group_count
        elif dot(place - rail.post, rail.inward) > 0:
            return index
        else:
            index += 1
    return len(walls)


@kernel
def is_hidden(walls: Rows[Rail], eye: complex, place: complex) -> bool:
    """Whether a wall stands between an eye on the floor and a place."""
    way = place - eye
    index = next_facing(walls, 0, eye, norm(way))
    while index < len(walls):
        rail = walls[index]
        is_across = cross(way, rail.post - eye) <= 0 <= cross(way, rail.next_post - eye)
        if is_across and dot(place - rail.post, rail.inward) < 0:
            return True
        index = next_facing(walls, index + 1, eye, norm(way))
    return False
