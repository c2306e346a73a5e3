"""A center line between walls: near the middle, smooth, and no tighter than a car can steer."""

import numpy as np
import scipy  # its parts load when they are first used

from racesim.track import geometry
from racesim.track.formats.midline import FINE, gates_between
from racesim.track.geometry import SAMPLE_SPACING, Floats, Points, from_xy, to_xy
from racesim.track.repair.survey import MOST_POINTS
from racesim.track.ring import Ring

ROUNDS = 40
STEP_SHARE = 0.4  # of the way to the nearest wall that a point may go in one round
DAMPING = 8.0  # the price of a step, for each squared width of the road
STIFFNESS = 0.15  # squared widths of the road: the price of a change of curvature
TIGHTEST_TURN = 0.85  # m: the radius to stay above, which a 1:10 car can follow
TURNS_IN_WIDTHS = (0.4, 0.55)  # the bounds on that radius: a larger one would graze the walls
TIGHTNESS_PRICE = 8.0  # of a curvature that is twice what that allows
STENCIL = np.arange(-1, 3)[:, None]  # a point's terms involve the one before it, and two after


def centered_line(left: Points, right: Points) -> Points:
    """A loop with the first set of close points on its left, and the second on its right.

    It starts midway between them and is eased by Gauss-Newton steps, each of which is too short
    to reach a wall.
    """
    lefts, rights = gates_between(left, right)
    line = (left[lefts] + right[rights]) / 2
    sides = scipy.spatial.KDTree(to_xy(left)), scipy.spatial.KDTree(to_xy(right))
    across = abs(_to_nearest(sides, line)).sum(axis=0)
    width = float(np.median(across))
    spacing = max(min(width, 2 * across.min()) / FINE, geometry.perimeter(line) / MOST_POINTS)
    for _ in range(ROUNDS):
        line = geometry.resample(line, geometry.perimeter(line) / spacing * SAMPLE_SPACING)
        line = _eased(line, _to_nearest(sides, line), width)
    return line


def _to_nearest(sides: tuple[scipy.spatial.KDTree, scipy.spatial.KDTree], line: Points) -> Points:
    """From each point to the left wall, and to the right one."""
    return np.array([from_xy(side.data[side.query(to_xy(line))[1]]) - line for side in sides])


def _eased(line: Points, to_walls: Points, width: float) -> Points:
    normals = geometry.normals(line)
    terms = [_lopsidedness(to_walls, normals), *_bending(line, normals, width)]
    errors, slopes = (np.array(each) for each in zip(*terms, strict=True))
    ring = Ring((np.arange(len(line)) + STENCIL) % len(line))
    gradient = ring.total(np.einsum("tkn,tn->kn", slopes, errors))
    step = -ring.solve(slopes, np.full(len(line), DAMPING / width**2), gradient)
    longest = STEP_SHARE * abs(to_walls).min(axis=0)
    return line + normals * step / max(1.0, (abs(step) / longest).max())


def _lopsidedness(to_walls: Points, normals: Points) -> tuple[Floats, Floats]:
    """0 midway and without bound at a wall; and its slopes as the points of `STENCIL` move left."""
    ratio = abs(to_walls[0] / to_walls[1])
    nearing = (normals / to_walls).real  # the share of each distance that a meter takes off
    slopes = np.zeros((len(STENCIL), len(normals)))
    slopes[1] = (ratio + 1 / ratio) * (nearing[1] - nearing[0]) / 2
    return (ratio - 1 / ratio) / 2, slopes


def _bending(line: Points, normals: Points, width: float) -> list[tuple[Floats, Floats]]:
    """Changes of curvature, since a price on curvature would shrink every bend; and its excess."""
    edges, curvature = geometry.edges(line), geometry.curvatures(line)
    spacing = abs(edges).mean()
    by_start, by_end = (-normals / edges).imag, (np.roll(normals, -1) / edges).imag
    turning = [-np.roll(by_start, 1), by_start - np.roll(by_end, 1), by_end, np.zeros(len(line))]
    slopes = np.array(turning) / spacing
    next_slopes = np.roll(slopes, (1, -1), axis=(0, 1))

    stiffness = STIFFNESS * width**2 / spacing
    radius = np.clip(TIGHTEST_TURN, *np.multiply(TURNS_IN_WIDTHS, width))
    excess = curvature - curvature.clip(-1 / radius, 1 / radius)
    price = np.where(excess == 0, 0, TIGHTNESS_PRICE * radius)
    return [
        (stiffness * (np.roll(curvature, -1) - curvature), stiffness * (next_slopes - slopes)),
        (price * excess, price * slopes),
    ]
