"""Everything about a track that stands still."""

from collections.abc import Sequence

import pygame

from racesim.jit.workshop import compile_expected
from racesim.track.layers import DECK_REACH
from racesim.track.model import Track
from racesim.ui.draw import palette
from racesim.ui.draw.camera import Shot
from racesim.ui.draw.palette import Color
from racesim.ui.draw.shapes import Painting, expect_kernels
from racesim.ui.world import rain
from racesim.ui.world.cones import Cones
from racesim.ui.world.crews import Marshals
from racesim.ui.world.crowds import Crowd, gather_at_corners
from racesim.ui.world.furniture import BrakingBoards, Floodlights
from racesim.ui.world.landmarks import Landmarks
from racesim.ui.world.landscape import Landscape
from racesim.ui.world.road_shapes import RoadShapes
from racesim.ui.world.site import Site
from racesim.ui.world.themes import Theme
from racesim.ui.world.trackside import Trackside

DECK_APPROACH = 10.0  # m before a deck at which a car is drawn above it


class Scenery:
    def __init__(
        self, track: Track, theme: Theme, size: float = 1.0, paints: Sequence[Color] = ()
    ) -> None:
        """For a race of some `size`, seen at full size. `paints` are its cars', in grid order."""
        expect_kernels()
        compile_expected()  # now, and not in the middle of the first frame
        self.site = site = Site(track, size)
        self.cones, self._theme = Cones(site), theme
        road_shapes = RoadShapes(site, theme)
        # Each takes its ground from what those before it have left.
        landmarks = Landmarks(site, theme)
        trackside = Trackside(site, theme)
        self.marshals = Marshals(site, on_duty=theme.has_spectators and not track.walls)
        picnics = list(gather_at_corners(site)) if theme.setting != "hall" else []
        self._landscape = Landscape(site, theme)
        self.crowd = Crowd(site)
        ground = road_shapes.ground(paints, landmarks.shapes + trackside.shapes + picnics)
        self._ground, self._specks = Painting(ground + self.marshals.shapes), trackside.specks
        self._puddles, self._boards = rain.puddles(site), BrakingBoards(site)
        self._floodlights = Floodlights(site) if theme.setting == "city" else None
        self.overhead = Painting(landmarks.overhead)
        self._decks = [Painting(road_shapes.deck(each)) for each in site.layers.bridges()]
        self._sky: Color | None = None
        self._last_sight: tuple[Shot, Color] | None = None
        self._still: pygame.Surface | None = None

    def draw_ground(self, surface: pygame.Surface, shot: Shot, wetness: float = 0.0) -> None:
        """While the camera stands still, as for the whole track, one drawing serves every frame."""
        sky, shot = rain.light_under_rain(wetness), self.site.shot(shot)
        is_still = (shot, sky) == self._last_sight
        self._last_sight = shot, sky
        if is_still and self._still:
            surface.blit(self._still)
            return
        if sky != self._sky:
            self._light(sky)
        self._landscape.draw_ground(surface, shot)
        self._ground.draw(surface, shot.lens)
        self._specks.draw(surface, shot.lens)
        if wetness:
            self._puddles.draw(surface, shot.lens, wetness)
        self._landscape.draw_plants(surface, shot)
        if self._floodlights:
            self._floodlights.draw(surface, shot)
        self._boards.draw(surface, shot)
        self._still = surface.copy() if is_still else None

    def draw_decks(self, surface: pygame.Surface, on_site: Shot) -> None:
        for deck in self._decks:
            deck.draw(surface, on_site.lens)

    def draw(self, surface: pygame.Surface, shot: Shot) -> None:
        """With no cars on it."""
        self.draw_ground(surface, shot)
        self.draw_decks(surface, on_site := self.site.shot(shot))
        self.crowd.draw(surface, on_site.lens)
        self.cones.draw(surface, on_site)
        self.overhead.draw(surface, on_site.lens)

    def is_on_deck(self, distance: float) -> bool:
        track, distance = self.site.track, self.site.from_race(distance)
        reach = DECK_REACH + DECK_APPROACH
        return any(abs(track.gap(distance, upper)) < reach for _, upper in track.bridges)

    def _light(self, sky: Color) -> None:
        self._sky = sky
        self._landscape.light(sky)
        light = palette.lit(self._theme.light, sky)
        self.crowd.light(light)
        for painting in (self._ground, self._specks, self.overhead, *self._decks):
            painting.light(light)
