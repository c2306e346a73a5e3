"""The picture of a learning environment, as an array or in a window."""

import numpy as np
import pygame

from racesim.drivers.view import View
from racesim.sim.records import Array
from racesim.ui.draw import theme
from racesim.ui.draw.camera import Camera, Mode
from racesim.ui.draw.canvas import Canvas
from racesim.ui.hud import panels
from racesim.ui.platform.window import Window, WindowClosed
from racesim.ui.world.stage import Stage, figure

SIZE = (800, 496)  # multiples of 16, as video encoders like


class Monitor:
    def __init__(self, in_window: bool) -> None:
        self._window = Window() if in_window else None
        self._surface = None if in_window else pygame.Surface(SIZE, depth=32)
        self._stage: Stage | None = None

    def show(self, views: list[View], followed: int, seconds: float) -> Array | None:
        """A window keeps to real time. Once someone has closed it, the agent goes on unseen."""
        if self._surface:
            self._draw(self._surface, views, followed)
            return np.ascontiguousarray(pygame.surfarray.array3d(self._surface).swapaxes(0, 1))
        if self._window:
            if self._window.is_lost:
                self._window.close()  # first, for the new one may be given its address
                self._window = Window()
            try:
                self._window.events()
                self._draw(self._window.surface, views, followed)
                self._window.show(1 / seconds)
            except WindowClosed:
                self.close()
        return None

    def close(self) -> None:
        if self._window:
            self._window.close()
            self._window = None

    def _draw(self, surface: pygame.Surface, views: list[View], followed: int) -> None:
        """The camera has no memory, so the same state always gives the same picture."""
        track, canvas = views[0].track, Canvas(surface)
        if not self._stage or self._stage.track is not track:
            self._stage = Stage(track, len(views))
        figures = [figure(view, view, 1, theme.livery(index)) for index, view in enumerate(views)]
        star = figures[followed]
        shot = Camera(Mode.CHASE).shoot(star.view, star.pose[0], surface.size, 0.0)
        self._stage.draw_ground(surface, shot)
        self._stage.draw_cars(surface, shot, figures, 0.0)
        panels.draw_instruments(canvas, star.view, "agent", star.paint)
        panels.draw_map(canvas, figures, star)
