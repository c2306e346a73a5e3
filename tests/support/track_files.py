"""A track, written out in the shapes in which people have published theirs."""

import json
from itertools import pairwise

import numpy as np
import shapely

METERS = np.array([78_846.8, 111_131.8])  # in a degree at latitude 45°


def walk(track, rng, noise, steps=(5, 5), laps=1.0, offset=0.0):
    """Points along the lap, each step drawn between two lengths."""
    places = np.append(0, rng.uniform(*steps, round(laps * track.length / steps[0])).cumsum())
    places = places[places < laps * track.length - steps[0] / 2]
    return np.array([track.point_at(each, offset) for each in places]) + rng.normal(
        0, noise, (len(places), 2)
    )


def table(header, rows):
    return "\n".join(
        [
            header,
            *(
                ",".join(f"{cell:.2f}" if isinstance(cell, float) else cell for cell in row)
                for row in rows
            ),
        ]
    )


def way(points, **tags):
    positions = (np.asarray(points) / METERS + [3, 45]).round(7).tolist()
    geometry = {"type": "LineString", "coordinates": positions}
    return {"type": "Feature", "properties": {"highway": "raceway"} | tags, "geometry": geometry}


def collection(features):
    return json.dumps({"type": "FeatureCollection", "features": features})


def pieces(loop, rng, count):
    """In driving order. Each ends on the first point of the next."""
    cuts = [0, *np.sort(rng.choice(np.arange(1, len(loop)), count - 1, replace=False)), len(loop)]
    return [np.vstack([loop, loop[:1]])[first : last + 1] for first, last in pairwise(cuts)]


def map_export(track, rng, noise):
    loop = walk(track, rng, noise, (8, 8))
    first, *rest = pieces(loop, rng, rng.integers(3, 44))
    lane = [loop[-12], *(track.point_at(each, 14) for each in range(-64, 65, 16)), loop[12]]
    ring = shapely.get_coordinates(shapely.Point(loop.max(axis=0) + 80).buffer(30))
    features = [way(first, oneway="yes"), *(way(each[:: rng.choice([1, -1])]) for each in rest)]
    features += [way(lane, **rng.choice([{"name": "Pit Lane"}, {}])), way(ring)]
    features.append(way([track.point_at(0, 8), track.point_at(0, -8)], name="Start"))
    return collection(rng.permutation(features).tolist())


def borders(track, rng, noise):
    sides = [walk(track, rng, noise, offset=each) for each in (5, -5)]
    return table("left_border_x,left_border_y,right_border_x,right_border_y", np.hstack(sides))


def cones(track, rng, noise):
    sides = (("blue", 6, (5, 5)), ("yellow", -6, (4, 6)))
    rows = [
        (tag, *each)
        for tag, offset, steps in sides
        for each in walk(track, rng, noise, steps, offset=offset)
    ]
    return table("tag,x,y", [*rows, ("big_orange", *map(float, track.point_at(0, 7)))])


SHAPES = {
    "map.geojson": map_export,
    "logged.csv": lambda track, rng, noise: table("x,y", walk(track, rng, noise, (2, 6))),
    "overshoot.csv": lambda track, rng, noise: table("x,y", walk(track, rng, noise, (6, 6), 1.06)),
    "three-laps.csv": lambda track, rng, noise: table("x,y", walk(track, rng, noise, (10, 10), 3)),
    "borders.csv": borders,
    "cones.csv": cones,
}


def is_like(loaded, track):
    """Within 1 % of its length and two of its corners, and the same way round."""
    return (
        abs(loaded.length / track.length - 1) <= 0.01
        and abs(loaded.corners - track.corners) <= 2
        and loaded.curvature.sum() * track.curvature.sum() > 0
    )
