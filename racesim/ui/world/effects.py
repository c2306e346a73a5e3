"""Skid marks, dust, smoke, spray and sparks, in fixed stores in which new replaces old."""

import cmath
import math
from random import Random
from typing import Annotated, Generic

import numpy as np
import pygame

from racesim.drivers.view import View
from racesim.jit.records import Array, Ints, Kind, Record, rows
from racesim.track.geometry import Points
from racesim.ui.draw import palette, raster
from racesim.ui.draw.camera import Shot
from racesim.ui.draw.shapes import draw_puffs, draw_strokes, glows, strokes
from racesim.ui.world.themes import Theme
from racesim.ui.world.tires import skid
from racesim.ui.world.wrecks import FIRE

MARKS, PUFFS, SPARKS = 5000, 260, 160  # kept at once
MARK_STEPS = 3  # from one piece of a mark to the next
MARK_WIDTH, LEAST_MARK_SCALE = 0.28, 2.0  # m; pixels for each meter
RUBBER, RUT = (16, 16, 18), (78, 74, 44, 110)
THROWN_UP = {  # the colors of a rut, and of a puff
    "dirt": ((104, 72, 44, 80), (226, 196, 150, 190)),
    "snow": ((128, 146, 176, 90), (255, 255, 255, 210)),
}
RUBBER_ALPHAS = (22, 130)  # of the lightest skid and the heaviest
SMOKING_SKID = 0.6  # of a full skid
DUSTY_SPEED = 5.0  # m/s
SMOKE, SOOT = (226, 228, 232, 100), (40, 38, 40, 150)
SPRAY, SPARK = (214, 224, 240), (255, 214, 110)
DUST_ALPHA, SPRAY_ALPHA = 130, 95
SPRAY_SPEED = 45.0  # m/s at which spray is thickest
SMOKING_DAMAGE = 2500  # points
PUFF_LIFE, PUFF_RADII = 0.9, (0.8, 2.6)  # s, and m
SPARK_LIFE, SPARK_TRAIL = 0.45, 0.04  # s
SPARK_SPEED = 14.0  # m/s
SPARK_WIDTH = 0.12  # m
SPARKING_IMPACT = 0.4  # m/s
AIR_DRAG = 3.5  # 1/s
WRECK_SMOKE, WIND = (34, 32, 36, 190), 17 + 9j  # and m/s, at which it leaves the wreck


class Particle(Record):
    dies: float
    place: complex
    velocity: complex
    color: Annotated[Ints, 4]


class RingBuffer(Generic[Kind]):
    def __init__(self, size: int, kind: type[Kind]) -> None:
        self.items, self._count = rows(kind, size), 0

    def add(self, *fields: object) -> None:
        self.items[self._count % len(self.items)] = fields
        self._count += 1


class Effects:
    def __init__(self, theme: Theme) -> None:
        self._rng, self._light = Random(0), theme.light
        self._dust = (*palette.mix(theme.gravel, theme.verge[0], 0.3), DUST_ALPHA)
        self.clear()

    def clear(self) -> None:
        self._marks = RingBuffer(MARKS, raster.Stroke)
        self._puffs, self._sparks = RingBuffer(PUFFS, Particle), RingBuffer(SPARKS, Particle)
        self._puffs.items["dies"] = self._sparks.items["dies"] = -math.inf
        self._wheels: dict[int, tuple[complex, complex]] = {}
        self._steps = 0

    def observe(self, views: list[View]) -> None:
        """Call this after every step."""
        self._steps += 1
        for index, view in enumerate(views):
            if view.impact > SPARKING_IMPACT:
                self._throw_sparks(view, views)
            if (self._steps + index) % MARK_STEPS == 0:
                self._mark_ground(index, view)
                self._trail(view)

    def draw_marks(self, surface: pygame.Surface, shot: Shot) -> None:
        if shot.scale > LEAST_MARK_SCALE:
            draw_strokes(surface, shot.lens, self._marks.items)

    def draw_puffs(self, surface: pygame.Surface, shot: Shot, time: float) -> None:
        puffs, places, ages = _drift(self._puffs.items, PUFF_LIFE, time)
        colors = puffs["color"] * [*self._light, 255] / 255
        colors[:, 3] *= 1 - ages
        radii = np.interp(ages, (0, 1), PUFF_RADII)
        draw_puffs(surface, shot.lens, glows(places, radii, colors))

    def draw_sparks(self, surface: pygame.Surface, shot: Shot, time: float) -> None:
        if self._sparks.items["dies"].max() <= time:
            return
        sparks, places, ages = _drift(self._sparks.items, SPARK_LIFE, time)
        tails = places - sparks["velocity"] * SPARK_TRAIL * (1 - ages)
        width = max(SPARK_WIDTH, 1 / shot.scale)
        draw_strokes(surface, shot.lens, strokes(tails, places, width, SPARK))

    def _mark_ground(self, index: int, view: View) -> None:
        is_loose = view.wheels_off >= 2 or view.looseness > 0
        digs = is_loose and abs(view.speed) > DUSTY_SPEED
        rut, dust = THROWN_UP[view.surface] if view.looseness else (RUT, self._dust)
        last, strength = self._wheels.pop(index, None), skid(view)
        if not (digs or strength) or not view.solid:
            return
        heading, car = cmath.rect(1, view.yaw), view.car
        axle, side = complex(view.x, view.y) - car.rear_arm * heading, 0.42j * car.width * heading
        self._wheels[index] = wheels = axle + side, axle - side
        faintest, darkest = RUBBER_ALPHAS
        color = rut if is_loose else (*RUBBER, round(faintest + strength * (darkest - faintest)))
        for start, end in zip(last or (), wheels, strict=False):
            self._marks.add(start, end, MARK_WIDTH, color)
        if digs or strength > SMOKING_SKID:
            velocity = view.speed * heading / 4 + self._scatter(2.0)
            puff = dust if is_loose else SMOKE
            self._puffs.add(view.time + PUFF_LIFE, self._rng.choice(wheels), velocity, puff)

    def _trail(self, view: View) -> None:
        """Spray off a wet road, and smoke from a badly damaged car."""
        if view.status == "wrecked":
            fire = complex(view.x, view.y) + cmath.rect(FIRE * view.car.length, view.yaw)
            self._puffs.add(view.time + PUFF_LIFE, fire, WIND + self._scatter(6.0), WRECK_SMOKE)
            return
        spray = round(SPRAY_ALPHA * view.wetness * min(1.0, abs(view.speed) / SPRAY_SPEED))
        if spray or view.damage > SMOKING_DAMAGE:
            heading = cmath.rect(1, view.yaw)
            tail = complex(view.x, view.y) - view.car.length / 2 * heading
            color = SOOT if view.damage > SMOKING_DAMAGE else (*SPRAY, spray)
            velocity = view.speed * heading * 0.7 + self._scatter(3.0)
            self._puffs.add(view.time + PUFF_LIFE, tail, velocity, color)

    def _throw_sparks(self, view: View, views: list[View]) -> None:
        """Sparks fly from between two cars that touch, or else from the side toward the barrier."""
        place, heading = complex(view.x, view.y), cmath.rect(1, view.yaw)
        others = (complex(each.x, each.y) for each in views if each.impact and each is not view)
        other = next((each for each in others if abs(each - place) < 2 * view.car.length), None)
        outward = cmath.rect(math.copysign(view.car.width / 2, view.offset), view.yaw + view.angle)
        point = place + 1j * outward if other is None else (place + other) / 2
        for _ in range(min(SPARKS // 8, 3 + round(2 * view.impact))):
            velocity = view.speed * heading * 0.6 + self._scatter(SPARK_SPEED)
            self._sparks.add(view.time + SPARK_LIFE * self._rng.uniform(0.6, 1), point, velocity, 0)

    def _scatter(self, most: float) -> complex:
        return cmath.rect(self._rng.uniform(0, most), self._rng.uniform(0, math.tau))


def _drift(particles: Array, life: float, time: float) -> tuple[Array, Points, Array]:
    """The living ones, where the air has let them get to, and the share of their life gone."""
    living = particles.compress(particles["dies"] > time)
    ages = np.maximum(0, 1 - (living["dies"] - time) / life)
    travel = -np.expm1(-AIR_DRAG * ages * life) / AIR_DRAG
    return living, living["place"] + living["velocity"] * travel, ages
