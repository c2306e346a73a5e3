"""A track as kernels read it."""

from weakref import WeakKeyDictionary

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from racesim.jit.records import Array, Record, Rows, rows
from racesim.sim.barriers import POST_REACH
from racesim.sim.sensors import LEAP
from racesim.sim.state import STEP, Rail, Sample
from racesim.support.arrays import frozen
from racesim.track.filters import running_min
from racesim.track.floor_plan import with_floor_on_left
from racesim.track.geometry import Floats, Points, edges, from_xy, normals, to_xy, unit
from racesim.track.gravel import gravel_edges
from racesim.track.ground import footing_of
from racesim.track.model import Track
from racesim.track.shape import LEFT, RIGHT


class TrackFacts(Record):
    length: float
    spacing: float
    samples: int
    rails: int  # in its own walls
    step: float  # as `CarState.step`
    is_plain: bool
    cone_radius: float  # 0 without any
    pit_sign: int  # of offsets in the pit lane; 0 without one
    pit_entry: float
    pit_exit: float
    pit_length: float
    pit_speed_limit: float


_roads: WeakKeyDictionary[Track, Rows[Sample]] = WeakKeyDictionary()
_walls: WeakKeyDictionary[Track, Rows[Rail]] = WeakKeyDictionary()


def pack_facts(track: Track) -> TrackFacts:
    facts = rows(TrackFacts, 1)[0]
    facts.length, facts.spacing, facts.samples = track.length, track.spacing, len(track.centerline)
    facts.step, facts.is_plain, facts.rails = STEP, track.is_plain, len(walls_of(track))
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


def walls_of(track: Track) -> Rows[Rail]:
    """The same for its own walls. Most tracks have none."""
    if track not in _walls:
        _walls[track] = frozen(pack_walls(track) if track.walls else rows(Rail, 0))
    return _walls[track]


def pack_walls(track: Track) -> Rows[Rail]:
    """Every second rail heads a group of 2, every fourth a group of 4, and so on."""
    rings = with_floor_on_left(track.walls, track.centerline[0])
    ends = np.concatenate([np.column_stack([ring, np.roll(ring, -1)]) for ring in rings])
    counts = [2**power for power in range(len(ends).bit_length() + 1)]
    for count in counts[::-1]:  # so that each half of a group lies together
        spreads = _in_groups(ends, count)
        is_wide = np.ptp(spreads.real, axis=1) > np.ptp(spreads.imag, axis=1)
        groups, middles = np.arange(len(ends)) // count, ends.mean(axis=1)
        ends = ends[np.lexsort([np.where(is_wide[groups], middles.real, middles.imag), groups])]
    walls = rows(Rail, len(ends))
    walls["post"], walls["next_post"] = ends.T
    walls["inward"] = 1j * unit(walls["next_post"] - walls["post"])
    for count in counts:
        posts, heads = to_xy(_in_groups(ends, count)), walls[::count]
        middles = (posts.min(axis=1) + posts.max(axis=1)) / 2
        heads["group_center"], heads["group_count"] = from_xy(middles), count
        heads["group_radius"] = abs(from_xy(posts - middles[:, None])).max(axis=1)
    return walls


def _in_groups(ends: Points, count: int) -> Points:
    """A row for each group of so many rails, with the ends of them all."""
    return np.pad(ends, ((0, -len(ends) % count), (0, 0)), "edge").reshape(-1, 2 * count)


def pack_road(track: Track) -> Rows[Sample]:
    road = rows(Sample, len(track.centerline))
    road["center"] = from_xy(track.centerline)
    road["tangent"] = -1j * normals(road["center"])
    road["left"], road["right"] = from_xy(track.left_border), from_xy(track.right_border)
    road["bulge"] = np.maximum(_bulge(road["left"]), _bulge(road["right"]))
    road["left_width"], road["right_width"] = track.widths.T
    road["apron"] = np.median(track.widths.sum(axis=1)) if track.walls else 0.0
    nearest = track.barriers.min(axis=1)
    road["clearance"] = running_min(nearest, 2 * POST_REACH + 1)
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
