"""A center line from a list of straights and circular turns."""

import math
from typing import NamedTuple

import numpy as np

from racesim.support.errors import InputError, warn_of_track
from racesim.track.geometry import Floats, Points, to_xy
from racesim.track.repair.survey import BIG_CORRECTION, check_length, check_point_count

STEP, LEAST_POINTS = 0.5, 300  # m between points; and how many a short lap has
HEADING_SLACK = math.radians(1)
LONGEST_GAP = 0.15  # as a share of the lap, that stretching the straights may close


class Piece(NamedTuple):
    length: float  # m
    turn: float  # rad to the left; 0 on a straight


def trace(pieces: list[Piece]) -> Points:
    """Lay the pieces end to end, heading east from the origin, and close the loop."""
    check_point_count(len(pieces))
    lengths, turns = np.array(pieces, dtype=float).reshape(-1, 2).T
    check_length(lengths.sum())
    if not abs(math.remainder(turns.sum(), math.tau)) <= HEADING_SLACK:
        raise InputError(
            f"the line is not a loop: its turns add up to {math.degrees(turns.sum()):.1f}° to the "
            "left, and a lap needs 360° either way, or 0° for a figure of eight"
        )
    headings = turns.cumsum() - turns
    lengths = _stretch_straights(lengths, turns, headings)

    counts = np.ceil(lengths / min(STEP, lengths.sum() / LEAST_POINTS)).astype(int)
    step_lengths, step_turns = (np.repeat(each / counts, counts) for each in (lengths, turns))
    steps = _chords(step_lengths, step_turns, step_turns.cumsum() - step_turns)
    steps -= steps.sum() * step_lengths / step_lengths.sum()
    return steps.cumsum() - steps


def _chords(lengths: Floats, turns: Floats, headings: Floats) -> Points:
    return lengths * np.sinc(turns / math.tau) * np.exp(1j * (headings + turns / 2))


def _stretch_straights(lengths: Floats, turns: Floats, headings: Floats) -> Floats:
    """Close the gap with the least change to the straights, so that every turn stays as given."""
    gap = _chords(lengths, turns, headings).sum()
    give = np.sqrt(lengths) * (turns == 0)
    pulls = to_xy(give * np.exp(1j * headings)).T
    stretch = give * np.linalg.lstsq(pulls, [-gap.real, -gap.imag], rcond=HEADING_SLACK)[0]
    stretched = lengths + stretch
    remaining = abs(_chords(stretched, turns, headings).sum())
    if remaining > BIG_CORRECTION or stretched.min() <= 0 or abs(gap) > LONGEST_GAP * lengths.sum():
        raise InputError(f"the line is not a loop: it ends {abs(gap):,.0f} m from where it starts")
    if abs(gap) > BIG_CORRECTION:
        most = abs(stretch).argmax()
        warn_of_track(
            f"changed the straights to close a gap of {abs(gap):.0f} m, most of all segment "
            f"{most + 1}, by {stretch[most]:+.0f} m"
        )
    return stretched
