"""Control points for a road that exists already, or for a rough drawing of one."""

from bisect import bisect_left
from functools import partial
from random import Random

import numpy as np
import shapely

from racesim.editor.design import ControlPoint, Design, curves, point_on
from racesim.support.errors import InputError
from racesim.track import geometry
from racesim.track.generate import repair, smoothing
from racesim.track.geometry import SAMPLE_SPACING, Floats, Points, from_xy, to_xy
from racesim.track.ground import for_each_sample
from racesim.track.outline import Outline
from racesim.track.repair.survey import LONGEST_LAP, allowed_curvatures
from racesim.track.styles import CIRCUIT

CENTER_TOLERANCE, BORDER_TOLERANCE = 0.25, 0.4  # m
BEND_TOLERANCE = 1.04  # times the tightest curve that is allowed, or that the road has
LEAST_SAMPLES, MOST_SAMPLES = 2, 200  # between two points
MOST_TURN = np.radians(100)  # between two points, so that a corner has some to hold it by

BLANK_CORNERS = np.array([-500 - 250j, 500 - 250j, 500 + 250j, -500 + 250j])  # m
SHAKE = 0.012  # share of a drawing's extent, up to which a wobble is the hand's
CLOSING_SHARE = 0.3  # of a stroke, in which it may come back to its start
SMALL_LOOP = 0.15  # share of the lap: a loop that is smaller is a slip, and no figure of eight
SHORTEST_DRAWING, DRAWN_RADIUS, WIDEST_RADIUS = 800.0, 13.0, 220.0  # m


def fit(outline: Outline) -> tuple[ControlPoint, ...]:
    """From the start on, each is as far from the last as keeps a full-size road as it is."""
    loop, widths = outline.points, outline.widths
    surfaces, edges = (
        for_each_sample(each, len(loop)) for each in (outline.surfaces, outline.edges)
    )
    changes = 1 + np.flatnonzero((surfaces[1:] != surfaces[:-1]) | (edges[1:] != edges[:-1]))
    curvature, samples = geometry.curvatures(loop), [0]
    limits = BEND_TOLERANCE * np.maximum(allowed_curvatures(curvature, widths), abs(curvature))
    while (first := samples[-1]) < len(loop):
        farthest = min(first + min(MOST_SAMPLES, len(loop) // 3), len(loop))
        farthest = int(changes[changes >= first + LEAST_SAMPLES].min(initial=farthest))
        ends = range(min(first + LEAST_SAMPLES, farthest), farthest + 1)
        strays = partial(_strays, loop, widths, limits, first)
        end = ends[max(0, bisect_left(ends, True, key=strays) - 1)]
        samples.append(end if end != len(loop) - 1 or end - first <= LEAST_SAMPLES else end - 1)
    return tuple(
        point_on(loop, widths, each)._replace(
            surface=surfaces[each + 1].item(), edge=edges[each + 1].item()
        )
        for each in samples[:-1]
        if each != len(loop) - 1
    )


def _strays(loop: Points, widths: Floats, limits: Floats, first: int, last: int) -> bool:
    samples = np.arange(first, last + 1) % len(loop)
    start, end = (point_on(loop, widths, each) for each in samples[[0, -1]])
    fine, _ = curves(*np.array([[start.place], [start.heading], [end.place], [end.heading]]))
    fine = np.append(fine, end.place)
    along = geometry.distances_along(fine)[:-1]
    shares = np.linspace(0, 1, len(samples))
    fitted = np.asarray(np.interp(shares * along[-1], along, fine), complex)
    aside = ((fitted - loop[samples]) / geometry.unit(np.gradient(loop[samples]))).imag
    fitted_widths = widths[first] + np.outer(shares, widths[samples[-1]] - widths[first])
    borders = aside[:, None] + (fitted_widths - widths[samples]) * [1, -1]
    bends = abs(geometry.curvatures(fitted)[1:-1])
    return bool(
        abs(aside).max() > CENTER_TOLERANCE
        or abs(borders).max() > BORDER_TOLERANCE
        or (bends > limits[samples[1:-1]]).any()
        or abs(geometry.turns(loop[samples])[1:-1]).sum() > MOST_TURN
    )


def blank_design() -> Design:
    return Design(from_drawing(BLANK_CORNERS))


def from_drawing(stroke: Points, width: float = CIRCUIT.width) -> tuple[ControlPoint, ...]:
    """A circuit like a rough loop, by way of the generator's stages."""
    polygon = _outline_of(stroke)
    middle = polygon.mean()
    polygon = middle + (polygon - middle) * max(1.0, SHORTEST_DRAWING / geometry.perimeter(polygon))
    if geometry.perimeter(polygon) > LONGEST_LAP:
        raise InputError(
            f"That lap would be over {LONGEST_LAP / 1000:.0f} km. Zoom in, and draw it again"
        )
    radius = max(DRAWN_RADIUS, width)
    for _ in range(len(polygon)):
        opened = repair.open_narrow_angles(Random(0), polygon, radius)
        cuts = smoothing.plan_cuts(opened, _radii(opened), radius)
        if cuts is not None:
            return _rounded(opened, cuts, width)
        if len(polygon) == 3:
            break
        polygon = np.delete(polygon, geometry.edge_lengths(polygon).argmin())
    raise InputError("That loop is too thin for a road. Draw a wider one")


def _outline_of(stroke: Points) -> Points:
    """Closed, and without the hand's wobbles."""
    extent = abs(stroke - stroke.mean()).max() * 2 if len(stroke) > 3 else 0.0
    if extent < SAMPLE_SPACING:
        raise InputError("Hold the button down, and draw all the way round")
    tail = int(len(stroke) * (1 - CLOSING_SHARE)) + 1
    closed = stroke[: tail + abs(stroke[tail:] - stroke[0]).argmin() + 1]
    line = shapely.linestrings(to_xy(np.append(closed, closed[0])))
    steady = shapely.simplify(line, SHAKE * extent, preserve_topology=False)
    polygon = from_xy(shapely.get_coordinates(steady))[:-1]
    if len(polygon) < 3:
        raise InputError("That is a line. Draw a loop")
    untangled = repair.cut_loops(polygon)
    is_slip = geometry.perimeter(untangled) > (1 - SMALL_LOOP) * geometry.perimeter(polygon)
    polygon = untangled if is_slip else polygon
    return repair.straighten(polygon[geometry.edge_lengths(polygon) > 0])


def _radii(polygon: Points) -> Floats:
    """The more that a corner turns, the less of its edges it rounds off."""
    return WIDEST_RADIUS / (1 + 2 * geometry.turns(polygon) ** 2)


def _rounded(polygon: Points, cuts: Floats, width: float) -> tuple[ControlPoint, ...]:
    """It starts halfway along its longest straight."""
    lengths = geometry.edge_lengths(polygon) - cuts - np.roll(cuts, -1)
    main = int(lengths.argmax())
    heading = geometry.unit(geometry.edges(polygon))[main]
    start = polygon[main] + heading * (cuts[main] + lengths[main] / 2)
    fine = smoothing.round_corners(np.roll(polygon, -main - 1), np.roll(cuts, -main - 1))
    loop = geometry.resample(np.append(start, fine))
    return fit(Outline(loop, np.full((len(loop), 2), width / 2)))
