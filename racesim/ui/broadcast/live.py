"""What only a race in progress can show: its drivers' minds, and help for a person in it."""

import pygame

from racesim.drivers.aids import Guide
from racesim.race.gaps import Gaps
from racesim.race.race import Race
from racesim.sim.sensors import make_fan
from racesim.ui.broadcast.broadcast import Broadcast
from racesim.ui.draw.camera import Camera, Mode, Shot
from racesim.ui.draw.canvas import Canvas
from racesim.ui.hud import cards
from racesim.ui.hud.advice import advice
from racesim.ui.world import overlays
from racesim.ui.world.stage import Figure

INVITATION_TIME = 8.0  # s
LINE_ROAD_SHARE = 0.85


class LiveBroadcast(Broadcast):
    footer = (
        "R races again · N new track · B plays it back · K keeps the replay · M menu · Esc quits"
    )

    invitation = "J joins the race · M opens the menu · H lists the keys"

    def __init__(self, race: Race, camera: Camera | None = None) -> None:
        self.race = race
        self.shows_rays = self.shows_intent = self.shows_line = False
        self._guide = (
            None if race.person is None else Guide(race.views[race.person], LINE_ROAD_SHARE)
        )
        super().__init__(
            race, camera or Camera(Mode.DIRECTOR if race.person is None else Mode.CHASE)
        )

    def observe(self) -> None:
        if self.race.time <= self.views[0].time:  # an SCR client has restarted the race
            self.gaps = Gaps()
            self.cut()
        super().observe()
        self.gaps.observe(self.race.time, max(view.progress for view in self.views))

    def _draw_on_ground(
        self, surface: pygame.Surface, shot: Shot, star: Figure, time: float
    ) -> None:
        if self._guide and self.followed == self.race.person:
            overlays.draw_own_box(surface, shot, star.view)
            if self.shows_line:
                overlays.draw_racing_line(surface, shot, star.view, self._guide)

    def _draw_over_cars(self, canvas: Canvas, shot: Shot, star: Figure) -> None:
        race, view = self.race, star.view
        if self.shows_rays:
            fan = make_fan(race.frame.info.ray_angles[self.followed])
            overlays.draw_rays(canvas.surface, shot, star.pose, fan, view.rays)
        line = advice(view) if self.followed == race.person else None
        if self.shows_intent or view.status == "driver_error":  # whose sketch is its error
            sketch = race.sketch(self.followed)
            overlays.draw_sketch(canvas.surface, shot, sketch)
            line = line or overlays.describe(sketch)
        if race.person is None and race.time < INVITATION_TIME:
            line = line or self.invitation
        if line:
            cards.draw_banner(canvas, line, canvas.box.bottom - 32)
        if self.followed == race.person:
            cards.warn_of_wrong_way(canvas, view)
