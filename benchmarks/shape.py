"""What sets one circuit's shape apart from another's, in figures that compare across sizes."""

import numpy as np
import shapely
from scipy.ndimage import gaussian_filter1d
from scipy.spatial.distance import pdist

from racesim.track import geometry

LENGTH, SMOOTHING = 5000.0, 3.0  # m: every lap is scaled to the one, and blurred by the other
CORNER_RADIUS, STRAIGHT_RADIUS = 200.0, 400.0  # m: the widest corner, and the tightest straight
LONGEST_PAUSE = 20.0  # m that a corner may ease off for, and still be one corner
CORNER, HAIRPIN = 20.0, 135.0  # degrees, at least
ELSEWHERE = 150.0  # m along the lap, from where on it counts as another stretch


def describe(track):
    loop = geometry.resample(geometry.from_xy(track.centerline) * LENGTH / track.length)
    spacing = LENGTH / len(loop)
    loop = gaussian_filter1d(loop, SMOOTHING / spacing, mode="wrap")
    bends, outline = geometry.curvatures(loop), shapely.Polygon(geometry.to_xy(loop))
    corners = np.r_[_corner_angles(bends, spacing), _corner_angles(-bends, spacing)]
    straights = [len(run) * spacing for run in geometry.runs(abs(bends) < 1 / STRAIGHT_RADIUS)]
    return {
        "corners": (corners >= CORNER).sum(),
        "hairpins": (corners > HAIRPIN).sum(),
        "tightest radius": 1 / abs(bends).max(),
        "straight share": sum(straights) / LENGTH,
        "longest straight": max(straights),
        "full turns": abs(geometry.turns(loop)).sum() / (2 * np.pi),
        "area over hull": shapely.make_valid(outline).area / outline.convex_hull.area,
        "closest approach": _closest_approach(loop[::2]),
        "star-shaped": _is_seen_whole_from_one_point(loop[::10]),
    }


def _corner_angles(bends, spacing):
    """Of the left turns, in degrees."""
    turning = bends > 1 / CORNER_RADIUS
    for pause in geometry.runs(~turning):
        turning[pause] = (
            len(pause) * spacing < LONGEST_PAUSE and bends[pause].min() >= -1 / CORNER_RADIUS
        )
    return [np.degrees(bends[run].sum() * spacing) for run in geometry.runs(turning)]


def _closest_approach(loop):
    apart = pdist(geometry.distances_along(loop)[: len(loop), None])
    return pdist(geometry.to_xy(loop))[np.minimum(apart, LENGTH - apart) > ELSEWHERE].min()


def _is_seen_whole_from_one_point(loop):
    """Such a point lies on the inner side of every edge."""
    along = LENGTH * geometry.unit(geometry.edges(loop))
    inward = 1j * along * np.sign(geometry.turns(loop).sum())
    sides = loop + np.array([-along, along, along + inward, inward - along])
    return not shapely.intersection_all(shapely.polygons(geometry.to_xy(sides.T))).is_empty
