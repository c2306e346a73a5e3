"""What is really drawn on the window, and whether all its text can be read.

It knows nothing of the layout: it notes each blit of a line of text or a panel, and at the end of
the frame compares the pixels under each line with those that were there just after it was drawn.
"""

import cmath
from itertools import combinations
from typing import NamedTuple

import pygame
import shapely

from racesim.support.text import printable
from racesim.ui.draw import palette
from racesim.ui.draw.canvas import Canvas
from racesim.ui.world.world import World

FAINTEST_INK = 64  # of 255


class Line(NamedTuple):
    meant: str
    drawn: str
    ink: pygame.Rect
    pixels: bytes


class Page(pygame.Surface):
    """A surface that remembers what is on it. Parts of it report to the whole."""

    def begin(self):
        self.lines, self.panels, self.cars, self.faults = [], [], [], []
        return self

    def blit(self, source, *place, **more):
        if is_layer := hasattr(source, "lines"):
            self.get_abs_parent().take_layer(source, place[0], self.get_abs_offset())
        if not more and place:
            Page.last_blit = source, pygame.Rect(tuple(place[0])[:2], source.size)
        drawn = super().blit(source, *place, **more)
        if is_layer:
            self.get_abs_parent().note_pixels()
        return drawn

    def take_layer(self, layer, place, offset):
        shift = place[0] + offset[0], place[1] + offset[1]
        self.faults += layer.find_faults()
        self.panels += [each.move(shift) for each in layer.panels]
        self.lines += [it._replace(ink=it.ink.move(shift), pixels=None) for it in layer.lines]

    def note_pixels(self):
        for index, line in enumerate(self.lines):
            if line.pixels is None:
                self.lines[index] = line._replace(pixels=self.pixels_in(line.ink))

    def pixels_in(self, rect):
        part = rect.clip(self.get_rect())
        return pygame.image.tobytes(self.subsurface(part), "RGBA") if part else b""

    def find_faults(self):
        faults, inks = list(self.faults), [line.ink for line in self.lines]
        for line in self.lines:
            touched = [self.panels[each] for each in line.ink.collidelistall(self.panels)]
            if not self.get_rect().contains(line.ink):
                faults.append(f"{line.meant!r} is not inside the window")
            elif line.drawn != line.meant:
                faults.append(f"{line.meant!r} is cut short")
            elif self.pixels_in(line.ink) != line.pixels:
                faults.append(f"{line.meant!r} is covered")
            elif len(line.ink.collidelistall(inks)) > 1:
                faults.append(f"{line.meant!r} touches other text")
            elif not all(panel.contains(line.ink) for panel in touched):
                faults.append(f"{line.meant!r} sticks out of its panel")
        for one, other in combinations(self.panels, 2):
            if one.colliderect(other) and not one.contains(other):
                faults.append(f"{self.name_of(other)} lies over {self.name_of(one)}")
        return faults

    def faults_over_car(self, picture, car):
        """`picture` counts those of the world in this frame, and `car` the cars in that."""
        shot, figures, offset = self.cars[picture]
        outline = _outline(shot, figures[car], offset)
        return [
            f"{self.name_of(rect)} covers the car"
            for rect in [*self.panels, *(line.ink for line in self.lines)]
            if outline.intersects(shapely.box(*rect.topleft, *rect.bottomright))
        ]

    def name_of(self, rect):
        return next((repr(it.meant) for it in self.lines if rect.contains(it.ink)), f"{rect}")


def watch_the_drawing(monkeypatch):
    """From now on, a `Page` is told of what is drawn on it."""
    _watch_text(monkeypatch)
    panel, dim, draw_cars = Canvas.panel, Canvas.dim, World.draw_cars

    def noted_panel(canvas, *looks):
        panel(canvas, *looks)
        if page := _page_of(canvas.surface):
            page.panels.append(Page.last_blit[1].move(canvas.surface.get_abs_offset()))

    def noted_dim(canvas):
        """What has been dimmed is only the background of what comes."""
        dim(canvas)
        _page_of(canvas.surface).begin()

    def layer(canvas, *size):
        pixels = canvas.pixels(pygame.FRect((0, 0), size)).size
        return Canvas(Page(pixels, pygame.SRCALPHA).begin(), canvas.unit)

    def noted_cars(world, surface, shot, figures, time):
        draw_cars(world, surface, shot, figures, time)
        if page := _page_of(surface):
            page.cars.append((shot, figures, complex(*surface.get_abs_offset())))

    monkeypatch.setattr(Canvas, "panel", noted_panel)
    monkeypatch.setattr(Canvas, "dim", noted_dim)
    monkeypatch.setattr(Canvas, "layer", layer)
    monkeypatch.setattr(World, "draw_cars", noted_cars)


def _watch_text(monkeypatch):
    text, lettering, lettered = Canvas.text, palette.lettering, [""]

    def noted_lettering(words, *looks):
        lettered[0] = words
        return lettering(words, *looks)

    def noted_text(canvas, words, *looks, **place):
        text(canvas, words, *looks, **place)
        if (page := _page_of(canvas.surface)) and words.strip():
            letters, rect = Page.last_blit
            ink = letters.get_bounding_rect(FAINTEST_INK).move(rect.topleft)
            ink.move_ip(canvas.surface.get_abs_offset())
            page.lines.append(Line(printable(words), lettered[0], ink, page.pixels_in(ink)))

    monkeypatch.setattr(palette, "lettering", noted_lettering)
    monkeypatch.setattr(Canvas, "text", noted_text)


def _page_of(surface):
    whole = surface.get_abs_parent()
    return whole if isinstance(whole, Page) else None


def _outline(shot, figure, offset):
    car, (place, yaw) = figure.view.car, figure.pose
    signs = (1, 1), (1, -1), (-1, -1), (-1, 1)
    corners = (complex(x * car.length, y * car.width) / 2 for x, y in signs)
    pixels = (shot.to_screen(place + each * cmath.rect(1, yaw)) + offset for each in corners)
    return shapely.Polygon([(each.real, each.imag) for each in pixels])
