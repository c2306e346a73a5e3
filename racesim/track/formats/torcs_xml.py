"""TORCS track files, versions 3 and 4."""

import math
from xml.etree.ElementTree import Element, TreeBuilder

import numpy as np

from racesim.support.errors import InputError
from racesim.track.formats.pieces import Piece, trace
from racesim.track.formats.xml_parser import parse_xml
from racesim.track.repair.survey import Survey, check_point_count

UNITS = {"m": 1.0, "km": 1000.0, "cm": 0.01, "mm": 0.001, "ft": 0.3048, "in": 0.0254}
UNITS |= {"feet": UNITS["ft"], "rad": 1.0, "deg": math.pi / 180}
TURN_SIGNS = {"lft": 1, "rgt": -1}


def read(text: str) -> Survey:
    builder = TreeBuilder()
    parse_xml([text], builder.start, builder.end)
    root = builder.close()
    main = _section(root, "Main Track")
    segments = None if main is None else _section(main, "Track Segments", "segments")
    if main is None or segments is None:
        raise InputError("this is no TORCS track: it has no Main Track with segments")

    step_length = _number(main, "profil steps length", default=0)
    pieces: list[Piece] = []
    for segment in segments.iterfind("section"):
        pieces += _pieces(segment, step_length)
        check_point_count(len(pieces))
    points = trace(pieces)
    header = _section(root, "Header")
    name = "" if header is None else _text(header, "name", default="")
    widths = np.full((len(points), 2), _number(main, "width") / 2)
    return Survey(name, points, widths, is_exact=True)


def _pieces(segment: Element, main_step_length: float) -> list[Piece]:
    """A straight, an arc, or the arcs of equal length that TORCS makes of a changing radius."""
    kind = _text(segment, "type", default="")
    if kind == "str":
        length = _number(segment, "lg")
        return [Piece(length, 0.0)] if length else []
    if kind not in TURN_SIGNS:
        raise InputError(f"{_describe(segment)} has the type {kind!r}, not str, lft or rgt")

    radius, arc = _number(segment, "radius"), _number(segment, "arc")
    end_radius = _number(segment, "end radius", default=radius)
    if min(radius, end_radius) == 0:
        raise InputError(f"{_describe(segment)} has a radius of 0")
    if arc == 0:
        return []
    mean_length = (radius + end_radius) / 2 * arc
    steps = _step_count(segment, mean_length, main_step_length) if end_radius != radius else 1
    check_point_count(steps)
    radii = np.linspace(radius, end_radius, steps)
    length = mean_length if steps == 1 else arc / (1 / radii).sum()
    return [Piece(length, TURN_SIGNS[kind] * length / each) for each in radii]


def _step_count(segment: Element, length: float, main_step_length: float) -> int:
    if _text(segment, "profil", default="spline") != "spline":
        return 1
    if (steps := int(_number(segment, "profil steps", default=1))) > 1:
        return steps
    step_length = _number(segment, "profil steps length", default=main_step_length)
    return int(length / step_length) + 1 if step_length else 1


def _section(parent: Element, *names: str) -> Element | None:
    return next((each for each in parent.iterfind("section") if each.get("name") in names), None)


def _text(section: Element, name: str, default: str) -> str:
    attribute = section.find(f"attstr[@name='{name}']")
    return default if attribute is None else attribute.get("val", default)


def _number(section: Element, name: str, default: float | None = None) -> float:
    """A length or an angle in SI units."""
    attribute = section.find(f"attnum[@name='{name}']")
    if attribute is None:
        if default is None:
            raise InputError(f"{_describe(section)} has no {name!r}")
        return default
    try:
        value = float(attribute.get("val", "")) * UNITS[attribute.get("unit") or "m"]
    except (ValueError, KeyError):
        value = math.nan
    if not (value == 0 or 1e-9 < value < 1e9):
        written = f"{attribute.get('val', '')} {attribute.get('unit', '')}".strip()
        raise InputError(f"{_describe(section)}: {name!r} cannot be {written!r}")
    return value


def _describe(section: Element) -> str:
    return f"the section {section.get('name', '')!r}"
