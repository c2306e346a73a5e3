"""A time trial as it is shown: the ghost, the gap to it, and the sectors."""

import math
from collections.abc import Sequence

import pygame

from racesim.game.daily import Diary, today_if_at
from racesim.game.ghosts import Ghost
from racesim.game.medals import medal_for
from racesim.game.time_trial import SECTORS, LapTrace, TimeTrial
from racesim.race.race import Race
from racesim.support.text import clock, counted
from racesim.ui.broadcast.live import LiveBroadcast
from racesim.ui.draw import palette
from racesim.ui.draw.camera import Camera, Shot
from racesim.ui.draw.palette import Color
from racesim.ui.hud import cards, panels
from racesim.ui.hud.name_tags import Name
from racesim.ui.hud.panels import PADDING, ROW
from racesim.ui.hud.space import COLUMN, Lane, Space, Stack
from racesim.ui.world.cars import draw_car

HEADLINE_TIME = 3.0  # s
PAINTS = palette.GHOST, *(palette.NAMED_PAINTS[each] for each in (7, 8, 4, 6, 3))  # your own first


class TrialBroadcast(LiveBroadcast):
    footer = "R drives again · G saves your ghost, to send to a friend · B plays it back · Esc menu"

    def __init__(
        self, race: Race, camera: Camera | None = None, ghosts: Sequence[Ghost] = ()
    ) -> None:
        super().__init__(race, camera)
        self.trial = TimeTrial(race.views[0])
        self.medals = self.trial.medals
        self.ghosts = [
            (each.name, LapTrace(each)) for each in sorted(ghosts, key=lambda it: it.time)
        ]
        self._day = today_if_at(self.trial.record.venue)
        self._streak = Diary().streak(self._day) if self._day else 0
        self._record_set_at, self._tags = -math.inf, list[Name]()

    def observe(self) -> None:
        super().observe()
        laps = len(self.trial.laps)
        if self.trial.observe(self.views[0], self.is_slowed):
            self._record_set_at = self.race.time
        if self._day and self.trial.laps[laps:]:
            (diary := Diary()).add(self._day, self.trial.laps[-1])
            self._streak = diary.streak(self._day)

    def _about_record(self) -> str:
        lap = self.trial.best.time if self.trial.best else math.inf
        medal = medal_for(lap, self.medals)
        return f"{clock(lap)}, {medal}" if medal else clock(lap)

    def _headline(self, car: int) -> tuple[str, str, Color] | None:
        if self.race.time < self._record_set_at + HEADLINE_TIME:
            return "NEW RECORD", f"{self._about_record()} · G saves its ghost", palette.BEST
        if self.race.time < 0 and self.ghosts:
            name, trace = self.ghosts[0]
            return (
                f"BEAT {clock(trace.time)}",
                f"The ghost of {name} joins you at the line",
                palette.ACCENT,
            )
        if self.race.time < 0 and self._day:
            return "TODAY'S TRACK", "A clean lap keeps your streak", palette.ACCENT
        return super()._headline(car)

    def _draw_on_ground(self, surface: pygame.Surface, shot: Shot, car: int, time: float) -> None:
        super()._draw_on_ground(surface, shot, car, time)
        view, self._tags = self.views[car], []
        if view.status != "running" or view.progress < 0:
            return
        lap_time, traces = view.lap_time + time - view.time, [("", self.trial.best), *self.ghosts]
        for (name, trace), paint in zip(traces, PAINTS, strict=False):
            if trace and 0 <= lap_time <= trace.time:
                ghost = self.figures[car].ghost(trace.pose_at(lap_time), paint)
                draw_car(surface, shot, ghost)
                if name:
                    self._tags.append((ghost, name, ""))

    def _more_names(self) -> list[Name]:
        return [*self._tags]

    def _draw_results(self, space: Space) -> None:
        """Over the card stands the medal, and under it how each ghost fared."""
        best = min(self.trial.laps, default=None)
        medal = best and medal_for(best, self.medals)
        missed = [
            f"{name} is {clock(time)}" for name, time in self.medals.items() if best and time < best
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
                f"{name}: {clock(it.time)}, and you {best - it.time:+.3f}"
                for name, it in self.ghosts
            ]
            if self._day:
                lines.insert(0, f"Your streak is {counted(self._streak, 'day')}")
            if lines:
                cards.draw_banner(space.bottom, " · ".join(lines))
        super()._draw_results(space)

    def _draw_board(self, space: Space) -> None:
        canvas, trial, view = space.canvas, self.trial, self.views[0]
        box = space.corner("topleft", 142 + ROW * (SECTORS + len(self.medals)))
        left, right = box.left + PADDING, box.right - PADDING
        canvas.panel(box)
        panels.draw_heading(canvas, box, view)
        if fault := trial.fault(view):
            for line, y in (("No time this lap", box.top + 64), (f"You {fault}", box.top + 86)):
                canvas.text(line, 17, palette.BAD, room=COLUMN - 20, center=(box.centerx, y))
        elif (gap := trial.gap(view)) is None:
            wait = "Beat your ghost" if trial.best else "Set a time to beat"
            wait = "Clock starts at the line" if view.progress < 0 else wait
            canvas.text(
                wait, 19, palette.FAINT_TEXT, room=COLUMN - 20, center=(box.centerx, box.top + 74)
            )
        else:
            canvas.text(f"{gap:+.2f}", 42, _tone(gap), bold=True, midleft=(left + 36, box.top + 74))
        for sector in range(SECTORS):
            y = box.top + 112 + ROW * sector
            canvas.text(f"S{sector + 1}", 14, palette.FAINT_TEXT, midleft=(left, y))
            if sector >= len(trial.splits):
                canvas.text("–", 17, palette.FAINT_TEXT, midright=(left + 96, y))
            else:
                seconds, gap = trial.splits[sector]
                canvas.text(f"{seconds:.3f}", 17, midright=(left + 96, y))
                if gap is not None:
                    canvas.text(f"{gap:+.3f}", 17, _tone(gap), midright=(right, y))
        record = trial.best.time if trial.best else None
        for row, (medal, seconds) in enumerate(self.medals.items()):
            y, color = box.top + 120 + ROW * (SECTORS + row), palette.MEDALS[medal]
            canvas.dot((left + 7, y), 7, color)
            if not record or record > seconds:
                canvas.dot((left + 7, y), 5, palette.NIGHT)
            canvas.text(medal.upper(), 13, color, midleft=(left + 20, y))
            canvas.text(clock(seconds), 17, midright=(right, y))
        canvas.text("RECORD", 13, palette.FAINT_TEXT, midleft=(left, box.bottom - 20))
        canvas.text(clock(record), 19, palette.BEST, midright=(right, box.bottom - 20))
        self._draw_company(space)

    def _draw_company(self, space: Space) -> None:
        """The streak, and the other ghosts."""
        lines = [
            (name, clock(trace.time), paint)
            for (name, trace), paint in zip(self.ghosts, PAINTS[1:], strict=False)
        ]
        if self._day:
            lines.append(("Daily streak", counted(self._streak, "day"), palette.ACCENT))
        if lines:
            sides = Stack(space, Lane(space.column("midleft")), Lane(space.column("midright")))
            canvas, box = space.canvas, sides.place(COLUMN, 12 + ROW * len(lines))
            canvas.panel(box)
            for row, (label, reading, color) in enumerate(lines):
                y = box.top + 6 + ROW * (row + 0.5)
                canvas.text(label, 16, color, room=104, midleft=(box.left + PADDING, y))
                canvas.text(reading, 17, midright=(box.right - PADDING, y))


def _tone(gap: float) -> Color:
    return palette.GOOD if gap <= 0 else palette.BAD
