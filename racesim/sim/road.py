"""A track as kernels read it."""

from weakref import WeakKeyDictionary

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from scipy.ndimage import minimum_filter1d

from racesim.jit.records import Array, Record, Rows, rows
from racesim.sim.barriers import POST_REACH
from racesim.sim.sensors import LEAP
from racesim.sim.state import STEP, Sample
from racesim.support.arrays import frozen
from racesim.track.geometry import Floats, Points, edges, from_xy, normals
from racesim.track.gravel import gravel_edges
from racesim.track.ground import footing_of
from racesim.track.model import Track
from racesim.track.shape import LEFT, RIGHT


class TrackFacts(Record):
    length: float
    spacing: float
    samples: int
    step: float  # as `CarState.step`
    is_plain: bool
    cone_radius: float  # 0 without any
    pit_sign: int  # of offsets in the pit lane; 0 without one
    pit_entry: float
    pit_exit: float
    pit_length: float
    pit_speed_limit: float


_roads: WeakKeyDictionary[Track, Rows[Sample]] = WeakKeyDictionary()


def pack_facts(track: Track) -> TrackFacts:
    facts = rows(TrackFacts, 1)[0]
    facts.length, facts.spacing, facts.samples = track.length, track.spacing, len(track.centerline)
    facts.step, facts.is_plain = STEP, track.is_plain
    facts.cone_radius = track.cone_radius if len(track.cones) else 0.0
    if lane := track.pit_lane:
        facts.pit_sign, facts.pit_entry, facts.pit_exit = lane.sign, lane.entry, lane.exit
        facts.pit_length, facts.pit_speed_limit = lane.length(track.length), lane.speed_limit
    return facts


def road_of(track: Track) -> Rows[Sample]:
    """The track's samples, packed once for as long as it lives."""
    if track not in _roads:
        _roads[track] = frozen(pack_road(track))
    return _roads[track]


def pack_road(track: Track) -> Rows[Sample]:
    road = rows(Sample, len(track.centerline))
    road["center"] = from_xy(track.centerline)
    road["tangent"] = -1j * normals(road["center"])
    road["left"], road["right"] = from_xy(track.left_border), from_xy(track.right_border)
    road["bulge"] = np.maximum(_bulge(road["left"]), _bulge(road["right"]))
    road["left_width"], road["right_width"] = track.widths.T
    nearest = track.barriers.min(axis=1)
    road["clearance"] = minimum_filter1d(nearest, 2 * POST_REACH + 1, mode="wrap")
    road["pit_low"], road["pit_high"] = np.sort(track.pit_offsets, axis=1).T
    road["left_gravel"], road["right_gravel"] = gravel_edges(track).T
    _place_barrier(road, road["left_barrier"], track.barriers[:, LEFT], side=1.0)
    _place_barrier(road, road["right_barrier"], track.barriers[:, RIGHT], side=-1.0)
    road["grip"], road["looseness"] = footing_of(track.surfaces)
    road["wall"], road["has_cones"] = track.edges == "wall", track.edges == "cones"
    for side, row in zip(("left", "right"), track.cone_rows, strict=True):
        road[f"has_{side}_cone"][row.samples], road[f"{side}_cone"][row.samples] = True, row.places
    return road


def _place_barrier(road: Rows[Sample], barrier: Array, distances: Floats, side: float) -> None:
    barrier["post"] = road["center"] + 1j * road["tangent"] * (side * distances)
    rails = edges(barrier["post"])
    barrier["inward"] = -1j * rails * (side / np.sqrt(rails.real**2 + rails.imag**2))


def _bulge(border: Points) -> Floats:
    """How far a border strays from its chord, over a ray's leap ahead or behind."""
    spans = sliding_window_view(np.append(border, border[:LEAP]), LEAP + 1)
    even = np.linspace(spans[:, 0], spans[:, -1], LEAP + 1, axis=1)
    ahead = abs(spans - even).max(axis=1)
    return np.maximum(ahead, np.roll(ahead, LEAP))
