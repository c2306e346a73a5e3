"""A small map of a track with its corners' numbers, as the figures of an SVG picture."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from racesim.tournament.scores import Qualifying
from racesim.track.geometry import Points, from_xy
from racesim.track.sections import Section

WIDTH, HEIGHT, MARGIN = 320, 220, 26  # pixels
LABEL_GAP, ARROW = 14, 9  # pixels: from the road, and the size of the arrow at the start
MARK_GAP = 1  # points of the outline that are left out at each end of a marked section


class TrackMap(NamedTuple):
    box: str
    road: str
    marks: list[str]
    arrow: str
    """At the start line, in the direction of the lap."""
    labels: list[tuple[str, int, int]]


def draw_map(qualifying: Qualifying, marked: Sequence[Section]) -> TrackMap:
    """If any sections are `marked`, only they have their numbers."""
    line = from_xy(np.array(qualifying.outline)).conjugate()
    spans = np.ptp(line.real), np.ptp(line.imag)
    line -= complex(line.real.min() + spans[0] / 2, line.imag.min() + spans[1] / 2)
    line *= min((WIDTH - 2 * MARGIN) / spans[0], (HEIGHT - 2 * MARGIN) / spans[1])
    spacing = qualifying.sections[-1].end / len(line)
    leftward = np.roll(line, 1) - np.roll(line, -1)
    leftward *= 1j / abs(leftward)

    def label(text: str, distance: float, to_left: float) -> tuple[str, int, int]:
        at = round(distance / spacing) % len(line)
        place = line[at] + to_left * LABEL_GAP * leftward[at]
        return text, round(place.real), round(place.imag)

    corners = [each for each in marked or qualifying.sections if each.side]
    labels = [
        label(each.name.split()[-1], each.apex, -1 if each.side == "left" else 1)
        for each in corners
    ]
    return TrackMap(
        f"{-WIDTH / 2} {-HEIGHT / 2} {WIDTH} {HEIGHT}",
        _listed(line),
        [
            _listed(
                line[round(each.start / spacing) + MARK_GAP : round(each.end / spacing) - MARK_GAP]
            )
            for each in marked
        ],
        _listed(line[0] + ARROW * leftward[0] * np.array([1j, 0.8 - 0.6j, -0.8 - 0.6j])),
        labels,
    )


def _listed(points: Points) -> str:
    return " ".join(f"{each.real:.1f},{each.imag:.1f}" for each in points)
