"""A key too many, a wrong row or a killed process loses nothing."""

import time

import pygame
import pytest
from pygame import K_ESCAPE, K_RETURN, K_RIGHT

from racesim.drivers.person import Person
from racesim.game.career.progress import CareerFile
from racesim.game.settings import load_settings
from racesim.race.replay.recorder import Recorder
from racesim.ui.broadcast.live import LiveBroadcast
from racesim.ui.draw.canvas import Canvas
from racesim.ui.platform.window import Window, WindowClosed
from racesim.ui.screens.editor.screen import EditorScreen
from racesim.ui.screens.menu.screen import MenuScreen
from racesim.ui.screens.menu.styles import style_page
from racesim.ui.screens.race import RaceScreen
from tests.support.commands import SHORT
from tests.support.keys import pick, press, until
from tests.support.rigs import staged

DUEL = [*SHORT, "--drivers", "torcs"]


@pytest.fixture(params=["with a splash", "too quick for one"])
def while_loading(request, monkeypatch):
    """A list of keys, which are pressed during the next wait."""
    keys, wait_for = [], Window.wait_for
    has_splash = request.param == "with a splash"

    def wait_with_keys(window, work, *words):
        def slow_work():
            time.sleep(0.05)
            return work()

        while keys:
            press(keys.pop())
        return wait_for(window, slow_work, *words)

    monkeypatch.setattr("racesim.ui.platform.window.QUICK_WORK", 0 if has_splash else 60)
    monkeypatch.setattr(Window, "wait_for", wait_with_keys)
    return keys


def has_had_lesson():
    with CareerFile().changing() as career:
        career.has_had_lesson = True


@pytest.mark.parametrize("second", [K_ESCAPE, K_RETURN])
def test_a_key_after_escape_on_a_cups_page_does_nothing(play, while_loading, second):
    def script():
        assert (yield from until(MenuScreen)).page.title == "Round 1 of 5"
        while_loading.append(second)
        yield from until(MenuScreen, K_ESCAPE)
        assert (yield from until(MenuScreen)).page.title == "Racesim"

    has_had_lesson()
    play(script, "career")


def test_a_key_in_the_frame_that_leaves_a_screen_does_not_undo_that(window):
    press(K_RETURN)
    press(K_ESCAPE)
    assert MenuScreen(window, lambda *_: None, style_page()).run() == "circuit"


def test_a_wait_keeps_a_held_throttle_and_can_be_closed(window):
    press(scancode=pygame.KSCAN_UP)
    window.wait_for(list, "")
    assert window.keyboard.holds(pygame.KSCAN_UP)
    pygame.event.post(pygame.Event(pygame.QUIT))
    with pytest.raises(WindowClosed):
        window.wait_for(list, "")


def get_under_way():
    screen = yield from until(RaceScreen)
    screen.broadcast.feed.step(200)
    return screen


def is_asked():
    yield
    screen = yield
    return isinstance(screen, MenuScreen) and screen.page.title == "Are you sure?"


@pytest.mark.parametrize(
    "rows",
    [
        ["Career"],
        ["Continue"],
        ["Today's track"],
        ["Championship", "Start the season"],
        ["Race", "Start"],
        ["Medals", None],
    ],
    ids=lambda rows: rows[0],
)
def test_the_menu_asks_before_it_ends_the_race_that_waits(play, rows):
    def script():
        screen = yield from get_under_way()
        press(pygame.K_m)
        for label in rows:
            menu = yield from until(MenuScreen)
            menu.select(label)
            press(K_RETURN)
        assert (yield from is_asked())
        assert (yield from until(MenuScreen, K_RETURN)) is menu
        for _ in rows[1:]:
            yield from until(MenuScreen, K_ESCAPE)
        assert (yield from until(RaceScreen, K_ESCAPE)) is screen

    play(script, "--drive", *DUEL)


def test_a_race_without_rivals_is_asked_about_too_and_yes_leaves_it(play):
    def script():
        yield from get_under_way()
        press(pygame.K_m)
        yield from pick("Career")
        assert (yield from is_asked())
        yield from pick("Yes, leave the race")
        assert (yield from until(MenuScreen)).page.title == "Career"

    play(script, "--drive", "--cars", 1, *SHORT)


def test_the_way_back_to_the_editor_asks_once_the_race_is_under_way(play):
    def script():
        yield from until(EditorScreen)
        press(pygame.K_r)
        yield from get_under_way()
        press(pygame.K_F2)
        assert (yield from is_asked())

    play(script, "edit")


def test_each_option_is_in_the_file_as_soon_as_it_is_changed(play, home):
    def saved():
        return load_settings(home / "settings.toml")

    def script():
        yield from until(RaceScreen)
        yield from until(RaceScreen, pygame.K_x, pygame.K_l)
        assert (saved().player.sound, saved().player.racing_line) == (False, False)
        press(K_ESCAPE)
        yield from pick("Options", "Shake", "Player 1")
        yield from until(MenuScreen, pygame.K_a)
        assert (saved().player.shake, saved().first_player.name) == (False, "a")
        yield from until(MenuScreen, K_ESCAPE, K_ESCAPE)
        menu = yield from pick("Main menu", "Race")
        yield
        menu.select("Laps")
        yield from until(MenuScreen, K_RIGHT)
        assert saved().race.laps == 2
        press(K_ESCAPE)
        yield from pick("Career")
        (yield from until(MenuScreen)).select("Difficulty")
        yield from until(MenuScreen, K_RIGHT)
        assert CareerFile().load().least_difficulty == "medium"

    play(script, *DUEL)


def test_a_seed_can_be_typed_after_a_daily_track(play, home):
    def script():
        yield from until(RaceScreen)
        press(pygame.K_m)
        menu = yield from pick("Race")
        yield
        menu.select("Seed")
        yield from until(MenuScreen, pygame.K_5)

    play(script, "daily")
    assert load_settings(home / "settings.toml").race.seed == 5


def test_during_a_stop_the_screen_names_the_tires_that_the_crew_fits(window, oval, monkeypatch):
    person, told = Person(), []
    person.tires = "wet"
    box = staged(oval, [Person()]).views[0].pit_box
    race = staged(oval, [person], (box, oval.pit_offsets[oval.sample_at(box)].mean()))
    with Recorder(race) as recorder:
        screen = RaceScreen(window, LiveBroadcast(race), recorder)
        for _ in range(5):
            screen.frame(0.1)
        assert race.views[0].service_time_left
        monkeypatch.setattr(Canvas, "text", lambda _, text, *__, **___: told.append(text))
        press(pygame.K_t, pygame.KSCAN_T)
        screen.frame(0.1)
    race.step(250)
    assert (race.views[0].tires, person.tires) == ("wet", "auto")
    assert "The crew fits new rain tires" in told
    assert "slicks" not in " ".join(told)
