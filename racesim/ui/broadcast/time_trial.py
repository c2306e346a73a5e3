"""A time trial as it is shown: the ghost, the gap to it, and the sectors."""

import math

import pygame

from racesim.game.medals import medal_for, medal_times
from racesim.game.time_trial import SECTORS, TimeTrial
from racesim.race.race import Race
from racesim.support.text import clock
from racesim.ui.broadcast.live import LiveBroadcast
from racesim.ui.draw import palette
from racesim.ui.draw.camera import Camera, Shot
from racesim.ui.draw.canvas import Canvas
from racesim.ui.draw.palette import Color
from racesim.ui.hud import panels
from racesim.ui.hud.panels import COLUMN, PADDING, ROW
from racesim.ui.world.cars import GHOST_OPACITY, Figure, draw_car

HEADLINE_TIME = 3.0  # s


class TrialBroadcast(LiveBroadcast):
    def __init__(self, race: Race, camera: Camera | None = None) -> None:
        super().__init__(race, camera)
        self.trial = TimeTrial(race.views[0])
        self.medals = medal_times(race.track, race.car, race.setup.options.physics)
        self._record_set_at = -math.inf

    def observe(self) -> None:
        super().observe()
        if self.trial.observe(self.views[0], self.is_slowed):
            self._record_set_at = self.race.time
            self.footer = f"New record: {self._about_record()} · {LiveBroadcast.footer}"

    def _about_record(self) -> str:
        lap = self.trial.best.time if self.trial.best else math.inf
        medal = medal_for(lap, self.medals)
        return f"{clock(lap)}, {medal}" if medal else clock(lap)

    def _headline(self, car: int) -> tuple[str, str, Color] | None:
        if self.race.time < self._record_set_at + HEADLINE_TIME:
            return "NEW RECORD", self._about_record(), palette.BEST
        return super()._headline(car)

    def _draw_on_ground(self, surface: pygame.Surface, shot: Shot, car: int, time: float) -> None:
        super()._draw_on_ground(surface, shot, car, time)
        best, view = self.trial.best, self.views[car]
        lap_time = view.lap_time + time - view.time
        if best and 0 <= lap_time <= best.time and view.status == "running" and view.progress >= 0:
            ghost = Figure(view, best.pose_at(lap_time), palette.GHOST, 0, GHOST_OPACITY)
            draw_car(surface, shot, ghost)

    def _draw_board(self, canvas: Canvas) -> None:
        trial, view = self.trial, self.views[0]
        height = 142 + ROW * (SECTORS + len(self.medals))
        box = canvas.place(COLUMN, height, topleft=panels.frame(canvas).topleft)
        left, right = box.left + PADDING, box.right - PADDING
        canvas.panel(box)
        panels.draw_heading(canvas, box, view)
        if trial.is_slowed:
            wait = "Slowed down: no record"
            canvas.text(wait, 19, palette.BAD, room=COLUMN - 20, center=(box.centerx, box.top + 74))
        elif (gap := trial.gap(view)) is None:
            wait = "Beat your ghost" if trial.best else "Set a time to beat"
            wait = "Timed from the line" if view.progress < 0 else wait
            canvas.text(wait, 19, palette.FAINT_TEXT, center=(box.centerx, box.top + 74))
        else:
            canvas.text(f"{gap:+.2f}", 42, _tone(gap), bold=True, midleft=(left + 36, box.top + 74))
        for sector in range(SECTORS):
            y = box.top + 112 + ROW * sector
            canvas.text(f"S{sector + 1}", 14, palette.FAINT_TEXT, midleft=(left, y))
            if sector >= len(trial.splits):
                canvas.text("–", 17, palette.FAINT_TEXT, midright=(left + 96, y))
            for seconds, gap in trial.splits[sector : sector + 1]:
                canvas.text(f"{seconds:.3f}", 17, midright=(left + 96, y))
                if gap is not None:
                    canvas.text(f"{gap:+.3f}", 17, _tone(gap), midright=(right, y))
        record = trial.best.time if trial.best else None
        for row, (medal, seconds) in enumerate(self.medals.items()):
            y, color = box.top + 120 + ROW * (SECTORS + row), palette.MEDALS[medal]
            canvas.dot((left + 7, y), 7, color)
            if not record or record > seconds:
                canvas.dot((left + 7, y), 5, palette.NIGHT)
            canvas.text(medal.upper(), 13, color, midleft=(left + 20, y))
            canvas.text(clock(seconds), 17, midright=(right, y))
        canvas.text("RECORD", 13, palette.FAINT_TEXT, midleft=(left, box.bottom - 20))
        canvas.text(clock(record), 19, palette.BEST, midright=(right, box.bottom - 20))


def _tone(gap: float) -> Color:
    return palette.GOOD if gap <= 0 else palette.BAD
