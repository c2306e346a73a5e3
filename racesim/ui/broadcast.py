"""One race as it is shown: the camera, the cars between two steps, and everything over them."""

import math

import pygame

from racesim.race.contest import Contest
from racesim.race.events import Event
from racesim.race.gaps import Gaps
from racesim.race.view import View
from racesim.text import clock
from racesim.ui import cards, overlays, theme
from racesim.ui.camera import Camera, Mode, Shot
from racesim.ui.canvas import Canvas
from racesim.ui.hud import Hud
from racesim.ui.scenery import Scenery
from racesim.ui.sprites import GHOST_OPACITY, draw_car

NOTICE_TIME = 3.0  # s of race time
BRAKE_LIGHT_PEDAL = 0.08
JUMP = 8.0  # m in one step: a rescue, which is not to be glided through


class Broadcast:
    """Reads a race and never changes it. Call `observe` after each step, and `draw` at will."""

    def __init__(self, race: Contest, camera: Camera | None = None) -> None:
        self.race = race
        people = [index for index, driver in enumerate(race.drivers) if driver.is_person]
        self.person = people[0] if people else None
        self.followed = len(race.drivers) - 1 if self.person is None else self.person
        self.camera = camera or Camera(Mode.FOLLOW if self.person is None else Mode.CHASE)
        self.camera.cut()
        self.shows_rays = self.shows_intent = False
        self._scenery = Scenery(race.track, len(race.drivers))
        self._gaps = Gaps()
        self._hud = Hud(self._gaps)
        self._before = self._views = race.views
        self._notice, self._notice_ends = "", -math.inf

    def observe(self) -> None:
        self._before, self._views = self._views, self.race.views
        self._gaps.observe(self._views)
        for event in self.race.events:
            if notice := self._report(event):
                self._notice, self._notice_ends = notice, self.race.time + NOTICE_TIME

    def follow_next(self, places: int) -> None:
        """Move the camera some places down the order, or up it."""
        position = (self._views[self.followed].position - 1 + places) % len(self._views) + 1
        self.followed = [view.position for view in self._views].index(position)
        self.camera.cut()

    def draw(self, surface: pygame.Surface, between: float = 1.0, seconds: float = 0.0) -> None:
        """`between` is 0 at the step before and 1 at this; `seconds` is the race time passed."""
        poses = [_pose(*pair, between) for pair in zip(self._before, self._views, strict=True)]
        view, (place, _) = self._views[self.followed], poses[self.followed]
        shot = self.camera.shoot(view, place, surface.size, seconds)
        canvas = Canvas(surface)

        self._scenery.draw_ground(surface, shot)
        if self.followed == self.person:
            overlays.draw_own_box(surface, shot, view)
        self._draw_cars(surface, shot, poses, on_deck=False)
        self._scenery.draw_decks(surface, shot)
        self._draw_cars(surface, shot, poses, on_deck=True)
        if self.shows_rays:
            overlays.draw_rays(surface, shot, view, self.race.drivers[self.followed], place)
        overlays.draw_pointer(canvas, shot, place)

        bottom_line = cards.advice(view) if self.followed == self.person else None
        if self.shows_intent and not bottom_line:
            sketch = self.race.sketch(self.followed)
            overlays.draw_sketch(surface, shot, sketch)
            bottom_line = overlays.describe(sketch)
        self._hud.draw(canvas, self._views, self.followed)
        cards.draw_start_lights(canvas, self.race.time)
        if bottom_line and not self.race.finished:
            cards.draw_banner(canvas, bottom_line, canvas.box.bottom - 32)
        if self.race.finished:
            liveries = {view.name: theme.livery(index) for index, view in enumerate(self._views)}
            cards.draw_results(canvas, self.race.results(), liveries)
        elif self.race.time < self._notice_ends:
            cards.draw_banner(canvas, self._notice, 32)

    def _draw_cars(
        self, surface: pygame.Surface, shot: Shot, poses: list[tuple[complex, float]], on_deck: bool
    ) -> None:
        for index, (view, pose) in enumerate(zip(self._views, poses, strict=True)):
            if self._scenery.is_on_deck(view.distance) == on_deck:
                braking, opacity = (
                    view.brake > BRAKE_LIGHT_PEDAL,
                    1 if view.solid else GHOST_OPACITY,
                )
                draw_car(
                    surface,
                    shot,
                    view.car,
                    pose,
                    theme.livery(index),
                    braking=braking,
                    opacity=opacity,
                )

    def _report(self, event: Event) -> str | None:
        view = self._views[event.car]
        match event.kind:
            case "lap" if view.best_lap == event.seconds == self._fastest_lap():
                return f"Fastest lap · {view.name} · {clock(event.seconds)}"
            case "finish" if view.position == 1:
                return f"{view.name} takes the flag"
            case "retirement":
                return f"{view.name} is out: {view.status.replace('_', ' ')}"
            case "pit_stop":
                return f"{view.name} stops for {event.seconds:.1f} s"
            case "speeding":
                return f"{view.name} gets {event.seconds:.0f} s for speeding in the pit lane"
            case "rescue":
                return f"Back on the road in {event.seconds:.0f} s"
        return None

    def _fastest_lap(self) -> float:
        return min(view.best_lap or math.inf for view in self._views)


def _pose(before: View, after: View, share: float) -> tuple[complex, float]:
    start, end = complex(before.x, before.y), complex(after.x, after.y)
    if abs(end - start) > JUMP:
        return end, after.yaw
    turn = math.remainder(after.yaw - before.yaw, math.tau)
    return start + share * (end - start), before.yaw + share * turn
