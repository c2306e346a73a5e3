"""What the screens for a race and for its replay share."""

import pygame

from racesim.ui.broadcast.broadcast import Broadcast
from racesim.ui.draw.camera import Mode
from racesim.ui.draw.canvas import Canvas
from racesim.ui.platform.window import Window
from racesim.ui.screens.screen import Command, Result, on
from racesim.ui.screens.viewer import Viewer


class BroadcastScreen(Viewer[Result]):
    def __init__(self, window: Window, broadcast: Broadcast) -> None:
        super().__init__(window, [each.camera for each in broadcast.viewpoints])
        self.broadcast = broadcast

    def own_commands(self) -> list[Command]:
        return [
            *super().own_commands(),
            self.tab_command(),
            Command("X", "Sound on and off", on(self._toggle_sound, pygame.K_x)),
        ]

    def tab_command(self) -> Command:
        return Command("Tab, a click", "Follow another car", on(self._next_car, pygame.K_TAB))

    def handle(self, event: pygame.Event) -> None:
        super().handle(event)
        show = self.broadcast
        if event.type == pygame.MOUSEBUTTONDOWN and event.button == pygame.BUTTON_LEFT:
            if show.feed.finished:
                show.page += 1
            elif (car := show.car_at(Canvas(self.window.surface), event.pos)) is not None:
                self._follow(car)
        elif event.type == pygame.KEYDOWN and show.feed.finished:
            show.page += (event.key == pygame.K_DOWN) - (event.key == pygame.K_UP)

    def present(self, race_seconds: float) -> None:
        """Draw, and sound the followed car while it runs at its true speed."""
        show = self.broadcast
        show.shakes = self.window.player.shake
        show.draw(self.window.surface, self.between, race_seconds, self.state())
        hit = show.take_hardest_hit()
        if race_seconds and self.pace == 1 and not self.paused and not show.feed.finished:
            self.window.speaker.sound(show.figures[: len(show.views)], show.followed, hit)

    def _next_car(self) -> None:
        places = -1 if pygame.key.get_mods() & pygame.KMOD_SHIFT else 1
        self._follow(self.broadcast.car_behind(places))

    def _follow(self, car: int) -> None:
        if self.broadcast.camera.mode is Mode.DIRECTOR:
            self.broadcast.camera.mode = Mode.FOLLOW
        self.broadcast.follow(car)

    def _toggle_sound(self) -> None:
        player = self.window.player
        player.sound = not player.sound
        self.flash(f"Sound {'on' if player.sound else 'off'}")
