"""From a design to a track, and what stands in the way of that."""

import warnings
from functools import cached_property
from itertools import combinations
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from racesim.editor.design import Design
from racesim.support.errors import InputError, TrackWarning
from racesim.track import geometry
from racesim.track.filters import running_max
from racesim.track.geometry import SAMPLE_SPACING, Indices
from racesim.track.model import SIDES, Track, build_track
from racesim.track.repair.survey import NARROWEST_ROAD, SAME_POINT, allowed_curvatures, tidy
from racesim.track.room import BRIDGE_REACH, LEAST_RUN_OFF

# Up to these, a flaw is put right without a word, as in any file. More is a fault.
BEND_SLACK = 1.2  # times the greatest curvature allowed
OVERLAP_SLACK = 0.7  # m
SHORTEST_EDGE = SAMPLE_SPACING * 0.9  # m: samples are closer only where the line doubles back
SHALLOWEST_CROSSING = np.radians(20)
ONE_FAULT = 15  # samples within which faulty places are one
UNNAMED = "My track"


class Fault(NamedTuple):
    reason: str
    samples: Indices


class BuiltDesign:
    """All that follows from one design. Each part is worked out when it is first asked for."""

    def __init__(self, design: Design) -> None:
        self.design = design

    @cached_property
    def road(self) -> Track:
        """Just as it is drawn, faults and all: at full size, and with no pit lane."""
        return build_track(self.design.name or UNNAMED, self.design.outline, {}, pit_sides=())

    @cached_property
    def faults(self) -> list[Fault]:
        road, true = self.road, self.design.true_outline
        lap, (shortest, longest) = geometry.perimeter(true.points), self.design.lap_limits
        if not shortest - lap / len(true.points) / 2 < lap < longest:
            limits = f"{shortest:.0f} m to {longest / 1000:.3g} km"
            return [Fault(f"At this size, a lap must be from {limits} long", np.arange(1))]
        with np.errstate(all="ignore"):
            allowed = BEND_SLACK * allowed_curvatures(road.curvature, road.widths)
            is_tight = ~(abs(road.curvature) <= allowed)  # so that NaN counts as tight
            is_tight |= geometry.edge_lengths(self.design.line.loop) < SHORTEST_EDGE
            overlaps = (road.widths + LEAST_RUN_OFF - road.room > OVERLAP_SLACK).any(axis=1)
        is_narrow = true.widths.sum(axis=1) < NARROWEST_ROAD - SAME_POINT
        near_tight = running_max(is_tight, 2 * ONE_FAULT)
        return [
            *_faults("Too tight for the road's width", is_tight),
            *_faults("The road overlaps itself", overlaps & ~near_tight),
            *_faults(f"Narrower than {NARROWEST_ROAD} m", is_narrow),
            *self._bridge_faults(),
        ]

    @cached_property
    def track(self) -> Track:
        """Raises `InputError` if there are faults."""
        if self.faults:
            raise InputError(f"Mend what is marked in red first: {self.faults[0].reason.lower()}")
        design = self.design
        with warnings.catch_warnings(action="ignore", category=TrackWarning):
            outline = tidy(design.true_outline, is_exact=True)
        sides = SIDES if design.pit_side == "either" else [design.pit_side]
        recipe = {"theme": design.theme} if design.theme else {}
        return build_track(self.road.name, outline, recipe, sides)

    def _bridge_faults(self) -> list[Fault]:
        def fault_at(distance: float, reason: str) -> Fault:
            return Fault(reason, np.array([road.sample_at(distance)]))

        road, faults = self.road, []
        for bridge in road.bridges:
            lower, upper = (self.design.point_at(each).heading for each in bridge)
            if abs(geometry.cross(lower, upper)) < np.sin(SHALLOWEST_CROSSING):
                faults.append(fault_at(bridge[0], "Cross at a steeper angle for a bridge"))
        for one, other in combinations(road.bridges, 2):
            if min(abs(road.gap(one[0], other[1])), abs(road.gap(one[1], other[0]))) < BRIDGE_REACH:
                faults.append(fault_at(one[0], "Two bridges are too close together"))
        return faults


def _faults(reason: str, is_faulty: NDArray[np.bool_]) -> list[Fault]:
    runs = geometry.runs(running_max(is_faulty, ONE_FAULT))
    return [Fault(reason, run) for run in runs]
