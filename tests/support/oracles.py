"""Independent measures, by shapely and by closed forms."""

import math
import os
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import shapely

import racesim

TORCS_LENGTHS = {"a-speedway": 1908.3, "aalborg": 2587.5, "g-track-1": 2057.6, "michigan": 2311.8}
TORCS_LENGTHS |= {"street-1": 3823.0, "wheel-2": 6205.5}


def real_circuits():
    """The circuit files under RACESIM_CIRCUITS, each with the scale that it needs."""
    folder = os.environ.get("RACESIM_CIRCUITS")
    patterns = ("tum/tracks/*.csv", "f1tenth/*.csv", "geojson/*.geojson", "torcs/*.xml")
    paths = [path for each in patterns for path in Path(folder).glob(each)] if folder else []
    return [(path, 10 if path.parent.name == "f1tenth" else 1) for path in sorted(paths)]


def source_length(path):
    """Of a real circuit, as published or as the polyline in its file."""
    if path.suffix == ".xml":
        return TORCS_LENGTHS[path.stem]
    if path.suffix == ".csv":
        return shapely.LinearRing(np.loadtxt(path, delimiter=",")[:, :2]).length
    places = np.radians(shapely.get_coordinates(shapely.from_geojson(path.read_bytes())))
    return 6_371_000 * shapely.LineString(places * [np.cos(places[0, 1]), 1]).length


def track_recipe(seed):
    """Options that spread seeds over both hulls and all lengths and widths, the ends included."""
    rng = np.random.default_rng(seed)
    length, width = rng.uniform(0, 11_000), rng.uniform(6.5, 21.5)
    return {
        "seed": seed,
        "length": float(np.clip(length, 1000, 10_000)),
        "width": float(np.clip(width, 8, 20)),
        "hull": ("concave", "convex")[seed % 2],
    }


def radii(line):
    """Of the circle through each point and its neighbors."""
    before, after = np.roll(line, 1, axis=0) - line, np.roll(line, -1, axis=0) - line
    sides = [np.linalg.norm(side, axis=1) for side in (before, after, after - before)]
    double_area = abs(before[:, 0] * after[:, 1] - before[:, 1] * after[:, 0])
    return np.prod(sides, axis=0) / np.maximum(2 * double_area, 1e-12)


def track_faults(track, length, width):
    """Which of the generator's promises a track breaks."""
    center, left, right = map(
        shapely.LinearRing, (track.centerline, track.left_border, track.right_border)
    )
    barriers = [
        shapely.LinearRing(track.offset_line(side)) for side in (track.barriers * [1, -1]).T
    ]
    _, across = shapely.STRtree(_edges(track.right_border)).query_nearest(
        shapely.points(track.left_border[::3]), return_distance=True, all_matches=False
    )
    promises = {
        "simple": shapely.MultiLineString([center, left, right, *barriers]).is_simple,
        "length": abs(center.length / length - 1) < 0.01,
        "even width": abs(across / width - 1).max() < 0.01,
        "radius": radii(track.centerline).min() >= max(9, width / 2 + 3),
        "start on a straight": radii(track.centerline)[np.arange(-30, 30)].min() > 10_000,
        "pit boxes": len(track.pit_lane.boxes) >= (10 if length >= 3000 else 5),
    }
    return [name for name, kept in promises.items() if not kept]


def _edges(line):
    return shapely.linestrings(np.stack([line, np.roll(line, -1, axis=0)], axis=1))


def ray_ranges(track, x, y, directions):
    """From a point to the nearest border along each direction, 200 m at most."""
    borders = shapely.union(*map(shapely.LinearRing, (track.left_border, track.right_border)))
    ends = np.column_stack([x + 200 * np.cos(directions), y + 200 * np.sin(directions)])
    rays = shapely.linestrings([[(x, y), end] for end in ends])
    hits = shapely.distance(shapely.Point(x, y), shapely.intersection(rays, borders))
    return np.nan_to_num(hits, nan=200)


def outline(row, car):
    """A car's box as a shapely polygon."""
    box = shapely.box(-car.length / 2, -car.width / 2, car.length / 2, car.width / 2)
    turned = shapely.affinity.rotate(box, row.yaw, (0, 0), use_radians=True)
    return shapely.affinity.translate(turned, row.x, row.y)


def border_clearance(track, line):
    """How near a closed line comes to the borders of its own stretch of the road."""
    nearby = np.arange(len(line))[:, None] + np.arange(-15, 17)
    borders = (track.left_border, track.right_border)
    stretches = [
        shapely.linestrings(border.take(nearby, axis=0, mode="wrap")) for border in borders
    ]
    return shapely.distance(_edges(line), stretches).min()


def quasi_steady_lap(line, car, fuel):
    """The lap time of a point mass that has the car's grip, engine, brakes and air."""
    bends, steps = 1 / radii(line), np.linalg.norm(np.roll(line, -1, axis=0) - line, axis=1)
    mass, weight_grip = car.laden_mass(fuel), car.grip * 9.81
    air_grip = car.grip * car.downforce / mass
    speeds = np.sqrt(weight_grip / np.maximum(bends - air_grip, 1e-4))

    def spare_grip(sample):
        squared = speeds[sample] ** 2
        return math.sqrt(
            max(0, (weight_grip + air_grip * squared) ** 2 - (bends[sample] * squared) ** 2)
        )

    def drag(sample):
        return car.drag * speeds[sample] ** 2 / mass + 0.015 * 9.81

    order = np.roll(np.arange(len(line)), -speeds.argmin())
    for sample, ahead in zip(order, np.roll(order, -1), strict=True):
        traction = 0.62 * (weight_grip + air_grip * speeds[sample] ** 2)
        push = min(car.drive_force(speeds[sample]) / mass, traction, spare_grip(sample))
        gain = 2 * (push - drag(sample)) * steps[sample]
        speeds[ahead] = min(speeds[ahead], math.sqrt(speeds[sample] ** 2 + gain))
    for sample, behind in zip(np.roll(order, -1)[::-1], order[::-1], strict=True):
        loss = 2 * (min(spare_grip(sample), car.brake_force / mass) + drag(sample)) * steps[behind]
        speeds[behind] = min(speeds[behind], math.sqrt(speeds[sample] ** 2 + loss))
    return float((2 * steps / (speeds + np.roll(speeds, -1))).sum())


def solo(track, driver, laps=1, **rules):
    """One car's result, alone on a track."""
    return racesim.Race(track, [driver], laps=laps, **rules).run().cars[0]


def roads_apart(one, other):
    """The most that the center line or a border of either lies from the other's, in meters."""
    return max(
        shapely.distance(
            shapely.LinearRing(getattr(first, line)), shapely.points(getattr(second, line))
        ).max()
        for line in ("centerline", "left_border", "right_border")
        for first, second in ((one, other), (other, one))
    )


def scan(race, index, angles, max_range=200):
    """What a lidar must read, by shapely. It knows no bridges."""
    track, view = race.track, race.views[index]
    things = [
        outline(each, each.car)
        for each in race.views + race.slow_cars
        if each.solid and each is not view
    ]
    square = SimpleNamespace(length=view.car.width, width=view.car.width)
    things += [outline(each, square) for each in race.frame.obstacles]
    things += [*shapely.buffer(shapely.points(track.cones), 0.228 * track.size, quad_segs=256)]
    for posts in track.walls or map(track.offset_line, (track.barriers * [1, -1]).T):
        things += [*shapely.linestrings(np.stack([posts, np.roll(posts, 1, axis=0)], axis=1))]
    ends = complex(view.x, view.y) + max_range * np.exp(1j * (view.yaw + np.asarray(angles)))
    beams = shapely.linestrings([[(view.x, view.y), (end.real, end.imag)] for end in ends])
    beam, thing = shapely.STRtree(things).query(beams, "intersects")
    hits = shapely.intersection(beams[beam], np.take(things, thing))
    ranges = np.full(len(beams), float(max_range))
    np.minimum.at(ranges, beam, shapely.distance(hits, shapely.Point(view.x, view.y)))
    return ranges
