"""The shapes of the classes of car, and of their damage."""

from collections.abc import Callable, Iterator
from functools import lru_cache

import numpy as np
import shapely

from racesim.sim.car import Car
from racesim.track.geometry import Points, from_xy, to_xy
from racesim.ui.draw import palette
from racesim.ui.draw.palette import Color
from racesim.ui.draw.shapes import CIRCLE, Shade, Shape, stretched

OPEN_WHEELER_MASS = 900  # kg: a lighter car is drawn as a single-seater
KART_LENGTH = 2.3  # m: and a shorter one as a kart
WINGED = 0.6  # of `Car.downforce`: with any less, it is drawn as a touring car
GLASS, GLINT, TIRE, CARBON = (22, 32, 50), (86, 116, 152), (22, 22, 26), (40, 43, 50)
HEADLIGHT, TAIL_LIGHT, BRAKE_LIGHT = (255, 250, 214), (130, 16, 16), (255, 52, 36)
SOOT, BARE_METAL = (16, 14, 14, 170), (206, 208, 212)
TREAD, FLOOR = (74, 76, 84), (84, 88, 98)
PALE_HELMET, DEEP_HELMET, VISOR = (255, 214, 40), (228, 40, 44), (20, 40, 72)
RIM, SHADOW_REACH, OUTLINE_TOLERANCE = 0.028, 0.058, 0.004  # car lengths

# Corners run from the tail, 0, to the nose, 1; and from the middle, 0, to the left flank, 1.
Corners = list[tuple[float, float]]
Part = tuple[Shade, Points]
Parts = Iterator[Part]
Body = Callable[[Color, list[Part], Color, bool], Parts]


def car_shapes(car: Car, paint: Color, pattern: int, braking: bool, dents: int) -> list[Shape]:
    """One unit long, with the nose along x. From two `dents` on, its wing is gone."""
    trim = CARBON if palette.is_pale(paint) else palette.PAINT
    body, half_width, has_wing = _body_of(car), car.width / car.length / 2, dents < 2
    lamp = BRAKE_LIGHT if braking else TAIL_LIGHT
    parts = [
        *body(paint, list(_stripes(trim, pattern)), lamp, has_wing),
        *_dents(dents, body in (_formula, _kart)),
    ]
    if braking:
        parts += _pair((*BRAKE_LIGHT, 80), -0.1, 0.03, 0.0, 0.4 if body is _formula else 0.95)
    outlines = map(
        Shape, _outlines(body, half_width, has_wing), (palette.SHADOW, palette.rim_of(paint), FLOOR)
    )
    return [*outlines, *_sized(parts, half_width)]


def roundel_of(car: Car) -> tuple[float, float]:
    """How far ahead of the center its number is, and how wide, in lengths. It hides no driver."""
    body = _body_of(car)
    if body is _kart:
        return 0.35, 0.26
    return (-0.13, 0.26) if body is _formula else (-0.065, 0.3)


def _sized(parts: list[Part], half_width: float) -> list[Shape]:
    return [Shape(stretched(points - 0.5, 1, half_width), color) for color, points in parts]


@lru_cache(maxsize=32)
def _outlines(body: Body, half_width: float, has_wing: bool) -> list[Points]:
    """Of its shadow, its rim and its floor. They bridge narrow gaps, as behind a wheel."""
    parts = list(body(CARBON, list(_stripes(CARBON, 0)), CARBON, has_wing))
    shapes = [shapely.Polygon(to_xy(each.points)) for each in _sized(parts, half_width)]
    shadow = shapely.union_all(shapely.buffer(shapes, SHADOW_REACH, quad_segs=3))
    outlines = (
        shadow.buffer(reach - SHADOW_REACH) for reach in (SHADOW_REACH, RIM, OUTLINE_TOLERANCE)
    )
    return [
        from_xy(shapely.get_coordinates(each.exterior.simplify(OUTLINE_TOLERANCE)))[:-1]
        for each in outlines
    ]


def _body_of(car: Car) -> Body:
    if car.scale < 1:
        return _model
    if car.mass < OPEN_WHEELER_MASS:
        return _kart if car.length < KART_LENGTH else _formula
    if car.drive == "four":
        return _rally
    return _gt if car.downforce > WINGED else _touring


def _mirrored(color: Shade, half: Corners) -> Part:
    left = np.array([complex(*corner) for corner in half])
    return color, np.concatenate([left, left[::-1].conjugate()])


def _rounded(color: Shade, half: Corners) -> Part:
    """Each corner is cut off twice."""
    _, points = _mirrored(color, half)
    for _ in range(2):
        edges = np.roll(points, -1) - points
        points = np.column_stack([points + 0.2 * edges, points + 0.8 * edges]).ravel()
    return color, points


def _pair(color: Shade, tail: float, nose: float, inner: float, outer: float) -> Parts:
    """A rectangle on each side of the car."""
    along, across = np.array([tail, nose, nose, tail]), np.array([inner, inner, outer, outer])
    for side in (1j, -1j):
        yield color, along + side * across


def _stripes(trim: Color, pattern: int) -> Parts:
    """Three patterns, so that color is not all that tells two cars apart."""
    if pattern % 3 == 0:
        yield _mirrored(trim, [(0.03, 0.2), (0.99, 0.2)])
    elif pattern % 3 == 1:
        yield from _pair(trim, 0.03, 0.97, 0.14, 0.34)
    else:
        yield _mirrored(trim, [(0.76, 0.0), (0.84, 0.8), (0.9, 0.74), (0.97, 0.0)])


def _tires(tail: float, nose: float, inner: float, outer: float) -> Parts:
    """In the open, where the light catches them."""
    yield from _pair(TIRE, tail, nose, inner, outer)
    middle, length = (tail + nose) / 2, nose - tail
    yield from _pair(TREAD, middle - length / 5, middle + length / 5, inner + 0.04, outer - 0.04)


def _helmet(middle: float, along: float, across: float, paint: Color) -> Parts:
    """In a color that the car is not. The two radii are in the units of `Corners`."""
    dome = stretched(CIRCLE, along, across)
    yield TIRE, middle + 1.16 * dome
    yield DEEP_HELMET if palette.is_pale(paint) else PALE_HELMET, middle + dome
    yield palette.WHITE, middle + 0.4 * dome[6] + 0.26 * dome[::2]
    yield VISOR, middle + np.append(1.05 * dome[np.arange(-3, 4)], 0.55 * along)


def _shell(paint: Color, body: Corners) -> Parts:
    yield from _pair(TIRE, 0.14, 0.28, 0.7, 1.02)
    yield from _pair(TIRE, 0.71, 0.84, 0.7, 1.02)
    yield from _pair(paint, 0.635, 0.66, 0.8, 1.1)
    yield _rounded(palette.shade(paint, 0.72), body)
    yield _rounded(paint, [(x * 0.975 + 0.01, y * 0.87) for x, y in body])


def _gt(paint: Color, stripes: list[Part], lamp: Color, has_wing: bool) -> Parts:
    tail = [(0.02, 0.7), (0.07, 0.94), (0.28, 1.0), (0.42, 0.86), (0.62, 0.86)]
    yield from _shell(paint, [*tail, (0.74, 0.99), (0.88, 0.92), (0.97, 0.62), (1.0, 0.28)])
    yield from stripes
    yield _rounded(GLASS, [(0.17, 0.36), (0.29, 0.66), (0.6, 0.72), (0.69, 0.58), (0.73, 0.22)])
    yield GLINT, np.array([0.62 + 0.6j, 0.68 + 0.5j, 0.71 + 0.15j, 0.63 + 0.3j])
    yield _rounded(paint, [(0.3, 0.48), (0.33, 0.56), (0.57, 0.58), (0.6, 0.4)])
    yield from _pair(CARBON, 0.77, 0.82, 0.56, 0.78)
    yield from _pair(HEADLIGHT, 0.89, 0.93, 0.42, 0.68)
    yield from _pair(lamp, 0.01, 0.04, 0.22, 0.68)
    if has_wing:
        yield _mirrored(CARBON, [(0.04, 1.02), (0.115, 1.02)])
        yield from _pair(paint, 0.025, 0.13, 0.94, 1.06)


def _touring(paint: Color, stripes: list[Part], lamp: Color, has_wing: bool) -> Parts:
    yield from _shell(paint, [(0.0, 0.82), (0.04, 0.99), (0.88, 0.99), (0.97, 0.86), (1.0, 0.55)])
    yield from stripes
    yield _rounded(GLASS, [(0.04, 0.62), (0.1, 0.8), (0.66, 0.8), (0.73, 0.7), (0.75, 0.3)])
    yield GLINT, np.array([0.65 + 0.66j, 0.72 + 0.6j, 0.735 + 0.2j, 0.66 + 0.34j])
    yield _rounded(paint, [(0.14, 0.6), (0.17, 0.65), (0.6, 0.65), (0.63, 0.5)])
    yield from _pair(paint, 0.37, 0.4, 0.6, 0.86)
    yield _mirrored(CARBON, [(0.975, 0.34), (1.0, 0.34)])
    yield from _pair(HEADLIGHT, 0.935, 0.98, 0.44, 0.8)
    yield from _pair(lamp, 0.0, 0.04, 0.5, 0.88)
    if has_wing:
        yield _mirrored(palette.shade(paint, 0.7), [(0.1, 0.7), (0.145, 0.7)])


def _formula(paint: Color, stripes: list[Part], lamp: Color, has_wing: bool) -> Parts:
    for axle in (0.17, 0.76):
        yield _mirrored(CARBON, [(axle, 0.8), (axle + 0.02, 0.8)])
    yield _mirrored(CARBON, [(0.24, 0.5), (0.3, 0.84), (0.6, 0.84), (0.64, 0.3)])
    yield _mirrored(paint, [(0.89, 0.98), (0.95, 0.98), (1.0, 0.2)])
    yield _mirrored(
        paint, [(0.06, 0.16), (0.24, 0.34), (0.33, 0.7), (0.55, 0.76), (0.6, 0.34), (0.98, 0.12)]
    )
    yield from _pair(stripes[0][0], 0.88, 0.96, 0.86, 1.0)
    yield _mirrored(stripes[0][0], [(0.72, 0.1), (0.97, 0.05)])
    yield _rounded(GLASS, [(0.55, 0.16), (0.58, 0.22), (0.67, 0.17), (0.7, 0.05)])
    yield from _helmet(0.6, 0.07, 0.29, paint)
    yield from _tires(0.1, 0.26, 0.58, 1.04)
    yield from _tires(0.7, 0.84, 0.62, 1.02)
    yield from _pair(lamp, -0.02, 0.04, 0.0, 0.22)
    if has_wing:
        yield _mirrored(palette.shade(paint, 0.8), [(0.03, 0.62), (0.12, 0.62)])


def _rally(paint: Color, stripes: list[Part], lamp: Color, has_wing: bool) -> Parts:
    """A touring car with mud flaps, spot lamps, a vent in its roof and a large wing."""
    for axle in (0.11, 0.68):
        yield from _pair(palette.CURB_RED, axle, axle + 0.025, 0.8, 1.2)
    yield from _touring(paint, stripes, lamp, False)
    yield _mirrored(CARBON, [(0.54, 0.2), (0.6, 0.26)])
    for aside in (-0.45j, -0.15j, 0.15j, 0.45j):
        yield HEADLIGHT, 0.96 + aside + stretched(CIRCLE, 0.028, 0.13)
    if has_wing:
        yield _mirrored(CARBON, [(-0.01, 0.92), (0.1, 0.92)])


def _kart(paint: Color, stripes: list[Part], lamp: Color, has_wing: bool) -> Parts:
    """Its driver sits in the open, with both hands on the wheel."""
    suit = palette.mix(paint, palette.WHITE, 0.3)
    yield _mirrored(BARE_METAL, [(0.18, 0.7), (0.21, 0.7)])
    yield _mirrored(CARBON, [(0.06, 0.56), (0.66, 0.64), (0.88, 0.6)])
    yield from _tires(0.1, 0.28, 0.64, 1.02)
    yield from _tires(0.66, 0.81, 0.62, 0.92)
    yield from _pair(paint, 0.3, 0.64, 0.6, 1.0)
    yield _rounded(paint, [(0.83, 0.78), (0.94, 0.84), (1.0, 0.45)])
    yield _mirrored(paint, [(0.7, 0.24), (0.88, 0.4)])
    yield _mirrored(paint if has_wing else CARBON, [(0.0, 0.9), (0.075, 0.96)])
    yield from _pair(lamp, 0.0, 0.06, 0.0, 0.24)
    yield from _pair(palette.shade(suit, 0.62), 0.4, 0.7, 0.05, 0.24)  # legs
    yield TIRE, 0.62 + stretched(CIRCLE[::2], 0.035, 0.32)  # the steering wheel
    arm = np.array([0.3 + 0.3j, 0.3 + 0.54j, 0.46 + 0.58j, 0.61 + 0.36j, 0.58 + 0.2j, 0.45 + 0.37j])
    for side in (arm, arm.conj()):
        yield suit, side
        yield palette.PAINT, side[3:5].mean() + stretched(CIRCLE[::2], 0.036, 0.1)
    yield _rounded(suit, [(0.19, 0.3), (0.25, 0.54), (0.4, 0.5)])
    yield from _helmet(0.36, 0.125, 0.335, paint)


def _model(paint: Color, stripes: list[Part], lamp: Color, has_wing: bool) -> Parts:
    """A bare chassis with a deck, a lidar and a bumper."""
    for axle in (0.2, 0.78):
        yield _mirrored(BARE_METAL, [(axle - 0.015, 0.7), (axle + 0.015, 0.7)])
        yield from _tires(axle - 0.1, axle + 0.1, 0.66, 1.02)
    yield _rounded(CARBON, [(0.9, 0.3), (0.93, 0.76), (1.0, 0.6)])
    yield _rounded(paint, [(0.03, 0.4), (0.08, 0.52), (0.36, 0.66), (0.64, 0.66), (0.92, 0.42)])
    yield from _pair(stripes[0][0], 0.08, 0.24, 0.1, 0.4)
    yield CARBON, 0.75 + stretched(CIRCLE, 0.09, 0.34)
    yield palette.RAY, 0.75 + stretched(CIRCLE, 0.04, 0.15)
    yield from _pair(lamp, 0.01, 0.05, 0.0, 0.34)


def _dents(count: int, is_narrow: bool) -> Parts:
    """Scorched and scratched places, at the corners first."""
    rng = np.random.default_rng(0)
    places = (0.88 + 0.5j, 0.14 - 0.55j, 0.85 - 0.5j, 0.2 + 0.6j, 0.76 + 0j, 0.5 - 0.7j)
    for place in places[: 2 * count]:
        place = complex(place.real, place.imag * (0.4 if is_narrow else 1))
        blotch: Points = CIRCLE[::2] * rng.uniform(0.55, 1, 8)
        yield SOOT, place + stretched(blotch, 0.1, 0.42)
        for aside in (0.1j, -0.08j):
            yield BARE_METAL, place + aside + np.array([-0.07 - 0.05j, 0.06 + 0.1j, 0.05 + 0.03j])
