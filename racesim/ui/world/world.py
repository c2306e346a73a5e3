"""The world without any panels: scenery, cars, and what they throw up and leave behind."""

from collections.abc import Sequence

import pygame

from racesim.drivers.view import View
from racesim.game.looks import Livery
from racesim.rules.events import Event
from racesim.track.themes import ThemeName
from racesim.ui.draw import palette
from racesim.ui.draw.camera import Shot
from racesim.ui.world.cars import draw_car, draw_headlights
from racesim.ui.world.crews import draw_pit_crews
from racesim.ui.world.effects import Effects
from racesim.ui.world.figures import Figure
from racesim.ui.world.gantry import Gantry
from racesim.ui.world.obstacles import draw_obstacle
from racesim.ui.world.rain import draw_rain
from racesim.ui.world.scenery import Scenery
from racesim.ui.world.streaks import draw_wakes
from racesim.ui.world.themes import THEMES


class World:
    def __init__(
        self, true_view: View, liveries: Sequence[Livery], theme: ThemeName | None = None
    ) -> None:
        """For the race of that view. All else that it is given is at full size."""
        self.track = track = true_view.track
        self._theme = THEMES[theme or dict(track.recipe).get("theme") or "parkland"]
        self.effects = Effects(self._theme)
        paints = [palette.paint(each.color) for each in liveries]
        self._scenery = Scenery(track, self._theme, true_view.size, paints)
        self._gantry = Gantry(self._scenery.site.track)

    def observe(self, views: list[View], events: Sequence[Event]) -> None:
        """Call this after every step."""
        self.effects.observe(views)
        for event in events:
            if event.kind == "cone":
                self._scenery.cones.knock_over(views[event.car])

    def clear(self) -> None:
        self.effects.clear()
        self._scenery.cones.clear()

    def draw_ground(
        self, surface: pygame.Surface, shot: Shot, time: float, wetness: float = 0.0
    ) -> None:
        """With the dust on it, which must not hide the arrows that a driver follows."""
        self._scenery.draw_ground(surface, shot, wetness)
        self._scenery.crowd.draw(surface, self._scenery.site.shot(shot).lens, time)
        self.effects.draw_marks(surface, shot)
        self.effects.draw_puffs(surface, shot, time)

    def draw_cars(
        self, surface: pygame.Surface, shot: Shot, figures: list[Figure], time: float
    ) -> None:
        """The later ones on top, but for wrecks; and those on a bridge over those below it."""
        layered = sorted(figures, key=lambda each: not each.is_wreck)
        on_site = self._scenery.site.shot(shot)
        on_deck = [self._scenery.is_on_deck(each.view.distance) for each in layered]
        if self._theme.setting == "city":
            draw_headlights(surface, shot, figures)
        draw_wakes(surface, shot, figures)
        for level in (False, True):
            if level:
                self._scenery.draw_decks(surface, on_site)
            for box in figures[0].view._frame.obstacles:
                if self._scenery.is_on_deck(box.distance) == level:
                    draw_obstacle(surface, shot, box)
            for figure, is_on_deck in zip(layered, on_deck, strict=True):
                if is_on_deck == level:
                    draw_car(surface, shot, figure)
        self._scenery.cones.draw(surface, on_site, time)
        draw_pit_crews(surface, shot, figures)
        self._scenery.marshals.draw_flags(surface, on_site, [each.view for each in figures])
        self.effects.draw_sparks(surface, shot, time)
        self._scenery.overhead.draw(surface, on_site.lens)
        self._gantry.draw(surface, on_site, time)
        if (wetness := figures[0].view.wetness) and self._theme.setting != "hall":
            draw_rain(surface, wetness, time)
