"""Bending a line until a whole car can take it: within its steering lock, and touching nothing.

Lines are planned for a point. In a tight corner a car's nose swings wide of its center's path, and
its flank cuts inside it. Everything here is at full size.
"""

import math
from typing import NamedTuple

import numpy as np

from racesim.sim.car import Car
from racesim.sim.progress import WHEEL_INSET
from racesim.track import geometry
from racesim.track.geometry import Floats, Indices, Points
from racesim.track.model import Track
from racesim.track.ring import Ring

STENCIL = np.arange(-2, 2)  # the samples whose offsets set the car's pose at sample 0
OWN = 2  # that sample's place among them
SIDES = np.array([[1], [-1]])  # left and right
NEARBY = np.arange(-6, 7)  # samples whose piece of border may be the nearest to the car
# Misses are in meters. These are the meters that count as much as 1/m of curvature does.
PAST_LOCK, OTHER_CURVE = 30.0, 3.0
OTHER_PLACE = 0.02  # likewise, for each meter from the first line
ROUNDS, HALVINGS = 30, 5
LONGEST_STEP, SETTLED, PROBE = 0.5, 5e-3, 1e-5  # m


class SweptPose(NamedTuple):
    """The car at each sample."""

    center: Points
    heading: Points
    bend: Floats  # the curvature of its center's path
    steered: Floats  # and that which its body has taken up


class Pinches(NamedTuple):
    """Where the car comes nearest to what is solid: at its nose, tail and flank, on each side."""

    on_body: Points  # ahead of its center, and to its left
    solid: Points
    away: Points  # the unit vector from that toward the road


def least_radius(car: Car) -> float:
    """That of its center's path at full lock."""
    return math.hypot(car.wheelbase / math.tan(car.steer_lock), car.rear_arm)


class SweptPath:
    def __init__(self, track: Track, car: Car, room: float = 0.0, lock_use: float = 1.0) -> None:
        """The car is to keep `room` meters from barriers and cones, with a share of its lock."""
        self._car, self._room, self._most_bend = car, room, lock_use / least_radius(car)
        center = geometry.from_xy(track.centerline)
        normals, samples = geometry.normals(center), np.arange(len(center))
        self._members = (samples + STENCIL[:, None]) % len(center)
        self._centers, self._normals = center[self._members], normals[self._members]
        self._road = track.widths.T - WHEEL_INSET * car.width / 2
        has_cones = track.edges == "cones"
        reach = np.where(has_cones, track.widths.T - track.cone_radius, track.barriers.T)
        self._posts = center + SIDES * reach * normals
        self._pieces = np.roll(self._posts, -1, axis=1) - self._posts
        faces = -1j * SIDES * geometry.unit(self._pieces)
        facing = faces + np.roll(faces, 1, axis=1)  # at each post, toward the road
        self._facing = facing, np.roll(facing, -1, axis=1)
        self._nearby = (samples + NEARBY[:, None]) % len(center)
        squared = geometry.squared_distances(center, *self._borders_near(slice(None)))
        self._open_road = np.sqrt(squared.min(axis=(0, 1)))  # m from the center line to a solid

    def misses(self, offsets: Floats) -> Floats:
        """The worst at each sample, in meters: into something, off the road or past the lock."""
        bends = geometry.curvatures(self._centers[OWN] + offsets * self._normals[OWN])
        misses = self._misses_of_line(offsets, (np.roll(bends, 1) + bends) / 2).max(axis=0)
        # Pinches take long to find, and most roads have nothing solid within the car's reach.
        reach = math.hypot(self._car.length, self._car.width) / 2 + self._room
        close = np.flatnonzero((self._open_road - abs(offsets) < reach) | (misses > 0))
        if close.size:
            pose = SweptPose._make(each[close] for each in self._pose(offsets[self._members]))
            of_body = self._misses_of_body(pose, self._pinches(pose, close))
            misses[close] = of_body.max(axis=0).clip(misses[close])
        return np.asarray(misses)

    def cleared(self, first: Floats) -> Floats:
        """The line most like the first that misses least, by Gauss-Newton."""
        first_bends = self._pose(first[self._members]).bend

        def errors(near: Floats, pinches: Pinches) -> Floats:
            pose = self._pose(near)
            changes = OTHER_CURVE * (pose.bend - first_bends), OTHER_PLACE * (near[OWN] - first)
            misses = (
                self._misses_of_body(pose, pinches),
                self._misses_of_line(near[OWN], pose.steered),
            )
            return np.vstack([*misses, *changes])

        ring, near = Ring(self._members), first[self._members]
        pinches = self._pinches(self._pose(near))
        for _ in range(ROUNDS):
            now = errors(near, pinches)
            probes = near + PROBE * np.eye(len(STENCIL))[:, :, None]
            slopes = np.stack([errors(probe, pinches) - now for probe in probes], axis=1) / PROBE
            gradient = ring.total(np.einsum("mkn,mn->kn", slopes, now))
            step = -ring.solve(slopes, np.zeros_like(first), gradient)[self._members]
            step *= LONGEST_STEP / max(LONGEST_STEP, abs(step).max())
            for _ in range(HALVINGS):
                if (errors(near + step, pinches) ** 2).sum() < (now**2).sum():
                    break
                step /= 2
            near = near + step
            if abs(step).max() < SETTLED:
                break
            pinches = self._pinches(self._pose(near))
        return np.asarray(near[OWN])

    def _pose(self, near: Floats) -> SweptPose:
        line = self._centers + near * self._normals
        edges = np.diff(line, axis=0)
        before, bend = 2 * np.angle(edges[1:] / edges[:-1]) / (abs(edges[1:]) + abs(edges[:-1]))
        steered = (before + bend) / 2
        course = geometry.unit(geometry.unit(edges[1:]).sum(axis=0))
        return SweptPose(
            line[OWN], course * np.exp(-1j * self._car.rear_arm * steered), bend, steered
        )

    def _borders_near(self, samples: Indices | slice) -> tuple[Points, Points]:
        """The posts and the pieces, by side, place in `NEARBY` and sample."""
        nearby = self._nearby[:, samples]
        return self._posts.take(nearby, axis=1), self._pieces.take(nearby, axis=1)

    def _pinches(self, pose: SweptPose, samples: Indices | slice = slice(None)) -> Pinches:
        """`pose` is that at the `samples`."""
        starts, pieces = self._borders_near(samples)
        nose, side = self._car.length / 2, 0.5j * self._car.width * SIDES
        posts = (starts - pose.center) * pose.heading.conj()
        abreast = posts.real.clip(-nose, nose)
        nearest = ((posts.real - abreast) ** 2 + posts.imag**2).argmin(axis=1, keepdims=True)
        flank = np.take_along_axis(abreast, nearest, axis=1)[:, 0]
        on_body = np.array(np.broadcast_arrays(nose, -nose, flank)) + side
        points = pose.center + pose.heading * on_body

        squared = geometry.squared_distances(points[:, :, None], starts, pieces)
        numbers = np.take_along_axis(self._nearby[None, :, samples], squared.argmin(axis=2), axis=1)
        piece = np.arange(len(SIDES))[:, None], numbers
        seen = (points - self._posts[piece]) / self._pieces[piece]
        share = seen.real.clip(0, 1)
        gap = (seen - share) * self._pieces[piece]
        inward = (1 - share) * self._facing[0][piece] + share * self._facing[1][piece]
        away = np.exp(1j * np.angle(gap))
        return Pinches(on_body, points - gap, np.where((away / inward).real < 0, -away, away))

    def _misses_of_body(self, pose: SweptPose, pinches: Pinches) -> Floats:
        points = pose.center + pose.heading * pinches.on_body
        clearances = ((points - pinches.solid) / pinches.away).real
        return np.vstack(list(self._room - clearances)).clip(0)

    def _misses_of_line(self, offsets: Floats, steered: Floats) -> Floats:
        off_road = SIDES * offsets - self._road
        past_lock = PAST_LOCK * (abs(steered) - self._most_bend)
        return np.vstack([off_road, past_lock]).clip(0)
