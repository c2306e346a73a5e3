"""From longitudes and latitudes to meters."""

from typing import NamedTuple

import numpy as np

from racesim.support.errors import InputError, warn_of_track
from racesim.track.geometry import Floats, Points, from_xy, shorter_way, to_xy
from racesim.track.ground import Mask
from racesim.track.repair.survey import LONGEST_LAP, Survey

EQUATORIAL_RADIUS = 6_378_137.0  # m, WGS 84
ECCENTRICITY_SQUARED = 6.69437999014e-3

LIMITS = (360, 90)  # degrees of longitude and of latitude
MOST_FALSE_FIXES = 30  # different places: more than that, far from the rest, are another track


class Projection(NamedTuple):
    """Meters east and north of a first point, on the ellipsoid's tangent plane."""

    origin: Floats
    scales: Floats  # m for each radian of longitude, and of latitude

    def to_meters(self, positions: Floats) -> Points:
        east = self.scales[0] * np.radians(shorter_way(positions[:, 0] - self.origin[0], 360))
        return east + 1j * self.scales[1] * np.radians(positions[:, 1] - self.origin[1])

    def is_near(self, positions: Floats) -> Mask:
        with np.errstate(invalid="ignore"):
            return abs(self.to_meters(positions)) < LONGEST_LAP

    def describe(self, place: complex) -> str:
        angles = np.divide([place.real, place.imag], self.scales)
        longitude, latitude = self.origin + np.degrees(angles)
        return f"longitude {longitude:.6f}, latitude {latitude:.6f}"


def projection_for(positions: Floats) -> Projection:
    middle = np.radians(positions[:, 1].mean())
    flattening = 1 - ECCENTRICITY_SQUARED * np.sin(middle) ** 2
    parallel_radius = EQUATORIAL_RADIUS * np.cos(middle) / flattening**0.5
    meridian_radius = EQUATORIAL_RADIUS * (1 - ECCENTRICITY_SQUARED) / flattening**1.5
    return Projection(positions[0], np.array([parallel_radius, meridian_radius]))


def check_degrees(positions: Floats) -> None:
    if not (abs(positions) <= LIMITS).all():
        raise InputError("positions must be longitude and latitude, in degrees")


def is_fix(positions: Floats) -> Mask:
    """A receiver that has lost its satellites logs zeros, or a place far from all the others."""
    is_filled = np.isfinite(positions).all(axis=1) & positions.any(axis=1)
    if not is_filled.any():
        raise InputError("no row has a position: the receiver had no fix")
    filled = positions[is_filled]
    middle = filled[[abs(filled - np.median(filled, axis=0)).sum(axis=1).argmin()]]
    check_degrees(middle)
    return projection_for(middle).is_near(positions)


def warn_of_far_places(positions: Floats, projection: Projection) -> None:
    is_place = positions.any(axis=1) & (abs(positions) <= LIMITS).all(axis=1)
    far = positions[is_place & ~projection.is_near(positions)]
    if len(np.unique(from_xy(far))) > MOST_FALSE_FIXES:
        longitude, latitude = far[len(far) // 2]
        warn_of_track(
            f"left out the points that are over {LONGEST_LAP / 1000:.0f} km from the "
            f"track, such as longitude {longitude:.6f}, latitude {latitude:.6f}"
        )


def log_survey(positions: Floats, starts: Floats, name: str = "") -> Survey:
    """Of a receiver's fixes, and of the positions at which it says that laps begin, if any."""
    fixes = positions[is_fix(positions)]
    projection = projection_for(fixes)
    warn_of_far_places(positions, projection)
    marks = projection.to_meters(starts[projection.is_near(starts)])
    start = complex(from_xy(np.median(to_xy(marks), axis=0))) if len(marks) else None
    return Survey(name, projection.to_meters(fixes), start=start, describe=projection.describe)
