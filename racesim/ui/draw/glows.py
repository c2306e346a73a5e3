"""Discs that fade toward their rim: puffs of smoke, and pools of light."""

import math
from typing import Annotated

import numpy as np

from racesim.jit.compiled import entry_point, kernel
from racesim.jit.records import Array, Ints, Record, Rows
from racesim.ui.draw.raster import Lens, Target, blend_pixel, ink_of, is_in_frame

BRIGHTEST = 3.0  # times as bright again as a light with full alpha makes what is under its middle


class Glow(Record):
    center: complex
    radius: float
    color: Annotated[Ints, 4]


@entry_point
def paint_glows(target: Target, lens: Lens, glows: Rows[Glow], are_lights: bool) -> None:
    """A light brightens what is under it, and a puff hides it."""
    origin, zoom = lens
    for glow in glows:
        center, radius = origin + zoom * glow.center.conjugate(), glow.radius * abs(zoom)
        if radius < 1 or not is_in_frame(target, center, radius):
            continue
        ink, alpha = ink_of(target, glow.color), glow.color[3]
        top, bottom = int(center.imag - radius), int(center.imag + radius) + 1
        for row in range(max(0, top), min(len(target.counts), bottom)):
            peak = 1 - ((row - center.imag) / radius) ** 2
            half, start = radius * math.sqrt(max(0.0, peak)), row * target.pitch
            first = max(0, int(center.real - half))
            end = max(first, min(target.width, int(center.real + half)))
            pixels = target.pixels[start + first : start + end]
            profile = np.float32(peak), np.float32(center.real - first), np.float32(radius**-2)
            if are_lights:
                _light_row(pixels, profile, ink, alpha)
            else:
                _puff_row(pixels, profile, ink, alpha)


Profile = tuple[np.float32, np.float32, np.float32]  # a row's peak, its place, and the fall from it


@kernel
def _density(profile: Profile, pixel: int) -> np.float32:
    peak, middle, fall = profile
    aside = np.float32(np.int32(pixel)) - middle
    density = peak - fall * aside * aside
    return density * density


@kernel
def _puff_row(pixels: Array, profile: Profile, ink: int, alpha: int) -> None:
    for pixel in range(len(pixels)):
        weight = np.int32(_density(profile, pixel) * np.float32(alpha))
        pixels[pixel] = blend_pixel(int(pixels[pixel]), ink, int(weight))


@kernel
def _light_row(pixels: Array, profile: Profile, ink: int, alpha: int) -> None:
    """Single precision lets the compiler do twice as many pixels at once."""
    strength = np.float32(BRIGHTEST * alpha / 255 / 255)
    for pixel in range(len(pixels)):
        old, gain = int(pixels[pixel]), _density(profile, pixel) * strength
        new = old & 0xFF000000
        for shift in range(0, 24, 8):
            level = np.float32(np.int32(old >> shift & 255))
            level += level * gain * np.float32(np.int32(ink >> shift & 255))
            new |= int(np.int32(min(level, np.float32(255)))) << shift
        pixels[pixel] = new
