"""The main menu."""

from datetime import date
from functools import partial
from itertools import islice
from pathlib import Path

from racesim.editor.files import Opened
from racesim.editor.fitting import blank_design
from racesim.evolve.config import Config
from racesim.game.career.progress import Career
from racesim.game.championship.saves import SavedSeason, unfinished_seasons
from racesim.game.daily import Daily, Diary
from racesim.game.levels import in_words
from racesim.game.next_race import NextRace
from racesim.game.request import RaceRequest, trial_at
from racesim.game.settings import GameMode
from racesim.support.text import clock, counted
from racesim.ui.platform.window import Window, WindowClosed
from racesim.ui.screens.exits import WAITING_RACE_LOST
from racesim.ui.screens.menu.career import CareerWay, next_step
from racesim.ui.screens.menu.library import replays_page
from racesim.ui.screens.menu.options import options_button
from racesim.ui.screens.menu.records import ghosts_page, medals_page
from racesim.ui.screens.menu.rows import BACK, Button, Page, Row, leads_to, second_thoughts
from racesim.ui.screens.menu.setup import SetupPages

MOST_SEASONS = 8
MODES: dict[GameMode, tuple[str, str]] = {
    "championship": ("Championship", "A season of races, for points and a trophy"),
    "race": ("Race", "One race, for one player or two"),
    "time trial": ("Time trial", "Against the clock, for medals, with the ghost of your best lap"),
    "watch": ("Watch a race", "The built-in drivers race each other"),
    "train": ("Train an AI", "Evolve a driver, and then race it"),
}

Pastime = RaceRequest | SavedSeason | CareerWay | Config | Opened | Path
"""To race, play a season or the career, train, edit a track, or watch a replay."""


def main_page(
    window: Window, next_race: NextRace, career: Career, race_waits: bool, is_at_stake: bool
) -> Page[Pastime]:
    def setup() -> SetupPages:
        """Anew each time, as the editor may have saved a track."""
        return SetupPages(next_race, window.profiles)

    def choose(mode: GameMode) -> Page[Pastime]:
        next_race.choices.mode = mode
        if mode == "championship":
            return seasons()
        return setup().training() if mode == "train" else setup().race(mode)

    def seasons() -> Page[Pastime]:
        new = setup().season(lambda: SavedSeason(next_race.season(window.profiles)))
        rows = list(map(_resuming, islice(unfinished_seasons(), MOST_SEASONS)))
        fresh = Button("New season", "Those that you have begun stay saved", leads_to(new))
        return Page("Championship", lambda: [*rows, fresh]) if rows else new

    def close_window() -> None:
        raise WindowClosed

    question = second_thoughts("Yes, quit", WAITING_RACE_LOST, close_window)
    rows: list[Row] = [
        Button(
            "Continue",
            "Your career: cups from karts to formula cars",
            leads_to(CareerWay.CONTINUE),
            next_step(career),
        ),
        _daily_row(),
        *([Button("Back to the race", "", leads_to(BACK))] if race_waits else []),
        Button("Career", "All the cups, and your paints", leads_to(CareerWay.LADDER)),
        *(Button(*words, partial(choose, mode)) for mode, words in MODES.items()),
        Button(
            "Track editor", "Draw a circuit, or change any other", lambda: Opened(blank_design())
        ),
        Button("Replays", "The races that you have kept", replays_page),
        Button("Medals", "Your best laps and your trophies", partial(medals_page, career)),
        Button("Ghosts", "Send a lap to a friend, or race theirs", partial(ghosts_page, window)),
        options_button(window),
        Button("Quit", "Close the window", leads_to(question) if is_at_stake else close_window),
    ]
    return Page("Racesim", lambda: rows)


def _daily_row() -> Button:
    daily, diary = Daily(date.today()), Diary()
    lap, streak = diary.laps.get(daily.day), diary.streak(daily.day)
    note = f"{counted(streak, 'day')} in a row" if streak else str(daily.where.style)
    hint = f"Your best today is {clock(lap)}" if lap else "Set a time to keep a streak"
    return Button(
        "Today's track",
        f"A time trial, the same for everyone. {hint}",
        lambda: trial_at(Daily(date.today()).venue()),
        note,
    )


def _resuming(saved: SavedSeason) -> Button:
    season = saved.season
    who = " and ".join(each.name for each in season.players) or "No player"
    hint = f"{who} · {in_words(season.difficulty)} · {counted(len(season.rounds), 'race')}"
    note = f"round {len(season.races) + 1}"
    return Button(f"Continue season {season.seed}", hint, leads_to(saved), note)
