"""The picture of a learning environment, as an array or in a window."""

import numpy as np
import pygame

from racesim.drivers.view import View
from racesim.game.engineer import Engineer
from racesim.game.looks import hand_out_liveries
from racesim.jit.records import Array
from racesim.ui.draw.camera import Camera, Mode, Subject
from racesim.ui.draw.canvas import Canvas
from racesim.ui.hud.instruments import CarFacts, draw_instruments
from racesim.ui.hud.minimap import draw_minimap
from racesim.ui.hud.space import Space
from racesim.ui.platform.window import Window, WindowClosed
from racesim.ui.world.figures import figure
from racesim.ui.world.world import World

SIZE = (800, 496)  # multiples of 16, as video encoders like
AFTER_THE_START = 60.0  # s: an episode has no start lights


class Monitor:
    def __init__(self, in_window: bool) -> None:
        self._window = Window() if in_window else None
        self._surface = None if in_window else pygame.Surface(SIZE, depth=32)
        self._world: World | None = None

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
        track, space = views[0].track, Space(Canvas(surface))
        liveries = hand_out_liveries(len(views))
        if not self._world or self._world.track is not track:
            self._world = World(views[0], liveries)
        figures = [figure(view, view, 1, each) for view, each in zip(views, liveries, strict=True)]
        star = figures[followed]
        shot = Camera(Mode.CHASE).shoot(Subject(star.view, star.pose[0]), surface.size, 0.0)
        self._world.draw_ground(surface, shot, AFTER_THE_START)
        self._world.draw_cars(surface, shot, figures, AFTER_THE_START)
        draw_instruments(
            space, star, CarFacts("agent", liveries[followed], Engineer(star.true_view))
        )
        draw_minimap(space, figures, [star])
