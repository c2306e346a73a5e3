"""How true a race is to the picture of an occupancy map, which is read here without racesim."""

import numpy as np
import shapely
import yaml
from PIL import Image
from scipy.ndimage import binary_dilation

import racesim
from tests.support import oracles
from tests.support.rigs import Scripted, parked

BEAMS = np.radians(np.linspace(-135, 135, 1080))
MARCH, MARCHES = 0.125, 256  # pixels in each step of a beam, and steps that are tried at once


class MapPicture:
    """All that is not free is solid: walls, unknown ground, and what lies beyond the picture."""

    def __init__(self, path):
        keys = yaml.safe_load(path.read_text())
        x, y, yaw = np.nan_to_num(np.array(keys["origin"], float))
        self.corner, self.pixel = complex(x, y), float(keys["resolution"]) * np.exp(1j * yaw)
        with Image.open(path.parent / keys["image"].split("/")[-1]) as picture:
            gray = np.asarray(picture.convert("L"))[::-1]
        darkness = gray / 255 if keys.get("negate") else 1 - gray / 255
        is_free = (darkness < keys.get("free_thresh", 0.196)) & (gray != 205)
        self.is_solid = np.pad(~is_free, 1, constant_values=True)
        rows, columns = np.nonzero(self.is_solid & binary_dilation(~self.is_solid))
        self._faces = shapely.STRtree(shapely.box(columns - 1, rows - 1, columns, rows))

    def in_pixels(self, places):
        return (places - self.corner) / self.pixel

    def beam_errors(self, view, max_range=30.0):
        """In pixels, for each beam of a scan from where a car stands."""
        eye, reach = self.in_pixels(complex(view.x, view.y)), max_range / abs(self.pixel)
        ways = np.exp(1j * (view.yaw + BEAMS - np.angle(self.pixel)))
        ranges, flying = np.full(len(BEAMS), reach), np.arange(len(BEAMS))
        for near in np.arange(0, reach, MARCH * MARCHES):
            steps = near + MARCH * np.arange(MARCHES)
            places = eye + 1 + 1j + ways[flying, None] * steps
            rows, columns = (
                each.astype(int).clip(0, most - 1)
                for each, most in zip((places.imag, places.real), self.is_solid.shape, strict=True)
            )
            hits = self.is_solid[rows, columns]
            has_hit = hits.any(axis=1)
            ranges[flying[has_hit]] = np.minimum(reach, steps[hits[has_hit].argmax(axis=1)])
            flying = flying[~has_hit]
        return abs(view.scan(BEAMS, max_range) / abs(self.pixel) - ranges)

    def gap(self, view):
        """In pixels, from a car's body to the nearest solid one."""
        corners = self.in_pixels(shapely.get_coordinates(oracles.outline(view, view.car)) @ [1, 1j])
        body = shapely.Polygon(np.column_stack([corners.real, corners.imag]))
        return self._faces.query_nearest(body, return_distance=True)[1].min()


def share_of_true_beams(track, picture, places=10):
    """Those within two pixels of the picture, from places spread round the lap."""
    errors = []
    for progress in np.linspace(0, track.length, places, endpoint=False):
        race = racesim.Race(track, [parked()], starts=[{"progress": progress}])
        errors.append(picture.beam_errors(race.views[0]))
    return np.mean(np.array(errors) <= 2)


def contact_gaps(track, picture, rng, crashes=20):
    """In pixels from the picture's walls, for each hit of cars that are aimed at random."""
    gaps = []
    for progress in rng.uniform(0, 0.99 * track.length, crashes):
        start = {"progress": progress, "angle": rng.uniform(-np.pi, np.pi), "speed": 3}
        driver = Scripted(lambda view: racesim.Controls(throttle=0.2))
        race = racesim.Race(track, [driver], starts=[start])
        for _ in range(60):
            race.step()
            if race.views[0].impact:
                gaps.append(picture.gap(race.views[0]))
    return np.array(gaps)
