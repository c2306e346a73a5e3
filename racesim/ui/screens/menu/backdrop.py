"""A race that runs behind a menu."""

import pygame

from racesim.game.looks import Looks
from racesim.race.race import Race
from racesim.race.results import Billing
from racesim.sim.state import STEP
from racesim.track.model import Track
from racesim.track.themes import ThemeName
from racesim.ui.broadcast.broadcast import Broadcast

FIELD = ("torcs", "torcs", "ace", "torcs", "ace", "ace")
LAPS = 20
HEAD_START = 160  # steps, so that they are under way


class Backdrop:
    def __init__(self, track: Track, theme: ThemeName | None) -> None:
        self._race = race = Race(track, FIELD, laps=LAPS, billing=Billing(looks=Looks(theme)))
        race.step(HEAD_START)
        self._start, self._owed = race.snapshot(), 0.0
        self._broadcast = Broadcast(race)

    def __call__(self, surface: pygame.Surface, seconds: float) -> None:
        steps, self._owed = divmod(self._owed + seconds, STEP)
        for _ in range(int(steps)):
            self._race.step()
            self._broadcast.observe()
        if self._race.finished:
            self._race.restore(self._start)
            self._broadcast.cut()
        self._broadcast.draw_world(surface, self._owed / STEP, seconds)
