"""A track as a team surveys it: an occupancy map, a list of cones, or two traced borders."""

import numpy as np
import shapely
from PIL import Image, ImageDraw

from tests.support.track_files import collection, table, walk, way

RESOLUTION, MARGIN = 0.05, 2.0  # m
FREE, UNSEEN = 254, 205


def walls_of(track):
    """As seen by a car on the start line, which is where a mapper has its origin."""
    line = track.centerline @ [1, 1j]
    heading = (line[1] - line[-1]) / abs(line[1] - line[-1])
    return [
        (each @ [1, 1j] - line[0]) / heading for each in (track.left_border, track.right_border)
    ]


def occupancy_map(track, rng, folder, is_ragged=False, suffix=".png"):
    """A clean one has thin walls on white. A ragged one has gaps, stray beams, specks and gray."""
    walls = walls_of(track)
    everything = np.concatenate(walls)
    corner = complex(everything.real.min(), everything.imag.min()) - MARGIN * (1 + 1j)
    size = [
        round((np.ptp(each) + 2 * MARGIN) / RESOLUTION)
        for each in (everything.real, everything.imag)
    ]
    picture = Image.new("L", size, UNSEEN if is_ragged else FREE)
    pen = ImageDraw.Draw(picture)

    def pixels(points):
        return [(each.real - 0.5, each.imag - 0.5) for each in (points - corner) / RESOLUTION]

    outer, inner = sorted(walls, key=lambda each: -shapely.Polygon(pixels(each)).area)
    if is_ragged:
        pen.polygon(pixels(outer), FREE)
        pen.polygon(pixels(inner), UNSEEN)
    for wall in walls:
        shaken = wall + is_ragged * rng.normal(0, 0.02, (len(wall), 2)) @ [1, 1j]
        pen.line(pixels(np.append(shaken, shaken[0])), 0, 2)
        for gap in rng.choice(wall, 6 * is_ragged):
            beam = np.exp(2j * np.pi * rng.random()) * np.array([-1.5, 1.5])
            pen.line(pixels(gap + beam), FREE, 4)
    for speck in rng.choice(outer, 200 * is_ragged):
        pen.point(pixels(speck + rng.normal(0, 1, (1, 2)) @ [1, 1j]), int(rng.choice([0, UNSEEN])))
    picture.transpose(Image.Transpose.FLIP_TOP_BOTTOM).save(folder / f"hall{suffix}")
    lines = [
        f"image: hall{suffix}",
        f"resolution: {RESOLUTION}",
        f"origin: [{corner.real}, {corner.imag}, 0.0]",
        "negate: 0\noccupied_thresh: 0.65",
        f"free_thresh: {0.25 if is_ragged else 0.196}",
    ]
    return "\n".join(lines)


def cone_rows(track, rng, noise=0.05):
    """In no order, with orange ones at the start line in place of the others there."""
    left, right = (row.places for row in track.cone_rows)
    rows = [("blue", each) for each in left[1:]] + [("yellow", each) for each in right[1:]]
    for side, along in np.ndindex(2, 2):
        offset = (1 - 2 * side) * track.widths[0, side]
        rows.append(("big_orange", complex(*track.point_at(along - 0.5, offset))))
    shaken = [(tag, *rng.normal([place.real, place.imag], noise).tolist()) for tag, place in rows]
    return [shaken[index] for index in rng.permutation(len(rows))]


def cones(track, rng, noise=0.05):
    return table("tag,x,y", cone_rows(track, rng, noise))


def open_borders(track, rng, noise=0.3):
    """Each falls short of its start, or runs past it. The second is traced the other way."""
    left, right = (
        walk(track, rng, noise, (6, 12), rng.uniform(0.992, 1.01), each) for each in (6, -6)
    )
    return collection([way(left, highway=None), way(right[::-1], highway=None)])
