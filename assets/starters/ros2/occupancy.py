"""A track as an occupancy grid, for nodes that plan or localize on /map."""

import math
from array import array
from collections import namedtuple

FREE, OCCUPIED = 0, 100
FINEST, MOST_CELLS = 0.05, 2000  # m to a cell, and cells to a side
MARGIN = 10  # cells

Grid = namedtuple("Grid", "resolution left bottom width height cells")


def occupancy_grid(track):
    """Each row is free between pairs of the walls that it crosses."""
    rings = track.get("walls") or [barrier(track, 0), barrier(track, 1)]
    xs, ys = zip(*(point for ring in rings for point in ring))
    spans = max(xs) - min(xs), max(ys) - min(ys)
    resolution = max(FINEST, max(spans) / MOST_CELLS)
    left, bottom = min(xs) - MARGIN * resolution, min(ys) - MARGIN * resolution
    width, height = (math.ceil(span / resolution) + 2 * MARGIN for span in spans)

    crossings = [[] for _ in range(height)]
    for ring in rings:
        points = [((x - left) / resolution, (y - bottom) / resolution) for x, y in ring]
        for (x, y), (next_x, next_y) in zip(points, points[1:] + points[:1]):
            for row in range(*sorted((round(y), round(next_y)))):
                crossings[row].append(round(x + (next_x - x) * (row + 0.5 - y) / (next_y - y)))

    cells = array("b", [OCCUPIED]) * (width * height)
    for row, columns in enumerate(map(sorted, crossings)):
        for first, end in zip(columns[::2], columns[1::2]):
            cells[row * width + first : row * width + end] = array("b", [FREE]) * (end - first)
    return Grid(resolution, left, bottom, width, height, cells)


def barrier(track, side):
    """The ring on the left, for a side of 0, or on the right."""
    line, ring = [complex(*point) for point in track["centerline"]], []
    for index, offsets in enumerate(track["barriers"]):
        along = line[(index + 1) % len(line)] - line[index - 1]
        post = line[index] + (1j, -1j)[side] * along / abs(along) * offsets[side]
        ring.append((post.real, post.imag))
    return ring
