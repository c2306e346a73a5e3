"""A championship in the window: the standings, qualifying, each race, and the podium."""

from collections.abc import Callable
from functools import partial

from racesim.game.championship.points import PODIUM
from racesim.game.championship.saves import SavedSeason
from racesim.game.championship.season import Season
from racesim.game.circuit_names import circuit_name
from racesim.race.race import Race
from racesim.race.replay.recorder import Recorder
from racesim.race.results import Results
from racesim.rules.result import Status
from racesim.sim.car import load_car
from racesim.ui.broadcast.live import LiveBroadcast
from racesim.ui.hud.season_tables import describe_round, draw_grid, draw_standings
from racesim.ui.platform.window import Window, WindowClosed
from racesim.ui.screens.editor.flow import edit_track
from racesim.ui.screens.menu.backdrop import Backdrop
from racesim.ui.screens.menu.options import options_page
from racesim.ui.screens.menu.pictures import draw_track
from racesim.ui.screens.menu.podium import draw_podium
from racesim.ui.screens.menu.rows import Button, Page, Picture, Row, leads_to
from racesim.ui.screens.menu.screen import MenuScreen
from racesim.ui.screens.pause import attend
from racesim.ui.screens.race import RaceScreen
from racesim.ui.screens.screen import Exit


class _SeasonBroadcast(LiveBroadcast):
    footer = "Enter goes on · B plays it back · K keeps the replay"
    invitation = "Enter skips to the results · Esc menu · H keys"


class SeasonFlow:
    def __init__(self, window: Window, saved: SavedSeason) -> None:
        self._window, self._saved, self._season = window, saved, saved.season
        self._trouble = saved.save()

    def run(self, shows_podium: bool = True) -> None:
        """Until the season is over, or someone leaves it for the main menu."""
        season = self._season
        while not season.is_over:
            if not self._show(self._round_page):
                return
            if season.awaits_laps_from(season.players):
                self._drive(lambda: season.qualifying_run(season.players), season.add_laps)
            else:
                self._drive(season.next_race, season.add_race)
        if shows_podium:
            self._show(self._podium_page)

    def _show(self, make_page: Callable[[], Page]) -> bool:
        """Returns whether to go on."""
        season, window = self._season, self._window

        def prepare() -> Backdrop:
            if not season.is_over:
                season.qualify_rivals()
            return Backdrop(season.round.where.build(), season.round.theme)

        backdrop = window.wait_for(prepare, "Laying out the track")
        window.set_title(f"season {season.seed}")
        way = MenuScreen(window, backdrop, make_page(), self._trouble or "").run()
        if way == "quit":
            raise WindowClosed
        return way == "go on"

    def _drive(self, make_race: Callable[[], Race], keep: Callable[[Results], None]) -> None:
        """The result is saved as soon as it is in. A race that is left undecided is run again."""

        def watch_for_the_end() -> None:
            if "restart" in exits and (race.finished or _statuses(race) - {"running"}):
                exits.remove("restart")
            if race.finished:
                keep(race.results())
                self._trouble = self._saved.save()

        way: Exit = "restart"
        while way == "restart":
            live = self._window.wait_for(lambda: _SeasonBroadcast(make_race()), "Forming the grid")
            race = live.race
            exits: list[Exit] = ["go on", "restart", "edit", "leave season"]
            names = [view.name for view in race.views]
            players = [names.index(each.name) for each in self._season.players]
            with race, Recorder(race) as recorder:
                race.observers.append(watch_for_the_end)
                try:
                    screen = RaceScreen(self._window, live, recorder, exits, players)
                    way = attend(screen, edit_track)
                finally:
                    _finish_if_decided(race)
        if way == "quit":
            raise WindowClosed

    def _round_page(self) -> Page:
        season, round = self._season, self._season.round
        number, qualifies = len(season.races) + 1, season.awaits_laps_from(season.players)
        standings = partial(draw_standings, season=season)
        rows = [
            *(
                Row(part[0].upper() + part[1:], "")
                for part in describe_round(round).split(" · ", 1)
            ),
            _viewing("The track", partial(draw_track, where=round.where, theme=round.theme)),
            *[_viewing("Standings", standings)] * bool(season.qualifying),
            _calendar(season),
            Button("Options", "Aids, sound and keys", lambda: options_page(self._window)),
            Button("Main menu", "The season is saved", leads_to("back")),
        ]
        if qualifies:
            action, hint = "Qualify", "One flying lap, which counts only if you stay on the road"
        else:
            action, hint = ("Race" if season.players else "Watch"), ""
        shows_grid = season.qualifying and not (qualifies and season.races)
        picture = partial(draw_grid, season=season) if shows_grid else standings
        title = f"Round {number} of {len(season.rounds)}"
        return Page(title, lambda: rows, Button(action, hint, leads_to("go on")), picture)

    def _podium_page(self) -> Page:
        season = self._season
        own = [each for each in season.standings if season.competitor(each.name).is_player]
        rows: list[Row] = [
            Row(f"P{each.position} · {each.name} · {each.points} points", "") for each in own
        ]
        rows.append(_viewing("Final standings", partial(draw_standings, season=season)))
        hint = "Your trophy is kept under Records" if own and own[0].position <= PODIUM else ""
        podium = partial(draw_podium, season=season, car=load_car(season.car))
        back = Button("Main menu", hint, leads_to("back"))
        return Page("Season over", lambda: rows, back, podium)


def _statuses(race: Race) -> set[Status]:
    return {race.views[car].status for car in race.people}


def _finish_if_decided(race: Race) -> None:
    """Once a player has taken the flag, or all are out, the race counts however it is left."""
    statuses = _statuses(race)
    if "finished" in statuses or (statuses and "running" not in statuses):
        for car in race.people:
            race.retire(car)
        race.run()


def _viewing(label: str, picture: Picture) -> Button:
    page = Page(label, list, Button("Back", "", leads_to("back")), picture)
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
    page = Page("Calendar", lambda: rows, picture=partial(draw_standings, season=season))
    return Button("Calendar", "", leads_to(page))
