"""The world without any panels: scenery, cars, and what they throw up and leave behind."""

from collections.abc import Sequence

import pygame

from racesim.game.looks import Livery
from racesim.track.model import Track
from racesim.track.themes import ThemeName
from racesim.ui.draw import palette
from racesim.ui.draw.camera import Shot
from racesim.ui.world.cars import Figure, draw_car, draw_headlights
from racesim.ui.world.crews import draw_pit_crews
from racesim.ui.world.effects import Effects
from racesim.ui.world.gantry import Gantry
from racesim.ui.world.rain import draw_rain
from racesim.ui.world.scenery import Scenery
from racesim.ui.world.themes import THEMES


class World:
    def __init__(
        self, track: Track, liveries: Sequence[Livery], theme: ThemeName = "parkland"
    ) -> None:
        self.track, self._theme = track, THEMES[theme]
        self.effects = Effects(self._theme)
        paints = [palette.paint(each.color) for each in liveries]
        self._scenery = Scenery(track, self._theme, paints)
        self._gantry = Gantry(track)

    def draw_ground(self, surface: pygame.Surface, shot: Shot, wetness: float = 0.0) -> None:
        self._scenery.draw_ground(surface, shot, wetness)
        self.effects.draw_marks(surface, shot)

    def draw_cars(
        self, surface: pygame.Surface, shot: Shot, figures: list[Figure], time: float
    ) -> None:
        """The later ones on top, and those on a bridge over those below it."""
        on_deck = [self._scenery.is_on_deck(each.view.distance) for each in figures]
        if self._theme.is_city:
            draw_headlights(surface, shot, figures)
        self.effects.draw_puffs(surface, shot, time)
        for level in (False, True):
            if level:
                self._scenery.draw_decks(surface, shot)
            for figure, is_on_deck in zip(figures, on_deck, strict=True):
                if is_on_deck == level:
                    draw_car(surface, shot, figure)
        draw_pit_crews(surface, shot, figures)
        self._scenery.marshals.draw_flags(surface, shot, [each.view for each in figures])
        self.effects.draw_sparks(surface, shot, time)
        self._gantry.draw(surface, shot, time)
        if wetness := figures[0].view.wetness:
            draw_rain(surface, wetness, time)
