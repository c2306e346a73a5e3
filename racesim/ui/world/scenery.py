"""Everything about a track that stands still."""

import zlib

import numpy as np
import pygame

from racesim.track.model import Track
from racesim.ui.draw.camera import Shot
from racesim.ui.draw.shapes import Painting, warm_up
from racesim.ui.world.greenery import Greenery
from racesim.ui.world.road_shapes import RoadShapes
from racesim.ui.world.trackside import Trackside

DECK_REACH = 44.0  # m either side of a crossover
DECK_APPROACH = 10.0  # m before a deck at which a car is drawn above it


class Scenery:
    def __init__(self, track: Track, cars: int) -> None:
        warm_up()
        self._track = track
        road_shapes = RoadShapes(track)
        # The same track always gets the same woods and stands.
        rng = np.random.default_rng(zlib.crc32(track.centerline.round().astype("<i8").tobytes()))
        self._trackside = Trackside(track, rng)
        self._greenery = Greenery(track, self._trackside.stands, rng)
        self._ground = Painting(road_shapes.ground(cars, self._trackside.shapes))
        span = np.arange(-DECK_REACH, DECK_REACH, track.spacing)
        self._decks = [
            Painting(road_shapes.deck(((upper + span) / track.spacing).round().astype(int)))
            for _, upper in track.bridges
        ]
        self._last_shot: Shot | None = None
        self._still: pygame.Surface | None = None

    def draw_ground(self, surface: pygame.Surface, shot: Shot) -> None:
        """While the camera stands still, as for the whole track, one drawing serves every frame."""
        camera_is_still, self._last_shot = shot == self._last_shot, shot
        if camera_is_still and self._still:
            surface.blit(self._still)
            return
        self._greenery.draw_meadow(surface, shot)
        self._ground.draw(surface, shot.lens)
        self._trackside.draw_specks(surface, shot)
        self._greenery.draw_trees(surface, shot)
        self._still = surface.copy() if camera_is_still else None

    def draw_decks(self, surface: pygame.Surface, shot: Shot) -> None:
        for deck in self._decks:
            deck.draw(surface, shot.lens)

    def is_on_deck(self, distance: float) -> bool:
        return any(
            abs(self._track.gap(distance, upper)) < DECK_REACH + DECK_APPROACH
            for _, upper in self._track.bridges
        )
