"""Marks on the ground about the followed car: its rays, intentions, line and pit box."""

import cmath

import numpy as np
import pygame

from racesim.drivers.aids import Guide
from racesim.drivers.frame import Scan
from racesim.drivers.interface import Sketch
from racesim.drivers.view import View
from racesim.sim.sensors import make_fan
from racesim.sim.state import KMH
from racesim.track.geometry import Floats, Points, from_xy, unit
from racesim.track.pit_lane import BOX_LENGTH, BOX_WIDTH
from racesim.ui.draw import palette
from racesim.ui.draw.camera import Shot
from racesim.ui.draw.shapes import draw_strokes, strokes
from racesim.ui.world.figures import Pose

PATH = (120, 255, 170)
MOST_BEAMS_SHOWN = 140
FARTHEST = 1e5  # m: a driver's drawing is kept within this, and its pixels within their type
ARROWS, ARROW_SAMPLES = 45, 2  # on the racing line, and samples from one to the next
ARROW, ARROW_WIDTH = -0.8 + 0.6j, 0.3  # m from an arrow's tip to its barb, and m
ARROW_RIM = 0.11  # m of black round it, by which it shows on snow
TOO_FAST = (-4.0, -0.5, 3.0)  # m/s over the line's speed at which it is green, yellow and red


def draw_rays(surface: pygame.Surface, shot: Shot, pose: Pose, fan: Points, rays: Floats) -> None:
    place, yaw = pose
    ends, pen = place + fan * rays * cmath.rect(1, yaw), _pen(surface)
    lines = strokes(place, ends, pen / 2 / shot.scale, (*palette.RAY, 150))
    draw_strokes(surface, shot.lens, lines)
    for pixel in shot.pixels(ends):
        pygame.draw.aacircle(surface, palette.RAY, pixel, 1.2 * pen)


def draw_scan(surface: pygame.Surface, shot: Shot, pose: Pose, view: View, scan: Scan) -> None:
    """Faint beams, and a dot where each meets something."""
    ranges, pen = view.scan(*scan), _pen(surface) / shot.scale
    beams = make_fan(scan.angles + view.yaw)
    mount = complex(*scan.mount) * cmath.rect(1, view.yaw)
    ends = complex(view.x, view.y) + mount + beams * ranges
    shown = ends[:: 1 + len(ends) // MOST_BEAMS_SHOWN]
    draw_strokes(surface, shot.lens, strokes(pose[0] + mount, shown, pen / 2, (*palette.RAY, 70)))
    is_hit = ranges < scan.max_range
    hits, dot = ends[is_hit], pen * beams[is_hit]
    draw_strokes(surface, shot.lens, strokes(hits - dot, hits + dot, 2 * pen, palette.BAD))


def draw_sketch(surface: pygame.Surface, shot: Shot, sketch: Sketch) -> None:
    pen = _pen(surface)
    for line in sketch.lines:
        places = from_xy(np.clip(line, -FARTHEST, FARTHEST))
        draw_strokes(surface, shot.lens, strokes(places[:-1], places[1:], pen / shot.scale, PATH))
    for point in sketch.points:
        pixel = shot.pixel(*np.clip(point, -FARTHEST, FARTHEST))
        if surface.get_rect().collidepoint(pixel):
            pygame.draw.aacircle(surface, palette.ACCENT, pixel, 2.5 * pen)


def draw_racing_line(surface: pygame.Surface, shot: Shot, view: View, guide: Guide) -> None:
    """Arrows on the road ahead: green where the car's present speed would do, and red where not."""
    first = (view.track.sample_at(view.distance) // ARROW_SAMPLES + 2) * ARROW_SAMPLES
    samples = first + ARROW_SAMPLES * np.arange(ARROWS)
    tips = guide.points.take(samples, mode="wrap")
    along = unit(tips - guide.points.take(samples - 1, mode="wrap"))
    excess = view.speed - guide.speeds_at(view, samples)
    tones = np.transpose([palette.GOOD, palette.ACCENT, palette.BAD])
    alphas = np.interp(np.arange(ARROWS), (0, 2, ARROWS / 2, ARROWS), (90, 255, 255, 0))
    colors = np.column_stack([*(np.interp(excess, TOO_FAST, tone) for tone in tones), alphas])
    rims = np.column_stack([np.tile(palette.BLACK, (ARROWS, 1)), alphas])
    for rim, color in ((ARROW_RIM, rims), (0, colors)):
        for barb in (ARROW * along, ARROW.conjugate() * along):
            way = unit(barb)
            ends = tips - (ARROW_WIDTH / 2 + rim) * way, tips + barb + rim * way
            draw_strokes(surface, shot.lens, strokes(*ends, ARROW_WIDTH + 2 * rim, color))


def _pen(surface: pygame.Surface) -> float:
    """A line's width in pixels."""
    return max(2.0, surface.height / 400)


def describe(sketch: Sketch) -> str:
    speed = sketch.target_speed
    parts = (sketch.label, "" if speed is None else f"target {speed * KMH:.0f} km/h")
    return " · ".join(filter(None, parts)) or "This driver draws nothing"


def draw_own_box(surface: pygame.Surface, shot: Shot, view: View) -> None:
    track, box = view.track, view.pit_box
    if track.pit_lane is None or box is None:
        return
    back = track.pit_offsets[track.sample_at(box), 1]
    front, half = back - track.pit_lane.sign * BOX_WIDTH, BOX_LENGTH / 3
    corners = (box - half, front), (box + half, front), (box + half, back), (box - half, back)
    pixels = [shot.pixel(*track.point_at(*corner)) for corner in corners]
    pygame.draw.lines(surface, palette.ACCENT, True, pixels, max(2, round(0.4 * shot.scale)))
