"""What only a race in progress can show: its drivers' minds, and help for the people in it."""

import pygame

from racesim.drivers.aids import Guide
from racesim.drivers.person import Person
from racesim.drivers.view import View
from racesim.game.circuit_names import circuit_name
from racesim.game.game_race import GameRace
from racesim.race.gaps import Gaps
from racesim.race.race import Race
from racesim.sim.sensors import make_fan
from racesim.ui.broadcast.broadcast import Broadcast, Viewpoint
from racesim.ui.draw.camera import Camera, Mode, Shot
from racesim.ui.draw.canvas import Canvas
from racesim.ui.draw.palette import Color
from racesim.ui.hud import cards
from racesim.ui.hud.advice import (
    KeyNames,
    about_direction,
    about_tires,
    advice,
    headline,
    is_being_lapped,
)
from racesim.ui.hud.corner_sign import draw_corner_sign
from racesim.ui.hud.space import Stack
from racesim.ui.world import overlays

INVITATION_TIME = 8.0  # s
LINE_ROAD_SHARE = 0.85


class LiveBroadcast(Broadcast):
    footer = "R races again · N new track · B plays it back · K keeps the replay · Esc menu"
    invitation = "J puts you on the grid · M menu, with your career and today's track · H keys"
    tells_seed = True

    def __init__(
        self, race: Race, camera: Camera | None = None, earlier: Broadcast | None = None
    ) -> None:
        self.race = race
        self.shows_rays = self.shows_intent = self.shows_line = False
        self.is_slowed = False
        """Whether the last step was shown in slow motion, or taken by itself."""
        self.key_names = dict.fromkeys(race.people, KeyNames("the arrow keys", "Backspace"))
        self._mistakes: set[int] = set()
        camera = camera or Camera(Mode.CHASE if race.people else Mode.DIRECTOR)
        super().__init__(race, camera, earlier=earlier)
        self._guides = {car: Guide(self.shown[car], LINE_ROAD_SHARE) for car in race.people}

    @property
    def title(self) -> str:
        """Of the window."""
        name = self.race.track.name
        return name if self.tells_seed else circuit_name(name)

    def split_for(self, players: list[int]) -> None:
        """Give each of these cars its own part of the screen, from the left."""
        self.viewpoints = [Viewpoint(Camera(Mode.CHASE), car) for car in players]

    def observe(self) -> None:
        if self.race.time <= self.views[0].time:  # an SCR client has restarted the race
            self.gaps = Gaps()
            self.cut()
        super().observe()
        self.gaps.observe(self.race.time, (view.progress for view in self.views))
        if isinstance(self.race, GameRace) and (mistakes := self.race.mistakes) != self._mistakes:
            for car in mistakes - self._mistakes:
                self._commentary.tell(self.race.time, f"Mistake · {self.views[car].name} runs wide")
            self._mistakes = mistakes

    def _draw_on_ground(self, surface: pygame.Surface, shot: Shot, car: int, time: float) -> None:
        if car in self._guides:
            overlays.draw_own_box(surface, shot, self.shown[car])
            if self.shows_line:
                overlays.draw_racing_line(surface, shot, self.shown[car], self._guides[car])

    def _draw_over_cars(self, canvas: Canvas, shot: Shot, car: int) -> None:
        race, view = self.race, self.views[car]
        shot, pose = self.figures[car].true_sight(shot)
        if self.shows_rays and (scan := race.last_scan(car)):
            overlays.draw_scan(canvas.surface, shot, pose, view, scan)
        elif self.shows_rays:
            fan = make_fan(race.frame.info.ray_angles[car])
            overlays.draw_rays(canvas.surface, shot, pose, fan, view.rays)
        if self._shows_sketch(view):
            overlays.draw_sketch(canvas.surface, shot, race.sketch(car))

    def _shows_sketch(self, view: View) -> bool:
        return self.shows_intent or view.status == "driver_error"  # whose sketch is its error

    def _draw_messages(self, stack: Stack, aside: Stack, car: int) -> None:
        view, news = self.shown[car], self._headline(car) if car in self._guides else None
        if news:
            cards.draw_headline(stack, *news)
        for line in self._lines_for(car):
            cards.draw_banner(stack, line)
        if car in self._guides and not news:
            draw_corner_sign(stack, self.figures[car])
            if is_being_lapped(view):
                cards.draw_blue_flag(aside, view.time)

    def _lines_for(self, car: int) -> list[str]:
        view, race, lines = self.shown[car], self.race, []
        if car in self._guides:
            helpers = view, self._engineers[car], self.key_names[car]
            driver = race.drivers[car]
            tires = about_tires(*helpers, driver) if isinstance(driver, Person) else None
            lines = [advice(*helpers), tires]
            if race.time < 0 and len(self.views) > 1 and not race.setup.options.contact:
                lines.append("Here cars pass through each other")
        elif race.setup.entries[car].built_in is None:
            lines = [about_direction(view)]
        if not any(lines) and self._shows_sketch(view):
            lines = [overlays.describe(race.sketch(car))]
        if not (any(lines) or race.people) and race.time < INVITATION_TIME:
            lines = [self.invitation]
        return [line for line in lines if line]

    def _headline(self, car: int) -> tuple[str, str, Color] | None:
        return headline(self.views[car], self.key_names[car], len(self.views) - 1)
