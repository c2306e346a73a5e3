"""A lap cut into parts that each answer for one corner, to tell where time was lost."""

from typing import NamedTuple

from racesim.track.model import Track
from racesim.track.segments import find_corners

APPROACH = 160.0  # m before a corner that count toward it


class Section(NamedTuple):
    """From the approach to a corner until the next one's. Places are meters along the lap."""

    name: str
    side: str
    """"left" or "right"; empty for the straight that may come before the first corner."""
    start: float
    apex: float
    end: float


def sections_of(track: Track) -> list[Section]:
    """They cover the lap, from line to line."""
    bends = find_corners(track.full_size.curvature, track.full_size.spacing)
    apexes = [run[abs(track.curvature[run]).argmax()] for run in bends]
    corners, last_exit = list[Section](), 0.0
    for apex, run in sorted(zip(apexes, bends, strict=True), key=lambda each: each[0]):
        at_apex = float(track.distances[apex])
        entry, out = (at_apex + track.gap(at_apex, track.distances[each]) for each in run[[0, -1]])
        start = min(at_apex, max(last_exit, float(entry) - APPROACH * track.size))
        side = "left" if track.curvature[apex] > 0 else "right"
        corners.append(Section(f"Corner {len(corners) + 1}", side, start, at_apex, at_apex))
        last_exit = float(out)
    if not corners or corners[0].start > 0:
        corners.insert(0, Section("Start straight", "", 0.0, 0.0, 0.0))
    ends = [each.start for each in corners[1:]] + [track.length]
    return [each._replace(end=end) for each, end in zip(corners, ends, strict=True)]
