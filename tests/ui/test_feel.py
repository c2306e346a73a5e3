"""What a player is shown and may choose during a race."""

import pygame
import pytest
from msgspec.structs import replace
from pygame import K_RETURN

import racesim
from racesim.drivers.person import Person
from racesim.ui.draw.camera import Shot
from racesim.ui.draw.shake import Shake
from racesim.ui.hud.advice import is_being_lapped
from racesim.ui.screens.menu.screen import MenuScreen
from racesim.ui.screens.photo_finish import PhotoFinishScreen, close_finish
from racesim.ui.screens.race import RaceScreen
from tests.support.commands import SHORT
from tests.support.keys import pick, press, until
from tests.support.rigs import Scripted, cruise, parked, staged


@pytest.mark.parametrize(
    ("laps_ahead", "gap", "flag"), [(1, 30, True), (0, 30, False), (1, 45, False)]
)
def test_the_blue_flag_is_for_a_car_that_is_about_to_be_lapped(oval, laps_ahead, gap, flag):
    other = 150 - gap + laps_ahead * oval.length
    race = staged(
        oval, [Person(), Scripted(lambda view: cruise(view, 20))], (150, 0, 20), (other, 3, 20)
    )
    assert is_being_lapped(race.views[0]) == flag


@pytest.mark.parametrize(("presses", "tires"), [(0, "slick"), (2, "wet")])
def test_a_player_chooses_the_tires_for_one_stop(play, presses, tires):
    def script():
        race = (yield from until(RaceScreen)).broadcast.feed
        for _ in range(presses):
            press(pygame.K_t, pygame.KSCAN_T)
        yield from until(RaceScreen)
        person, view = race.drivers[-1], race.views[-1]
        assert (person.pit_command(view).tires or view.tires) == tires
        assert person.tires == "auto"

    play(script, "--drive", "--track", "oval", "--drivers", "torcs")


@pytest.mark.parametrize(("offset", "shakes"), [(0, False), (8, True)])
def test_the_camera_shakes_on_a_curb(oval, offset, shakes):
    shake, shot = Shake(), Shot((160, 90), 0j, 3.0, 1)
    shake.observe(staged(oval, [parked()], (50, offset, 30)).views[0])
    assert (shake.shaken(shot, 1.0) != shot) == shakes


def test_each_half_of_a_split_screen_has_its_own_camera_key(play):
    def script():
        halves = (yield from until(RaceScreen)).broadcast.viewpoints
        before = [each.camera.mode for each in halves]
        press(pygame.K_SLASH, pygame.KSCAN_SLASH)
        yield from until(RaceScreen)
        assert [each.camera.mode == mode for each, mode in zip(halves, before, strict=True)] == [
            True,
            False,
        ]

    play(script, "--players", 2, "--drivers", "torcs", *SHORT)


@pytest.mark.parametrize(
    ("gap", "penalty", "is_close"), [(0.24, 0, True), (0.26, 0, False), (0.24, 5, False)]
)
def test_a_finish_is_close_if_it_is_decided_at_the_line(gap, penalty, is_close):
    results = racesim.Race("oval", ["ace", "ace"], laps=1).run()
    first, second = results.cars
    second = replace(second, time_s=first.time_s + gap, penalty_s=penalty)
    assert bool(close_finish(replace(results, cars=[first, second]))) == is_close


def test_a_close_finish_is_played_back_slowly_and_then_come_the_results(play):
    race = racesim.Race("oval", ["ace", "ace"], laps=1, contact=False, flying_start=True)

    def script():
        screen = yield from until(RaceScreen)
        assert (yield from until(PhotoFinishScreen, K_RETURN)).pace < 1
        assert (yield from until(RaceScreen)) is screen

    play(script, lambda: racesim.watch(race))


def test_a_kept_replay_is_listed_by_its_track_and_result(play):
    def script():
        yield from until(RaceScreen)
        yield from until(RaceScreen, K_RETURN, ready=lambda it: it.broadcast.feed.finished)
        yield from until(MenuScreen, pygame.K_k, pygame.K_m)
        yield from pick("Replays")
        row = (yield from until(MenuScreen)).selected
        assert (row.label.lower(), row.note) == ("oval", "ace 1 won")

    play(script, "--track", "oval", "--laps", 1, "--drivers", "ace", "torcs")
