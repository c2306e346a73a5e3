"""Filling polygons with smooth edges, which pygame cannot do. Pixels are x + iy, y downward."""

import math
from typing import Annotated, NamedTuple

import numpy as np

from racesim.jit.compiled import entry_point, kernel
from racesim.jit.records import Array, Ints, Record, Rows
from racesim.track.geometry import Points

MOST_CORNERS = 160  # of one polygon
OPAQUE = 256
CLUSTER = 32  # polygons in a row that share a bounding circle, and are culled together


class Circle(Record):
    center: complex
    radius: float


class Polygon(Record):
    first: int  # of its corners, among those of all polygons
    count: int
    bounds: Circle
    least_scale: float  # pixels for each meter below which it is too small to draw
    color: Annotated[Ints, 4]  # red, green, blue and alpha


class Stroke(Record):
    start: complex
    end: complex
    width: float
    color: Annotated[Ints, 4]


class Crossing(Record):
    """Where an edge crosses a row of pixels, the cover rises along a ramp."""

    start: np.float32
    steepness: np.float32  # share of its height for each pixel
    height: np.float32
    first: np.int32  # the pixels from this to before `end` lie on the ramp
    end: np.int32


Edge = tuple[float, float, float]  # its line's x at y = 0, its slope, and 1 if it runs down or −1
Lens = tuple[complex, complex]  # a place's pixel is the first + the second × its conjugate


class Target(NamedTuple):
    pixels: Array  # flat, from the top left one on
    width: int
    pitch: int  # pixels from one row to the next
    shifts: tuple[int, ...]  # of the channels
    # Room to work in
    corners: Array
    crossings: Array
    counts: Array  # of the crossings in each row


@entry_point
def paint_polygons(
    target: Target,
    lens: Lens,
    clusters: Rows[Circle],
    polygons: Rows[Polygon],
    places: Points,
    opacity: float,
) -> None:
    scale = abs(lens[1])
    for cluster in range(len(clusters)):
        if _is_in_sight(target, lens, scale, clusters[cluster]):
            for polygon in polygons[cluster * CLUSTER : (cluster + 1) * CLUSTER]:
                is_seen = _is_in_sight(target, lens, scale, polygon.bounds)
                if is_seen and polygon.least_scale <= scale:
                    _paint_polygon(target, lens, polygon, places, opacity)


@kernel
def _is_in_sight(target: Target, lens: Lens, scale: float, circle: Circle) -> bool:
    center = lens[0] + lens[1] * circle.center.conjugate()
    return is_in_frame(target, center, circle.radius * scale)


@kernel
def _paint_polygon(
    target: Target, lens: Lens, polygon: Polygon, places: Points, opacity: float
) -> None:
    leftmost, rightmost = math.inf, -math.inf
    for corner in range(polygon.count):
        pixel = lens[0] + lens[1] * places[polygon.first + corner].conjugate()
        target.corners[corner] = pixel
        leftmost, rightmost = min(leftmost, pixel.real), max(rightmost, pixel.real)
    if rightmost > 0 and leftmost < target.width:
        _fill(target, polygon.count, polygon.color, opacity)


@entry_point
def paint_strokes(target: Target, lens: Lens, strokes: Rows[Stroke]) -> None:
    """Straight lines with square ends."""
    origin, zoom = lens
    corners, scale = target.corners, abs(zoom)
    for stroke in strokes:
        start = origin + zoom * stroke.start.conjugate()
        along = zoom * (stroke.end - stroke.start).conjugate()
        reach = abs(along.real) + abs(along.imag)
        if reach > 0 and is_in_frame(target, start, reach + stroke.width * scale):
            side = along * (0.5j * stroke.width * scale / abs(along))
            corners[0], corners[1] = start + side, start + along + side
            corners[2], corners[3] = start + along - side, start - side
            _fill(target, 4, stroke.color, 1.0)


@kernel
def is_in_frame(target: Target, center: complex, radius: float) -> bool:
    height, width = len(target.counts), target.width
    return -radius < center.real < width + radius and -radius < center.imag < height + radius


@kernel
def _fill(target: Target, count: int, color: Array, opacity: float) -> None:
    corners, crossings, counts = target.corners, target.crossings, target.counts
    top, bottom = len(counts), 0
    for corner in range(count):
        previous = corners[corner - 1 if corner else count - 1]
        first, last = _cross_rows(previous, corners[corner], crossings, counts)
        top, bottom = min(top, first), max(bottom, last)
    ink, cover = ink_of(target, color), opacity * color[3] / 255
    for row in range(top, bottom):
        pixels = target.pixels[row * target.pitch : row * target.pitch + target.width]
        if counts[row] == 2:
            _fill_between(pixels, crossings[0, row], crossings[1, row], ink, cover)
        else:
            _fill_row(pixels, crossings[: counts[row], row], ink, cover)
        counts[row] = 0


@kernel
def ink_of(target: Target, color: Array) -> int:
    ink = 0xFFFFFFFF
    for channel in range(3):
        ink ^= (255 - color[channel]) << target.shifts[channel]
    return ink


@kernel
def _cross_rows(start: complex, end: complex, crossings: Array, counts: Array) -> tuple[int, int]:
    """Note an edge in each row that it crosses, and return the range of those rows."""
    sign = 1.0 if start.imag < end.imag else -1.0
    upper, lower = (start, end) if sign > 0 else (end, start)
    top, bottom = max(0.0, upper.imag), min(float(len(counts)), lower.imag)
    if not top < bottom:
        return len(counts), 0
    slope = (lower.real - upper.real) / (lower.imag - upper.imag)
    first, last = int(top), math.ceil(bottom) - 1
    edge = upper.real - slope * upper.imag, slope, sign
    _cross_row(crossings, counts, edge, top, min(bottom, first + 1))
    if last > first:
        _cross_row(crossings, counts, edge, float(last), bottom)
    # The rows between are crossed from top to bottom, and so have one ramp.
    width = max(1.0, abs(slope))
    steepness, start = 1 / width, edge[0] + slope / 2 - (width + 1) / 2
    for row in range(np.uint64(first + 1), np.uint64(last)):
        crossing, left = crossings[np.uint64(counts[row]), row], start + slope * row
        crossing.start, crossing.height, crossing.steepness = left, sign, steepness
        crossing.first, crossing.end = math.ceil(left), math.ceil(left + width)
        counts[row] += 1
    return int(top), math.ceil(bottom)


@kernel
def _cross_row(crossings: Array, counts: Array, edge: Edge, enters: float, leaves: float) -> None:
    """An edge's first row or its last, of which it may cross only a part."""
    (at_top, slope, sign), row = edge, int(enters)
    width = max(1.0, abs(slope) * (leaves - enters))
    crossing = crossings[counts[row], row]
    left = at_top + slope * (enters + leaves) / 2 - (width + 1) / 2
    crossing.start = left
    crossing.first, crossing.end = math.ceil(left), math.ceil(left + width)
    crossing.height = sign * (leaves - enters)
    crossing.steepness = 1 / width
    counts[row] += 1


@kernel
def _fill_between(pixels: Array, one: Crossing, other: Crossing, ink: int, opacity: float) -> None:
    """Most rows cross just two edges, which needs no search for the next."""
    firsts, ends = (int(one.first), int(other.first)), (int(one.end), int(other.end))
    first, end = max(0, min(firsts)), min(len(pixels), max(ends))
    inside = max(first, min(end, min(ends)))
    outside = min(end, max(inside, max(firsts)))
    for column in range(first, inside):
        _paint_pixel(pixels, column, ink, opacity * (_cover(one, column) + _cover(other, column)))
    _paint_run(pixels, inside, outside, ink, opacity * float(one.height))
    for column in range(outside, end):
        _paint_pixel(pixels, column, ink, opacity * (_cover(one, column) + _cover(other, column)))


@kernel
def _fill_row(pixels: Array, crossings: Array, ink: int, opacity: float) -> None:
    """Pixel by pixel through an edge, and in one run from there to the next."""
    column, end = len(pixels), 0
    for index in range(len(crossings)):
        column, end = min(column, crossings[index].first), max(end, crossings[index].end)
    column, end = max(0, column), min(len(pixels), end)
    while column < end:
        cover, until = 0.0, end
        for index in range(len(crossings)):
            crossing = crossings[index]
            cover += _cover(crossing, column)
            until = min(until, end if column >= crossing.end else crossing.first)
        cover = opacity * min(1.0, abs(cover))
        if until > column + 1:
            _paint_run(pixels, column, until, ink, cover)
        else:
            _paint_pixel(pixels, column, ink, cover)
        column = max(until, column + 1)


@kernel
def _cover(crossing: Crossing, column: int) -> float:
    share = float((column - crossing.start) * crossing.steepness)
    share = share if share > 0.0 else 0.0  # quicker than `max`, which has to mind NaN
    return (share if share < 1.0 else 1.0) * float(crossing.height)


@kernel
def _paint_pixel(pixels: Array, column: int, ink: int, cover: float) -> None:
    pixel = np.uint64(column)
    pixels[pixel] = blend_pixel(int(pixels[pixel]), ink, int(abs(cover) * OPAQUE + 0.5))


@kernel
def _paint_run(pixels: Array, first: int, end: int, ink: int, cover: float) -> None:
    """Unsigned indices cannot wrap round, which lets the compiler vectorize."""
    weight = int(abs(cover) * OPAQUE + 0.5)
    if weight == OPAQUE:
        for pixel in range(np.uint64(first), np.uint64(max(first, end))):
            pixels[pixel] = ink
    elif weight > 0:
        for pixel in range(np.uint64(first), np.uint64(max(first, end))):
            pixels[pixel] = blend_pixel(int(pixels[pixel]), ink, weight)


@kernel
def blend_pixel(pixel: int, ink: int, weight: int) -> int:
    """Every other byte at once: the gaps between them take the overflow."""
    even = (ink & 0xFF00FF) * weight + (pixel & 0xFF00FF) * (OPAQUE - weight)
    odd = (ink >> 8 & 0xFF00FF) * weight + (pixel >> 8 & 0xFF00FF) * (OPAQUE - weight)
    return even >> 8 & 0xFF00FF | odd & 0xFF00FF00
