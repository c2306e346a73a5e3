"""A race on the screen, with the pause menu and the replay that lead back to it."""

from collections.abc import Callable
from functools import partial

import pygame

from racesim.track.model import Track
from racesim.ui.platform.window import Window
from racesim.ui.screens.menu.options import options_page
from racesim.ui.screens.menu.rows import Action, Button, Page, Row, leads_to, second_thoughts
from racesim.ui.screens.menu.screen import MenuScreen
from racesim.ui.screens.race import RaceScreen
from racesim.ui.screens.replay import play_back
from racesim.ui.screens.screen import Exit

OFFERS: dict[Exit, tuple[str, str]] = {
    "go on": ("Go on", "To the standings"),
    "restart": ("Restart", "The same race from the grid"),
    "new track": ("New track", "The same field on another track"),
    "join": ("Race it yourself", "Start again, with you on the grid"),
    "editor": ("Back to the editor", ""),
    "edit": ("Edit this track", "The race waits for you"),
    "leave season": (
        "Back to the standings",
        "A race that you have not finished will start afresh",
    ),
    "training": ("Back to the training", "It has gone on in the meantime"),
    "menu": ("Main menu", "The race waits until you start another"),
}
# The ways out that throw a person's race away
LOSSES: dict[Exit, tuple[str, str]] = {
    "restart": ("Yes, restart", "This race is lost"),
    "new track": ("Yes, a new track", "This race is lost"),
    "leave season": ("Yes, leave", "Unless a player has finished, this race will start afresh"),
    "quit": ("Yes, quit", "Unless a player has finished, this race is lost"),
}


def attend(screen: RaceScreen, edit: Callable[[Window, Track], None] | None = None) -> Exit:
    """Until someone takes one of the screen's exits, or quits. "edit" leads back here too."""
    while True:
        screen.window.set_title(screen.broadcast.feed.track.name)
        if (way := screen.run()) == "pause":
            way = _ask(screen, _pause_page(screen))
        elif way != "quit" and way in LOSSES and screen.is_at_stake:
            way = _ask(screen, _before_losing_race(way))
        if way == "replay":
            way = play_back(screen, screen.recorder)
            screen.hold_for_person()
        if way == "edit" and edit:
            edit(screen.window, screen.broadcast.feed.track)
            screen.hold_for_person()
        elif way not in ("back", "resume"):
            return way


def _ask(screen: RaceScreen, page: Page) -> Exit:
    return MenuScreen(screen.window, partial(_draw_still, screen), page).run()


def _before_losing_race(way: Exit) -> Page:
    return second_thoughts(*LOSSES[way], leads_to(way), "resume")


def _draw_still(screen: RaceScreen, surface: pygame.Surface, _: float) -> None:
    screen.broadcast.draw_world(surface, screen.between, 0.0)


def _pause_page(screen: RaceScreen) -> Page:
    def keep() -> Exit:
        screen.keep_replay()
        return "back"

    def leaving(way: Exit) -> Action:
        if way in LOSSES and screen.is_at_stake:
            return leads_to(_before_losing_race(way))
        return leads_to(way)

    is_over = screen.broadcast.feed.finished
    hidden = "leave season" if is_over else "go on"
    offers = [way for way in OFFERS if way in screen.exits and way != hidden]
    rows: list[Row] = [
        Button("Results" if is_over else "Resume", "", leads_to("back")),
        *(Button(*OFFERS[way], leaving(way)) for way in offers if way != "menu"),
        *(_retiring(screen, car) for car in screen.racing_people),
        Button("Play it back", "Watch the race so far", leads_to("replay")),
        Button("Keep the replay", "It will be under Replays in the main menu", keep),
        Button(
            "Options", "Aids, sound, names, colors and keys", lambda: options_page(screen.window)
        ),
        *(Button(*OFFERS[way], leads_to(way)) for way in offers if way == "menu"),
        Button("Quit", "Close the window", leaving("quit")),
    ]
    return Page("Race over" if is_over else "Paused", lambda: rows)


def _retiring(screen: RaceScreen, car: int) -> Button:
    def retire() -> Exit:
        screen.retire(car)
        return "resume"

    has_partner = len(screen.broadcast.feed.people) > 1
    label = f"Retire {screen.broadcast.views[car].name}" if has_partner else "Retire"
    question = second_thoughts("Yes, retire", "The others race on", retire, "resume")
    return Button(label, "Give up this race", leads_to(question))
