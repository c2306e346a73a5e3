"""The styles in the window."""

import numpy as np
import pygame
import pytest
from pygame import K_ESCAPE, K_RETURN

import racesim
from racesim.track.styles import STYLES
from racesim.track.themes import THEME_NAMES, theme_for
from racesim.ui.broadcast.live import LiveBroadcast
from racesim.ui.draw import palette
from racesim.ui.draw.camera import Camera, Mode, Shot
from racesim.ui.screens.menu.screen import MenuScreen
from racesim.ui.screens.race import RaceScreen
from racesim.ui.world.cones import Cones
from racesim.ui.world.figures import figure, shown_at_full_size
from racesim.ui.world.landmarks import Landmarks
from racesim.ui.world.obstacles import ORANGE
from racesim.ui.world.scenery import Scenery
from racesim.ui.world.site import Site
from racesim.ui.world.themes import THEMES
from tests.support.commands import SHORT
from tests.support.keys import pick, press, until
from tests.support.rigs import Scripted, parked, set_down, staged


def test_n_offers_the_styles_and_each_brings_its_car(play):
    def script():
        yield from until(RaceScreen)
        yield from until(MenuScreen, pygame.K_n)
        race = (yield from until(RaceScreen, K_RETURN)).broadcast.feed
        assert (race.track.style, race.car.name, round(race.track.length)) == (
            "circuit",
            "formula",
            1000,
        )
        press(pygame.K_n)
        yield from pick("Indoor")
        race = (yield from until(RaceScreen)).broadcast.feed
        assert (race.track.style, race.car.name) == ("indoor", "tenth")

    play(script, *SHORT, "--car", "formula", "--drivers", "ace")


def test_the_menus_style_brings_its_length_and_its_car(play):
    def script():
        yield from until(RaceScreen)
        press(K_ESCAPE)
        yield from pick("Main menu", "Race", "Style", "Style", "Style", by_mouse=True)
        screen = yield from until(RaceScreen, K_RETURN)
        race = screen.broadcast.feed
        assert (race.track.name, round(race.track.length), race.car.name) == (
            "kart seed 7",
            900,
            "kart",
        )
        pygame.event.post(
            pygame.Event(
                pygame.KEYDOWN, key=pygame.K_LSHIFT, scancode=pygame.KSCAN_LSHIFT, unicode=""
            )
        )
        yield from until(RaceScreen, ready=lambda _: race.views[race.people[0]].handbrake == 1)

    play(script, *SHORT, "--car", "formula", "--drivers", "ace")


@pytest.mark.parametrize("style", STYLES)
def test_every_track_has_landmarks_that_suit_it(style):
    for seed in range(6):
        track = racesim.generate_track(seed, style=style)
        theme = THEMES[theme_for(track.name, dict(track.recipe))]
        assert len(Landmarks(Site(track), theme).names) == 2


@pytest.mark.parametrize("theme", THEME_NAMES)
def test_any_theme_draws_any_style(theme):
    surface = pygame.Surface((64, 64), depth=32)
    for name in ("sportshall", "apron", "pinewood"):
        track = racesim.load_track(name)
        middle = complex(*track.point_at(20 * track.size))
        Scenery(track, THEMES[theme]).draw(surface, Shot((64, 64), middle, 2 / track.size))
        road = pygame.Vector3(THEMES[theme].asphalt)
        assert (
            THEMES[theme].setting == "city"
            or road.distance_to(pygame.transform.average_color(surface, (29, 29, 6, 6))[:3]) < 60
        )


@pytest.mark.parametrize("style", STYLES)
def test_the_window_sees_any_race_at_full_size_and_can_find_the_way_back(style):
    race = racesim.Race(racesim.generate_track(3, style=style), ["ace"])
    race.step(300)
    view, shot = race.views[0], Shot((640, 400), 5j, 7.0, 1j)
    car = figure(view, view, 1, None)
    assert car.view.car.width > 1.5
    assert car.view.time == view.time
    assert car.true_meters(car.view.progress) == pytest.approx(view.progress)
    true_shot, true_pose = car.true_sight(shot)
    assert true_shot.pixel(view.x, view.y) == pytest.approx(shot.pixel(car.view.x, car.view.y))
    assert car.ghost(true_pose, car.paint).pose == pytest.approx(car.pose)


def test_a_cone_that_is_hit_flies_off_and_is_put_back():
    track = racesim.load_track("apron")
    race = staged(track, [parked()], (track.distances[track.cone_rows[0].samples[2]], 1.6, 10))
    cones = Cones(Site(track, race.views[0].size))
    shot = Shot((40, 40), complex(*track.full_size.cones[2]), 15)

    def is_standing(time):
        surface = pygame.Surface(shot.size, depth=32)
        cones.draw(surface, shot, time)
        return surface.get_at((20, 20)).b > 200

    cones.knock_over(shown_at_full_size(race.views[0]))
    assert [is_standing(time) for time in (-1, 1, 6)] == [True, False, True]


def test_the_window_shows_obstacles_and_a_bots_scan(oval):
    def count(color):
        surface = pygame.Surface((640, 400), depth=32)
        broadcast.cut()
        broadcast.draw(surface)
        return pygame.mask.from_threshold(surface, color, (6, 6, 6)).count()

    bot = Scripted(lambda view: racesim.Controls(brake=view.scan(np.linspace(-3, 3, 500)).min()))
    race = staged(oval, [bot], obstacles=1)
    broadcast = LiveBroadcast(race, Camera(Mode.CHASE))
    far, unscanned = count(ORANGE), count(palette.BAD)
    set_down(race, 0, race.frame.obstacles[0].distance - 8, 0)
    broadcast.shows_rays = True
    assert count(ORANGE) > far + 20
    assert count(palette.BAD) > unscanned + 100
