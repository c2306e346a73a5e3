"""A time trial as it is shown: the ghost, the gap to it, and the sectors."""

import math
from collections.abc import Sequence

import pygame

from racesim.game.daily import Diary, today_if_at
from racesim.game.ghosts import Ghost
from racesim.game.medals import medal_for
from racesim.game.rolling_start import is_rolling
from racesim.game.time_trial import TimeTrial
from racesim.race.race import Race
from racesim.support.text import clock, counted
from racesim.ui.broadcast.live import LiveBroadcast
from racesim.ui.draw import palette
from racesim.ui.draw.camera import Camera, Shot
from racesim.ui.draw.palette import Color
from racesim.ui.hud import cards
from racesim.ui.hud.name_tags import Name
from racesim.ui.hud.space import Space, Stack
from racesim.ui.hud.trial_board import draw_company, draw_trial_board, paint_of
from racesim.ui.world.cars import draw_car
from racesim.ui.world.figures import Figure

HEADLINE_TIME = 3.0  # s


class TrialBroadcast(LiveBroadcast):
    footer = "R drives again · G saves your ghost, to send to a friend · B plays it back · Esc menu"
    shows_lights = False

    def __init__(
        self,
        race: Race,
        camera: Camera | None = None,
        ghosts: Sequence[Ghost] = (),
        last_try: "TrialBroadcast | None" = None,
    ) -> None:
        """The `last_try` was on the same track, against the same ghosts."""
        super().__init__(race, camera, last_try)
        self.trial = TimeTrial(race.views[0], ghosts)
        self.trial.choice = last_try.trial.choice if last_try else None
        self.is_first_try = last_try is None
        self._day = today_if_at(self.trial.record.venue)
        self._streak = Diary().streak(self._day) if self._day else 0
        self._record_set_at, self._drawn = -math.inf, list[Name]()

    def observe(self) -> None:
        super().observe()
        laps = len(self.trial.laps)
        if self.trial.observe(self.views[0], self.is_slowed):
            self._record_set_at = self.race.time
        if self._day and self.trial.laps[laps:]:
            (diary := Diary()).add(self._day, self.trial.laps[-1])
            self._streak = diary.streak(self._day)

    def _about_record(self) -> str:
        lap = self.trial.record.lap
        assert lap
        return f"{clock(lap.time)}, {lap.medal}" if lap.medal else clock(lap.time)

    def _headline(self, car: int) -> tuple[str, str, Color] | None:
        if self.race.time < self._record_set_at + HEADLINE_TIME:
            return "NEW RECORD", f"{self._about_record()} · G saves its ghost", palette.BEST
        return super()._headline(car)

    def _lines_for(self, car: int) -> list[str]:
        if is_rolling(self.views[car]):
            return [f"Take over at the line, with {self.key_names[car].driving}"]
        return super()._lines_for(car)

    def _draw_messages(self, stack: Stack, aside: Stack, car: int) -> None:
        super()._draw_messages(stack, aside, car)
        if self._day and not self.trial.best:
            cards.draw_banner(aside, "A clean lap today adds to your streak", palette.ACCENT)

    def _draw_on_ground(self, surface: pygame.Surface, shot: Shot, car: int, time: float) -> None:
        super()._draw_on_ground(surface, shot, car, time)
        view, self._drawn = self.views[car], []
        if view.status != "running" or view.progress < 0:
            return
        lap_time = max(0.0, view.lap_time + time - view.time)
        for trace in self.trial.opponents:
            if lap_time <= trace.time:
                ghost = self.figures[car].ghost(
                    trace.pose_at(lap_time), paint_of(self.trial, trace)
                )
                draw_car(surface, shot, ghost)
                self._drawn.append((ghost, trace.name, ""))

    def _more_names(self) -> list[Name]:
        return [each for each in self._drawn if each[1]]

    def _ghosts(self) -> list[Figure]:
        return [ghost for ghost, _, _ in self._drawn]

    def _draw_results(self, space: Space) -> None:
        """Over the card stands the medal, and under it how each ghost fared."""
        best = min(self.trial.laps, default=None)
        medal = best and medal_for(best, self.trial.medals)
        missed = [
            f"{name} is {clock(time)}"
            for name, time in self.trial.medals.items()
            if best and time < best
        ]
        title = f"{medal.upper()} MEDAL" if medal else "NO MEDAL YET" if best else "NO TIME"
        fault = self.trial.last_fault
        why = f"You {fault}" if fault else "Drive a whole lap cleanly"
        note = " · ".join([clock(best), *missed[-1:]]) if best else why
        is_record = self._record_set_at > -math.inf
        color = palette.MEDALS[medal] if medal else palette.GAUGE
        cards.draw_headline(space.top, title, f"New record · {note}" if is_record else note, color)
        if best:
            lines = [
                f"{it.name}: {clock(it.time)}, and you {best - it.time:+.3f}"
                for it in self.trial.ghosts
            ]
            if self._day:
                lines.insert(0, f"Your streak is {counted(self._streak, 'day')}")
            if lines:
                cards.draw_banner(space.bottom, " · ".join(lines))
        super()._draw_results(space)

    def _draw_board(self, space: Space) -> None:
        streak = [("Daily streak", counted(self._streak, "day"))] if self._day else []
        draw_trial_board(space, self.trial, self.views[0])
        draw_company(space, self.trial, self.views[0], streak)
