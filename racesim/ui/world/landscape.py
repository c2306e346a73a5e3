"""The land round a track, with enough on it to show how fast it goes by."""

import math
from collections.abc import Iterator
from functools import lru_cache

import numpy as np
import pygame

from racesim.track.filters import blurred
from racesim.track.geometry import Points, from_xy, to_xy
from racesim.ui.draw import palette
from racesim.ui.draw.camera import Shot
from racesim.ui.draw.palette import Color
from racesim.ui.draw.shapes import Painting, Shape, clear, stretched
from racesim.ui.world import city, floors, plants, town
from racesim.ui.world.site import Site
from racesim.ui.world.themes import Theme

TUFT_TILE, TUFTS_PER_TILE = 64.0, 90  # m: the pattern repeats, too sparsely to notice
TUFT_SIZE, LEAST_TUFT_SCALE = 0.9, 2.5  # m; pixels for each meter
REACH = 140.0  # m from the road, within which anything stands
PATCH_PITCH, PATCH_RADII = 48.0, (10.0, 26.0)  # m
LAKE_PITCH, LAKE_RADII = 90.0, (12.0, 28.0)  # m
LAKE_SHARE = 0.35  # of the sites with room for one
TREE_PITCH, TREE_RADII = 10.0, (3.0, 5.5)  # m
WOOD_SIZE = 2.2  # tree pitches
TREE_CLEARANCE = 4.5  # m from a barrier or a building
SPRITE_STEP = 1.04  # from one size of a plant's picture to the next


class Landscape:
    def __init__(self, site: Site, theme: Theme) -> None:
        self._theme, self._light, rng = theme, palette.WHITE, site.rng
        self._tufts = from_xy(rng.uniform(0, TUFT_TILE, (TUFTS_PER_TILE, 2)))
        self._patches = Painting(list(_patches(site, theme)))
        self._features = _features(site, theme)
        self._trees = _plant_trees(site, theme)
        self._kinds = rng.integers(len(theme.plants), size=len(self._trees))
        sizes = np.array([plant.size for plant in theme.plants])
        self._radii = rng.uniform(*TREE_RADII, len(self._trees)) * sizes[self._kinds]

    def light(self, color: Color) -> None:
        self._light = color
        for painting in (self._patches, *self._features):
            painting.light(color)

    def draw_ground(self, surface: pygame.Surface, shot: Shot) -> None:
        clear(surface, palette.lit(self._theme.ground, self._light))
        self._patches.draw(surface, shot.lens)
        if shot.scale >= LEAST_TUFT_SCALE and self._theme.tufts:
            self._draw_tufts(surface, shot)
        for painting in self._features:
            painting.draw(surface, shot.lens)

    def draw_plants(self, surface: pygame.Surface, shot: Shot) -> None:
        seen = shot.sees(self._trees, 2 * self._radii)
        steps = np.log(np.maximum(2, self._radii[seen] * shot.scale)) // math.log(SPRITE_STEP)
        halves = (SPRITE_STEP**steps).round().astype(int)
        corners = to_xy(shot.to_screen(self._trees[seen]) - halves * (1 + 1j)).tolist()
        sprites = (
            plants.sprite(self._theme.plants[kind], 2 * half, self._light)
            for kind, half in zip(self._kinds[seen].tolist(), halves.tolist(), strict=True)
        )
        surface.fblits(zip(sprites, corners, strict=True))

    def _draw_tufts(self, surface: pygame.Surface, shot: Shot) -> None:
        reach = math.ceil(math.hypot(*shot.size) / 2 / shot.scale / TUFT_TILE)
        steps, colors = np.arange(-reach, reach + 1), self._theme.tufts
        home = complex(shot.center.real // TUFT_TILE, shot.center.imag // TUFT_TILE)
        tiles = TUFT_TILE * np.ravel(home + np.add.outer(steps, 1j * steps))
        places = np.add.outer(tiles, self._tufts)
        tile, tuft = shot.sees(places, TUFT_SIZE).nonzero()
        size = round(TUFT_SIZE * shot.scale)
        sprites = [_tuft(color, self._light, size) for color in colors]
        kinds, pixels = (tuft % len(colors)).tolist(), shot.pixels(places[tile, tuft])
        surface.fblits([(sprites[kind], pixel) for kind, pixel in zip(kinds, pixels, strict=True)])


def _blob(rng: np.random.Generator) -> Points:
    """A smooth outline that is nowhere farther than 1 from its middle."""
    angles = np.linspace(0, math.tau, 56, endpoint=False)
    waves = np.sin(np.outer([2, 3, 5], angles) + rng.uniform(0, math.tau, (3, 1)))
    return (0.72 + np.array([0.16, 0.08, 0.04]) @ waves) * np.exp(1j * angles)


def _patches(site: Site, theme: Theme) -> Iterator[Shape]:
    if not theme.patches:
        return
    for center in site.scatter(PATCH_PITCH, REACH):
        color = theme.patches[site.rng.integers(len(theme.patches))]
        outline = site.rng.uniform(*PATCH_RADII) * _blob(site.rng)
        yield Shape(center + stretched(outline, 1.5, 0.9) * (0.9 + 0.4j), color)


def _features(site: Site, theme: Theme) -> list[Painting]:
    match theme.setting:
        case "town":
            return town.paintings(site)
        case "city":
            shapes = city.blocks(site)
        case "airfield":
            shapes = floors.runway(site)
        case "hall":
            shapes = site.life_size(floors.hall(site, theme))
        case _:
            shapes = _lakes(site, theme)
    return [Painting(list(shapes))]


def _lakes(site: Site, theme: Theme) -> Iterator[Shape]:
    if theme.water is None:
        return
    for center in site.scatter(LAKE_PITCH, REACH):
        radius = min(LAKE_RADII[1], site.room(np.array([center])).item() - TREE_CLEARANCE)
        if radius > LAKE_RADII[0] and site.rng.random() < LAKE_SHARE:
            site.take(center, 0.85 * radius)
            outline = radius * _blob(site.rng)
            yield Shape(center + outline, palette.mix(theme.ground, theme.gravel, 0.6))
            for share, depth in ((0.92, 1.14), (0.8, 1.0), (0.5, 0.92)):
                yield Shape(center + share * outline, palette.shade(theme.water, depth))


def _plant_trees(site: Site, theme: Theme) -> Points:
    places = site.scatter(TREE_PITCH, REACH)
    cells = ((to_xy(places) - to_xy(places).min(axis=0)) / site.pitch_for(TREE_PITCH)).astype(int)
    noise = site.rng.normal(size=cells.max(axis=0) + 1)
    fertility = blurred(blurred(noise, WOOD_SIZE).T, WOOD_SIZE).T[*cells.T]
    places = places[fertility > np.quantile(fertility, 1 - theme.woods_share)]
    return places[site.room(places) > TREE_CLEARANCE]


@lru_cache(maxsize=256)
def _tuft(own_color: Color, light: Color, size: int) -> pygame.Surface:
    color = palette.lit(own_color, light)
    large = pygame.Surface((48, 48), pygame.SRCALPHA)
    large.fill((*color, 0))
    for tip in ((4, 14), (16, 2), (32, 4), (45, 18)):
        pygame.draw.polygon(large, color, [(17, 46), tip, (31, 46)])
    return pygame.transform.smoothscale(large, (size, size))
