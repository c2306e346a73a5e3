"""What only a race in progress can show: its drivers' minds, and help for the people in it."""

import pygame

from racesim.drivers.aids import Guide
from racesim.drivers.view import at_full_size
from racesim.race.gaps import Gaps
from racesim.race.race import Race
from racesim.sim.sensors import make_fan
from racesim.ui.broadcast.broadcast import Broadcast, Viewpoint
from racesim.ui.draw.camera import Camera, Mode, Shot
from racesim.ui.draw.canvas import Canvas
from racesim.ui.draw.palette import Color
from racesim.ui.hud import cards
from racesim.ui.hud.advice import KeyNames, advice, headline
from racesim.ui.hud.corner_sign import draw_corner_sign
from racesim.ui.world import overlays
from racesim.ui.world.cars import Figure

INVITATION_TIME = 8.0  # s
LINE_ROAD_SHARE = 0.85
SIGN_LINE, ADVICE_LINE, SPLIT_ADVICE_LINE = 122, 32, 250  # from the top; from the bottom


class LiveBroadcast(Broadcast):
    footer = "R races again · N new track · B plays it back · K keeps the replay · Esc menu"
    invitation = "J starts again with you on the grid · Esc menu · H keys"

    def __init__(self, race: Race, camera: Camera | None = None) -> None:
        self.race = race
        self.shows_rays = self.shows_intent = self.shows_line = False
        self.is_slowed = False
        """Whether the last step was shown in slow motion, or taken by itself."""
        self.key_names = dict.fromkeys(race.people, KeyNames("the arrow keys", "Backspace"))
        self._guides = {
            car: Guide(at_full_size(race.views[car]), LINE_ROAD_SHARE) for car in race.people
        }
        super().__init__(race, camera or Camera(Mode.CHASE if race.people else Mode.DIRECTOR))

    def split_for(self, players: list[int]) -> None:
        """Give each of these cars its own part of the screen, from the left."""
        self.viewpoints = [Viewpoint(Camera(Mode.CHASE), car) for car in players]

    def observe(self) -> None:
        if self.race.time <= self.views[0].time:  # an SCR client has restarted the race
            self.gaps = Gaps()
            self.cut()
        super().observe()
        self.gaps.observe(self.race.time, (view.progress for view in self.views))

    def _draw_on_ground(self, surface: pygame.Surface, shot: Shot, car: int, time: float) -> None:
        if car in self._guides:
            overlays.draw_own_box(surface, shot, self.views[car])
            if self.shows_line:
                view = self.views[car]
                full_size = shot.scaled(1 / view.size), at_full_size(view)
                overlays.draw_racing_line(surface, *full_size, self._guides[car])

    def _draw_over_cars(self, canvas: Canvas, shot: Shot, car: int, star: Figure) -> None:
        race, view = self.race, star.view
        if self.shows_rays and (scan := race.last_scan(car)):
            overlays.draw_scan(canvas.surface, shot, star.pose, view, scan)
        elif self.shows_rays:
            fan = make_fan(race.frame.info.ray_angles[car])
            overlays.draw_rays(canvas.surface, shot, star.pose, fan, view.rays)
        line = self._help_person(canvas, car) if car in race.people else None
        if self.shows_intent or view.status == "driver_error":  # whose sketch is its error
            sketch = race.sketch(car)
            overlays.draw_sketch(canvas.surface, shot, sketch)
            line = line or overlays.describe(sketch)
        if not race.people and race.time < INVITATION_TIME:
            line = line or self.invitation
        if line:
            height = SPLIT_ADVICE_LINE if len(self.viewpoints) > 1 else ADVICE_LINE
            cards.draw_banner(canvas, line, canvas.box.bottom - height)

    def _help_person(self, canvas: Canvas, car: int) -> str | None:
        """Returns a line of advice."""
        view, keys = self.views[car], self.key_names[car]
        if news := self._headline(car):
            cards.draw_headline(canvas, *news)
        else:
            draw_corner_sign(canvas, view, SIGN_LINE)
        return advice(view, self._engineers[car], keys)

    def _headline(self, car: int) -> tuple[str, str, Color] | None:
        return headline(self.views[car], self.key_names[car], len(self.views) - 1)
