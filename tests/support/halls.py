"""Made-up occupancy maps of halls, which owe nothing to the track generator; and their checks."""

from pathlib import Path
from typing import NamedTuple

import numpy as np
import shapely
from PIL import Image
from shapely import affinity

import racesim
from tests.support import oracles
from tests.support.map_picture import MapPicture, contact_gaps, share_of_true_beams
from tests.support.surveys import FREE, RESOLUTION, UNSEEN

WALL = 0
HAIR = 1e-4  # m, or m²
LEAST_WAY = 0.85  # m beside a box, on its wider side


class Hall(NamedTuple):
    path: Path
    lap: shapely.LinearRing  # the middle of the lanes, before any box stood in them
    width: float


def made_up_hall(seed, folder):
    """Lanes 1 to 2.6 m wide that fold back along thin walls, with boxes, doorways and speckle."""
    rng = np.random.default_rng(seed)
    width, thickness = rng.uniform(1.0, 2.6), rng.uniform(0.08, 0.2)
    lap = _lap(rng, max(width + thickness, 1.15))
    corners = str(rng.choice(["round", "mitre"]))
    floor = lap.buffer(width / 2, join_style=corners)
    walls = floor.buffer(thickness, join_style=corners)
    boxes = _boxes(rng, lap, width)
    doorways = [_doorway(rng, floor, width) for _ in range(rng.integers(4))]

    margin = rng.choice([0, 0, 0.3, 1.5])
    left, bottom, right, top = np.add(walls.bounds, [-margin, -margin, margin, margin])
    x, y = np.meshgrid(*(np.arange(*ends, RESOLUTION) for ends in ((left, right), (bottom, top))))
    gray = np.full(x.shape, rng.choice([UNSEEN, UNSEEN, FREE]), np.uint8)
    layers = (
        (walls, WALL),
        (shapely.union_all([floor, *doorways]), FREE),
        *((b, WALL) for b in boxes),
    )
    for shape, shade in layers:
        gray[shapely.contains_xy(shape, x + RESOLUTION / 2, y + RESOLUTION / 2)] = shade
    is_speck = rng.random(gray.shape) < rng.choice([0, 2e-4, 1e-3])
    gray[is_speck] = rng.choice([WALL, UNSEEN, FREE], is_speck.sum())

    Image.fromarray(gray[::-1]).save(folder / "hall.png")
    text = f"image: hall.png\nresolution: {RESOLUTION}\norigin: [{left}, {bottom}, 0]\n"
    (folder / "hall.yaml").write_text(text, "utf-8")
    return Hall(folder / "hall.yaml", lap, width)


def _lap(rng, pitch):
    """Round a random tree on a grid: its ends make hairpins, and its branches S-bends."""
    nodes, branches = [(0, 0)], []
    count = rng.integers(4, 9)
    while len(nodes) < count:
        start = nodes[rng.integers(len(nodes))]
        end = tuple(np.add(start, [(1, 0), (0, 1), (-1, 0), (0, -1)][rng.integers(4)]))
        if end not in nodes:
            nodes.append(end)
            branches.append((start, end))
    tree = shapely.multilinestrings(2 * np.array(branches, float)).buffer(
        0.5, cap_style="square", join_style="mitre"
    )
    rounding = rng.uniform(0.05, 0.45)
    ring = tree.buffer(rounding).buffer(-2 * rounding).buffer(rounding).exterior
    ring = affinity.scale(ring, pitch * rng.choice([1, rng.uniform(1, 1.8)]), pitch)
    ring = affinity.rotate(ring, rng.choice([0, rng.uniform(0, 360)]))
    origin = ring.interpolate(rng.random(), normalized=True)
    return affinity.translate(ring, -origin.x, -origin.y)


def _boxes(rng, lap, width):
    """Each leaves a way past it, and they are too far apart to shut each other's."""
    boxes = []
    for share in (np.arange(3) + rng.uniform(0.2, 0.8, 3)) / 3:
        side = rng.uniform(0.2, 0.5)
        reach = side / 2**0.5
        least, most = max(0, LEAST_WAY + reach - width / 2), width / 2
        here, ahead = (
            complex(*lap.interpolate(share * lap.length + each).coords[0]) for each in (0, 0.01)
        )
        if least < most and rng.random() < 0.7:
            left = 1j * (ahead - here) / abs(ahead - here)
            place = here + left * rng.choice([-1, 1]) * rng.uniform(least, most)
            corners = place + reach * np.exp(2j * np.pi * (rng.random() + np.arange(4) / 4))
            box = shapely.Polygon(np.column_stack([corners.real, corners.imag]))
            is_aside = lap.distance(box.centroid) > least  # in a corner, from its other leg too
            if is_aside and not shapely.dwithin(box, boxes, 2 * width).any():
                boxes.append(box)
    return boxes


def _doorway(rng, floor, width):
    """Through any wall: to the land outside, to a recess in the unknown, or to the next lane."""
    place = floor.boundary.interpolate(rng.random(), normalized=True)
    return place.buffer(rng.uniform(0.3, min(0.9, 0.7 * width)) / 2)


def road_of(track):
    return shapely.symmetric_difference(
        *map(shapely.Polygon, (track.left_border, track.right_border))
    )


def is_sound(track):
    """Whether no place on the road has two sets of track coordinates, or is in a wall."""
    left, right = track.left_border, track.right_border
    corners = [right, np.roll(right, -1, axis=0), np.roll(left, -1, axis=0), left]
    cells = shapely.polygons(np.stack(corners, axis=1))
    if not shapely.is_valid(cells).all():
        return False
    road = shapely.union_all(cells)
    walls = [*map(shapely.LinearRing, track.walls)]
    has_overlap = shapely.area(cells).sum() > road.area + HAIR
    return not has_overlap and not shapely.intersects(road.buffer(-HAIR), walls).any()


def follows_its_lanes(track, hall):
    """Whether it takes no short cut through a doorway."""
    places = shapely.points(hall.lap.segmentize(hall.width).coords)
    return shapely.dwithin(shapely.LinearRing(track.centerline), places, hall.width).all()


def judged(track, path, folder, tries=3):
    """The share of its beams that are true to its map, and the other promises that it breaks."""
    picture, car = MapPicture(path), oracles.solo(track, "ace", laps=2)
    gaps = contact_gaps(track, picture, np.random.default_rng(0), tries)
    track.save(folder / "saved.json")
    saved = racesim.load_track(folder / "saved.json")
    promises = {
        "a sound road": is_sound(track),
        "true contacts": len(gaps) and gaps.max() <= 1,
        "clean laps": (car.status, car.contacts, car.off_track_s) == ("finished", 0, 0),
        "the same when saved": oracles.roads_apart(saved, track) < HAIR,
    }
    broken = [promise for promise, is_kept in promises.items() if not is_kept]
    return share_of_true_beams(track, picture, tries), broken
