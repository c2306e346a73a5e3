"""What the mouse does in the editor: it drags points, pans, and draws."""

from contextlib import suppress
from statistics import mode

import numpy as np
import pygame

from racesim.editor import edits
from racesim.editor.design import Design
from racesim.editor.fitting import from_drawing
from racesim.editor.workbench import Workbench
from racesim.support.errors import InputError
from racesim.track.geometry import Points
from racesim.ui.draw.canvas import Canvas
from racesim.ui.screens.editor.drawing_board import DrawingBoard

REACH, LEAST_DRAG = 11, 4  # units from a point, and from where the button went down
WHEEL_ZOOM = 1.2


class Mouse:
    def __init__(self, bench: Workbench, board: DrawingBoard) -> None:
        self.draws, self.pixel = False, (0, 0)
        self.stroke: Points = np.zeros(0, complex)
        self.hovered: int | None = None
        self._bench, self._board = bench, board
        self._pressed_at: complex | None = None  # the place in the world
        self._held: tuple[Design, int] | None = None  # as it was before the drag, and the point
        self._before = bench.design
        self._is_stroking = self._has_moved = False

    @property
    def is_busy(self) -> bool:
        return self._held is not None or self._is_stroking

    def cancel(self) -> bool:
        """Give up a drag or a drawing. Returns whether there was one."""
        was_under_way = self.is_busy or self.draws
        if self._held:
            self._bench.preview(self._before)
        self.draws = self._is_stroking = False
        self._held, self._pressed_at, self.stroke = None, None, self.stroke[:0]
        return was_under_way

    def handle(self, event: pygame.Event, canvas: Canvas) -> None:
        self.pixel = getattr(event, "pos", self.pixel)
        place = self._board.place_of(self.pixel, canvas.surface.size)
        reach = canvas.unit / self._board.scale
        is_click = getattr(event, "button", pygame.BUTTON_WHEELUP) <= pygame.BUTTON_RIGHT
        misses = abs(self._bench.design.places - place)
        self.hovered = int(misses.argmin()) if misses.min() < REACH * reach else None
        if event.type == pygame.MOUSEWHEEL:
            self._board.zoom(WHEEL_ZOOM**event.y, place)
        elif event.type == pygame.MOUSEMOTION and self._pressed_at is not None:
            self._has_moved |= abs(place - self._pressed_at) > LEAST_DRAG * reach
            self._move(place, self._pressed_at)
        elif event.type == pygame.MOUSEBUTTONDOWN and is_click and not self.is_busy:
            self._pressed_at, self._has_moved, self._before = place, False, self._bench.design
            self._press(event.button, place, REACH * reach)
        elif event.type == pygame.MOUSEBUTTONUP and is_click and self._pressed_at is not None:
            self._release(event.button)

    def _press(self, button: int, place: complex, reach: float) -> None:
        bench, index = self._bench, self.hovered
        if button == pygame.BUTTON_LEFT and self.draws:
            self._is_stroking, self.stroke = True, np.array([place])
        elif button == pygame.BUTTON_RIGHT and index is not None and not self.draws:
            self._pressed_at = None
            bench.commit(edits.delete_points(bench.design, [index]))
        elif button == pygame.BUTTON_LEFT:
            distance, miss = bench.design.distance_near(place)
            there = bench.design.point_at(distance)
            if index is None and miss < max(reach, there.left, there.right):
                design, index = edits.add_point(bench.design, distance)
                bench.preview(design)
            if index is not None:
                bench.select(index, extends=bool(pygame.key.get_mods() & pygame.KMOD_SHIFT))
                self._held = bench.design, index

    def _move(self, place: complex, pressed_at: complex) -> None:
        if self._is_stroking:
            self.stroke = np.append(self.stroke, place)
        elif not self._held:
            self._board.center += pressed_at - place
        elif self._has_moved:
            design, index = self._held
            alone = bool(pygame.key.get_mods() & pygame.KMOD_ALT)
            target = design.places[index] + place - pressed_at
            with suppress(InputError):  # it stays at the last place that it could have
                self._bench.preview(edits.drag(design, index, target, alone))

    def _release(self, button: int) -> None:
        bench, stroke = self._bench, self.stroke
        was_held, was_stroking = self._held, self._is_stroking
        self._pressed_at, self._held, self._is_stroking, self.stroke = None, None, False, stroke[:0]
        if was_stroking:
            width = float(np.median(bench.design.line.widths.sum(axis=1)))
            drawn = edits.with_points(bench.design, from_drawing(stroke, width))
            surface, edge = mode((each.surface, each.edge) for each in bench.design.points)
            everywhere = range(len(drawn.points))
            bench.begin_another(edits.set_ground(drawn, everywhere, surface=surface, edge=edge))
            self.draws = False
        elif was_held:
            bench.commit()
        elif button == pygame.BUTTON_LEFT and not self._has_moved:
            bench.selection = []
