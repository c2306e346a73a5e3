"""A season's races and its qualifying, as they are shown."""

from collections.abc import Mapping

from racesim.race.race import Race
from racesim.support.text import clock
from racesim.ui.broadcast.live import LiveBroadcast
from racesim.ui.draw import palette
from racesim.ui.draw.palette import Color
from racesim.ui.hud import cards, panels
from racesim.ui.hud.panels import PADDING
from racesim.ui.hud.space import Space

LINE = 96  # units for each player on the last card


class SeasonBroadcast(LiveBroadcast):
    footer = "Enter goes on · B plays it back · K keeps the replay"
    invitation = "Enter skips to the results · Esc menu · H keys"
    scores_points, tells_seed = True, False


class QualifyingBroadcast(SeasonBroadcast):
    def __init__(self, race: Race, laps: Mapping[str, float | None]) -> None:
        """`laps` are the rivals', by name."""
        super().__init__(race)
        self._laps = sorted((lap, name) for name, lap in laps.items() if lap)

    def _headline(self, car: int) -> tuple[str, str, Color] | None:
        view = self.views[car]
        if view.progress < 0 and view.time < 0:
            return "QUALIFYING", "One flying lap, timed from the line", palette.ACCENT
        if view.status != "running":
            return *self._outcome(car), palette.TEXT
        return super()._headline(car)

    def _lines_for(self, car: int) -> list[str]:
        lines = super()._lines_for(car)
        if self._laps and len(self.viewpoints) > 1:
            lines.insert(0, f"Qualifying · beat {clock(self._laps[0][0])}")
        return lines

    def _draw_board(self, space: Space) -> None:
        canvas, box = space.canvas, space.corner("topleft", 150)
        left = box.left + PADDING
        canvas.panel(box)
        panels.draw_heading(canvas, box, self.views[0])
        canvas.text("QUALIFYING", 24, palette.ACCENT, bold=True, midleft=(left, box.top + 68))
        if self._laps:
            lap, name = self._laps[0]
            about = f"TIME TO BEAT · {name}"
            canvas.text(about, 13, palette.FAINT_TEXT, midleft=(left, box.top + 100))
            canvas.text(clock(lap), 30, bold=True, midleft=(left, box.top + 124))

    def _draw_results(self, space: Space) -> None:
        canvas, size = space.canvas, (480, LINE * len(self.views))
        box = cards.draw_card(canvas, space.for_card(), "QUALIFYING", self.footer, size)
        for car, view in enumerate(self.views):
            lap, place = self._outcome(car)
            top = box.top + LINE * car
            canvas.text(lap, 56, bold=True, center=(box.centerx, top + 32))
            note = f"{view.name} · {place}"
            canvas.text(note, 20, palette.ACCENT, room=box.width, center=(box.centerx, top + 76))

    def _outcome(self, car: int) -> tuple[str, str]:
        if not (own := self.views[car].best_lap):
            return "NO TIME", "a lap counts only if it keeps to the road"
        laps = [*(lap for lap, _ in self._laps), *(each.best_lap or own for each in self.views)]
        place, gap = 1 + sum(lap < own for lap in laps), own - min(laps)
        return clock(own), f"P{place} on the grid, {gap:.3f} s behind" if gap else "pole position"
