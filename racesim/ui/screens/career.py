"""A career in the window: the lesson, the ladder of cups, and each cup."""

from collections.abc import Sequence
from dataclasses import replace
from textwrap import wrap

from racesim.drivers.person import Person
from racesim.game.career.cups import CUPS, LESSON, Cup
from racesim.game.career.progress import AFTER_LESSON, CareerFile, SavedCup
from racesim.game.championship.points import PODIUM
from racesim.game.game_race import GameRace
from racesim.game.levels import in_words
from racesim.game.looks import Looks, hand_out_liveries
from racesim.game.request import RaceRequest
from racesim.race.results import Billing
from racesim.ui.broadcast.lesson import LessonBroadcast
from racesim.ui.platform.window import Window
from racesim.ui.screens.exits import Exit
from racesim.ui.screens.menu.backdrop import Backdrop
from racesim.ui.screens.menu.career import CareerWay, career_page
from racesim.ui.screens.menu.rows import Button, Page, Row, leads_to, second_thoughts
from racesim.ui.screens.menu.screen import MenuScreen
from racesim.ui.screens.run_race import run_race
from racesim.ui.screens.season import SeasonFlow

LINE_LETTERS = 40  # that fit a row of the menu


class CareerFlow:
    def __init__(self, window: Window, file: CareerFile) -> None:
        self._window, self._file = window, file

    def run(self, way: CareerWay) -> RaceRequest | None:
        """Until someone leaves for the main menu, or for a time trial."""
        self._file.load()
        chosen: Cup | CareerWay | RaceRequest | None = way
        if self._file.trouble:  # which the ladder tells, before a race could hide it
            chosen = CareerWay.LADDER
        while isinstance(chosen, Cup | CareerWay):
            career = self._file.load()
            if chosen is CareerWay.LESSON:
                self._teach()
                chosen = CareerWay.LADDER
            elif chosen is CareerWay.LADDER:
                chosen = self._show_ladder()
            elif cup := chosen if isinstance(chosen, Cup) else career.next_cup:
                chosen = self._race_for(cup)
            else:
                chosen = CareerWay.LADDER
        return chosen

    def _race_for(self, cup: Cup) -> Cup | CareerWay | None:
        is_new = not self._file.load().has_had_lesson
        if is_new:
            self._teach()
        flow = CupFlow(self._window, SavedCup(self._file, cup, self._window.profiles[0]))
        if flow.run(starts_at_once=is_new):
            return CareerWay.CONTINUE
        return cup if flow.begins_again else None

    def _teach(self) -> None:
        def prepare() -> LessonBroadcast:
            looks = Looks(liveries=hand_out_liveries(1, {0: self._window.profiles[0].color}))
            race = GameRace(
                LESSON.build(),
                [Person()],
                "expert",
                {},
                players=[Person.name],
                names=[Person.name],
                laps=1,
                billing=Billing(looks=looks),
            )
            return LessonBroadcast(race)

        way = Exit.RESTART
        while way is Exit.RESTART:
            lesson = self._window.wait_for(prepare, "Laying out the track")
            way = run_race(self._window, lesson, [Exit.END_LESSON, Exit.RESTART])
        with self._file.changing() as career:
            career.has_had_lesson = True
            if levels := lesson.race.results().levels:
                career.note_shown(AFTER_LESSON, [*levels.driven.values()])

    def _show_ladder(self) -> Cup | CareerWay | RaceRequest | None:
        window, career = self._window, self._file.load()
        first = (career.next_cup or CUPS[-1]).rounds[0]
        backdrop = window.wait_for(lambda: Backdrop(first.where.build(), first.theme), "")
        window.set_title("career")
        saved = career.paint, career.least_difficulty

        def save_choices() -> None:
            nonlocal saved
            if (chosen := (career.paint, career.least_difficulty)) != saved:
                with self._file.changing() as latest:
                    latest.paint, latest.least_difficulty = saved = chosen

        page = replace(career_page(window, career), on_step=save_choices)
        return MenuScreen(window, backdrop, page, self._file.trouble).run()


class CupFlow(SeasonFlow):
    def __init__(self, window: Window, saved: SavedCup) -> None:
        super().__init__(window, saved)
        self._file, self._cup, self._title = saved.file, saved.cup, saved.cup.name
        self.begins_again = False

    def _round_page(self) -> Page[bool]:
        """Its options may change the player's name."""
        page, career = super()._round_page(), self._file.load()

        def rows() -> Sequence[Row]:
            career.dress(self._season, self._window.profiles[0])
            return page.rows()

        return replace(page, rows=rows)

    def _more_buttons(self) -> list[Row]:
        def begin_again() -> bool:
            with self._file.changing() as career:
                career.give_up(self._cup)
            self.begins_again = True
            return False

        question = second_thoughts("Yes, begin again", "The points so far are lost", begin_again)
        button = Button("Begin the cup again", "From round 1, with no points", leads_to(question))
        return [button] if self._season.races else []

    def _news(self) -> list[Row]:
        season, cup, career = self._season, self._cup, self._file.load()
        level = season.raced_at if season.is_over else career.level_of(cup)
        lines = [f"{'Raced at' if season.is_over else cup.name + ' ·'} {in_words(level)}"]
        if season.is_over and season.standing_of(season.players[0]).position <= PODIUM:
            lines.append(f"The {cup.prize} paint is yours, under Career")
        if not season.races:
            lines.append(cup.about)
        lines += career.rivalry(cup, season)
        return [Row(line, "") for text in lines for line in wrap(text, LINE_LETTERS)]

    def _ending(self) -> tuple[str, Button]:
        following = self._file.load().next_cup
        if following is None:
            label, hint = "Career complete", "Race any cup again, for a trophy of a higher level"
        elif following is self._cup:
            label, hint = "Try again", "A place on the podium opens the next cup"
        else:
            label, hint = f"Next: {following.name}", following.about
        return self._cup.name, Button(label, hint, leads_to(True))
