"""An occupancy map as ROS's map server reads it: a YAML file that names a picture."""

import cmath
import math
import warnings
from itertools import chain
from pathlib import Path, PureWindowsPath
from typing import Annotated, Any, Literal, cast

import contourpy
import msgspec
import numpy as np
import shapely
import yaml
from msgspec import Meta
from numpy.typing import NDArray
from PIL import Image
from scipy import ndimage

from racesim.support.errors import InputError
from racesim.support.files import is_file, read_text
from racesim.track.formats.floor import road_on
from racesim.track.formats.table_rows import number_in
from racesim.track.geometry import Floats, from_xy, to_xy
from racesim.track.ground import Mask
from racesim.track.repair.survey import Survey

MOST_PIXELS, MOST_OUTLINE = 70_000_000, 1_000_000  # in the picture, and along its walls
LONGEST_DESCRIPTION = 100_000  # characters
UNSEEN = 205  # the gray of ground that was never seen; ROS 2's usual threshold would call it free
SPECK, SPECK_REACH = 0.02, 0.1  # m² of marks that are noise, if no others lie within so many m
LEAST_FLOOR = 8.0  # m²

Share = Annotated[float, Meta(ge=0, le=1)]


class MapFile(msgspec.Struct):
    image: str
    resolution: Annotated[float, Meta(ge=0.001, le=10)]
    origin: Annotated[list[float], Meta(min_length=2, max_length=3)]
    negate: bool = False
    free_thresh: Share = 0.196
    occupied_thresh: Share = 0.65
    mode: Literal["trinary", "scale", "raw"] = "trinary"


def read(path: Path) -> Survey:
    description = _describe(read_text(path))
    is_free = _free_pixels(_picture_of(path, description.image), description)
    x, y, yaw = [*description.origin, 0.0][:3]
    if not math.isfinite(x + y):
        raise InputError("the origin must be finite numbers")
    # Some mappers write a yaw of -nan.
    pixel = cmath.rect(description.resolution, yaw if math.isfinite(yaw) else 0.0)

    def in_meters(pixels: Floats) -> Floats:
        return to_xy(complex(x, y) + pixel * from_xy(pixels))

    floors = _outlines(is_free, description.resolution)
    edge = shapely.box(0, 0, *is_free.shape[::-1]).buffer(-0.5)  # through the outermost pixels
    frame = shapely.transform(edge, in_meters)
    return road_on([shapely.transform(floor, in_meters) for floor in floors], frame)


def _describe(text: str) -> MapFile:
    if len(text) > LONGEST_DESCRIPTION:
        raise InputError(f"a map's YAML file may have {LONGEST_DESCRIPTION:,} characters")
    text = text.replace("\t", " ").replace(
        "\N{NO-BREAK SPACE}", " "
    )  # YAML takes neither as a space
    try:
        document = yaml.load(text, yaml.BaseLoader)  # all is text, and no object
    except yaml.YAMLError as error:
        raise InputError(f"this is not YAML: {' '.join(str(error).split())}") from error
    keys = (
        {key.lower(): value for key, value in document.items()}
        if isinstance(document, dict)
        else {}
    )
    if "image" not in keys:
        raise InputError("this is no occupancy map: it needs an image, a resolution and an origin")
    keys |= {key: keys[key].lower() for key in ("negate", "mode") if isinstance(keys.get(key), str)}
    return msgspec.convert(_with_numbers(keys), MapFile, strict=False)


def _with_numbers(keys: dict[str, object]) -> dict[str, object]:
    """YAML's own numbers would not take 5e-2, and JSON's would not take .05."""

    def number(value: object) -> object:
        found = number_in(value) if isinstance(value, str) else None
        return value if found is None else found

    origin = keys.get("origin")
    keys = keys | ({"origin": [*map(number, origin)]} if isinstance(origin, list) else {})
    return {
        key: value if key in ("image", "negate") else number(value) for key, value in keys.items()
    }


def _picture_of(path: Path, image: str) -> Path:
    """Maps move between machines, so the picture may lie beside the file whatever that says."""
    name = PureWindowsPath(image).name  # which knows both kinds of slash
    beside = (each for each in path.parent.iterdir() if each.name.lower() == name.lower())
    for picture in chain([path.parent / image], beside):
        if is_file(picture):
            return picture
    raise InputError(f"its picture {name!r} is not beside it")


def _free_pixels(path: Path, description: MapFile) -> Mask:
    """With the lowest row first. A pixel is free if it is neither a wall nor unknown."""
    try:
        with warnings.catch_warnings(action="ignore"), Image.open(path) as picture:
            if picture.width * picture.height > MOST_PIXELS:
                raise InputError(f"it has over {MOST_PIXELS:,} pixels, which is the limit")
            gray = _grays(picture, description.mode)[::-1]
    except Exception as error:  # a damaged picture can raise anything
        raise InputError(f"cannot read its picture {path.name!r}: {error}") from error
    levels = np.arange(256)
    darkness = levels / 255 if description.negate else 1 - levels / 255
    occupancy = levels / 100 if description.mode == "raw" else darkness
    is_free = occupancy < min(description.free_thresh, description.occupied_thresh)
    is_free[UNSEEN] = False
    return is_free[gray]


def _grays(picture: Image.Image, mode: str) -> NDArray[np.uint8]:
    if picture.mode.startswith("I"):  # 16 bits
        return (np.asarray(picture) >> 8).astype(np.uint8)
    if not picture.has_transparency_data:
        return np.asarray(picture.convert("L"))
    picture = picture.convert("RGBA")
    if mode == "scale":  # in which ROS marks unknown ground by any transparency
        is_opaque = np.asarray(picture.getchannel("A")) == 255
        return np.where(is_opaque, np.asarray(picture.convert("L")), np.uint8(UNSEEN))
    paper = Image.new("RGBA", picture.size, "white")
    return np.asarray(Image.alpha_composite(paper, picture).convert("L"))


def _outlines(is_free: Mask, resolution: float) -> list[shapely.Polygon]:
    """Of each stretch of free ground, in pixels from the picture's corner, and without specks."""
    if not is_free.any():
        raise InputError("the map has no free ground: see to its negate and free_thresh")
    (rows, columns), *_ = ndimage.find_objects(is_free.view(np.uint8))
    is_free = np.pad(is_free[rows, columns], 1)
    if sum(np.count_nonzero(np.diff(is_free, axis=axis)) for axis in (0, 1)) > MOST_OUTLINE:
        raise InputError("the picture is too speckled to be a map of walls")
    spread = ndimage.maximum_filter(~is_free, 1 + round(SPECK_REACH / resolution))
    marks = ndimage.label(spread)[0][~is_free]
    is_free[~is_free] = (np.bincount(marks) < SPECK / resolution**2)[marks]
    tracer = contourpy.contour_generator(z=is_free, fill_type="OuterOffset")
    corner = np.array([columns.start, rows.start]) - 0.5
    floors = []
    for points, offsets in zip(*cast(Any, tracer.filled(0.5, 2)), strict=True):
        if np.ptp(points, axis=0).prod() * resolution**2 > LEAST_FLOOR:
            outside, *holes = np.split(points + corner, offsets[1:-1])
            floors.append(cast(shapely.Polygon, shapely.Polygon(outside, holes).simplify(0.5)))
    return floors
