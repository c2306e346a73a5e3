"""A championship in the window: the standings, qualifying, each race, and the podium."""

from collections.abc import Callable
from functools import partial

from racesim.game.championship.points import PODIUM
from racesim.game.championship.saves import SavedSeason
from racesim.game.championship.season import Season
from racesim.game.circuit_names import circuit_name
from racesim.race.results import Results
from racesim.support.text import clock
from racesim.ui.broadcast.live import LiveBroadcast
from racesim.ui.broadcast.season import QualifyingBroadcast, SeasonBroadcast
from racesim.ui.broadcast.timed_run import TimedRunBroadcast
from racesim.ui.hud.season_tables import describe_round, draw_grid, draw_standings
from racesim.ui.platform.window import Window
from racesim.ui.screens.editor.flow import edit_track
from racesim.ui.screens.exits import Exit
from racesim.ui.screens.menu.backdrop import Backdrop
from racesim.ui.screens.menu.options import options_button
from racesim.ui.screens.menu.pictures import draw_track
from racesim.ui.screens.menu.podium import draw_podium
from racesim.ui.screens.menu.rows import BACK, Button, Page, Picture, Row, leads_to
from racesim.ui.screens.menu.screen import MenuScreen
from racesim.ui.screens.run_race import run_race


class SeasonFlow:
    def __init__(self, window: Window, saved: SavedSeason) -> None:
        self._window, self._saved, self._season = window, saved, saved.season
        self._trouble, self._title = saved.save(), f"season {saved.season.seed}"

    def run(self, shows_podium: bool = True, starts_at_once: bool = False) -> bool:
        """Until someone leaves, or the season is over. Returns whether they ask for another."""
        season = self._season
        while not season.is_over:
            if not (starts_at_once or self._show(self._round_page)):
                return False
            starts_at_once = False
            drive = partial(self._drive, self._race, season.add_race)
            if season.awaits_laps_from(season.players):
                drive = partial(self._drive, self._qualifying, season.add_laps)
            while drive() is Exit.RESTART:
                pass
        return shows_podium and self._show(self._podium_page)

    def _race(self) -> LiveBroadcast:
        season = self._season
        season.qualify_rivals()
        if season.round.is_timed:
            return TimedRunBroadcast(season)
        return SeasonBroadcast(season.next_race())

    def _qualifying(self) -> LiveBroadcast:
        season = self._season
        return QualifyingBroadcast(season.qualifying_run(season.players), season.qualifying)

    def _show(self, make_page: Callable[[], Page[bool]]) -> bool:
        """Returns whether to go on."""
        season, window = self._season, self._window

        def prepare() -> Backdrop:
            if not season.is_over:
                season.qualify_rivals()
            return Backdrop(season.round.where.build(), season.round.theme)

        backdrop = window.wait_for(prepare, "Laying out the track")
        window.set_title(self._title)
        return bool(MenuScreen(window, backdrop, make_page(), self._trouble or "").run())

    def _drive(self, prepare: Callable[[], LiveBroadcast], keep: Callable[[Results], None]) -> Exit:
        """The result is saved as soon as it is in. Once a player is out or home, it counts."""
        live = self._window.wait_for(prepare, "Forming the grid")
        race, exits = live.race, [Exit.GO_ON, Exit.RESTART, Exit.EDIT, Exit.LEAVE_SEASON]

        def watch_for_the_end() -> None:
            is_decided = any(race.views[car].status != "running" for car in race.people)
            if Exit.RESTART in exits and (race.finished or is_decided):
                exits.remove(Exit.RESTART)
            if race.finished:
                keep(race.results())
                self._trouble = self._saved.save()

        names = [view.name for view in race.views]
        players = [names.index(each.name) for each in self._season.players]
        race.observers.append(watch_for_the_end)
        try:
            way = run_race(self._window, live, exits, {Exit.EDIT: edit_track}, players)
            return way if way in exits else Exit.GO_ON  # the race may have ended in that frame
        finally:
            race.observers.clear()
            if Exit.RESTART not in exits and not race.finished:
                for car in race.people:
                    race.retire(car)
                race.run()
                watch_for_the_end()

    def _round_page(self) -> Page[bool]:
        season, round = self._season, self._season.round
        number, qualifies = len(season.races) + 1, season.awaits_laps_from(season.players)
        standings = partial(draw_standings, season=season)
        rows = [
            *self._news(),
            *(
                Row(part[0].upper() + part[1:], "")
                for part in describe_round(round).split(" · ", 1)
            ),
            _viewing(
                "The track",
                partial(draw_track, where=round.where, theme=round.theme, name_of=circuit_name),
            ),
            *([_viewing("Standings", standings)] if season.qualifying else []),
            _calendar(season),
            *self._more_buttons(),
            options_button(self._window, "Aids, sound and keys"),
            Button("Main menu", "The season is saved", leads_to(BACK)),
        ]
        if qualifies:
            action, hint = "Qualify", "One flying lap, which counts only if you stay on the road"
        elif round.is_timed:
            action, hint = "Start your run", f"The time to beat is {clock(season.runs[0].time_s)}"
        else:
            action, hint = ("Race" if season.players else "Watch"), ""
        shows_grid = season.qualifying and not (qualifies and season.races)
        picture = partial(draw_grid, season=season) if shows_grid else standings
        title = f"Round {number} of {len(season.rounds)}"
        return Page(title, lambda: rows, Button(action, hint, leads_to(True)), picture)

    def _podium_page(self) -> Page[bool]:
        season = self._season
        own = [each for each in season.standings if season.competitor(each.name).is_player]
        rows: list[Row] = [
            Row(f"P{each.position} · {each.name} · {each.points} points", "") for each in own
        ]
        rows += self._news()
        rows.append(_viewing("Final standings", partial(draw_standings, season=season)))
        hint = "Your trophy is kept under Medals" if own and own[0].position <= PODIUM else ""
        podium = partial(draw_podium, season=season)
        rows.append(Button("Main menu", hint, leads_to(BACK)))
        title, way_on = self._ending()
        return Page(title, lambda: rows, way_on, podium)

    def _ending(self) -> tuple[str, Button]:
        """The podium's title, and the way on from there."""
        return "Season over", Button(
            "Next season", "The same rivals, on new tracks", leads_to(True)
        )

    def _news(self) -> list[Row]:
        """Lines of text, for a subclass to add to both pages."""
        return []

    def _more_buttons(self) -> list[Row]:
        """For a subclass to add before a race."""
        return []


def _viewing(label: str, picture: Picture) -> Button:
    page = Page[bool](label, list, Button("Back", "", leads_to(BACK)), picture)
    return Button(label, "", leads_to(page))


def _calendar(season: Season) -> Button:
    winners = [f"won by {race.cars[0].name}" for race in season.races]
    rows = [
        Button(
            f"{number + 1}  {circuit_name(each.name)}",
            describe_round(each),
            leads_to(None),
            winners[number] if number < len(winners) else each.theme,
        )
        for number, each in enumerate(season.rounds)
    ]
    page = Page[bool]("Calendar", lambda: rows, picture=partial(draw_standings, season=season))
    return Button("Calendar", "", leads_to(page))
