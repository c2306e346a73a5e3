"""The window itself: its frames, its devices, and knowing when to close."""

import os
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import Future
from contextlib import contextmanager, suppress
from typing import TypeVar

import pygame

from racesim.game.preferences import Preferences
from racesim.game.settings import Settings
from racesim.support import interrupts
from racesim.track.options import TrackOptions
from racesim.ui.audio.speaker import Speaker
from racesim.ui.draw.canvas import Canvas
from racesim.ui.draw.shapes import expect_kernels
from racesim.ui.hud.splash import Splash
from racesim.ui.platform.gamepads import Gamepads
from racesim.ui.platform.keyboard import Keyboard, as_command

Result = TypeVar("Result")

FRAME_RATE = 60
LONGEST_FRAME = 0.1  # s: after a longer stall, time is dropped and not caught up
QUICK_WORK = 0.4  # s that are not worth a splash screen
DESKTOP_SHARE = 0.8  # of its width and height that a new window takes
LEAST_SIZE = (640, 400)
MOUSE_EVENTS = (pygame.MOUSEMOTION, pygame.MOUSEBUTTONDOWN, pygame.MOUSEBUTTONUP)
INVISIBLE_DRIVERS = ("offscreen", "dummy")  # SDL falls back on these when there is no screen


class WindowClosed(BaseException):
    """Someone closed the window. Like Ctrl-C, this unwinds whatever was showing."""


def has_display() -> bool:
    try:
        pygame.display.init()
    except pygame.error:
        return False
    driver = pygame.display.get_driver()
    return driver not in INVISIBLE_DRIVERS or driver == os.environ.get("SDL_VIDEODRIVER")


class Window:
    def __init__(self, preferences: Preferences | None = None) -> None:
        """Without `preferences` it has the defaults, and saves none."""
        pygame.display.init()
        self.preferences = preferences or Preferences(Settings())
        self.player, self.profiles = self.preferences.player, self.preferences.profiles
        self.keyboard, self.gamepads, self.speaker = Keyboard(), Gamepads(), Speaker(self.player)
        size = [round(side * DESKTOP_SHARE) for side in pygame.display.get_desktop_sizes()[0]]
        self._window = pygame.Window("racesim", size, resizable=True, allow_high_dpi=True)
        self._window.minimum_size = LEAST_SIZE
        self._clock = pygame.Clock()
        self._backing = pygame.Surface((0, 0))
        self._is_fullscreen = False
        self._put_off: list[pygame.Event] = []
        self.fit_screen()
        self.keyboard.take_text(False)
        expect_kernels()

    @property
    def surface(self) -> pygame.Surface:
        """What to draw on. It has 32 bits to a pixel even if the screen has not."""
        screen = self._window.get_surface()
        if screen.get_bytesize() == 4:
            return screen
        if self._backing.size != screen.size:
            self._backing = pygame.Surface(screen.size, depth=32)
        return self._backing

    @property
    def is_lost(self) -> bool:
        """Whether other code has shut pygame down, which takes every window with it."""
        try:
            self._window.get_surface()
        except pygame.error:
            return True
        return False

    def set_title(self, title: str) -> None:
        self._window.title = f"racesim · {title}"

    def toggle_fullscreen(self) -> None:
        self.player.fullscreen = not self.player.fullscreen
        self.fit_screen()

    def fit_screen(self) -> None:
        """Fill the screen or not, as the player has it."""
        if self.player.fullscreen and not self._is_fullscreen:
            self._window.set_fullscreen(desktop=True)
        elif self._is_fullscreen and not self.player.fullscreen:
            self._window.set_windowed()
        self._is_fullscreen = self.player.fullscreen

    def events(self, escape_closes: bool = True) -> list[pygame.Event]:
        interrupts.check()
        events = [self.gamepads.handle(as_command(event)) for event in pygame.event.get()]
        for event in events:
            self.keyboard.handle(event)
            if event.type in MOUSE_EVENTS:  # on a dense screen, they come in points and not pixels
                density = self.surface.width / self._window.size[0]
                event.pos = round(event.pos[0] * density), round(event.pos[1] * density)
            escape = event.type == pygame.KEYDOWN and event.key == pygame.K_ESCAPE
            if (escape and escape_closes) or event.type in (pygame.QUIT, pygame.WINDOWCLOSE):
                raise WindowClosed
        put_off, self._put_off = self._put_off, []
        return put_off + events

    def show(self, rate: float = FRAME_RATE) -> float:
        """Put the frame on the screen and wait for the next. Returns the seconds that passed."""
        if self.surface is self._backing:
            self._window.get_surface().blit(self._backing)
        self._window.flip()
        return min(LONGEST_FRAME, self._clock.tick(rate) / 1000)

    def wait_for(
        self, work: Callable[[], Result], doing: str, where: TrackOptions | None = None
    ) -> Result:
        """Do slow work behind a splash screen that can still be moved and closed.

        Keys and clicks until it is done are dropped: they were not meant for the next screen.
        """
        outcome: Future[Result] = Future()

        def run() -> None:
            try:
                outcome.set_result(work())
            except BaseException as error:
                outcome.set_exception(error)

        splash = Splash(doing, where)
        worker = threading.Thread(target=run, daemon=True)
        worker.start()
        worker.join(QUICK_WORK)
        while worker.is_alive():
            self._drop_presses()
            splash.draw(Canvas(self.surface))
            self.show()
            worker.join(LONGEST_FRAME)
        self._drop_presses()
        return outcome.result()

    def _drop_presses(self) -> None:
        """A file that is dropped on the window waits for the next screen."""
        events = self.events(escape_closes=False)
        self._put_off = [event for event in events if event.type == pygame.DROPFILE]

    def close(self) -> None:
        self.speaker.close()
        self.gamepads.close()
        self._window.destroy()
        with suppress(pygame.error):  # other code may have shut pygame down
            pygame.event.clear()  # or the next window would take this one's last events for its own


@contextmanager
def open_window(preferences: Preferences) -> Iterator[Window]:
    """A window for the length of a block, which ends quietly if someone closes it."""
    window = Window(preferences)
    try:
        with suppress(WindowClosed):
            yield window
    finally:
        window.close()
        preferences.save()
