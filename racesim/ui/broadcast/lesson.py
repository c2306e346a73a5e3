"""A lap alone that teaches braking: it says when to brake, and judges each corner."""

import math

import numpy as np

from racesim.drivers.view import View
from racesim.race.race import Race
from racesim.support.text import counted
from racesim.ui.broadcast.live import LiveBroadcast
from racesim.ui.draw import palette
from racesim.ui.draw.palette import Color
from racesim.ui.hud import cards
from racesim.ui.hud.space import Space, Stack
from racesim.ui.world.corners import tight_corners

REACTION_TIME = 0.7  # s by which the call to brake comes early
VERDICT_TIME = 1.6  # s
CORNER_REACH = 30.0  # m after a corner's start, at which it is judged
RULE = "Brake in a straight line before a corner. Let go, turn, and speed up on the way out"


class LessonBroadcast(LiveBroadcast):
    footer = "Enter goes on · R drives it again"
    tells_seed = False

    def __init__(self, race: Race) -> None:
        super().__init__(race)
        corners = tight_corners(self.shown[0].track)
        self._corner_ends = sorted(each.start + CORNER_REACH for each in corners)
        self.verdicts: list[bool] = []
        """For each corner so far, whether the car kept to the road."""
        self._judged_at, self._has_strayed = -math.inf, False

    def observe(self) -> None:
        super().observe()
        view, ahead = self.shown[0], self._corner_ends[len(self.verdicts) :]
        self._has_strayed |= not view.on_road or view.impact > 0
        if ahead and view.progress > ahead[0]:
            self.verdicts.append(not self._has_strayed)
            self._judged_at, self._has_strayed = view.time, False

    def _headline(self, car: int) -> tuple[str, str, Color] | None:
        if self.race.time < 0:
            return "BRAKING LESSON", "One lap · Enter skips it", palette.ACCENT
        return super()._headline(car)

    def _draw_messages(self, stack: Stack, aside: Stack, car: int) -> None:
        super()._draw_messages(stack, aside, car)
        view = self.shown[car]
        if view.time > 0 and (call := self._call(view)):
            stack.canvas.panel(box := stack.place(300, 64))
            stack.canvas.text(call[0], 40, call[1], bold=True, center=box.center)

    def _call(self, view: View) -> tuple[str, Color] | None:
        places = view.distance + view.speed * np.linspace(0, REACTION_TIME, 4)
        samples = np.array([view.track.sample_at(each) for each in places])
        if view.speed > self._guides[0].speeds_at(view, samples).min():
            return "BRAKE", palette.BAD
        if view.time < self._judged_at + VERDICT_TIME:
            return (
                ("WELL DONE", palette.GOOD) if self.verdicts[-1] else ("TOO FAST", palette.ACCENT)
            )
        return None

    def _draw_board(self, space: Space) -> None:
        cards.draw_banner(left := space.side("midleft"), RULE)
        more = "The arrows on the road turn red where you are too fast. Enter skips the lesson"
        cards.draw_banner(left, more, palette.FAINT_TEXT)

    def _draw_results(self, space: Space) -> None:
        canvas = space.canvas
        box = cards.draw_card(canvas, space.for_card(), "BRAKING LESSON", self.footer, (620, 130))
        score = f"{sum(self.verdicts)} of {counted(len(self.verdicts), 'corner')} on the road"
        canvas.text(score, 34, bold=True, center=(box.centerx, box.top + 30))
        lines = (
            "From here on, your rivals follow your pace.",
            "For a car that brakes by itself, see the braking aid under Options.",
        )
        for row, line in enumerate(lines):
            canvas.text(line, 19, center=(box.centerx, box.top + 80 + 26 * row))
