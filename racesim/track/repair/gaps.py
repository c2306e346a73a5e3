"""Where a log has no fixes: a receiver's dropout, or the way from one run's end to the next."""

import numpy as np
import scipy  # its parts load when they are first used

from racesim.support.errors import warn_of_track
from racesim.track import geometry
from racesim.track.geometry import Floats, Points
from racesim.track.ground import Mask
from racesim.track.repair.averaging import SAME_ROAD

DROPOUT, MOST_FILLED = 3.0, 50  # times the steps round it, from which one is a gap; gaps
LONG_GAP = 40.0  # m
LONGEST_GUESS = 0.15  # share of the lap, where the road does not lead straight across the gap
KINKS = np.radians([30, 90])  # the least turn that can be a kink, and one that always is
KINK_FACTOR = 3.0  # times a line's usual turn, which is large if its points have been thinned out
AT_END = 0.25  # share of a gap, within which a log begins or ends at it
FEWEST_FIXES, MOST_GAPS = 80, 0.02  # of a line that was logged and not drawn; share of its steps
LONGEST_CLOSING_EDGE = 3.0  # times the longest other edge
LONGEST_CLOSING_SHARE = 0.36  # of the lap: more than any side of a fair triangle
SMALL_GAP = 0.015  # share of the lap that may be missing, however close the points


def ends_apart(line: Points) -> bool:
    """Whether the way from its last point to its first is too long to be one more of its edges."""
    steps = geometry.edge_lengths(line)
    longest = max(LONGEST_CLOSING_EDGE * steps[:-1].max(initial=0), SMALL_GAP * steps.sum())
    return bool(steps[-1] > min(longest, LONGEST_CLOSING_SHARE * steps.sum()))


def is_logged(loop: Points) -> bool:
    """A drawn line has long edges wherever the road is straight, and those are no gaps."""
    return len(loop) >= FEWEST_FIXES and _gaps_in(geometry.edge_lengths(loop)).mean() <= MOST_GAPS


def long_gaps(loop: Points) -> Mask:
    steps = geometry.edge_lengths(loop)
    return _gaps_in(steps) & (steps > LONG_GAP)


def askew_gaps(loop: Points) -> Mask:
    """The long ones that the road does not lead straight into, and straight out of."""
    turns = abs(geometry.turns(loop))
    is_kink = turns > np.clip(KINK_FACTOR * np.quantile(turns, 0.75), *KINKS)
    return long_gaps(loop) & (is_kink | np.roll(is_kink, -1))


def start_of_run(loop: Points, log: Points) -> int | None:
    """The point after a gap that is no road, if the loop has one.

    Such a gap is too long to guess at, or is where the whole log begins and ends.
    """
    steps, is_askew = geometry.edge_lengths(loop), askew_gaps(loop)
    gaps = np.flatnonzero(long_gaps(loop))
    for gap in gaps[np.argsort(-steps[gaps])][:MOST_FILLED].tolist():
        if is_askew[gap] and steps[gap] > LONGEST_GUESS * steps.sum():
            return gap + 1
        run = np.roll(loop, -gap - 1)
        shares_ends = abs(log[[0, -1]] - run[[0, -1]]) < AT_END * steps[gap]
        if (shares_ends.any() if is_askew[gap] else shares_ends.all()) and ends_apart(run):
            return gap + 1
    return None


def with_gaps_filled(loop: Points, log: Points, along: Floats) -> Points:
    """Each from the shortest stretch of the log that leads across it without a gap of its own."""
    gaps_before = np.append(0, _gaps_in(geometry.edge_lengths(log)).cumsum())
    for gap in np.flatnonzero(_gaps_in(geometry.edge_lengths(loop)))[:MOST_FILLED][::-1]:
        starts, ends = (
            np.flatnonzero(abs(log - end) < SAME_ROAD)
            for end in loop.take([gap, gap + 1], mode="wrap")
        )
        starts = starts[starts < ends.max(initial=0)]
        ends = ends[np.searchsorted(ends, starts, "right")]
        ways = np.where(
            gaps_before[starts] == gaps_before[ends], along[ends] - along[starts], np.inf
        )
        if ways.min(initial=np.inf) < geometry.perimeter(loop) / 2:
            best = ways.argmin()
            loop = np.insert(loop, gap + 1, log[starts[best] : ends[best] + 1])
    return loop


def warn_of_guesses(loop: Points, is_guess: Mask) -> None:
    for length in geometry.edge_lengths(loop)[is_guess][:MOST_FILLED]:
        warn_of_track(
            f"no lap has a fix for {length:.0f} m of the way, so the road is a guess there"
        )


def _gaps_in(steps: Floats) -> Mask:
    """The steps over which a receiver seems to have had no fix."""
    return steps > np.maximum(
        SAME_ROAD, DROPOUT * scipy.ndimage.median_filter(steps, 9, mode="wrap")
    )
