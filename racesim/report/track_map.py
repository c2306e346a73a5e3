"""A small map of a track with its corners' numbers, as the figures of an SVG picture."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from racesim.tournament.scores import Qualifying
from racesim.track.geometry import Points, from_xy
from racesim.track.sections import Section

WIDTH, HEIGHT, MARGIN = 320, 220, 26  # pixels
LABEL_GAP = 14  # pixels from the road


class TrackMap(NamedTuple):
    box: str
    road: str
    marks: list[str]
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
            _listed(line[round(each.start / spacing) : round(each.end / spacing) + 1])
            for each in marked
        ],
        [*labels, label("Start", 0, 0)],
    )


def _listed(points: Points) -> str:
    return " ".join(f"{each.real:.1f},{each.imag:.1f}" for each in points)
