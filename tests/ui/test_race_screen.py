"""Key presses through the real event loop, on SDL's invisible display."""

from contextlib import ExitStack

import numpy as np
import pygame
import pytest

import racesim
from racesim.drivers.aids import Aids
from racesim.drivers.person import Keys, Person
from racesim.race.replay.recorder import Recorder
from racesim.ui.broadcast.broadcast import Broadcast
from racesim.ui.broadcast.live import LiveBroadcast
from racesim.ui.draw import palette
from racesim.ui.draw.camera import Camera, Mode
from racesim.ui.screens.race import RaceScreen
from tests.support.keys import press
from tests.support.rigs import staged


@pytest.fixture
def screen_for(window):
    with ExitStack() as stack:
        yield lambda race: RaceScreen(
            window, LiveBroadcast(race), stack.enter_context(Recorder(race))
        )


def play(screen, seconds):
    for _ in range(round(seconds / 0.1)):
        screen.frame(0.1)


@pytest.mark.parametrize(
    ("up", "left"),
    [
        (pygame.KSCAN_UP, pygame.KSCAN_LEFT),
        (pygame.KSCAN_W, pygame.KSCAN_A),
        (pygame.KSCAN_Z, pygame.KSCAN_Q),
    ],
)
def test_keys_drive_the_car(screen_for, oval, up, left):
    race = staged(oval, [Person()])
    screen = screen_for(race)
    press(scancode=up)
    press(scancode=left)
    play(screen, 1)
    assert race.views[0].speed > 4
    assert race.views[0].yaw > 0.2


def test_a_gamepad_drives_and_its_loss_pauses_the_race(screen_for, oval):
    race = staged(oval, [Person(Aids(steering=False))])
    screen = screen_for(race)
    for axis, value in ((pygame.CONTROLLER_AXIS_TRIGGERRIGHT, 18_350), (0, 32_767)):
        pygame.event.post(pygame.Event(pygame.CONTROLLERAXISMOTION, axis=axis, value=value))
    play(screen, 1)
    assert (race.views[0].throttle, race.views[0].steer) == pytest.approx((0.5, -1), abs=0.01)
    pygame.event.post(pygame.Event(pygame.CONTROLLERDEVICEREMOVED, instance_id=0))
    play(screen, 0.2)
    assert (screen.paused, screen.window.gamepads.keys) == (True, Keys())


@pytest.mark.parametrize(("driver", "pauses"), [(Person, True), (lambda: "torcs", False)])
def test_losing_focus_pauses_only_a_persons_race(screen_for, oval, driver, pauses):
    race = racesim.Race(oval, [driver()])
    screen = screen_for(race)
    pygame.event.post(pygame.Event(pygame.WINDOWFOCUSLOST))
    play(screen, 0.3)
    assert (race.time == -3) == pauses


@pytest.mark.parametrize(
    ("key", "choice"),
    [(pygame.K_r, "restart"), (pygame.K_n, "new track"), (pygame.K_ESCAPE, "back")],
)
def test_keys_that_leave_the_race(screen_for, oval, key, choice):
    screen = screen_for(racesim.Race(oval, ["torcs"]))
    press(key)
    assert screen.run() == choice


def test_whatever_a_viewer_does_the_results_are_the_headless_ones(screen_for):
    def make():
        return racesim.Race("crossover", ["sensor", "torcs", "ace"], laps=1)

    race = make()
    screen = screen_for(race)
    keys = [
        pygame.K_c,
        pygame.K_v,
        pygame.K_i,
        pygame.K_TAB,
        pygame.K_h,
        pygame.K_h,
        pygame.K_MINUS,
        pygame.K_PERIOD,
    ]
    rng = np.random.default_rng(0)
    for key in keys * 5:
        press(key)
        screen.frame(rng.uniform(0, 0.1))
    while not race.finished:
        screen.frame(rng.uniform(0, 0.1))
    play(screen, 0.5)
    assert race.results() == make().run()


@pytest.mark.parametrize("mode", [Mode.FOLLOW, Mode.CHASE])
@pytest.mark.parametrize("size", [(800, 600), (1920, 1080), (700, 1200)])
def test_the_camera_shows_the_car_and_its_braking_distance(mode, size):
    race, camera = racesim.Race(racesim.generate_track(7), ["ace"], laps=1), Camera(mode)
    frame = pygame.Rect((0, 0), size)
    while not race.finished:
        race.step()
        view, car = race.views[0], race.car
        shot = camera.shoot(view, complex(view.x, view.y), size, 0.02)
        by_speed = (car.grip * car.downforce + car.drag) / car.laden_mass(view.fuel)
        stopping = np.log(1 + by_speed * view.speed**2 / (car.grip * 9.81)) / (2 * by_speed)
        assert frame.collidepoint(shot.pixel(view.x, view.y))
        assert frame.collidepoint(shot.pixel(*view.track.point_at(view.distance + stopping)))


def test_the_picture_has_road_under_the_car_and_grass_beside_it(oval):
    race = staged(oval, ["torcs"], (300, 0))
    broadcast, surface = Broadcast(race), pygame.Surface((1280, 720), depth=32)
    broadcast.draw(surface)
    view = race.views[0]
    shot = broadcast.camera.shoot(view, complex(view.x, view.y), surface.size, 0)

    def color(ahead, offset):
        return surface.get_at(
            [round(each) for each in shot.pixel(*oval.point_at(300 + ahead, offset))]
        )[:3]

    assert color(10, -5) == palette.ASPHALT
    assert color(10, 13) in palette.VERGE
    assert color(1.5, 0.5) == pytest.approx(palette.livery(0), abs=45)


def test_forty_cars_have_forty_colors():
    colors = np.array([palette.livery(index) for index in range(40)])
    differences = np.linalg.norm(colors[:, None] - colors, axis=2) + 999 * np.eye(40)
    assert differences.min() > 20


def test_a_driving_key_is_no_command_whatever_letter_it_types(screen_for, oval):
    screen = screen_for(staged(oval, [Person()]))
    press(pygame.K_COMMA, pygame.KSCAN_W)  # as on a Dvorak keyboard
    play(screen, 1)
    assert (screen.pace, screen.broadcast.views[0].throttle) == (1, 1)
