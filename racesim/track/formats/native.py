"""racesim's own JSON: a track's samples as saved, or a typed list of straights and turns."""

import math
from contextlib import suppress
from dataclasses import replace
from difflib import get_close_matches
from typing import Annotated, Any

import msgspec
import numpy as np
import shapely

from racesim.support.documents import check_format
from racesim.support.errors import InputError
from racesim.support.validation import checked, spelling
from racesim.track.floor_plan import floor_within
from racesim.track.formats import geojson
from racesim.track.formats.pieces import Piece, trace
from racesim.track.geometry import Floats, Points, from_xy, perimeter, to_xy
from racesim.track.ground import Edge, Surface, from_stretches, to_stretches
from racesim.track.pit_lane import PitLane
from racesim.track.repair.survey import Survey, check_point_count
from racesim.track.shape import TrackShape
from racesim.track.styles import CIRCUIT, StyleName
from racesim.track.themes import ThemeName

FORMAT, VERSION = "racesim-track", 4
WITHOUT_WALLS = 3  # the version of a track that has none, which an older racesim opens too
GEOJSON_TYPES = ("FeatureCollection", "Feature", "GeometryCollection", *geojson.DEPTHS)
TELLING_KEYS = ("format", "segments", "centerline")  # a file with none of them is not ours
LEAST_LIKENESS = 0.8  # of a misspelled key to one of those
FOREIGN = (
    'this is neither a racesim track, which has "segments" or "centerline", nor GeoJSON. racesim '
    "also reads tables, lap timers' logs, occupancy maps and TORCS XML"
)

Positive = Annotated[float, msgspec.Meta(gt=0, le=1e9)]
Coordinate = Annotated[float, msgspec.Meta(ge=-1e9, le=1e9)]
NOT_EMPTY = msgspec.Meta(min_length=1)


class Straight(msgspec.Struct, tag="straight", forbid_unknown_fields=True):
    length: Positive

    def piece(self) -> Piece:
        return Piece(self.length, 0.0)


class Left(msgspec.Struct, tag="left", forbid_unknown_fields=True):
    radius: Positive
    degrees: Positive

    def piece(self) -> Piece:
        arc = math.radians(self.degrees)
        return Piece(self.radius * arc, -arc if isinstance(self, Right) else arc)


class Right(Left, tag="right"):
    pass


class TrackFile(msgspec.Struct, forbid_unknown_fields=True, omit_defaults=True):
    format: str | None = None
    version: int | None = None
    name: str = ""
    pit_lane: PitLane | None = None
    width: Positive = CIRCUIT.width
    segments: list[Straight | Left | Right] = []
    centerline: list[tuple[float, float]] = []
    widths: list[tuple[float, float]] = []
    theme: ThemeName | None = None
    style: StyleName | None = None
    size: Annotated[float, msgspec.Meta(gt=0, le=1)] = 1.0
    surfaces: Surface | Annotated[list[tuple[float, Surface]], NOT_EMPTY] = "asphalt"
    """One for all the lap, or where along it each begins."""
    edges: Edge | Annotated[list[tuple[float, Edge]], NOT_EMPTY] = "run-off"
    cones: list[tuple[float, float]] = []
    """Where they stand, if not at even steps along the borders."""
    walls: list[Annotated[list[tuple[Coordinate, Coordinate]], msgspec.Meta(min_length=3)]] = []
    design: dict[str, Any] | None = None
    """The editor's control points. A race does not need them."""

    def has_road_of(self, track: TrackShape) -> bool:
        pairs = (self.centerline, track.centerline), (self.widths, track.widths)
        is_same_ground = (self.surfaces, self.edges) == _ground_of(track)
        return is_same_ground and all(np.array_equal(own, theirs) for own, theirs in pairs)


def read(text: str) -> Survey:
    document = msgspec.json.decode(text)
    if isinstance(document, dict) and document.get("type") in GEOJSON_TYPES:  # often saved as .json
        return geojson.read(text)
    keys = [*map(spelling, document)] if isinstance(document, dict) else []
    if not any(get_close_matches(key, keys, cutoff=LEAST_LIKENESS) for key in TELLING_KEYS):
        raise InputError(FOREIGN)
    check_format({"format": FORMAT, "version": VERSION} | document, FORMAT, VERSION)
    file = checked(document, TrackFile)
    if bool(file.segments) == bool(file.centerline):
        raise InputError('a track needs either "segments" or "centerline"')

    check_point_count(len(file.centerline) + len(file.cones))
    check_point_count(sum(map(len, file.walls)))
    if file.segments:
        points = trace([segment.piece() for segment in file.segments])
    else:
        points = from_xy(np.array(file.centerline))
    if file.widths and len(file.widths) != len(file.centerline):
        raise InputError('"widths" must have one pair for each point of "centerline"')
    widths = np.array(file.widths) if file.widths else np.full((len(points), 2), file.width / 2)
    is_exact = bool(file.segments or (file.format and file.widths))
    survey = Survey(file.name, points, widths, file.pit_lane, is_exact, file.theme)
    survey = replace(survey, placed_cones=from_xy(np.reshape(file.cones, (-1, 2))))
    if file.cones and abs(survey.placed_cones - points[0]).max() > perimeter(points):
        raise InputError('one of the "cones" is nowhere near the road')
    if file.walls:
        survey = replace(survey, walls=_checked_walls(file, points))
    lap = perimeter(points), len(points)
    surfaces = from_stretches(file.surfaces, *lap, "surfaces")
    edges = from_stretches(file.edges, *lap, "edges")
    return replace(survey, surfaces=surfaces, edges=edges, size=file.size, style=file.style)


def _checked_walls(file: TrackFile, line: Points) -> tuple[Floats, ...]:
    if file.edges != "wall" or file.cones or not isinstance(file.surfaces, str):
        raise InputError('a track with "walls" needs "edges": "wall", one surface, and no "cones"')
    walls = tuple(map(np.array, file.walls))
    for number, wall in enumerate(walls, 1):
        if not shapely.LinearRing(wall).is_valid:
            raise InputError(f'ring {number} of the "walls" crosses itself, or encloses nothing')
    if len(line) > 2:
        floor, lap = floor_within(walls, to_xy(line[0])), shapely.LinearRing(to_xy(line))
        if not floor.contains(lap):
            raise InputError('the "walls" must enclose the center line, and none may cross it')
    return walls


def was_written_here(content: bytes) -> bool:
    """Not so a track that someone has typed."""
    return content.startswith(b'{"format":"%s"' % FORMAT.encode()) and b'"centerline"' in content


def with_design(content: bytes) -> TrackFile | None:
    """The file, if it is one of the editor's."""
    with suppress(msgspec.MsgspecError):
        file = msgspec.json.decode(content, type=TrackFile)
        return file if file.design else None
    return None


def encode(track: TrackShape, design: dict[str, Any] | None = None) -> bytes:
    theme, (surfaces, edges) = dict(track.recipe).get("theme"), _ground_of(track)
    file = TrackFile(
        format=FORMAT,
        version=VERSION if track.walls else WITHOUT_WALLS,
        theme=theme,
        style=track.style,
        size=track.size,
        surfaces=surfaces,
        edges=edges,
        cones=track.placed_cones.tolist(),
        walls=[ring.tolist() for ring in track.walls],
        design=design,
        name=track.name,
        pit_lane=track.pit_lane,
        centerline=track.centerline.tolist(),
        widths=track.widths.tolist(),
    )
    return msgspec.json.encode(file)


def _ground_of(track: TrackShape) -> tuple[Any, Any]:
    """Its surfaces and its edges, as a file has them."""
    surfaces, edges = (to_stretches(each, track.spacing) for each in (track.surfaces, track.edges))
    return surfaces if surfaces[1:] else surfaces[0][1], edges if edges[1:] else edges[0][1]
