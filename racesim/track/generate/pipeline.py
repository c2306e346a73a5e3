"""From a seed to a track: the stages in order, and the checks that a draft must pass.

A seed keeps its track for good. So no figure that a draft depends on may change: those of this
folder, and those of the pit lane and the room beside the road. Every style is drafted at full size.
"""

import cmath
import math
from dataclasses import replace
from random import Random
from typing import Any, NamedTuple, get_args

import numpy as np

from racesim.support.errors import InputError, whole_within
from racesim.track import geometry
from racesim.track.generate import borders, hulls, infield, repair, smoothing, streets
from racesim.track.generate.features import Layout, add_features
from racesim.track.generate.points import scatter_points
from racesim.track.generate.spacing import relax_spacing
from racesim.track.generate.stage import Stage
from racesim.track.generate.traits import TRAITS, TrackTraits
from racesim.track.geometry import Points
from racesim.track.model import Track, build_track
from racesim.track.nearness import pairs_within
from racesim.track.outline import Outline
from racesim.track.pit_lane import lane_length
from racesim.track.styles import SEEDS, STYLES, Hull, StyleName, measures_of

LEAST_RADIUS = 9.0  # m at the center line
LEAST_INNER_RADIUS = 3.0  # m at the inside border
RADIUS_MARGIN = 1.10  # a Bezier curve is a little tighter in places than the arc that it imitates
RADIUS_SLACK = 1.02  # so that the least radius holds however someone measures it
STRAIGHT_RADIUS = 120.0  # m: any gentler bend counts toward a limit on straights
ROOMY_WIDTH = 25.0  # m of a layout's road; with more, its lap has room for less turning
HAIRPIN_REACH = 4  # gaps along the lap within which two close stretches are the legs of one hairpin
POINT_SPACING = 2.4  # in square roots of the lap's length
TILT = 0.5  # rad by which the plot may lie off east-west, the way that screens are wide
SHORTEST_START = 50.0  # m of straight round the start line, where there are no pits
FITTING_ROUNDS = 3
ATTEMPTS = 2000

# What depends on the lap's length has a value for each of these, and is interpolated between.
LAPS = (1000, 3000, 5000, 10_000)  # m; a shorter layout has no room for infield sections
MAIN_STRAIGHT = (0.30, 0.21, 0.19, 0.13)  # its least share of the hull
LEAST_TURNING = (1.6, 2.45, 2.85, 3.6)  # full turns, left and right together, before features
INFIELD_GRASS = (14, 32, 36, 40)  # m that infield sections leave for features to come
HAIRPINS = (2, 2.5, 3, 5)  # the most that a lap may have without looking spiky
PIT_BOXES = (5, 10, 10, 10)  # the fewest


class Brief(NamedTuple):
    """What a draft has to be, at full size."""

    length: float
    width: float  # at its widest
    hull: Hull
    traits: TrackTraits
    least_boxes: int

    @property
    def least_radius(self) -> float:
        return max(LEAST_RADIUS, self.width / 2 + LEAST_INNER_RADIUS)


def generate_track(
    seed: int = 0,
    *,
    style: StyleName = "circuit",
    length: float | None = None,
    width: float | None = None,
    hull: Hull = "concave",
    reverse: bool = False,
) -> Track:
    """The track that belongs to a seed and a style: the same everywhere, and in every release.

    The defaults and ranges of `length` and `width`, in meters, follow the style. A convex hull has
    no infield sections.
    """
    track, _ = generate_with_stages(seed, length, width, hull, style)
    return track.reversed() if reverse else track


def generate_with_stages(
    seed: int, length: float | None, width: float | None, hull: Hull, style: StyleName = "circuit"
) -> tuple[Track, list[Stage]]:
    seed = whole_within("the seed", seed, SEEDS)
    length, width = measures_of(style, length, width)
    if hull not in get_args(Hull):
        raise InputError(f"the hull must be concave or convex, not {hull!r}")
    traits, size = TRAITS[style], STYLES[style].size
    boxes = round(_for_length(PIT_BOXES, length)) if STYLES[style].has_pits else 0
    brief = Brief(length / size, width / size + traits.squeeze / 2, hull, traits, boxes)

    # Python promises this generator's stream for good, which numpy does not for its own.
    rng = Random(seed if style == "circuit" else f"{style} {seed}")
    clockwise = rng.random() < 0.5
    recipe: dict[str, Any] = {"track_seed": seed, "length": length, "width": width, "hull": hull}
    surface, theme = traits.ground_for(seed)
    recipe |= {"style": style, "theme": theme} if theme else {}
    for _ in range(ATTEMPTS):
        stages = _draft(rng, brief)
        if not (stages and _is_drivable(loop := stages[-1].outline, brief)):
            continue
        if (geometry.turns(loop).sum() < 0) != clockwise:
            loop = loop[-np.arange(len(loop))]
        widths = borders.draw_widths(rng, len(loop), width / size, traits.squeeze)
        surfaces = borders.draw_surfaces(rng, len(loop), surface)
        outline = Outline(loop, widths, surfaces, traits.edge, style=style)
        track = build_track(name_of_seed(seed, style), outline.resized(size), recipe)
        if not track.bridges and (not boxes or _has_pits_at_start(track, boxes)):
            return track, stages
    raise RuntimeError(f"no track for seed {seed} in {ATTEMPTS} attempts")


def name_of_seed(seed: int, style: StyleName) -> str:
    return f"seed {seed}" if style == "circuit" else f"{style} seed {seed}"


def _draft(rng: Random, brief: Brief) -> list[Stage] | None:
    """Run the stages once. The last one's outline is the center line, unless they give up."""
    traits, hull = brief.traits, brief.hull
    length, width = brief.length / traits.zoom, brief.width / traits.zoom
    scattered = scatter_points(rng, length) * cmath.rect(1, rng.uniform(-TILT, TILT))
    points = relax_spacing(scattered, POINT_SPACING * math.sqrt(length))
    wrapped = hulls.concave_hull(points) if hull == "concave" else hulls.convex_hull(points)
    untangled = repair.straighten(repair.cut_loops(wrapped))
    share = traits.main_straight * _for_length(MAIN_STRAIGHT, length)
    straightened = infield.lead_with_main_straight(untangled, share)
    clearance = width + _for_length(INFIELD_GRASS, length)
    grown: Points | None = straightened
    room = (length - traits.reserved) * min(1.0, ROOMY_WIDTH / width)
    if hull == "concave" and room >= LAPS[0]:
        turning = _for_length(LEAST_TURNING, room)
        grown = infield.grow_infield(
            rng, straightened, points, traits.turning * turning, clearance / length
        )
    if grown is None:
        return None

    outline = grown * length / geometry.perimeter(grown)
    if traits.right_angles:
        outline = streets.follow_streets(rng, outline, clearance)
        if len(outline) < traits.right_angles or not infield.has_clearance(outline, width):
            return None
    if (abs(geometry.turns(outline)) > repair.SHARPEST_TURN).sum() > _for_length(HAIRPINS, length):
        return None
    radius = RADIUS_MARGIN * brief.least_radius
    opened = repair.open_narrow_angles(rng, outline, radius / traits.zoom)
    opened = repair.shorten_main_straight(opened, traits.longest_straight / traits.zoom)
    layout = _lay_out(rng, opened, traits)
    if layout is None or (centerline := _fit_to_length(layout, brief, radius)) is None:
        return None
    nothing = points[:0]
    return [
        Stage("Random points", scattered, nothing),
        Stage("Spaced apart", points, nothing),
        Stage(f"{hull.capitalize()} hull", points, wrapped),
        Stage("Crossings cut, main straight laid", points, straightened),
        Stage("Infield sections", points, grown),
        Stage(
            "Led along streets" if traits.right_angles else "Narrow angles opened",
            opened,
            opened,
        ),
        Stage("Chicanes, esses, sweepers", layout.vertices, layout.vertices),
        Stage("Bezier corners", nothing, centerline),
    ]


def _lay_out(rng: Random, polygon: Points, traits: TrackTraits) -> Layout | None:
    """With its features, and shrunk by the zoom; `None` if it lacks what the style needs."""
    layout = add_features(rng, polygon, rng.uniform(*traits.flow), traits.features)
    if any(each.is_required and each not in layout.features for each in traits.features):
        return None
    vertices, radii = traits.zoom * layout.vertices, traits.zoom * layout.radii
    if traits.right_angles:
        if streets.right_angles(vertices).sum() < traits.right_angles:
            return None
        radii = streets.with_street_corners(rng, vertices, radii)
    return replace(layout, vertices=vertices, radii=radii)


def _fit_to_length(layout: Layout, brief: Brief, radius: float) -> Points | None:
    """Scale the layout, but not its corners, until the rounded lap has the right length."""
    polygon, length = layout.vertices, brief.length
    for _ in range(FITTING_ROUNDS):
        planned = smoothing.plan_cuts(polygon, layout.radii, radius)
        if planned is None:
            return None
        scale = length / smoothing.rounded_length(polygon, planned)
        polygon, cuts = polygon * scale, planned * scale

    main_straight = abs(polygon[1] - polygon[0]) - cuts[0] - cuts[1]
    least = lane_length(brief.least_boxes) if brief.least_boxes else SHORTEST_START
    if main_straight < least:
        return None
    heading = geometry.unit(geometry.edges(polygon))[0]
    start = polygon[0] + heading * (cuts[0] + main_straight / 2)
    curves = smoothing.round_corners(np.roll(polygon, -1), np.roll(cuts, -1))
    loop = geometry.resample(np.r_[start, curves], length) - start
    return loop * (length / geometry.perimeter(loop))


def _for_length(values: tuple[float, ...], length: float) -> float:
    return float(np.interp(length, LAPS, values))


def _is_drivable(loop: Points, brief: Brief) -> bool:
    bends, traits = abs(geometry.curvatures(loop)), brief.traits
    if 1 / bends.max() < RADIUS_SLACK * brief.least_radius:
        return False
    straights = geometry.runs(bends < 1 / STRAIGHT_RADIUS)
    if max(map(len, straights), default=0) * geometry.SAMPLE_SPACING > traits.longest_straight:
        return False
    return not _crowds_itself(loop, brief.width + traits.least_gap)


def _has_pits_at_start(track: Track, least_boxes: int) -> bool:
    lane = track.pit_lane
    return lane is not None and lane.entry > lane.exit and len(lane.boxes) >= least_boxes


def _crowds_itself(loop: Points, gap: float) -> bool:
    """Whether two stretches come within `gap`, other than as the legs of one hairpin."""
    stride = 4
    coarse = loop[::stride]
    first, second = pairs_within(coarse, gap)
    apart = abs(geometry.shorter_way((second - first).astype(float), len(coarse))) * stride
    return bool((apart * geometry.SAMPLE_SPACING > HAIRPIN_REACH * gap).any())
