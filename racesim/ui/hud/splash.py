"""What the window shows while it waits: on a first start, the seed's track being generated."""

import time
from functools import cached_property

import numpy as np
import pygame

from racesim.jit import workshop
from racesim.track.generate.stage import Stage
from racesim.track.options import TrackOptions
from racesim.ui.draw import palette
from racesim.ui.draw.camera import framing
from racesim.ui.draw.canvas import Box, Canvas

STAGE_TIME, DRAWING_TIME = 1.8, 1.2  # s for each stage, and for its outline to be drawn
PROGRESS_SIZE = (420, 6)


class Splash:
    """It draws with pygame alone, since the rasterizer is among what is being compiled."""

    def __init__(self, doing: str, where: TrackOptions | None = None) -> None:
        self._doing, self._where = doing, where
        self._began: float | None = None

    def draw(self, canvas: Canvas) -> None:
        x, y = canvas.box.center
        canvas.surface.fill(palette.NIGHT)
        jobs = list(workshop.batch)
        if (jobs or self._began) and self._stages:
            self._began = self._began or time.monotonic()
            self._draw_stage(canvas, time.monotonic() - self._began)
            y = canvas.box.bottom - 110
        else:
            canvas.text("RACESIM", 84, palette.ACCENT, bold=True, center=(x, y - 30))
        canvas.text(
            workshop.NOTICE if jobs else self._doing, 20, palette.FAINT_TEXT, center=(x, y + 44)
        )
        if jobs:
            bar = canvas.place(*PROGRESS_SIZE, midtop=(x, y + 76))
            canvas.gauge(bar, sum(job.is_kept for job in jobs) / len(jobs), palette.ACCENT)

    @cached_property
    def _stages(self) -> list[Stage]:
        return self._where.generate()[1] if self._where and not self._where.track else []

    def _draw_stage(self, canvas: Canvas, seconds: float) -> None:
        number = min(int(seconds / STAGE_TIME), len(self._stages) - 1)
        stage, share = self._stages[number], (seconds - number * STAGE_TIME) / DRAWING_TIME
        canvas.text(f"{number + 1}. {stage.title}", 30, bold=True, center=(canvas.box.centerx, 50))
        room = canvas.pixels(Box(60, 110, canvas.box.width - 120, canvas.box.height - 230))
        shot = framing(np.r_[stage.points, stage.outline], room.size, 1)
        points, outline = (
            (np.reshape(shot.pixels(each), (-1, 2)) + room.topleft).tolist()
            for each in (stage.points, np.r_[stage.outline, stage.outline[:1]])
        )
        if len(drawn := outline[: round(share * len(outline))]) > 1:
            pygame.draw.aalines(canvas.surface, palette.TEXT, False, drawn)
        for point in points:
            pygame.draw.aacircle(canvas.surface, palette.ACCENT, point, room.height / 120)
