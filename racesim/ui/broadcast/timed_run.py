"""A player's run against the rivals' times, on a course with no room to pass."""

from msgspec.structs import replace

from racesim.game.championship.season import Season
from racesim.game.championship.timed_runs import ranked, split_time
from racesim.support.text import clock
from racesim.ui.broadcast.season import SeasonBroadcast
from racesim.ui.draw import palette
from racesim.ui.hud.panels import PADDING, ROW, draw_badge, draw_heading
from racesim.ui.hud.results_card import Entrant, draw_results
from racesim.ui.hud.space import Space

BOARD_TOP = 74  # units above its first row


class TimedRunBroadcast(SeasonBroadcast):
    def __init__(self, season: Season) -> None:
        self._runs = season.runs
        self._entrants = {
            each.name: Entrant(each.name, "", each.livery, each.is_player) for each in season.grid
        }
        self._splits = [(run.time_s, run.name) for run in self._runs if run.status == "finished"]
        self._laps_done = 0
        super().__init__(season.next_race())

    def observe(self) -> None:
        super().observe()
        if (laps := self.views[0].lap - 1) > self._laps_done:
            runs = [*self._runs, *self.race.results().cars]
            splits = ((split_time(run, laps), run.name) for run in runs)
            self._splits = sorted((time, name) for time, name in splits if time)
            self._laps_done = laps

    def _lines_for(self, car: int) -> list[str]:
        if self.race.time < 0:
            return ["A timed run: the course is yours, and each cone costs 2 s"]
        return super()._lines_for(car)

    def _draw_board(self, space: Space) -> None:
        canvas, box = space.canvas, space.corner("topleft", BOARD_TOP + ROW * len(self._splits) + 6)
        left, right = box.left + PADDING, box.right - PADDING
        canvas.panel(box)
        draw_heading(canvas, box, self.views[0])
        title = f"AFTER LAP {self._laps_done}" if self._laps_done else "TIMES TO BEAT"
        canvas.text(title, 13, palette.FAINT_TEXT, midleft=(left, box.top + BOARD_TOP - 12))
        for row, (time, name) in enumerate(self._splits):
            y, who = box.top + BOARD_TOP + ROW * (row + 0.5), self._entrants[name]
            ink = palette.ACCENT if who.is_player else palette.TEXT
            reading = f"+{time - self._splits[0][0]:.1f}" if row else clock(time)
            room = right - left - 52 - canvas.measure(reading, 16)
            canvas.text(str(row + 1), 15, palette.FAINT_TEXT, midright=(left + 14, y))
            draw_badge(canvas, who.livery, (left + 31, y))
            canvas.text(name, 17, ink, room=room, midleft=(left + 48, y))
            canvas.text(reading, 16, ink, midright=(right, y))

    def _draw_results(self, space: Space) -> None:
        own = self.race.results()
        results = replace(own, cars=ranked([*self._runs, *own.cars]))
        draw_results(space, results, self._entrants, self.footer, self.page, self.scores_points)
