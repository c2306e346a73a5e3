"""A race on the screen, with the pause menu and the replay that lead back to it."""

from collections.abc import Callable
from functools import partial

import pygame

from racesim.track.model import Track
from racesim.ui.platform.window import Window
from racesim.ui.screens.menu.options import options_page
from racesim.ui.screens.menu.rows import Button, Page, Row, leads_to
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
    "leave season": ("Back to the standings", "Unless it is over, this race will start afresh"),
    "training": ("Back to the training", "It has gone on in the meantime"),
    "menu": ("Main menu", "The race waits until you start another"),
}


def attend(screen: RaceScreen, edit: Callable[[Window, Track], None] | None = None) -> Exit:
    """Until someone takes one of the screen's exits, or quits. "edit" leads back here too."""
    while True:
        screen.window.set_title(screen.broadcast.feed.track.name)
        if (way := screen.run()) == "pause":
            way = MenuScreen(screen.window, partial(_draw_still, screen), _pause_page(screen)).run()
        if way == "replay":
            way = play_back(screen, screen.recorder)
            screen.hold_for_person()
        if way == "edit" and edit:
            edit(screen.window, screen.broadcast.feed.track)
            screen.hold_for_person()
        elif way != "back":
            return way


def _draw_still(screen: RaceScreen, surface: pygame.Surface, _: float) -> None:
    screen.broadcast.draw_world(surface, screen.between, 0.0)


def _pause_page(screen: RaceScreen) -> Page:
    def keep() -> Exit:
        screen.keep_replay()
        return "back"

    is_over = screen.broadcast.feed.finished
    hidden = "leave season" if is_over else "go on"
    offers = [way for way in OFFERS if way in screen.exits and way != hidden]
    rows: list[Row] = [
        Button("Results" if is_over else "Resume", "", leads_to("back")),
        *(Button(*OFFERS[way], leads_to(way)) for way in offers if way != "menu"),
        Button("Play it back", "Watch the race so far", leads_to("replay")),
        Button("Keep the replay", "It will be under Replays in the main menu", keep),
        Button(
            "Options", "Aids, sound, names, colors and keys", lambda: options_page(screen.window)
        ),
        *(Button(*OFFERS[way], leads_to(way)) for way in offers if way == "menu"),
        Button("Quit", "Close the window", leads_to("quit")),
    ]
    return Page("Race over" if is_over else "Paused", lambda: rows)
