"""A result that has been earned is kept, and a race is not thrown away by a slip."""

import pygame
import pytest
from pygame import K_ESCAPE, K_RETURN

from racesim.drivers.person import Person
from racesim.game.championship.saves import saved_seasons
from racesim.game.records import all_records
from racesim.ui.screens.menu.screen import MenuScreen
from racesim.ui.screens.race import RaceScreen
from tests.support.commands import SHORT
from tests.support.keys import pick, press, until
from tests.support.player import SeatedPlayer

SEASON = ["championship", "--races", 2, *SHORT]
SEASONS_PERSON = "racesim.game.championship.season.Person"


def labels(menu):
    return [row.label for row in menu.page.rows()]


def drive_to_the_flag(race):
    while race.views[race.people[0]].status == "running":
        race.step(5)
    assert not race.finished


def players_results():
    season = next(saved_seasons()).season
    (race,) = season.races
    return [
        (car.position, car.status) for car in race.cars if season.competitor(car.name).is_player
    ]


def test_closing_the_window_after_the_flag_keeps_the_result(play, monkeypatch):
    def script():
        yield from pick("Race")
        screen = yield from until(RaceScreen)
        drive_to_the_flag(screen.broadcast.feed)
        assert (yield from until(RaceScreen, pygame.K_r)) is screen
        assert "Restart" not in labels((yield from until(MenuScreen, K_ESCAPE)))

    monkeypatch.setattr(SEASONS_PERSON, SeatedPlayer)
    play(script, *SEASON, "--drive")
    assert players_results() == [(1, "finished")]


def test_an_idle_partner_can_be_retired(play, monkeypatch):
    def script():
        yield from pick("Race")
        race = (yield from until(RaceScreen)).broadcast.feed
        drive_to_the_flag(race)
        press(K_ESCAPE)
        yield from pick("Retire player 2", "Yes, retire")
        yield from until(RaceScreen)
        race.step(3000)
        assert (yield from until(MenuScreen, K_RETURN)).page.title == "Round 2 of 2"

    monkeypatch.setattr(SEASONS_PERSON, iter([SeatedPlayer(), Person()]).__next__)
    play(script, *SEASON, "--players", 2)
    assert players_results() == [(1, "finished"), (12, "retired")]


def test_a_player_who_retires_cannot_restart(play):
    def script():
        yield from pick("Race")
        yield from until(RaceScreen)
        assert "Restart" in labels((yield from until(MenuScreen, K_ESCAPE)))
        yield from pick("Retire", "Yes, retire")
        yield from until(RaceScreen)
        assert not {"Restart", "Retire"} & {*labels((yield from until(MenuScreen, K_ESCAPE)))}

    play(script, *SEASON, "--drive")
    assert players_results() == [(11, "retired")]


@pytest.mark.parametrize(
    ("key", "rows"),
    [
        (pygame.K_r, []),
        (pygame.K_n, []),
        (K_ESCAPE, ["Quit"]),
        (K_ESCAPE, ["Restart"]),
        (pygame.K_m, ["Quit"]),
    ],
)
def test_leaving_a_race_that_is_under_way_asks_first(play, key, rows):
    def script():
        screen = yield from until(RaceScreen)
        screen.broadcast.feed.step(200)
        press(key)
        yield from pick(*rows)
        assert (yield from until(MenuScreen)).page.title == "Are you sure?"
        press(K_RETURN)
        if key == pygame.K_m:
            yield from pick("Back to the race")
        assert (yield from until(RaceScreen)) is screen

    play(script, "--drive", *SHORT)


@pytest.mark.parametrize(
    ("keys", "records"),
    [
        ([], 1),
        ([pygame.K_SPACE, pygame.K_SPACE], 1),
        ([pygame.K_COMMA, pygame.K_PERIOD], 0),
        ([pygame.K_SPACE, pygame.K_f, pygame.K_SPACE], 0),
    ],
)
def test_a_lap_that_was_slowed_down_sets_no_record(play, monkeypatch, keys, records):
    def script():
        screen = yield from until(RaceScreen)
        race = screen.broadcast.feed

        def drive_to(progress):
            while race.views[0].progress < progress:
                race.step()
                screen.broadcast.observe()

        press(pygame.K_UP, pygame.KSCAN_UP)
        drive_to(10)
        for key in keys:
            yield from until(RaceScreen, key)
        drive_to(race.track.length)
        assert race.views[0].best_lap

    monkeypatch.setattr("racesim.game.request.Person", SeatedPlayer)
    play(script, "--time-trial", *SHORT)
    assert len(list(all_records())) == records


def test_a_player_cannot_slow_a_race_of_a_season(play):
    def script():
        yield from pick("Race")
        screen = yield from until(RaceScreen, pygame.K_COMMA)
        yield from until(RaceScreen, pygame.K_COMMA, pygame.K_SPACE)
        time = screen.broadcast.feed.time
        yield from until(RaceScreen, pygame.K_f)
        assert (screen.pace, screen.broadcast.feed.time) == (1, time)

    play(script, *SEASON, "--drive")
