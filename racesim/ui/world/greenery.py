"""The meadow round a track, with enough stripes, tufts and trees to show how fast it goes by."""

import math
from functools import lru_cache

import numpy as np
import pygame
from scipy.ndimage import gaussian_filter
from scipy.spatial import KDTree

from racesim.track.geometry import Points, from_xy, to_xy
from racesim.track.model import Track
from racesim.ui.draw import theme
from racesim.ui.draw.camera import Shot

TUFT_TILE, TUFTS_PER_TILE = 64.0, 56  # m: the pattern repeats, too sparsely to notice
TUFT_SIZE, LEAST_TUFT_SCALE = 0.9, 2.5  # m; pixels for each meter
TREE_PITCH, TREE_RADII = 11.0, (3.0, 5.5)  # m
WOODS_REACH, WOODS_SHARE, WOOD_SIZE = 130.0, 0.3, 3.0  # m from the road; of the ground; in pitches
TREE_CLEARANCE = 15.0  # m from a barrier, which leaves room for the garages
CLEARING = 28.0  # m round a grandstand
MOST_TREE_SITES = 250_000
LEAVES = ((44, 96, 50), (56, 112, 48), (38, 86, 58), (86, 122, 44))
TREE_SPRITE = 192  # pixels


class Greenery:
    def __init__(self, track: Track, clearings: list[complex], rng: np.random.Generator) -> None:
        self._tufts = from_xy(rng.uniform(0, TUFT_TILE, (TUFTS_PER_TILE, 2)))
        trees = _plant_trees(track, rng)
        self._trees = trees[(abs(np.subtract.outer(trees, clearings)) > CLEARING).all(axis=1)]
        self._radii = rng.uniform(*TREE_RADII, len(self._trees))
        self._kinds = rng.integers(len(LEAVES), size=len(self._trees))

    def draw_meadow(self, surface: pygame.Surface, shot: Shot) -> None:
        surface.fill(theme.MEADOW)
        if shot.scale < LEAST_TUFT_SCALE:
            return
        reach = math.ceil(math.hypot(*shot.size) / 2 / shot.scale / TUFT_TILE)
        steps = np.arange(-reach, reach + 1)
        home = complex(shot.center.real // TUFT_TILE, shot.center.imag // TUFT_TILE)
        tiles = TUFT_TILE * np.ravel(home + np.add.outer(steps, 1j * steps))
        tiles = tiles[shot.sees(np.add(tiles, TUFT_TILE * (0.5 + 0.5j)), TUFT_TILE)]
        for kind, color in enumerate(theme.TUFTS):
            places = (tiles[:, None] + self._tufts[kind :: len(theme.TUFTS)]).ravel()
            pixels = shot.pixels(places[shot.sees(places, TUFT_SIZE)])
            sprite = _tuft(color, round(TUFT_SIZE * shot.scale))
            surface.fblits([(sprite, pixel) for pixel in pixels])

    def draw_trees(self, surface: pygame.Surface, shot: Shot) -> None:
        seen = shot.sees(self._trees, 2 * self._radii)
        halves = np.maximum(2, self._radii[seen] * shot.scale).astype(int)
        corners = to_xy(shot.to_screen(self._trees[seen]) - halves * (1 + 1j)).tolist()
        sprites = map(_tree, self._kinds[seen].tolist(), (2 * halves).tolist())
        surface.fblits(zip(sprites, corners, strict=True))


def _plant_trees(track: Track, rng: np.random.Generator) -> Points:
    low = track.centerline.min(axis=0) - WOODS_REACH
    extent = np.ptp(track.centerline, axis=0) + 2 * WOODS_REACH
    pitch = max(TREE_PITCH, math.sqrt(extent.prod() / MOST_TREE_SITES))
    fertility = gaussian_filter(rng.normal(size=(extent / pitch).astype(int)), WOOD_SIZE)
    cells = np.argwhere(fertility > np.quantile(fertility, 1 - WOODS_SHARE))
    sites = low + (cells + rng.uniform(0.1, 0.9, cells.shape)) * pitch
    distances, _ = KDTree(track.centerline).query(sites)
    clear = distances > track.barriers.max() + TREE_CLEARANCE
    return from_xy(sites[clear & (distances < WOODS_REACH * rng.uniform(0.6, 1, len(sites)))])


@lru_cache(maxsize=256)
def _tuft(color: theme.Color, size: int) -> pygame.Surface:
    large = pygame.Surface((48, 48), pygame.SRCALPHA)
    large.fill((*color, 0))
    for tip in ((4, 14), (16, 2), (32, 4), (45, 18)):
        pygame.draw.polygon(large, color, [(17, 46), tip, (31, 46)])
    return pygame.transform.smoothscale(large, (size, size))


@lru_cache(maxsize=384)
def _tree(kind: int, size: int) -> pygame.Surface:
    return pygame.transform.smoothscale(_large_tree(kind), (size, size))


@lru_cache(maxsize=len(LEAVES))
def _large_tree(kind: int) -> pygame.Surface:
    """Rings of leafy blobs that get lighter toward the sun, over their shadow."""
    rng = np.random.default_rng(kind)
    sprite = pygame.Surface((TREE_SPRITE, TREE_SPRITE), pygame.SRCALPHA)
    rings = [((10, 30, 16, 80), 0.55, 0.27, 0.17)] + [
        ((*theme.shade(LEAVES[kind], light), 255), middle, ring, blob)
        for light, middle, ring, blob in (
            (0.78, 0.46, 0.27, 0.17),
            (1.0, 0.44, 0.21, 0.14),
            (1.2, 0.41, 0.12, 0.10),
        )
    ]
    for color, middle, ring, blob in rings:
        around = np.exp(1j * (np.arange(9) + rng.uniform(-0.3, 0.3, 9)) * math.tau / 9)
        for center in to_xy(np.append(around * ring, 0) + middle * (1 + 1j)) * TREE_SPRITE:
            pygame.draw.circle(sprite, color, center, blob * TREE_SPRITE * rng.uniform(0.85, 1))
    return sprite
