"""A time trial as it is shown: the ghost, the gap to it, and the sectors."""

import pygame

from racesim.game.time_trial import SECTORS, TimeTrial
from racesim.race.race import Race
from racesim.support.text import clock
from racesim.ui.broadcast.live import LiveBroadcast
from racesim.ui.draw import theme
from racesim.ui.draw.camera import Camera, Shot
from racesim.ui.draw.canvas import Canvas
from racesim.ui.draw.theme import Color
from racesim.ui.hud import panels
from racesim.ui.hud.panels import COLUMN, PADDING, ROW
from racesim.ui.world.sprites import GHOST_OPACITY, draw_car
from racesim.ui.world.stage import Figure


class TrialBroadcast(LiveBroadcast):
    def __init__(self, race: Race, camera: Camera | None = None) -> None:
        super().__init__(race, camera)
        self.trial = TimeTrial(race.views[0])

    def observe(self) -> None:
        super().observe()
        if self.trial.observe(self.views[0]):
            self._commentary.tell(self.race.time, "A new record")

    def _draw_on_ground(
        self, surface: pygame.Surface, shot: Shot, star: Figure, time: float
    ) -> None:
        super()._draw_on_ground(surface, shot, star, time)
        best, view = self.trial.best, star.view
        lap_time = view.lap_time + time - view.time
        if best and 0 <= lap_time <= best.time and view.status == "running":
            pose = best.pose_at(lap_time)
            draw_car(surface, shot, view.car, pose, theme.GHOST, opacity=GHOST_OPACITY)

    def _draw_board(self, canvas: Canvas) -> None:
        trial, view = self.trial, self.views[0]
        box = canvas.place(COLUMN, 136 + ROW * SECTORS, topleft=panels.frame(canvas).topleft)
        left, right = box.left + PADDING, box.right - PADDING
        canvas.panel(box)
        panels.draw_heading(canvas, box, view)
        if (gap := trial.gap(view)) is None:
            wait = "Beat your ghost" if trial.best else "Set a time to beat"
            canvas.text(wait, 19, theme.FAINT_TEXT, center=(box.centerx, box.top + 74))
        else:
            canvas.text(f"{gap:+.2f}", 42, _tone(gap), bold=True, midleft=(left + 36, box.top + 74))
        for sector in range(SECTORS):
            y = box.top + 112 + ROW * sector
            canvas.text(f"S{sector + 1}", 14, theme.FAINT_TEXT, midleft=(left, y))
            for seconds, gap in trial.splits[sector : sector + 1]:
                canvas.text(f"{seconds:.3f}", 17, midright=(left + 96, y))
                if gap is not None:
                    canvas.text(f"{gap:+.3f}", 17, _tone(gap), midright=(right, y))
        y = box.bottom - 20
        canvas.text("RECORD", 13, theme.FAINT_TEXT, midleft=(left, y))
        record = trial.best.time if trial.best else None
        canvas.text(clock(record), 19, theme.BEST, midright=(right, y))


def _tone(gap: float) -> Color:
    return theme.GOOD if gap <= 0 else theme.BAD
