"""Scripts that play a career through the real screens. Run them with a player `at_the_wheel`."""

from pygame import K_RETURN

from racesim.ui.screens.menu.screen import MenuScreen
from racesim.ui.screens.race import RaceScreen
from tests.support.keys import until

LONGEST_RACE = 60_000  # steps


def drive(*keys):
    """Press some keys, and drive the race that they lead to. Returns it, at its results."""
    screen = yield from until(RaceScreen, *keys, ready=lambda it: not it.broadcast.feed.finished)
    race = screen.broadcast.feed
    race.step(LONGEST_RACE)
    assert race.finished
    yield from until(RaceScreen, ready=lambda it: it is screen)  # after any photo finish
    return race


def begin():
    """The lesson and the first race, which is returned."""
    yield from drive()
    return (yield from drive(K_RETURN))


def finish_cup(on_race=lambda race: None):
    """From its standings. Returns the podium's menu."""
    while True:
        menu = yield from until(MenuScreen)
        if not menu.page.title.startswith("Round"):
            return menu
        on_race((yield from drive(K_RETURN)))
        yield from until(MenuScreen, K_RETURN)
