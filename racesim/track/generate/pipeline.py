"""From a seed to a track: the stages in order, and the checks that a draft must pass.

A seed keeps its track for good. So no figure that a draft depends on may change: those of this
folder, and those of the pit lane and the room beside the road.
"""

import cmath
import math
from random import Random
from typing import get_args

import numpy as np
from scipy.spatial import KDTree

from racesim.support.errors import InputError, require_within, whole_within
from racesim.track import geometry
from racesim.track.generate import hulls, infield, repair, smoothing
from racesim.track.generate.features import Layout, add_features
from racesim.track.generate.points import scatter_points
from racesim.track.generate.spacing import relax_spacing
from racesim.track.generate.stage import Stage
from racesim.track.geometry import Points
from racesim.track.limits import DEFAULT_LENGTH, DEFAULT_WIDTH, LENGTHS, SEEDS, WIDTHS, Hull
from racesim.track.model import Track, build_track
from racesim.track.pit_lane import lane_length

LEAST_RADIUS = 9.0  # m at the center line
LEAST_INNER_RADIUS = 3.0  # m at the inside border
RADIUS_MARGIN = 1.10  # a Bezier curve is a little tighter in places than the arc that it imitates
RADIUS_SLACK = 1.02  # so that the least radius holds however someone measures it
LEAST_GRASS = 14.0  # m between two stretches of road
HAIRPIN_REACH = 4  # gaps along the lap within which two close stretches are the legs of one hairpin
POINT_SPACING = 2.4  # in square roots of the lap's length
TILT = 0.5  # rad by which the plot may lie off east-west, the way that screens are wide
FITTING_ROUNDS = 3
ATTEMPTS = 2000

# What depends on the lap's length has a value for each of these, and is interpolated between.
LAPS = (1000, 3000, 5000, 10_000)  # m
MAIN_STRAIGHT = (0.30, 0.21, 0.19, 0.13)  # its least share of the hull
LEAST_TURNING = (1.6, 2.45, 2.85, 3.6)  # full turns, left and right together, before features
INFIELD_GRASS = (14, 32, 36, 40)  # m that infield sections leave for features to come
HAIRPINS = (2, 2.5, 3, 5)  # the most that a lap may have without looking spiky
PIT_BOXES = (5, 10, 10, 10)  # the fewest


def generate_track(
    seed: int = 0,
    *,
    length: float = DEFAULT_LENGTH,
    width: float = DEFAULT_WIDTH,
    hull: Hull = "concave",
    reverse: bool = False,
) -> Track:
    """The circuit that belongs to a seed: the same one everywhere, and in every release.

    `length` is 1,000 to 10,000 m and `width` 8 to 20 m. A convex hull has no infield sections.
    """
    track, _ = generate_with_stages(seed, length, width, hull)
    return track.reversed() if reverse else track


def generate_with_stages(
    seed: int, length: float, width: float, hull: Hull
) -> tuple[Track, list[Stage]]:
    seed = whole_within("the seed", seed, SEEDS)
    require_within("the length", length, LENGTHS, " m")
    require_within("the width", width, WIDTHS, " m")
    if hull not in get_args(Hull):
        raise InputError(f"the hull must be concave or convex, not {hull!r}")

    # Python promises this generator's stream for good, which numpy does not for its own.
    rng = Random(seed)
    clockwise = rng.random() < 0.5
    recipe = {"track_seed": seed, "length": float(length), "width": float(width), "hull": hull}
    for _ in range(ATTEMPTS):
        stages = _draft(rng, length, width, hull)
        if not stages:
            continue
        loop = stages[-1].outline
        if not _is_drivable(loop, width):
            continue
        if (geometry.turns(loop).sum() < 0) != clockwise:
            loop = loop[-np.arange(len(loop))]
        track = build_track(f"seed {seed}", loop, np.full((len(loop), 2), width / 2), recipe)
        if not track.bridges and _has_pits_at_start(track, _least_boxes(length)):
            return track, stages
    raise RuntimeError(f"no track for seed {seed} in {ATTEMPTS} attempts")


def _least_radius(width: float) -> float:
    return max(LEAST_RADIUS, width / 2 + LEAST_INNER_RADIUS)


def _draft(rng: Random, length: float, width: float, hull: Hull) -> list[Stage] | None:
    """Run the stages once. The last one's outline is the center line, unless they give up."""
    radius = RADIUS_MARGIN * _least_radius(width)
    scattered = scatter_points(rng, length) * cmath.rect(1, rng.uniform(-TILT, TILT))
    points = relax_spacing(scattered, POINT_SPACING * math.sqrt(length))
    wrapped = hulls.concave_hull(points) if hull == "concave" else hulls.convex_hull(points)
    untangled = repair.straighten(repair.cut_loops(wrapped))
    straightened = infield.lead_with_main_straight(untangled, _for_length(MAIN_STRAIGHT, length))
    grown: Points | None = straightened
    if hull == "concave":
        clearance = (width + _for_length(INFIELD_GRASS, length)) / length
        turning = _for_length(LEAST_TURNING, length)
        grown = infield.grow_infield(rng, straightened, points, turning, clearance)
    if grown is None:
        return None

    outline = grown * length / geometry.perimeter(grown)
    if (abs(geometry.turns(outline)) > repair.SHARPEST_TURN).sum() > _for_length(HAIRPINS, length):
        return None
    opened = repair.open_narrow_angles(rng, outline, radius)
    layout = add_features(rng, opened)
    centerline = _fit_to_length(layout, length, radius)
    if centerline is None:
        return None
    nothing = points[:0]
    return [
        Stage("Random points", scattered, nothing),
        Stage("Spaced apart", points, nothing),
        Stage(f"{hull.capitalize()} hull", points, wrapped),
        Stage("Crossings cut, main straight laid", points, straightened),
        Stage("Infield sections", points, grown),
        Stage("Narrow angles opened", opened, opened),
        Stage("Chicanes, esses, sweepers", layout.vertices, layout.vertices),
        Stage("Bezier corners", nothing, centerline),
    ]


def _fit_to_length(layout: Layout, length: float, radius: float) -> Points | None:
    """Scale the layout, but not its corners, until the rounded lap has the right length."""
    polygon = layout.vertices
    for _ in range(FITTING_ROUNDS):
        planned = smoothing.plan_cuts(polygon, layout.radii, radius)
        if planned is None:
            return None
        scale = length / smoothing.rounded_length(polygon, planned)
        polygon, cuts = polygon * scale, planned * scale

    main_straight = abs(polygon[1] - polygon[0]) - cuts[0] - cuts[1]
    if main_straight < lane_length(_least_boxes(length)):
        return None
    heading = geometry.unit(geometry.edges(polygon))[0]
    start = polygon[0] + heading * (cuts[0] + main_straight / 2)
    curves = smoothing.round_corners(np.roll(polygon, -1), np.roll(cuts, -1))
    loop = geometry.resample(np.r_[start, curves], length) - start
    return loop * (length / geometry.perimeter(loop))


def _for_length(values: tuple[float, ...], length: float) -> float:
    return float(np.interp(length, LAPS, values))


def _least_boxes(length: float) -> int:
    return round(_for_length(PIT_BOXES, length))


def _is_drivable(loop: Points, width: float) -> bool:
    tightest = 1 / abs(geometry.curvatures(loop)).max()
    is_gentle = tightest >= RADIUS_SLACK * _least_radius(width)
    return is_gentle and not _crowds_itself(loop, width + LEAST_GRASS)


def _has_pits_at_start(track: Track, least_boxes: int) -> bool:
    lane = track.pit_lane
    return lane is not None and lane.entry > lane.exit and len(lane.boxes) >= least_boxes


def _crowds_itself(loop: Points, gap: float) -> bool:
    """Whether two stretches come within `gap`, other than as the legs of one hairpin."""
    stride = 4
    coarse = loop[::stride]
    first, second = KDTree(geometry.to_xy(coarse)).query_pairs(gap, output_type="ndarray").T
    apart = abs(geometry.shorter_way(second - first, len(coarse))) * stride
    return bool((apart * geometry.SAMPLE_SPACING > HAIRPIN_REACH * gap).any())
