"""The one lap in a log of many, with its standstills, pit visits and way from the paddock."""

from itertools import chain, pairwise
from typing import NamedTuple

import numpy as np
import shapely

from racesim.support.errors import InputError, warn_of_track
from racesim.track import geometry
from racesim.track.geometry import Floats, Indices, Points, to_xy
from racesim.track.ground import Mask
from racesim.track.nearness import probes_of
from racesim.track.repair import gaps, noise
from racesim.track.repair.averaging import SAME_ROAD, average
from racesim.track.repair.layouts import other_layouts
from racesim.track.repair.retracing import retraces_itself

SHORTEST_RETURN = 100.0  # m after a place before the line can be back at it
SAME_WAY = 0.7  # the cosine between two headings
HEADING_SPAN = 6.0  # m
GATES = 60  # places along a log that are tried as the start of its laps
FOLLOWING = 0.7  # share of the probes that must lie on a lap, for the line to repeat it
REPEATED = 0.1  # share of a lap after its end that is probed for that
DRIVEN_AGAIN = 1.2  # laps in a line, from which it is a log and no drawing that overshoots
MOST_VOTERS = 20  # laps
STANDSTILL = 10  # times as many fixes at one point as are usual
NEARLY_AS_GOOD = 0.01  # share of a lap
CLOSING_SHARE = 0.25  # of the lap, over which a gap between its ends is spread
NEARLY_CLOSED = 0.05  # share of its length by which a line may be open, and still count as one lap
FEWEST_JUDGED = 30  # points: fewer may be the corners of a polygon
JUMPY = 0.7  # of the points' spread: a usual step longer than this follows no road


class LoggedLap(NamedTuple):
    first: int
    end: int
    gap: complex
    """From its first point to where it comes by again."""

    @property
    def points(self) -> slice:
        return slice(self.first, self.end)


class LoggedCourse(NamedTuple):
    points: Points
    widths: Floats
    is_open: bool = False
    """If so, it is one run, and no road leads from its last point to its first."""


class Log(NamedTuple):
    """With each standstill, and each run of fixes that show no heading, as one point."""

    line: Points
    widths: Floats
    rows: Indices
    """The first fix of each point, and then the number of fixes."""
    is_jittery: bool

    @property
    def is_standstill(self) -> Mask:
        fixes = np.diff(self.rows)
        return fixes > STANDSTILL * np.median(fixes)


def one_lap(points: Points, widths: Floats) -> LoggedCourse:
    """The average of the laps that agree. A clean line that goes round once stays as it is."""
    is_sound = noise.is_sound(points)
    points, widths = points[is_sound], widths[is_sound]
    firsts = noise.strides(points)
    line, sides = noise.run_means(points, firsts), noise.run_means(widths, firsts)
    log = Log(line, sides, np.append(firsts, len(points)), noise.is_jittery(points))
    _require_order(line)
    along = geometry.distances_along(line)[:-1]
    gates = np.unique(np.searchsorted(along, np.arange(GATES) * along[-1] / GATES))
    by_gate = [_laps_from(line, along, gate) for gate in gates.tolist()]
    by_gate.sort(key=_merit, reverse=True)
    is_closed_exactly = points[-1] == points[0]  # as only a drawing is
    if by_gate[0]:
        return _from_laps(log, along, by_gate, is_closed_exactly)

    if log.is_jittery and abs(line[-1] - line[0]) < NEARLY_CLOSED * along[-1]:
        points, widths = noise.smoothed(line, sides)
    if not (is_closed_exactly or gaps.ends_apart(points)) and gaps.is_logged(line):
        if (start := gaps.start_of_run(line, line)) is not None:
            return _refused(np.roll(line, -start), log, is_open=True)
        gaps.warn_of_guesses(line, gaps.askew_gaps(line))
    return LoggedCourse(points, widths)


def _from_laps(
    log: Log, along: Floats, by_gate: list[list[LoggedLap]], is_drawn: bool
) -> LoggedCourse:
    """The laps through each gate, with the best gate first."""
    line, laps = log.line, by_gate[0]
    lap = _best_lap(log, laps)
    loop = _closed(line, along, lap)
    is_repeated = along[-1] > DRIVEN_AGAIN * geometry.perimeter(loop)
    may_have_gaps = not is_drawn and (is_repeated or gaps.is_logged(loop))
    is_averaged = len(laps) > 1 or (is_repeated and may_have_gaps and gaps.long_gaps(loop).any())
    if is_averaged:
        loop = gaps.with_gaps_filled(loop, line, along)
    if may_have_gaps and (start := gaps.start_of_run(loop, line)) is not None:
        return _refused(np.roll(loop, -start), log, is_open=True)
    if retraces_itself(loop):
        return _refused(loop, log, is_open=False)

    if is_averaged:
        gaps.warn_of_guesses(loop, gaps.long_gaps(loop))
        loop, widths, count = average(loop, line, log.widths, lap.points)
    else:
        if may_have_gaps:
            gaps.warn_of_guesses(loop, gaps.askew_gaps(loop))
        widths, count = log.widths[lap.points], 1
        if log.is_jittery:
            loop, widths = noise.smoothed(loop, widths)
    others = other_layouts(loop, line, log.is_standstill, _whole_laps(line, by_gate))
    _tell_of_laps(loop, count, others)
    return LoggedCourse(loop, widths)


def _whole_laps(line: Points, by_gate: list[list[LoggedLap]]) -> list[slice]:
    """Those of the best gate, and of the others where they reach parts of the log that it does not.

    A gate that only one layout passes takes all the laps between two visits for one.
    """
    laps, is_seen = [], np.zeros(len(line), bool)
    for lap in chain.from_iterable(by_gate):
        is_new = not is_seen[lap.points].all()
        if is_new and _repeats(line, lap) and not retraces_itself(line[lap.points]):
            is_seen[lap.points] = True
            laps.append(lap.points)
    return laps


def _refused(line: Points, log: Log, is_open: bool) -> LoggedCourse:
    """A line that will be no track, but that the editor can show."""
    return LoggedCourse(line, np.tile(np.median(log.widths, axis=0), (len(line), 1)), is_open)


def _tell_of_laps(loop: Points, count: int, others: list[Points]) -> None:
    if others:
        left = "; ".join(f"one of {geometry.perimeter(each):,.0f} m" for each in others)
        warn_of_track(
            f"the file holds more than one layout: took that of {geometry.perimeter(loop):,.0f} m, "
            f"and left: {left}. To race another, keep only its laps in the file"
        )
    elif count > 1:
        warn_of_track(f"the file holds {count} laps, and their average is used")


def _require_order(line: Points) -> None:
    """Points that jump about cross any gate again and again, and would pass for many laps."""
    if len(line) >= FEWEST_JUDGED and np.median(abs(np.diff(line))) > JUMPY * line.std():
        raise InputError(
            "the points are not in the order in which they are driven. "
            "If they are cones, each row must say blue or yellow"
        )


def _laps_from(line: Points, along: Floats, gate: int) -> list[LoggedLap]:
    """From each time that the line passes one of its points, the same way, to the next time."""
    ahead = np.interp(along[gate] + HEADING_SPAN, along, line) - line[gate]
    if abs(ahead) < HEADING_SPAN / 2:
        return []
    seen = (line - line[gate]) * (abs(ahead) / ahead)
    ends = np.flatnonzero((seen.real[:-1] <= 0) & (seen.real[1:] > 0)) + 1
    shares = seen.real[ends] / (seen.real[ends] - seen.real[ends - 1])
    asides = seen.imag[ends] + shares * (seen.imag[ends - 1] - seen.imag[ends])
    headings = seen[ends] - np.interp(along[ends] - HEADING_SPAN, along, seen)
    is_pass = (abs(asides) < SAME_ROAD) & (headings.real > SAME_WAY * abs(headings))
    is_pass |= ends == gate + 1
    ends -= seen.real[ends - 1] > -noise.LEAST_STEP / 2  # a point on the gate begins the next lap
    laps = [
        LoggedLap(first, end, 1j * (aside - earlier) * ahead / abs(ahead))
        for (first, earlier), (end, aside) in pairwise(
            zip(ends[is_pass].tolist(), asides[is_pass].tolist(), strict=True)
        )
        if along[end] > along[first] + SHORTEST_RETURN and end > first + 3
    ]
    return laps if laps[1:] else [lap for lap in laps if _repeats(line, lap)]


def _merit(laps: list[LoggedLap]) -> tuple[int, float]:
    """Of a gate: it should see every lap, and lie where they run together, away from the pits."""
    return len(laps), -max(abs(lap.gap) for lap in laps) if laps[1:] else 0.0


def _repeats(line: Points, lap: LoggedLap) -> bool:
    """Whether the line goes on along a lap after its end, and has not merely come near it."""
    own = line[lap.points]
    after = line[lap.end :][: 1 + int(REPEATED * len(own))]
    return _share_apart(own, after) <= 1 - FOLLOWING


def _share_apart(lap: Points, other: Points) -> float:
    """Of the other's points, those that are not on the same road."""
    road, probes = shapely.linestrings(to_xy(lap)), probes_of(other)
    shapely.prepare(road)
    return 1 - float(np.mean(shapely.dwithin(road, shapely.points(to_xy(probes)), SAME_ROAD)))


def _best_lap(log: Log, laps: list[LoggedLap]) -> LoggedLap:
    """However many laps stop in the pits, the pit lane is not the track."""
    is_standstill = log.is_standstill
    usual = _most_usual(log.line, laps, log.rows)
    flying = [lap for lap in laps if not is_standstill[lap.points].any()]
    return _most_usual(log.line, flying, log.rows) if flying and usual not in flying else usual


def _most_usual(line: Points, laps: list[LoggedLap], rows: Indices) -> LoggedLap:
    """The one that differs least from the others. Of several, the quickest: it made no stop."""
    voters = laps[:: -(-len(laps) // MOST_VOTERS)]
    lines = [line[lap.first : lap.end + 1] for lap in voters]
    apart = np.array([[_share_apart(one, other) for other in lines] for one in lines])
    dissent = np.maximum(apart, apart.T).mean(axis=1)
    usual = np.flatnonzero(dissent <= dissent.min() + NEARLY_AS_GOOD)
    return min((voters[each] for each in usual), key=lambda lap: rows[lap.end] - rows[lap.first])


def _closed(line: Points, along: Floats, lap: LoggedLap) -> Points:
    """With its ends brought together."""
    to_go = along[lap.end] - along[lap.points]
    share = np.clip(1 - to_go / (CLOSING_SHARE * to_go[0]), 0, 1)
    return line[lap.points] - lap.gap * share**2 * (3 - 2 * share)
