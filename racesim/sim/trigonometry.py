"""Quick for the small angles that a step is full of, and as exact as the C library's.

Each is a series or a continued fraction, cut off where the rest is lost in rounding.
"""

import math

from racesim.jit.compiled import inlined, kernel

TINY_ANGLE = 0.03  # rad, up to which four terms of Taylor's series are exact
SMALL_ANGLE = 0.9  # rad, up to which the tangent's fraction is exact
SMALL_SLOPE = 0.5  # and the same for the arc tangent's


@inlined
def tan(angle: float) -> float:
    if abs(angle) > SMALL_ANGLE:
        return math.tan(angle)
    rise, run = _slope_of(angle)
    return rise / run


@inlined
def direction(angle: float) -> complex:
    """The unit vector at an angle: the square of a vector at half of it, brought to length 1."""
    if abs(angle) < TINY_ANGLE:
        square = angle * angle
        cosine = 1 - square * (1 / 2 - square * (1 / 24 - square * (1 / 720)))
        return complex(
            cosine, angle - angle * square * (1 / 6 - square * (1 / 120 - square * (1 / 5040)))
        )
    if abs(angle) > SMALL_ANGLE:
        return complex(math.cos(angle), math.sin(angle))
    rise, run = _slope_of(angle / 2)
    scale = 2 * rise / (run * run + rise * rise)
    return complex(1 - rise * scale, run * scale)


@kernel
def sin(angle: float) -> float:
    return direction(angle).imag


@kernel
def cos(angle: float) -> float:
    return direction(angle).real


@inlined
def atan2(rise: float, run: float) -> float:
    """Gauss's fraction: x / (1 + x² / (3 + (2x)² / (5 + … / 25)))."""
    if not abs(rise) < SMALL_SLOPE * run:
        return math.atan2(rise, run)
    slope = rise / run
    square = slope * slope
    fourth = square * square
    above = 44643793194 + 17514406910 * square + fourth * (2762067945 + 119541495 * square)
    above = 19520626125 + 49191977835 * square + fourth * above
    below = 34493884425 + 4058104050 * square + fourth * 135270135
    below = 218461268025 + 124835010300 * square + fourth * below
    below = 58561878375 + 182713060530 * square + fourth * below
    return slope - slope * square * above / below


@kernel
def _slope_of(angle: float) -> tuple[float, float]:
    """Lambert's fraction: x / (1 − x² / (3 − x² / (5 − … / 17)))."""
    square = angle * angle
    fourth = square * square
    rise = 34459425 - 4729725 * square + fourth * (135135 - 990 * square + fourth)
    run = 34459425 - 16216200 * square + fourth * (945945 - 13860 * square + 45 * fourth)
    return angle * rise, run
