"""Watching evolution: a recent generation drives, while later ones are bred out of sight."""

import math

import pygame

from racesim.evolve.background import Background
from racesim.game.request import Role
from racesim.support.text import counted
from racesim.ui.broadcast.generation import ShownGeneration
from racesim.ui.draw import palette
from racesim.ui.draw.camera import Camera, Mode, Subject
from racesim.ui.draw.canvas import Box, Canvas
from racesim.ui.hud import cards
from racesim.ui.hud.minimap import draw_minimap
from racesim.ui.hud.panels import PADDING
from racesim.ui.hud.space import MARGIN, Space, between_columns
from racesim.ui.hud.splash import Splash
from racesim.ui.hud.training_charts import draw_history
from racesim.ui.platform.window import Window
from racesim.ui.screens.screen import Command, on
from racesim.ui.screens.viewer import Viewer
from racesim.ui.world.cars import room_of

SIDEBAR, BRAIN_HEIGHT = 330, 270
LONGEST_SHOWING = 20.0  # s of race time, while there is a later generation to show
GLIDE_TIME = 0.5  # s of race time in which the camera goes over to a new leader
HINT = "N newest · R race the champion · J race it yourself"


class TrainingScreen(Viewer[Role]):
    """It ends with what someone wants to do in a race of the champion's."""

    usual_pace = 2.0

    def __init__(self, window: Window, background: Background) -> None:
        self.camera = Camera(Mode.FOLLOW)
        super().__init__(window, [self.camera])
        self.shown: ShownGeneration | None = None
        self._background = background
        self._leader, self._lag, self._place = 0, 0j, 0j

    def own_commands(self) -> list[Command]:
        return [
            Command("N", "The newest generation", on(self._show_newest, pygame.K_n)),
            Command(
                "R", "The champion races the built-in drivers", self.exit_key("watch", pygame.K_r)
            ),
            Command("J", "It races you", self.exit_key("race", pygame.K_j)),
            *super().own_commands(),
        ]

    def play(self, seconds: float) -> None:
        self._move_on()
        if self.shown is None:
            Splash("Breeding the first generation").draw(Canvas(self.window.surface))
            return
        race_seconds = self.race_seconds(seconds)
        for _ in self.due_steps(race_seconds):
            self.shown.step()
        self._draw(self.shown, race_seconds)

    def _move_on(self) -> None:
        shown = self.shown
        number = shown.generation.number if shown else 0
        generation = self._background.after(number)
        if generation is None:
            return
        is_stale = shown and generation.number > number and shown.time > LONGEST_SHOWING
        if shown is None or shown.is_over or is_stale:
            self._begin(ShownGeneration(self._background.evolution, generation))

    def _show_newest(self) -> None:
        if newest := self._background.newest:
            self._begin(ShownGeneration(self._background.evolution, newest))

    def _begin(self, shown: ShownGeneration) -> None:
        self.shown, self._leader, self._lag = shown, shown.leader, 0j
        self.camera.cut()

    def _draw(self, shown: ShownGeneration, race_seconds: float) -> None:
        canvas = Canvas(self.window.surface)
        sidebar = Box(canvas.box.right - SIDEBAR, 0, SIDEBAR, canvas.box.height)
        stage_size = canvas.pixels(sidebar).left, canvas.surface.height
        figures = shown.figures(self.between)
        star = figures[-1]
        if shown.leader != self._leader:
            self._leader, self._lag = shown.leader, self._place - star.pose[0]
        self._lag *= math.exp(-race_seconds / GLIDE_TIME)
        self._place = star.pose[0] + self._lag
        middle = between_columns(canvas)
        middle.width = sidebar.left - MARGIN - middle.left
        seconds = star.camera_time(race_seconds)
        shot = self.camera.shoot(Subject(star.view, self._place), stage_size, seconds)
        aim = star._replace(pose=(self._place, 0.0))  # which glides over to a new leader
        shot = shot.keeping(room_of(shot, aim), canvas.pixels(middle))
        shown.draw_world(canvas.surface, shot, figures)

        space = Space(canvas, middle)
        space.cars.append(canvas.units(room_of(shot, star)))
        draw_minimap(space, figures, [star])
        self._draw_status(space, shown)
        self._draw_sidebar(canvas, sidebar, shown)
        cards.draw_banner(space.bottom, HINT)
        if state := self.state():
            cards.draw_banner(space.top, state, palette.ACCENT)

    def _draw_status(self, space: Space, shown: ShownGeneration) -> None:
        canvas, box = space.canvas, space.corner("topleft", 104)
        left = box.left + PADDING
        canvas.panel(box)
        canvas.text("WATCHING GENERATION", 13, palette.FAINT_TEXT, midleft=(left, box.top + 17))
        number = str(shown.generation.number)
        canvas.text(number, 46, palette.ACCENT, bold=True, midleft=(left, box.top + 48))
        left_in = f"{counted(shown.driving, 'car')} driving" if shown.driving else "All are out"
        canvas.text(left_in, 17, midleft=(left, box.top + 85))

    def _draw_sidebar(self, canvas: Canvas, box: Box, shown: ShownGeneration) -> None:
        evolution = self._background.evolution
        history, total = evolution.state.history, evolution.state.config.generations
        canvas.surface.fill(palette.NIGHT, canvas.pixels(box.inflate(0, 2)).inflate(2, 0))
        box = box.inflate(-36, -28)
        title = "EVOLVING" if evolution.generations_left else "DONE"
        canvas.text(title, 24, bold=True, topleft=box.topleft)
        count = f"{len(history)} of {total}"
        canvas.text(count, 18, palette.FAINT_TEXT, midright=(box.right, box.top + 16))
        bar = Box(box.left, box.top + 36, box.width, 5)
        canvas.gauge(bar, len(history) / total, palette.ACCENT)
        charts = Box(box.left, box.top + 54, box.width, box.height - BRAIN_HEIGHT - 90)
        draw_history(canvas, charts, history, shown.generation.number)
        canvas.text(
            "THE LEADER'S BRAIN", 13, palette.FAINT_TEXT, midleft=(box.left, charts.bottom + 22)
        )
        shown.draw_brain(canvas, Box(box.left, box.bottom - BRAIN_HEIGHT, box.width, BRAIN_HEIGHT))
