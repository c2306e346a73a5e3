"""Made-up files of tracks that are all hairpins, S-bends and square corners."""

import numpy as np
import shapely
from PIL import Image

CELLS = 9
PIXEL = 0.05  # m


def winding_loop(rng, pitch, radius):
    """The rounded outline of a random tree of square cells, so that its legs are `pitch` apart."""
    cells = {(0, 0)}
    while len(cells) < CELLS:
        x, y = sorted(cells)[rng.integers(len(cells))]
        dx, dy = [(1, 0), (-1, 0), (0, 1), (0, -1)][rng.integers(4)]
        x, y = x + dx, y + dy
        beyond = {(x + a * dx + b * dy, y + a * dy + b * dx) for a in (0, 1) for b in (-1, 0, 1)}
        if not beyond & cells:
            cells.add((x, y))
    squares = shapely.union_all([shapely.box(x, y, x + 1, y + 1) for x, y in cells])
    shape = shapely.affinity.scale(squares, pitch, pitch, origin=(0, 0))
    shape = shapely.affinity.rotate(shape, rng.uniform(0, 90))
    rounded = shape.buffer(-radius).buffer(2 * radius).buffer(-radius)
    return shapely.orient_polygons(rounded, exterior_cw=bool(rng.integers(2)))


def along(shape, step):
    ring = shape.exterior
    places = np.linspace(0, ring.length, round(ring.length / step), endpoint=False)
    return shapely.get_coordinates(shapely.line_interpolate_point(ring, places))


def write_line(path, points, width):
    table = np.column_stack([points, np.full((len(points), 2), width / 2)])
    np.savetxt(path, table, "%.3f", ",", header="x_m,y_m,w_tr_right_m,w_tr_left_m")
    return path


def write_cones(path, shape, width, gap):
    rows = [
        f"{color},{x:.2f},{y:.2f}\n"
        for color, side in (("blue", -1), ("yellow", 1))
        for x, y in along(shape.buffer(side * width / 2), gap)
    ]
    path.write_text("color,x,y\n" + "".join(rows))
    return path


def model_line(folder, seed):
    """At 1:10, with corners tighter than the road is wide."""
    rng = np.random.default_rng(seed)
    width = rng.uniform(1.5, 2.4)
    shape = winding_loop(rng, width * rng.uniform(1.15, 1.6), width * rng.uniform(0.23, 0.55))
    return write_line(folder / "line.csv", along(shape, 0.15), width)


def full_line(folder, seed):
    rng = np.random.default_rng(seed)
    width = rng.uniform(9, 14)
    shape = winding_loop(rng, width * rng.uniform(1.3, 3), width * rng.uniform(0.25, 0.55))
    return write_line(folder / "line.csv", along(shape, 1.0), width)


def cone_course(folder, seed):
    """Its hairpins are 9 to 11 m across the outside."""
    rng = np.random.default_rng(seed)
    width, pitch = rng.uniform(3, 3.5), rng.uniform(6, 7.5)
    shape, gap = winding_loop(rng, pitch, 0.499 * pitch), rng.uniform(2, 3.5)
    return write_cones(folder / "cones.csv", shape, width, gap)


def narrow_hall(folder, seed):
    """A map of a hall 1 to 1.3 m wide, with the car's start at its origin."""
    rng = np.random.default_rng(seed)
    width = rng.uniform(1, 1.3)
    pitch = width + rng.uniform(0.35, 1)
    line = winding_loop(rng, pitch, 0.49 * pitch).exterior
    floor, start = line.buffer(width / 2), np.array(line.coords[0])
    low, high = np.reshape(floor.buffer(0.5).bounds, (2, 2))
    x, y = (np.arange(*ends, PIXEL) + PIXEL / 2 for ends in zip(low, high, strict=True))
    is_free = shapely.contains_xy(floor, x, y[::-1, None])
    Image.fromarray(np.uint8(254 * is_free)).save(folder / "hall.png")
    (path := folder / "hall.yaml").write_text(
        f"image: hall.png\nresolution: {PIXEL}\norigin: {[*(low - start).tolist(), 0]}\n"
        "negate: 0\noccupied_thresh: 0.65\nfree_thresh: 0.196\n"
    )
    return path


KINDS = (model_line, full_line, cone_course, narrow_hall)
