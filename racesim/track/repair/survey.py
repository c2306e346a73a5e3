"""From a circuit as a file describes it to a track that can be raced.

Real data is untidy. Points repeat, lie 3 m or 800 m apart, and turn so sharply that the inner
border folds over itself. A small track is tidied at full size, for which the figures here are.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field, replace

import numpy as np
import scipy  # its parts load when they are first used
from numpy.typing import ArrayLike

from racesim.support.errors import InputError, warn_of_track
from racesim.track import geometry
from racesim.track.filters import running_mean, running_min
from racesim.track.generate.smoothing import round_corners
from racesim.track.geometry import SAMPLE_SPACING, Floats, Points
from racesim.track.nearness import distances_to, nearest_of
from racesim.track.outline import Outline
from racesim.track.pit_lane import PitLane
from racesim.track.repair.gaps import ends_apart
from racesim.track.repair.laps import LoggedCourse, one_lap
from racesim.track.repair.noise import is_spoiled, without_noise
from racesim.track.repair.retracing import goes_round_twice, retraces_itself
from racesim.track.repair.walls import corridor_within, widths_inside, without_steps
from racesim.track.room import LEAST_RUN_OFF, find_crossovers, measure_room
from racesim.track.shape import LEFT, RIGHT
from racesim.track.styles import CIRCUIT, StyleName
from racesim.track.themes import ThemeName

MOST_POINTS = 200_000
SHORTEST_LAP, LONGEST_LAP = 15.0, 50_000.0  # m
NARROWEST_ROAD, WIDEST_ROAD = 0.8, 60  # m
NARROWEST_CORRIDOR = 0.4  # m: between a map's walls, the floor is wider than the road
FULL_SIZE_LAP, FULL_SIZE_ROAD = 150.0, 5  # m: a track with less of either has a smaller size
ROUND_SCALES = (0.001, 0.01, 0.1, 0.3048, 0.5, 2, 3, 4, 5, 10, 20, 50, 100, 1000)
SAME_POINT = 1e-3  # m
EVEN_SPACING = 0.03  # share of the sample spacing within which points count as samples already
DENSE_EDGE = 12.0  # m: points this close together are a curve, and farther apart a polygon
FINE_STEP = 0.25  # m between the points of a spline
CORNER_CUT = 1.5  # m by which a rounded corner may miss its vertex

LEAST_RADIUS = 6.5  # m at the center line: a car can just steer round it
LEAST_INNER_RADIUS = 1.5  # m at the inside border
SAME_LENGTH = 0.005  # share of the lap by which a nudge may change it
UNFOLDING_ROUNDS = 1500
UNFOLDING_RATE = 1.2  # m²: how far a point moves in a round, per unit of excess curvature
UNFOLDING_AIM = 0.9  # share of the allowed curvature to aim for, so that it gets there
UNFOLDING_SPREAD = 4.0  # samples
LEAST_SIDE = 1.0  # m of road on either side of the center line
INSIDE_TAPER = 0.4  # m that a side narrows in each m: any more leaves a spike inside the corner
NARROWING_EASING = 7  # samples
BIG_CORRECTION = 2.0  # m
MOST_PLACES_NAMED = 5


class PlacedError(InputError):
    """A fault at one place, for which its message has `{place}` until `naming_places` tells it."""

    def __init__(self, message: str, place: complex | None = None) -> None:
        super().__init__(message)
        self.place = place


@contextmanager
def naming_places(describe: Callable[[complex], str], scale: float = 1.0) -> Iterator[None]:
    """Put a fault's place into its message, and into the file's own scale."""
    try:
        yield
    except PlacedError as error:
        if error.place is not None:
            error.place /= scale
            error.args = (str(error).replace("{place}", describe(error.place)),)
        raise


def in_meters(place: complex) -> str:
    return f"x {place.real:z.1f}, y {place.imag:z.1f}"


@dataclass(frozen=True)
class Survey:
    """A center line in driving order, as it was read."""

    name: str
    points: Points
    widths: Floats | None = None
    """To the left and to the right of each point, if the file says."""
    pit_lane: PitLane | None = None
    is_exact: bool = False
    """If so, it was drawn or saved and not measured: it has no noise, and is one lap."""
    theme: ThemeName | None = None
    surfaces: ArrayLike = "asphalt"
    """With the rest, as in an `Outline`."""
    edges: ArrayLike = "run-off"
    size: float = 1.0
    style: StyleName | None = None
    placed_cones: Points = field(default_factory=lambda: np.empty(0, complex))
    borders: tuple[Points, ...] = ()
    start: complex | None = None
    describe: Callable[[complex], str] = in_meters
    """A place, as the file would give it."""
    walls: tuple[Floats, ...] = ()

    def outline(self, scale: float, width: float | None) -> Outline:
        """With its positions and widths times `scale`, and any `width` in place of its own."""
        points = self.points * scale
        if width is None and self.widths is not None:
            widths = self.widths * scale
        else:
            widths = np.full((len(points), 2), (width or CIRCUIT.width) / 2)
        size = self.size * scale if self.size < 1 else 1.0
        style = self.style if scale == 1 else None  # its car would no longer suit it
        start = self.start and self.start * scale
        outline = Outline(points, widths, self.surfaces, self.edges, size, style, start=start)
        if width is not None:  # the road no longer reaches to its own walls or cones
            return outline
        borders = tuple(each * scale for each in self.borders)
        walls = tuple(ring * scale for ring in self.walls)
        return replace(
            outline, placed_cones=self.placed_cones * scale, borders=borders, walls=walls
        )


def check_point_count(count: int) -> None:
    if count > MOST_POINTS:
        raise InputError(f"the track has over {MOST_POINTS:,} points, which is the limit")


def check_length(length: float) -> None:
    if not SHORTEST_LAP <= length <= LONGEST_LAP:
        raise InputError(
            f"the lap is {length:,.0f} m long, and must be from {SHORTEST_LAP:.0f} m to "
            f"{LONGEST_LAP / 1000:.0f} km; if the file is not in meters, use --scale"
        )


def size_of(outline: Outline) -> float:
    """Its own, if that is small and suits its road; or else the one that its road calls for."""
    across = outline.widths.sum(axis=1)
    most = min(across.min() / FULL_SIZE_ROAD, geometry.perimeter(outline.points) / FULL_SIZE_LAP)
    if across.max() / WIDEST_ROAD <= outline.size <= most and outline.size < 1:
        return outline.size
    return 1.0 if most >= 1 else float(min(most, np.median(across) / CIRCUIT.width))


def tidy(outline: Outline, is_exact: bool = False, scale: float = 1.0) -> Outline:
    """Even samples and their widths, with no fold. What is so already is left as it is.

    `scale` has been applied already, and is only for advice.
    """
    narrowest = NARROWEST_CORRIDOR if outline.walls else NARROWEST_ROAD
    _check_numbers(outline.points, outline.widths, narrowest, scale)
    check_length(min(geometry.perimeter(outline.points), LONGEST_LAP))  # a log has many laps
    size = size_of(outline)
    full = replace(outline, size=size).resized(1.0)
    points, widths, is_open = as_loop(full.points, full.widths, is_exact)
    _check_loop(points, size, is_open)
    if not is_exact:
        _check_once_round(geometry.resample(points), widths)
    points, widths = _starting_at(
        points, widths, full.points[0] if full.start is None else full.start
    )
    points, widths = evenly_sampled(points, widths, is_exact)
    if full.walls:  # the line was fitted to them, and any repair might move it into one
        widths = corridor_within(points, full.borders) if full.borders else widths
        return replace(full, points=points, widths=widths).resized(size)
    points, widths = (
        _within(full.borders, points, size) if full.borders else _unfold(points, widths, size)
    )
    return replace(full, points=points, widths=_narrow_overlaps(points, widths, size)).resized(size)


def as_loop(points: Points, widths: Floats, is_exact: bool) -> LoggedCourse:
    """Once round, with no point twice."""
    distinct = abs(np.diff(points, prepend=np.inf)) > SAME_POINT
    points, widths, is_open = points[distinct], widths[distinct], False
    if not is_exact:
        points, widths, is_open = one_lap(points, widths)
    if len(points) > 1 and abs(points[-1] - points[0]) <= SAME_POINT:
        return LoggedCourse(points[:-1], widths[:-1])
    return LoggedCourse(points, widths, is_open)


def _starting_at(loop: Points, widths: Floats, start: complex) -> tuple[Points, Floats]:
    if start == loop[0]:
        return loop, widths
    edges = geometry.edges(loop)
    nearest = loop + edges * np.clip(((start - loop) / edges).real, 0, 1)
    edge = int(abs(nearest - start).argmin())
    order = np.arange(edge - len(loop), edge + 1)
    points = np.append(nearest[edge], loop[order[1:]])
    is_kept = np.append(True, abs(points[1:] - points[0]) > FINE_STEP)
    return points[is_kept], widths[order][is_kept]


def evenly_sampled(points: Points, widths: Floats, is_exact: bool) -> tuple[Points, Floats]:
    """Noise is taken out only where it does harm, since records go by a track's exact shape."""
    plain = _resampled(points, widths)
    if is_exact or not (smooth := without_noise(points, widths)):
        return plain
    smooth = _resampled(*smooth)
    return smooth if is_spoiled(plain[0], smooth[0]) else plain


def _resampled(points: Points, widths: Floats) -> tuple[Points, Floats]:
    if abs(geometry.edge_lengths(points) / SAMPLE_SPACING - 1).max() > EVEN_SPACING:
        loop = _smooth_loop(points)
        points, widths = loop, _carry_widths(points, widths, len(loop))
    return points, widths


def allowed_curvatures(curvature: Floats, widths: Floats) -> Floats:
    """The most at which the inside border does not fold, and a car can steer round."""
    return 1 / np.maximum(LEAST_RADIUS, _inside(curvature, widths) + LEAST_INNER_RADIUS)


def _inside(curvature: Floats, widths: Floats) -> Floats:
    return np.where(curvature > 0, widths[:, LEFT], widths[:, RIGHT])


def _check_numbers(points: Points, widths: Floats, narrowest: float, scale: float) -> None:
    if len(points) < 3:
        raise InputError(f"a loop needs at least 3 points, and there are {len(points)}")
    if not (np.isfinite(points).all() and np.isfinite(widths).all()):
        raise InputError("a position or a width is not a finite number")
    across = widths.sum(axis=1)
    for point in (across.argmin(), across.argmax()):
        if not narrowest - SAME_POINT <= across[point] <= WIDEST_ROAD:
            advice = _advice_on_width(across, scale)
            raise PlacedError(
                f"the road is {across[point]:.3g} m wide at point {point + 1} ({{place}}), and "
                f"must be from {narrowest} to {WIDEST_ROAD} m: {advice}",
                points[point],
            )
    if widths.min() <= 0:
        point = widths.min(axis=1).argmin()
        raise InputError(f"point {point + 1} has no road on one side of the center line")


def _advice_on_width(across: Floats, scale: float) -> str:
    """With the least round scale that makes the road as wide as a usual one, if any fits."""
    fitting = [
        each
        for each in ROUND_SCALES
        if across.min() * each / scale >= FULL_SIZE_ROAD
        and across.max() * each / scale <= WIDEST_ROAD
    ]
    advice = "give it a width with --width"
    if not fitting:
        return advice
    roomy = [each for each in fitting if np.median(across) * each / scale >= CIRCUIT.width]
    best = roomy[0] if roomy else fitting[-1]
    return f"{advice}, or if it is a model or not in meters, resize all of it with --scale {best:g}"


def _check_loop(points: Points, size: float, is_open: bool) -> None:
    lengths = size * geometry.edge_lengths(points)
    if is_open or ends_apart(points):
        gap = lengths[-1]
        message = f"the line is not a loop: it ends {gap:,.0f} m from where it starts, at {{place}}"
        raise PlacedError(message, size * points[-1])
    check_length(lengths.sum())
    if lengths.sum() > size * LONGEST_LAP:
        raise InputError(
            f"the lap is {lengths.sum():,.0f} m long, and on so narrow a road may be "
            f"{size * LONGEST_LAP:,.0f} m at most; give the road its width with --width"
        )


def _check_once_round(loop: Points, widths: Floats) -> None:
    if goes_round_twice(loop, np.median(widths.sum(axis=1)) + LEAST_RUN_OFF):
        raise InputError(
            "the line goes round twice, side by side. If it is two borders or two rows of cones, "
            "add a column that says left or right for each point"
        )
    if retraces_itself(loop):
        raise InputError("the line is not a loop: it comes back along the road that it went out by")


def _smooth_loop(points: Points) -> Points:
    """A spline through close points. It would swing wide of sparse ones, so round their corners."""
    lengths = geometry.edge_lengths(points)
    if lengths.max() <= DENSE_EDGE:
        knots = geometry.distances_along(points)
        closed = geometry.to_xy(np.append(points, points[0]))
        fine = scipy.interpolate.CubicSpline(knots, closed, bc_type="periodic")(
            np.arange(0, knots[-1], FINE_STEP)
        )
        return geometry.resample(geometry.from_xy(fine))

    quarter_turns = np.maximum(abs(geometry.turns(points)) / 4, 1e-9)
    half_edges = np.minimum(lengths, np.roll(lengths, 1)) / 2
    cuts = np.minimum(half_edges, CORNER_CUT / np.tan(quarter_turns))
    loop = geometry.resample(round_corners(points, cuts))
    # The curves begin before the first vertex, and the start line belongs at it.
    first_curve = loop[: int(2 * half_edges[0] / SAMPLE_SPACING) + 1]
    return np.roll(loop, -int(abs(first_curve - points[0]).argmin()))


def _carry_widths(points: Points, widths: Floats, count: int) -> Floats:
    """The widths at `count` places evenly spread round the loop."""
    along = geometry.distances_along(points)
    wanted = np.linspace(0, along[-1], count, endpoint=False)
    return np.column_stack([np.interp(wanted, along, np.r_[side, side[0]]) for side in widths.T])


def _unfold(loop: Points, widths: Floats, size: float) -> tuple[Points, Floats]:
    """Where the inside border would fold, nudge the line if that is enough, or else narrow it."""
    if (widths <= _widest_unfolded(loop)).all():
        return loop, widths
    if nudged := _nudged(loop, widths, size):
        return nudged
    line, widths = _without_kinks(loop, widths, size)
    shifts = distances_to(loop, line)
    _warn_of("moved the center line", "to round corners that leave no road inside", shifts, size)
    widest = np.minimum(_widest_unfolded(line) - SAME_POINT, widths.max())
    narrowed = np.minimum(widths, without_steps(widest, INSIDE_TAPER))
    lost = (widths - narrowed).sum(axis=1)
    _warn_of("narrowed the road", "inside corners that are tighter than it is wide", lost, size)
    return line, narrowed


def _nudged(loop: Points, widths: Floats, size: float) -> tuple[Points, Floats] | None:
    """With the `allowed_curvatures`, unless that would change its shape."""
    with suppress(InputError):
        line, widths = _eased(loop, widths, size, allowed_curvatures)
        stretch = geometry.perimeter(line) / geometry.perimeter(loop) - 1
        if abs(stretch) <= SAME_LENGTH and nearest_of(loop, line)[0].max() <= BIG_CORRECTION:
            return line, widths
    return None


def _without_kinks(loop: Points, widths: Floats, size: float) -> tuple[Points, Floats]:
    """With just enough of a curve to leave some road inside each corner."""

    def sharpest(curvature: Floats, widths: Floats) -> Floats:
        return 1 / (_inside(curvature, _least_widths(widths, size)) + LEAST_INNER_RADIUS)

    return _eased(loop, widths, size, sharpest)


def _widest_unfolded(loop: Points) -> Floats:
    inward = np.maximum(geometry.curvatures(loop)[:, None] * [1, -1], 1 / LONGEST_LAP)
    return 1 / inward - LEAST_INNER_RADIUS


def _least_widths(widths: Floats, size: float) -> Floats:
    """To which either side may be narrowed, so that a saved track opens again at the same size."""
    road = max(FULL_SIZE_ROAD, NARROWEST_ROAD / size) + SAME_POINT
    return np.minimum(widths, np.maximum(LEAST_SIDE, road - widths[:, ::-1]) + SAME_POINT)


def _eased(
    loop: Points, widths: Floats, size: float, limit: Callable[[Floats, Floats], Floats]
) -> tuple[Points, Floats]:
    """Spread the curvature of corners that have more than the `limit` for it and their widths."""
    for _ in range(UNFOLDING_ROUNDS):
        curvature = geometry.curvatures(loop)
        allowed = limit(curvature, widths)
        if (abs(curvature) <= allowed).all():
            return loop, widths
        aim = UNFOLDING_AIM * allowed
        excess = curvature - np.clip(curvature, -aim, aim)
        # The sharpest points move in and their neighbors out, so a hairpin swells, not shortens.
        push = excess - scipy.ndimage.gaussian_filter1d(excess, UNFOLDING_SPREAD, mode="wrap")
        moved = loop + UNFOLDING_RATE * push * geometry.normals(loop)
        loop = geometry.resample(moved)
        check_length(len(loop) * SAMPLE_SPACING * size)
        widths = _carry_widths(moved, widths, len(loop))
    sharpest = abs(geometry.curvatures(loop)).argmax()
    raise _fault("the line doubles back on itself", loop, sharpest, size)


def _within(borders: tuple[Points, ...], loop: Points, size: float) -> tuple[Points, Floats]:
    """The line, and the widths to the borders, as far as they do not fold."""
    loop, _ = _nudged(loop, np.zeros((len(loop), 2)), size) or _without_kinks(
        loop, widths_inside(loop, borders), size
    )
    widths = np.minimum(widths_inside(loop, borders), _widest_unfolded(loop) - SAME_POINT)
    if (sides := widths.min(axis=1)).min() < LEAST_SIDE / 2:
        raise _fault("the borders leave no way through", loop, sides.argmin(), size)
    return loop, without_steps(widths)


def _narrow_overlaps(loop: Points, widths: Floats, size: float) -> Floats:
    """Where two stretches would share ground, give each its half."""
    limits = measure_room(loop, widths, find_crossovers(loop)) - LEAST_RUN_OFF
    if (widths <= limits).all():
        return widths
    if limits.min() < LEAST_SIDE:
        raise _fault("the road runs over itself", loop, limits.min(axis=1).argmin(), size)
    lowest = running_min(limits - SAME_POINT, NARROWING_EASING)
    narrowed = np.minimum(widths, running_mean(lowest, NARROWING_EASING))
    lost = (widths - narrowed).sum(axis=1)
    _warn_of("narrowed the road", "where it overlapped itself", lost, size)
    return narrowed


def _fault(fault: str, loop: Points, sample: np.intp, size: float) -> PlacedError:
    distance = sample * SAMPLE_SPACING * size
    return PlacedError(f"{fault} {distance:,.0f} m into the lap, at {{place}}", size * loop[sample])


def _warn_of(correction: str, reason: str, amounts: Floats, size: float) -> None:
    peaks = [run[amounts[run].argmax()] for run in geometry.runs(amounts > BIG_CORRECTION)]
    if peaks:
        worst = sorted(sorted(peaks, key=lambda peak: -amounts[peak])[:MOST_PLACES_NAMED])
        places = ", ".join(f"{peak * SAMPLE_SPACING * size:.0f} m" for peak in worst)
        most = size * amounts.max()
        warn_of_track(f"{correction} by up to {most:.1f} m {reason}, at {places} into the lap")
