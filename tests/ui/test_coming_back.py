"""The career, the daily track and ghosts, through the real screens."""

import shutil
from datetime import date

import pygame
import pytest
from pygame import K_ESCAPE, K_RETURN

from racesim.game.career.progress import CareerFile
from racesim.game.daily import Daily, Diary
from racesim.game.ghosts import load_ghost
from racesim.game.records import all_records
from racesim.ui.broadcast.lesson import LessonBroadcast
from racesim.ui.screens.menu.screen import MenuScreen
from racesim.ui.screens.race import RaceScreen
from tests.support.career import begin, finish_cup
from tests.support.commands import ROOT, SHORT
from tests.support.keys import drop, pick, press, until
from tests.support.player import at_the_wheel


@pytest.fixture(autouse=True)
def _player():
    with at_the_wheel():
        yield


def drive_a_lap():
    screen = yield from until(RaceScreen)
    race = screen.broadcast.feed
    while not race.views[0].last_lap:
        race.step()
        screen.broadcast.observe()
    return screen


def test_three_keys_lead_from_the_start_to_the_first_race_of_a_career(play):
    def script():
        yield from until(RaceScreen)
        menu = yield from until(MenuScreen, pygame.K_m)
        assert [row.label for row in menu.page.rows()][:2] == ["Continue", "Today's track"]
        assert isinstance((yield from until(RaceScreen, K_RETURN)).broadcast, LessonBroadcast)
        race = (yield from until(RaceScreen, K_RETURN)).broadcast.feed
        assert (race.car.name, len(race.views)) == ("kart", 11)

    play(script)


def test_the_first_cup_is_won_and_leads_to_the_second(play):
    def script():
        first = yield from begin()
        assert next(car for car in first.results().cars if car.name == "you").time_s < 120
        yield from until(MenuScreen, K_RETURN)
        assert (yield from finish_cup()).page.start.label == "Next: Street Cup"
        assert (yield from until(MenuScreen, K_RETURN)).page.title == "Round 1 of 4"

    play(script, "career")
    assert [*CareerFile().load().trophies] == ["Kart Cup"]


def test_a_cup_can_be_begun_again(play, home):
    def script():
        assert (yield from until(MenuScreen)).page.title == "Round 2 of 5"
        yield from pick("Begin the cup again", "Yes, begin again")
        yield from until(MenuScreen, ready=lambda it: it.page.title == "Round 1 of 5")

    shutil.copytree(ROOT / "tests/stored/v7/career", home / "career")
    play(script, "career")
    career = CareerFile().load()
    assert (career.seasons, len(career.trophies)) == ({}, 2)


def test_a_damaged_career_is_reported_and_a_new_one_can_begin(play, home):
    (home / "career").mkdir(parents=True)
    (home / "career" / "career.json").write_bytes(b'{"format": "racesim-ca')

    def script():
        assert "set aside" in (yield from until(MenuScreen)).trouble
        yield from pick("Continue")
        assert isinstance((yield from until(RaceScreen)).broadcast, LessonBroadcast)

    play(script, "career")


def test_a_locked_cup_says_what_opens_it(play):
    def script():
        yield from until(RaceScreen)
        press(pygame.K_m)
        yield from pick("Career", "Formula Cup")
        assert "GT Cup" in (yield from until(MenuScreen)).trouble

    play(script, *SHORT)


def test_a_lap_of_todays_track_starts_a_streak_and_its_row_leads_back(play):
    def script():
        yield from until(RaceScreen)
        press(pygame.K_m)
        yield from pick("Today's track")
        first = yield from drive_a_lap()
        assert Diary().streak(today) == 1
        press(pygame.K_m)
        yield from pick("Medals")
        again = yield from until(RaceScreen, K_RETURN, ready=lambda it: it is not first)
        assert again.broadcast.trial.best.time == first.broadcast.feed.views[0].last_lap

    today = date.today()
    play(script, *SHORT)
    assert [record.key for record in all_records()] == [Daily(today).venue().key]


def test_a_ghost_is_sent_and_raced_by_flag_or_by_dropping_it(play, home, monkeypatch, tmp_path):
    def send():
        laps.append((yield from drive_a_lap()).broadcast.trial.best.time)
        yield from until(MenuScreen, pygame.K_g)
        assert "Type a name" in (yield from until(MenuScreen, K_RETURN)).trouble
        yield from until(RaceScreen, pygame.K_x, K_ESCAPE)
        assert not (home / "ghosts").exists()
        yield from until(MenuScreen, pygame.K_g)
        yield from until(RaceScreen, *map(ord, "hope"), K_RETURN)

    def race_it():
        trial = (yield from until(RaceScreen)).broadcast
        assert [(each.name, each.time) for each in trial.trial.ghosts] == [("hope", *laps)]
        assert (trial.feed.car.name, trial.trial.best) == ("formula", None)

    def drop_it():
        watched = yield from until(RaceScreen)
        drop(cut_short)
        assert (yield from until(RaceScreen)) is watched
        assert "damaged" in watched.state()
        drop(path)
        yield from race_it()

    laps = []
    play(send, "--time-trial", "--car", "formula", *SHORT)
    (path,) = (home / "ghosts").iterdir()
    (cut_short := tmp_path / "cut.GHOST").write_bytes(path.read_bytes()[:-9])
    monkeypatch.setenv("RACESIM_HOME", str(tmp_path / "friend"))
    play(race_it, "--ghost", path)
    play(drop_it)


def test_a_name_is_asked_for_once_in_the_menu_too(play, home):
    def script():
        yield from drive_a_lap()
        press(pygame.K_m)
        menu = yield from pick("Ghosts")
        for keys in ((*map(ord, "al"), K_RETURN), ()):
            yield from until(MenuScreen)
            menu._visits[-1].selected = menu.page.rows()[-1]
            yield from until(MenuScreen, K_RETURN, *keys)
            assert menu.selected.label == "Show the file"
            press(K_ESCAPE)

    play(script, "--time-trial", *SHORT)
    assert [load_ghost(path).name for path in (home / "ghosts").iterdir()] == ["al", "al"]


def test_r_keeps_the_track_and_its_scenery_and_starts_afresh(play):
    def script():
        first = (yield from drive_a_lap()).broadcast
        again = (yield from until(RaceScreen, pygame.K_r)).broadcast
        assert (again.race.track, again._world) == (first.race.track, first._world)
        assert (again.trial.laps, again.trial.target.time) == ([], *first.trial.laps)
        assert again.views[0].progress < 0

    play(script, "--time-trial", *SHORT)


@pytest.mark.parametrize("device", ["keyboard", "gamepad"])
def test_only_the_first_try_waits_for_the_driver(play, device):
    def use(*, travel):
        if device == "keyboard":
            kind = pygame.KEYDOWN if travel else pygame.KEYUP
            event = pygame.Event(kind, key=pygame.K_UP, scancode=pygame.KSCAN_UP, unicode="")
        else:
            axis, kind = pygame.CONTROLLER_AXIS_TRIGGERRIGHT, pygame.CONTROLLERAXISMOTION
            event = pygame.Event(kind, instance_id=0, axis=axis, value=travel)
        pygame.event.post(event)

    def script():
        first = yield from until(RaceScreen)
        opened_at = first.broadcast.race.time
        yield from until(RaceScreen, K_RETURN)
        assert first.broadcast.race.time == opened_at
        assert "to start" in first.state()
        use(travel=30_000)
        if device == "gamepad":
            yield
        use(travel=0)
        yield from until(RaceScreen)
        assert first.broadcast.race.time > opened_at
        assert not first.state()
        again = yield from until(RaceScreen, pygame.K_r, ready=lambda it: it is not first)
        yield from until(RaceScreen, ready=lambda it: it.broadcast.views[0].progress > 0)
        assert again.broadcast.race.time < 2.5

    play(script, "--time-trial", *SHORT)


def test_a_season_that_is_over_leads_to_the_next(play):
    def script():
        yield from finish_cup()
        assert (yield from until(MenuScreen, K_RETURN)).page.title == "Round 1 of 1"
        press(K_ESCAPE)

    play(script, "championship", "--races", 1, *SHORT)
