"""Looking at tracks without racing: one circuit, or a show of pictures."""

from collections.abc import Callable, Sequence

import pygame
from PIL import Image

from racesim.track import plan
from racesim.track.model import Track
from racesim.track.themes import theme_for
from racesim.ui.draw.camera import whole_track
from racesim.ui.draw.canvas import Canvas
from racesim.ui.hud import cards
from racesim.ui.hud.space import Space, frame
from racesim.ui.platform.window import Window
from racesim.ui.world.scenery import Scenery
from racesim.ui.world.themes import THEMES

SLIDE_TIME = 1.4  # s
FILL = (0.92, 0.78)
SLIDE_KEYS = {pygame.K_LEFT: -1, pygame.K_RIGHT: 1, pygame.K_SPACE: 1}

Slide = Callable[[tuple[int, int]], Image.Image]  # draws itself to fit a size


def show_track(window: Window, track: Track) -> None:
    scenery = Scenery(track, THEMES[theme_for(track.name, dict(track.recipe))])
    while True:
        window.events()
        scenery.draw(window.surface, whole_track(track, window.surface.size, FILL))
        canvas = Canvas(window.surface)
        cards.draw_banner(Space(canvas, frame(canvas)).top, f"{track.name} · {plan.caption(track)}")
        window.show()


def show_slides(window: Window, slides: Sequence[Slide]) -> None:
    """Play the slides once, by the clock until an arrow key takes over, and stay on the last."""
    place, is_playing = 0.0, True
    drawn, picture = None, window.surface
    while True:
        for event in window.events():
            if event.type == pygame.KEYDOWN and event.key in SLIDE_KEYS:
                place, is_playing = (int(place) + SLIDE_KEYS[event.key]) % len(slides), False
        wanted = int(place), window.surface.size
        if drawn != wanted:
            drawn = wanted
            image = slides[int(place)](window.surface.size)
            picture = pygame.image.frombytes(image.tobytes(), image.size, "RGB")
        window.surface.fill(plan.PAPER)
        window.surface.blit(picture, picture.get_rect(center=window.surface.get_rect().center))
        if len(slides) > 1:
            canvas = Canvas(window.surface)
            hint_place = (canvas.box.right - 16, canvas.box.bottom - 18)
            canvas.text("Left and right step · Esc quits", 15, midright=hint_place)
        seconds = window.show()
        if is_playing:
            place = min(place + seconds / SLIDE_TIME, len(slides) - 1)
