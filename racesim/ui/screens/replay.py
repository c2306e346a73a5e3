"""Watching a replay, and scrubbing through it."""

import io
import logging
from pathlib import Path
from typing import Any

import pygame

from racesim.game.circuit_names import circuit_name
from racesim.race.replay.playback import Playback, open_replay
from racesim.race.replay.recorder import Recorder
from racesim.sim.state import STEP
from racesim.support.home import data_folder
from racesim.support.text import clock
from racesim.support.writing import new_file
from racesim.ui.broadcast.broadcast import Broadcast
from racesim.ui.broadcast.clips import CLIP_TIME, save_clip
from racesim.ui.draw import palette
from racesim.ui.draw.canvas import Box, Canvas
from racesim.ui.hud.space import GAP, between_columns
from racesim.ui.platform.window import Window
from racesim.ui.screens.broadcast import BroadcastScreen
from racesim.ui.screens.screen import Command, on
from racesim.ui.screens.viewer import Viewer

JUMP = round(5 / STEP)  # steps that Left and Right skip
PANEL_HEIGHT = 48
HINT = "Drag, or Left and Right · G saves a GIF · H keys"

log = logging.getLogger(__name__)


class ReplayScreen(BroadcastScreen[None]):
    def __init__(self, window: Window, playback: Playback) -> None:
        super().__init__(window, Broadcast(playback, gaps=playback.gaps))
        self._playback, self.broadcast.foot = playback, PANEL_HEIGHT + GAP
        self._is_dragging = False

    def own_commands(self) -> list[Command]:
        playback = self._playback
        jumps = on(lambda: self._seek(playback.place - JUMP), pygame.K_LEFT)
        jumps |= on(lambda: self._seek(playback.place + JUMP), pygame.K_RIGHT)
        ends = on(lambda: self._seek(0), pygame.K_HOME, pygame.K_r)
        ends |= on(lambda: self._seek(playback.last_step), pygame.K_END, pygame.K_RETURN)
        return [
            Command("Left, Right", "5 s back and on; or drag the time line", jumps),
            Command("Home, End", "The start, the results", ends),
            Command("G", f"Save the next {CLIP_TIME:g} s as a GIF", on(self._clip, pygame.K_g)),
            *super().own_commands(),
        ]

    def handle(self, event: pygame.Event) -> None:
        canvas = Canvas(self.window.surface)
        if event.type == pygame.MOUSEBUTTONDOWN and event.button == pygame.BUTTON_LEFT:
            self._is_dragging = _panel(canvas).collidepoint(canvas.point(event.pos))
        elif event.type == pygame.MOUSEBUTTONUP:
            self._is_dragging = False
        if self._is_dragging and event.type in (pygame.MOUSEBUTTONDOWN, pygame.MOUSEMOTION):
            line = _time_line(canvas)
            share = (canvas.point(event.pos)[0] - line.left) / line.width
            self._seek(round(share * self._playback.last_step))
        else:
            super().handle(event)

    def play(self, seconds: float) -> None:
        playback = self._playback
        race_seconds = 0.0 if self._is_dragging or playback.finished else self.race_seconds(seconds)
        for _ in self.due_steps(race_seconds):
            playback.seek(playback.place + 1)
            self.broadcast.observe()
        self.present(race_seconds)
        self._draw_time_line(Canvas(self.window.surface))

    def _seek(self, step: int) -> None:
        self._playback.seek(step)
        self.broadcast.cut()

    def _clip(self) -> None:
        playback, place, show = self._playback, self._playback.place, self.broadcast
        with self.flashing_errors():
            with new_file(data_folder("clips"), "clip", ".gif") as path:
                self.window.wait_for(
                    lambda: save_clip(playback, path, playback.time, like=show), "Saving a GIF"
                )
            log.warning("The clip is saved as %s", path)
            self.flash(f"Saved as {path}")
        self._seek(place)

    def _draw_time_line(self, canvas: Canvas) -> None:
        playback, panel, line = self._playback, _panel(canvas), _time_line(canvas)
        share = playback.place / max(1, playback.last_step)
        canvas.panel(panel)
        canvas.gauge(line, share, palette.ACCENT)
        canvas.dot((line.left + share * line.width, line.centery), 7, palette.TEXT)
        y = panel.bottom - 14
        now = max(0.0, playback.time)
        end = max(0.0, playback.time_at(playback.last_step))
        canvas.text(clock(now)[:-2], 15, midleft=(line.left, y))
        canvas.text(HINT, 14, palette.FAINT_TEXT, center=(line.centerx, y))
        canvas.text(clock(end)[:-2], 15, midright=(line.right, y))


def play_back(screen: Viewer[Any], recorder: Recorder) -> None:
    """The race so far. If that cannot be shown, the race's own screen says why."""
    with screen.flashing_errors():
        recorder.write(file := io.BytesIO())
        with open_replay(file) as playback:
            ReplayScreen(screen.window, playback).run()


def play_file(window: Window, path: Path) -> None:
    with open_replay(path) as playback:
        show_replay(window, playback)


def show_replay(window: Window, playback: Playback) -> None:
    window.set_title(f"replay of {circuit_name(playback.track.name)}")
    window.wait_for(lambda: ReplayScreen(window, playback), "Laying out the track").run()


def _panel(canvas: Canvas) -> Box:
    middle = between_columns(canvas)
    return canvas.place(middle.width, PANEL_HEIGHT, midbottom=middle.midbottom)


def _time_line(canvas: Canvas) -> Box:
    panel = _panel(canvas)
    return Box(panel.left + 18, panel.top + 12, panel.width - 36, 5)
