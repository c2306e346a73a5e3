"""racesim's own JSON: a track's samples as saved, or a typed list of straights and turns."""

import math
from typing import IO, Annotated

import msgspec
import numpy as np

from racesim.support.documents import check_format
from racesim.support.errors import InputError
from racesim.support.validation import checked
from racesim.track.formats import geojson
from racesim.track.geometry import from_xy
from racesim.track.pieces import Piece, trace
from racesim.track.pit_lane import PitLane
from racesim.track.shape import DEFAULT_WIDTH, TrackShape
from racesim.track.survey import Survey

FORMAT, VERSION = "racesim-track", 1

Positive = Annotated[float, msgspec.Meta(gt=0, le=1e9)]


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
    width: Positive = DEFAULT_WIDTH
    segments: list[Straight | Left | Right] = []
    centerline: list[tuple[float, float]] = []
    widths: list[tuple[float, float]] = []


def read(text: str) -> Survey:
    document = msgspec.json.decode(text, type=dict)
    if "type" in document:  # GeoJSON is often saved as .json
        return geojson.read(text)
    check_format({"format": FORMAT, "version": VERSION} | document, FORMAT, VERSION)
    file = checked(document, TrackFile)
    if bool(file.segments) == bool(file.centerline):
        raise InputError('a track needs either "segments" or "centerline"')

    if file.segments:
        points = trace([segment.piece() for segment in file.segments])
    else:
        points = from_xy(np.array(file.centerline))
    if file.widths and len(file.widths) != len(file.centerline):
        raise InputError('"widths" must have one pair for each point of "centerline"')
    widths = np.array(file.widths) if file.widths else np.full((len(points), 2), file.width / 2)
    return Survey(file.name, points, widths, file.pit_lane)


def write(track: TrackShape, file: IO[bytes]) -> None:
    file.write(encode(track))


def encode(track: TrackShape) -> bytes:
    file = TrackFile(
        format=FORMAT,
        version=VERSION,
        name=track.name,
        pit_lane=track.pit_lane,
        centerline=track.centerline.tolist(),
        widths=track.widths.tolist(),
    )
    return msgspec.json.encode(file)
