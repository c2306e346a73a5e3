"""The racing line: the path between the borders that bends least, weighed against its length."""

import numpy as np

from racesim.support.errors import require_within
from racesim.track import geometry
from racesim.track.filters import blurred
from racesim.track.geometry import Floats, Points
from racesim.track.model import Track
from racesim.track.ring import Ring, step_share
from racesim.track.shape import LEFT, RIGHT

ROUNDS = 30
FIRST_BARRIER, LAST_BARRIER = 1e-4, 1e-9  # the weight that keeps the line off its bounds
STEP_SHARE = 0.9  # of the way to a bound that a point may go in one round
LONGEST_STEP = 1.5  # m: beyond that the linear model of the curvature fails
SLOW_CURVATURE = 0.02  # 1/m: a corner that counts as slow
LEAST_SLOWNESS, MOST_SLOWNESS = 0.1, 3.0  # curvature over that one, as far as it is priced
SLOWNESS_SPREAD = 4  # samples
LENGTH_PRICE = 5e-4  # of a meter in a slow corner, against the squared bends
BORDER_REACH = 4  # samples either way in which the border may come nearest to the line
CLEARING_ROUNDS = 3
SPARE_MARGIN = 0.003  # m


def racing_line(track: Track, margin: float | None = None) -> Floats:
    """The x and y of a fast line, one for each sample, `margin` meters inside both borders.

    Unless it is given, the margin is 1 m times the track's size.
    """
    bounds = np.divide(corridor(track, track.size if margin is None else margin), track.size)
    return track.offset_line(track.size * fastest_offsets(track.full_size, bounds[0], bounds[1]))


def corridor(track: Track, margin: float) -> tuple[Floats, Floats]:
    """The lowest and the highest offsets that keep a margin to the borders."""
    widest = round(track.widths.sum(axis=1).min() / 2 - 0.1 * track.size, 2)
    require_within("the margin on this track", margin, (0, widest), " m")
    margin += SPARE_MARGIN * track.size
    return (
        _keep_clear(track, -track.widths[:, RIGHT], margin, inward=1),
        _keep_clear(track, track.widths[:, LEFT], margin, inward=-1),
    )


def _keep_clear(track: Track, border: Floats, margin: float, inward: int) -> Floats:
    """Where a border slants or bends, it is nearer than it is straight across the road."""
    nearby = np.arange(-BORDER_REACH, BORDER_REACH + 2)[:, None] + np.arange(len(border))
    stretches = geometry.from_xy(track.offset_line(border)).take(nearby, mode="wrap")
    offsets = border + inward * margin
    for _ in range(CLEARING_ROUNDS):
        line = geometry.from_xy(track.offset_line(offsets))
        from_points = _clearance(line, stretches[:-1], stretches[1:])
        from_edges = _clearance(stretches, line, np.roll(line, -1))
        nearest = np.min([from_points, np.roll(from_points, -1), from_edges], axis=0)
        shortfall = np.maximum(0, margin - nearest)
        offsets = offsets + inward * np.maximum(shortfall, np.roll(shortfall, 1))
    return offsets


def _clearance(points: Points, starts: Points, ends: Points) -> Floats:
    """The least distance from a point to a segment in each column. Shapely takes far longer."""
    along = ends - starts
    place = (points - starts) / along
    return abs((place - place.real.clip(0, 1)) * along).min(axis=0)


def fastest_offsets(track: Track, lowest: Floats, highest: Floats, rounds: int = ROUNDS) -> Floats:
    """Gauss-Newton on the true curvature, kept between the bounds by a primal-dual barrier."""
    center = geometry.from_xy(track.centerline)
    normals = geometry.normals(center)
    offsets = (lowest + highest) / 2
    ring = Ring((np.arange(len(center)) + np.arange(-1, 2)[:, None]) % len(center))
    sides = np.array([[1.0], [-1.0]])
    pushes = FIRST_BARRIER / np.array([offsets - lowest, highest - offsets])
    for barrier in np.geomspace(FIRST_BARRIER, LAST_BARRIER, rounds):
        slacks = np.array([offsets - lowest, highest - offsets])
        slopes, cost_slopes = _linearize(center + offsets * normals, normals)
        gradient = ring.total(cost_slopes) - (sides * barrier / slacks).sum(axis=0)
        step = -ring.solve(slopes[None], (pushes / slacks).sum(axis=0), gradient)
        push_step = (barrier - pushes * sides * step) / slacks - pushes
        longest_share = LONGEST_STEP / max(abs(step).max(), 1e-9)
        share = min(step_share(slacks, sides * step, STEP_SHARE), longest_share)
        offsets = offsets + share * step
        pushes += step_share(pushes, push_step, STEP_SHARE) * push_step
    return offsets


def _linearize(line: Points, normals: Points) -> tuple[Floats, Floats]:
    """The cost is half the sum of squared bends, turn / √length, plus a price on length.

    Lap time is lost where the car is slow, so both count for more in tight corners. Returns each
    bend's slopes against the offsets before, at and after it; and the same for its cost.
    """
    edges = geometry.edges(line)
    lengths, turns = abs(edges), geometry.turns(line)
    # Moving an end of an edge changes its logarithm: real for stretching, imaginary for turning.
    by_start, by_end = -normals / edges, np.roll(normals, -1) / edges
    zero = np.zeros_like(edges)
    leaving = np.array([zero, by_start, by_end])
    arriving = np.roll([by_start, by_end, zero], 1, axis=1)

    spans = (lengths + np.roll(lengths, 1)) / 2
    span_slopes = (leaving.real * lengths + arriving.real * np.roll(lengths, 1)) / 2
    slowness = blurred(abs(turns / spans), SLOWNESS_SPREAD) / SLOW_CURVATURE
    weights = (slowness + LEAST_SLOWNESS) ** 0.25 / np.sqrt(spans)
    slopes = weights * ((leaving - arriving).imag - turns * span_slopes / (2 * spans))
    prices = LENGTH_PRICE * np.minimum(slowness, MOST_SLOWNESS) ** 3
    return slopes, slopes * weights * turns + prices * span_slopes
