"""What the screens for a race and for its replay share."""

import pygame

from racesim.ui.broadcast.broadcast import Broadcast
from racesim.ui.draw.camera import Mode
from racesim.ui.platform.window import Window
from racesim.ui.screens.screen import Command, on
from racesim.ui.screens.viewer import Viewer

STATE_LINE, STATE_LINE_OVER_RESULTS = 112, 22  # from the top


class BroadcastScreen(Viewer):
    def __init__(self, window: Window, broadcast: Broadcast) -> None:
        super().__init__(window, broadcast.camera)
        self.broadcast = broadcast

    def own_commands(self) -> list[Command]:
        return [
            *super().own_commands(),
            Command("Tab", "Next car; with Shift, the one ahead", on(self._next_car, pygame.K_TAB)),
            Command("X", "Sound on and off", on(self._toggle_sound, pygame.K_x)),
        ]

    def present(self, race_seconds: float) -> None:
        """Draw, and sound the followed car while it runs at its true speed."""
        show = self.broadcast
        show.draw(self.window.surface, self.between, race_seconds)
        self.draw_state(STATE_LINE_OVER_RESULTS if show.feed.finished else STATE_LINE)
        hit = show.take_hardest_hit()
        if race_seconds and self.pace == 1 and not show.feed.finished:
            self.window.speaker.sound(show.views, show.followed, hit)

    def _next_car(self) -> None:
        self.broadcast.follow_next(-1 if pygame.key.get_mods() & pygame.KMOD_SHIFT else 1)
        if self.camera.mode is Mode.DIRECTOR:
            self.camera.mode = Mode.FOLLOW

    def _toggle_sound(self) -> None:
        player = self.window.player
        player.sound = not player.sound
        self.flash(f"Sound {'on' if player.sound else 'off'}")
