"""What stands by the road: braking boards and floodlights."""

from collections.abc import Iterator

import numpy as np
import pygame

from racesim.ui.draw import palette
from racesim.ui.draw.camera import Shot
from racesim.ui.draw.shapes import draw_lights, draw_puffs, glows
from racesim.ui.world.corners import tight_corners
from racesim.ui.world.site import Site

BOARD_DISTANCES, BOARD_ROOM = (50, 100, 150), 40.0  # m before a corner, and after the last one
BOARD_SETBACK, BOARD_HEIGHT = 3.4, 2.0  # m
LEAST_BOARD = 9  # pixels
LAMP_SPACING, LAMP_SETBACK, POOL_RADIUS = 34.0, 1.5, 15.0  # m
LAMPLIGHT, BULB = (255, 214, 130, 96), (255, 246, 214, 255)
BULB_RADIUS = 1.5  # m


class BrakingBoards:
    """They face the camera, so that they can be read however it is turned."""

    def __init__(self, site: Site) -> None:
        boards = list(_place_boards(site))
        self._places = np.array([place for place, _ in boards], complex)
        self._labels = np.array([str(distance) for _, distance in boards])

    def draw(self, surface: pygame.Surface, shot: Shot) -> None:
        if (height := round(BOARD_HEIGHT * shot.scale)) < LEAST_BOARD:
            return
        seen = shot.sees(self._places, 2 * BOARD_HEIGHT)
        for pixel, label in zip(shot.pixels(self._places[seen]), self._labels[seen], strict=True):
            board, rim = pygame.Rect(0, 0, 1.7 * height, height).move_to(center=pixel), height // 10
            surface.fill(palette.BLACK, board.inflate(2 * rim, 2 * rim).clip(surface.get_rect()))
            surface.fill(palette.PAINT, board.clip(surface.get_rect()))
            letters = palette.lettering(str(label), round(0.9 * height), palette.BLACK)
            surface.blit(letters, letters.get_rect(center=board.center))


def _place_boards(site: Site) -> Iterator[tuple[complex, int]]:
    track = site.track
    if site.true_track.size != 1:
        return
    for corner in tight_corners(track):
        if corner.approach <= BOARD_DISTANCES[1] + BOARD_ROOM:
            continue  # too short a straight for two boards
        for distance in BOARD_DISTANCES:
            sample, side = track.sample_at(corner.start - distance), -corner.side
            side = -side if side * track.pit_offsets[sample, 1] > 0 else side
            offset = side * (track.widths[sample, int(side < 0)] + BOARD_SETBACK)
            if corner.approach > distance + BOARD_ROOM:
                yield complex(*track.point_at(corner.start - distance, offset)), distance


class Floodlights:
    def __init__(self, site: Site) -> None:
        samples = np.arange(0, len(site.center), round(LAMP_SPACING / site.track.spacing))
        sides = np.resize([1, -1], len(samples))
        borders = sides * site.track.widths[samples, (sides < 0).astype(int)]
        masts = [
            site.beside(*each, LAMP_SETBACK) for each in zip(samples.tolist(), sides, strict=True)
        ]
        pools = site.center[samples] + site.normals[samples] * borders / 2
        self._pools = glows(pools, POOL_RADIUS, LAMPLIGHT)
        self._bulbs = glows(masts, BULB_RADIUS, BULB)

    def draw(self, surface: pygame.Surface, shot: Shot) -> None:
        draw_lights(surface, shot.lens, self._pools)
        draw_puffs(surface, shot.lens, self._bulbs)
