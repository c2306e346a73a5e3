"""The racing line: the path between the borders that bends least, weighed against its length."""

import numpy as np

from racesim.support.errors import require_within
from racesim.track import geometry
from racesim.track.geometry import Floats
from racesim.track.knots import Knots, every_sample
from racesim.track.model import Track
from racesim.track.ring import step_share
from racesim.track.shape import LEFT, RIGHT

MOST_ROUNDS = 40
FIRST_BARRIER, LAST_BARRIER = 3e-4, 1e-9  # the weight that keeps the line off its bounds
QUICK_FALL, THOROUGH_FALL = 0.2, 0.5  # what a whole step multiplies it by
STEP_SHARE = 0.9  # of the way to a bound that a point may go in one round
LONGEST_STEP = 1.5  # m: beyond that the linear model of the curvature fails
SLOW_CURVATURE = 0.02  # 1/m: a corner that counts as slow
LEAST_SLOWNESS, MOST_SLOWNESS = 0.1, 3.0  # curvature over that one, as far as it is priced
SLOWNESS_SPREAD = 4  # samples
SLOWNESS_REACH = np.arange(-3 * SLOWNESS_SPREAD, 3 * SLOWNESS_SPREAD + 1)
LENGTH_PRICE = 5e-4  # of a meter in a slow corner, against the squared bends
BORDER_REACH = 4  # samples either way in which the border may come nearest to the line
CLEARING_ROUNDS = 3
SPARE_MARGIN = 0.003  # m


def racing_line(track: Track, margin: float | None = None) -> Floats:
    """The x and y of a fast line, one for each sample, `margin` meters inside both borders.

    Unless it is given, the margin is 1 m times the track's size.
    """
    bounds = np.divide(corridor(track, track.size if margin is None else margin), track.size)
    offsets = fastest_offsets(every_sample(track.full_size), bounds[0], bounds[1], THOROUGH_FALL)
    return track.offset_line(track.size * offsets)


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
    offsets, pieces = border + inward * margin, np.diff(stretches, axis=0)
    for _ in range(CLEARING_ROUNDS):
        line = geometry.from_xy(track.offset_line(offsets))
        from_points = geometry.squared_distances(line, stretches[:-1], pieces).min(axis=0)
        from_edges = geometry.squared_distances(stretches, line, geometry.edges(line)).min(axis=0)
        nearest = np.sqrt(np.min([from_points, np.roll(from_points, -1), from_edges], axis=0))
        shortfall = np.maximum(0, margin - nearest)
        offsets = offsets + inward * np.maximum(shortfall, np.roll(shortfall, 1))
        if shortfall.max() ** 2 / margin < SPARE_MARGIN * track.size / 2:  # about what is left
            break
    return offsets


def fastest_offsets(
    knots: Knots, lowest: Floats, highest: Floats, fall: float = QUICK_FALL
) -> Floats:
    """Gauss-Newton on the true curvature, kept between the bounds by a primal-dual barrier.

    The cost is half the sum of squared bends, turn / √length, plus a price on length. Lap time is
    lost where the car is slow, so both count for more in tight corners.
    """
    bounds, sides = np.array([lowest, highest])[:, knots.samples], np.array([[1.0], [-1.0]])
    ring, nearby = knots.ring, knots.nearest(SLOWNESS_REACH)
    bell = np.exp(-0.5 * (SLOWNESS_REACH / SLOWNESS_SPREAD) ** 2)
    bell /= bell.sum()
    offsets = bounds.mean(axis=0)
    pushes = FIRST_BARRIER / abs(offsets - bounds)
    barrier = FIRST_BARRIER
    for _ in range(MOST_ROUNDS):
        turns, spans, turning, stretching = knots.shape(offsets)
        bends = turns / spans
        slowness = np.einsum("r,rn->n", bell, abs(bends).take(nearby)) / SLOW_CURVATURE
        weights = np.sqrt(np.sqrt(slowness + LEAST_SLOWNESS) / spans)
        slopes = weights * (turning - bends / 2 * stretching)
        prices = LENGTH_PRICE * np.minimum(slowness * slowness * slowness, MOST_SLOWNESS**3)
        gradient = ring.total(slopes * (weights * turns) + prices * stretching)

        slacks = sides * (offsets - bounds)
        forces, stiffness = barrier / slacks, pushes / slacks
        step = ring.solve(
            slopes[None], stiffness[0] + stiffness[1], forces[0] - forces[1] - gradient
        )
        slack_step = sides * step
        longest_share = LONGEST_STEP / max(abs(step).max(), 1e-9)
        share = min(step_share(slacks, slack_step, STEP_SHARE), longest_share)
        offsets += share * step
        pushes = np.maximum(forces - stiffness * slack_step, (1 - STEP_SHARE) * pushes)
        barrier *= fall**share
        if barrier < LAST_BARRIER:
            break
    return knots.filled_in(offsets)
