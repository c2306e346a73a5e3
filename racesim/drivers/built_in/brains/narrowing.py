"""How a brain is made to keep to one side of the road: its rays on the other are cut short."""

from collections.abc import Sequence

import numpy as np

from racesim.drivers.built_in.skills.racecraft import Outlook
from racesim.drivers.readings import Readings
from racesim.jit.compiled import kernel
from racesim.jit.records import Record
from racesim.sim.maths import between
from racesim.sim.trigonometry import sin
from racesim.track.geometry import Floats, Points

NARROWEST_VIEW = 0.25  # share of the room on the side that it leaves to another car
NARROWING_RATE = 2.0  # of that share, each second
SIDEWAYS = 1e-9  # the sine of a ray's angle, from which it counts as to one side
EDGE_ROOM, EDGE_ZONE = 0.8, 1.0  # m from the edge at which it gives no more room, and less
EDGE_FORESIGHT = 1.0  # s
CORNER_SIGHT = 55.0  # m: with no more road than this in view, it is in a corner
CORNER_SPEED, SIGHT_SPEED = 9.9, 0.26  # m/s that it expects in a corner, and for each m to it
SIDE_PACE = 0.5  # m/s over its present speed that it takes itself to have in hand


class Narrowing(Record):
    leftmost: int  # the index of the ray that points farthest to that side
    rightmost: int
    left_share: float  # of that side's room that the brain is shown
    right_share: float


def prepare(own: Narrowing, ray_angles: Sequence[float]) -> None:
    leftward = np.sin(ray_angles)
    own.leftmost, own.rightmost = int(leftward.argmax()), int(leftward.argmin())
    own.left_share = own.right_share = 1.0


@kernel
def outlook(view: Readings, fan: Points) -> Outlook:
    """The road turns toward the longer of the rays beside the longest."""
    longest = 0
    for ray in range(1, len(fan)):
        longest = ray if view.rays[ray] > view.rays[longest] else longest
    before, after = max(0, longest - 1), min(len(fan) - 1, longest + 1)
    lean = (view.rays[after] - view.rays[before]) * (fan[after].imag - fan[before].imag)
    to_corner = max(0.0, view.rays[longest] - CORNER_SIGHT)
    slowest = CORNER_SPEED + SIGHT_SPEED * to_corner
    return Outlook(1 if lean > 0 else -1, to_corner, view.speed + SIDE_PACE, slowest)


@kernel
def keep_to(view: Readings, own: Narrowing, side: int) -> bool:
    """Ease the view of the road toward one side. Returns whether it is narrowed at all."""
    drift = -view.speed * sin(view.angle)
    left = 1.0 if side >= 0 else _edge_near(view.rays[own.rightmost], -drift)
    right = 1.0 if side <= 0 else _edge_near(view.rays[own.leftmost], drift)
    most = NARROWING_RATE * view.step
    own.left_share = between(left, own.left_share - most, own.left_share + most)
    own.right_share = between(right, own.right_share - most, own.right_share + most)
    return min(own.left_share, own.right_share) < 1


@kernel
def narrow(view: Readings, own: Narrowing, fan: Points, narrowed: Floats) -> None:
    for ray in range(len(fan)):
        side = fan[ray].imag
        share = 1.0
        if side > SIDEWAYS:
            share = own.left_share
        elif side < -SIDEWAYS:
            share = own.right_share
        narrowed[ray] = share * view.rays[ray]


@kernel
def _edge_near(room: float, drift: float) -> float:
    """Up to 1, as the car has ever less road left to move over on."""
    soon = room - EDGE_FORESIGHT * max(0.0, drift)
    return between(1 - (soon - EDGE_ROOM) / EDGE_ZONE, NARROWEST_VIEW, 1.0)
