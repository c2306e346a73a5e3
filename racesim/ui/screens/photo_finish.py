"""A close finish, played back in slow motion."""

import io
from contextlib import suppress
from itertools import pairwise

import pygame

from racesim.drivers.person import Person
from racesim.race.replay.playback import Playback, open_replay
from racesim.race.replay.recorder import Recorder
from racesim.race.results import Results
from racesim.rules.result import CarResult
from racesim.support.errors import InputError
from racesim.ui.broadcast.broadcast import Broadcast
from racesim.ui.draw import palette
from racesim.ui.draw.camera import Camera, Mode
from racesim.ui.hud import cards
from racesim.ui.platform.window import Window
from racesim.ui.screens.viewer import Viewer

CLOSE = 0.25  # s between two cars at the line
BEFORE, AFTER = 0.9, 0.35  # s of race time, round the first of them crossing it
ZOOM = 1.7


def close_finish(results: Results) -> tuple[CarResult, CarResult] | None:
    """A close fight for the win, or a person's for a place, that no penalty has settled."""
    for first, second in pairwise(results.cars):
        pair = first, second
        matters = first.position == 1 or Person.name in (first.driver, second.driver)
        is_fair = all(car.status == "finished" and not car.penalty_s for car in pair)
        if (
            matters
            and is_fair
            and first.laps == second.laps
            and second.time_s - first.time_s < CLOSE
        ):
            return pair
    return None


class PhotoFinishScreen(Viewer[None]):
    usual_pace = 0.25

    def __init__(
        self, window: Window, playback: Playback, pair: tuple[CarResult, CarResult]
    ) -> None:
        super().__init__(window, [camera := Camera(Mode.FOLLOW)])
        camera.zoom_by(ZOOM)
        self._playback, self._line_time = playback, pair[0].time_s
        playback.seek(playback.step_at(self._line_time - BEFORE))
        self._show = Broadcast(playback, camera, playback.gaps)
        first, second = ([view.name for view in playback.views].index(car.name) for car in pair)
        self._show.follow(first)
        names = self._show.views[first].name, self._show.views[second].name
        self._caption = f"{names[0]} beats {names[1]} by {pair[1].time_s - pair[0].time_s:.3f} s"
        self._steps_left = playback.step_at(self._line_time + AFTER) - playback.place

    def handle(self, event: pygame.Event) -> None:
        if event.type == pygame.KEYDOWN and event.key in (pygame.K_RETURN, pygame.K_SPACE):
            self.leave()
        else:
            super().handle(event)

    def play(self, seconds: float) -> None:
        playback, race_seconds = self._playback, self.race_seconds(seconds)
        for _ in self.due_steps(race_seconds):
            playback.seek(playback.place + 1)
            self._show.observe()
            self._steps_left -= 1
        if self._steps_left <= 0:
            self.leave()
        surface, between = self.window.surface, 1.0 if playback.finished else self.between
        self._show.draw_world(surface, between, race_seconds)
        space = self._show.space_round_cars(surface)
        cards.draw_headline(space.top, "PHOTO FINISH", self._caption, palette.ACCENT)
        cards.draw_banner(space.bottom, "Enter skips it")


def show_photo_finish(window: Window, recorder: Recorder) -> None:
    """Without a replay, the results will do."""
    with suppress(InputError):
        recorder.write(file := io.BytesIO())
        with open_replay(file) as playback:
            if pair := close_finish(playback.results()):
                PhotoFinishScreen(window, playback, pair).run()
