"""Key presses through the real event loop, on SDL's invisible display."""

from contextlib import ExitStack

import numpy as np
import pygame
import pytest
from scipy.spatial.distance import pdist

import racesim
from racesim.drivers.aids import Aids
from racesim.drivers.person import Keys, Person
from racesim.game.looks import Looks
from racesim.race.replay.recorder import Recorder
from racesim.race.results import Billing
from racesim.ui.broadcast.broadcast import Broadcast
from racesim.ui.broadcast.live import LiveBroadcast
from racesim.ui.draw import palette
from racesim.ui.draw.camera import Camera, Mode, Subject
from racesim.ui.draw.canvas import Canvas
from racesim.ui.screens.exits import Exit
from racesim.ui.screens.race import RaceScreen
from racesim.ui.world.themes import THEMES
from tests.support.keys import press
from tests.support.rigs import staged


@pytest.fixture
def screen_for(window):
    with ExitStack() as stack:
        yield lambda race: RaceScreen(
            window,
            LiveBroadcast(race),
            stack.enter_context(Recorder(race)),
            (Exit.RESTART, Exit.NEW_TRACK),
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
        pygame.event.post(
            pygame.Event(pygame.CONTROLLERAXISMOTION, axis=axis, value=value, instance_id=0)
        )
    play(screen, 1)
    assert (race.views[0].throttle, race.views[0].steer) == pytest.approx((0.5, -1), abs=0.01)
    pygame.event.post(pygame.Event(pygame.CONTROLLERDEVICEREMOVED, instance_id=0))
    play(screen, 0.2)
    assert (screen.paused, screen.window.gamepads.keys(1)) == (True, Keys())


@pytest.mark.parametrize(("driver", "pauses"), [(Person, True), (lambda: "torcs", False)])
def test_losing_focus_pauses_only_a_persons_race(screen_for, oval, driver, pauses):
    race = racesim.Race(oval, [driver()])
    screen = screen_for(race)
    pygame.event.post(pygame.Event(pygame.WINDOWFOCUSLOST))
    play(screen, 0.3)
    assert (race.time == -3) == pauses


@pytest.mark.parametrize(
    ("key", "choice"),
    [(pygame.K_r, Exit.RESTART), (pygame.K_n, Exit.NEW_TRACK), (pygame.K_ESCAPE, None)],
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
@pytest.mark.parametrize("size", [(800, 600), (1280, 720), (700, 1200)])
def test_a_car_is_large_and_its_next_second_is_in_the_picture(mode, size):
    race, camera = racesim.Race(racesim.generate_track(7), ["torcs"], laps=1), Camera(mode)
    frame = pygame.Rect((0, 0), size)
    while not race.finished:
        race.step(2)
        view = race.views[0]
        shot = camera.shoot(Subject(view, complex(view.x, view.y)), size, 0.04)
        assert shot.scale * view.car.length > min(size) / 24
        assert frame.collidepoint(shot.pixel(view.x, view.y))
        assert frame.collidepoint(
            shot.pixel(*view.track.point_at(view.distance + 0.9 * view.speed))
        )


@pytest.mark.parametrize("name", ["parkland", "desert", "alpine"])
def test_the_picture_has_road_under_the_car_and_the_themes_verge_beside_it(oval, name):
    race, theme = (
        staged(oval, ["torcs"], (300, 0), billing=Billing(looks=Looks(name))),
        THEMES[name],
    )
    broadcast = Broadcast(race, camera=Camera(Mode.FOLLOW))  # the director's shot is too close
    surface = pygame.Surface((1280, 720), depth=32)
    broadcast.draw(surface)

    def color(ahead, offset):
        pixel = broadcast.viewpoints[0].shot.pixel(*oval.point_at(300 + ahead, offset))
        return surface.get_at([round(each) for each in pixel])[:3]

    assert color(10, -6) == palette.lit(theme.asphalt, theme.light)
    assert color(10, 13) in [palette.lit(each, theme.light) for each in theme.verge]
    assert color(1.1, 0.45) == pytest.approx(palette.paint(0), abs=45)


def test_forty_cars_have_forty_colors():
    colors = np.array([palette.paint(index) for index in range(40)])
    differences = np.linalg.norm(colors[:, None] - colors, axis=2) + 999 * np.eye(40)
    assert differences.min() > 20


# Machado, Oliveira and Fernandes (2009), for linear RGB
@pytest.mark.parametrize(
    "blindness",
    [
        [[0.152, 1.053, -0.205], [0.115, 0.786, 0.099], [-0.004, -0.048, 1.052]],
        [[0.367, 0.861, -0.228], [0.280, 0.673, 0.047], [-0.012, 0.043, 0.969]],
        [[1.256, -0.077, -0.179], [-0.078, 0.931, 0.148], [0.005, 0.691, 0.304]],
    ],
    ids=["protanopia", "deuteranopia", "tritanopia"],
)
def test_the_named_colors_stay_apart_for_the_color_blind(blindness):
    seen = ((np.array(palette.NAMED_PAINTS) / 255) ** 2.2 @ np.transpose(blindness)).clip(0, 1)
    to_xyz = np.array([[0.434, 0.376, 0.19], [0.213, 0.715, 0.072], [0.018, 0.109, 0.873]])
    x, y, z = np.cbrt(seen @ to_xyz.T).T
    assert pdist(np.column_stack([116 * y, 500 * (x - y), 200 * (y - z)])).min() > 22


def test_two_players_each_drive_and_recover_their_own_car(screen_for, oval):
    race = staged(oval, [Person(), Person()], (0, 3), (0, -3))
    screen = screen_for(race)
    for key in (pygame.KSCAN_W, pygame.KSCAN_A, pygame.KSCAN_UP):
        press(scancode=key)
    pygame.event.post(pygame.Event(pygame.CONTROLLERDEVICEADDED, device_index=99))
    for pad, value in ((7, 0), (8, 32_767)):
        pygame.event.post(
            pygame.Event(pygame.CONTROLLERAXISMOTION, axis=0, value=value, instance_id=pad)
        )
    play(screen, 1)
    first, second = race.views
    assert (first.yaw > 0.2, second.yaw < -0.2) == (True, True)
    press(scancode=pygame.KSCAN_BACKSPACE)
    play(screen, 0.1)
    assert [view.solid for view in race.views] == [True, False]


def test_a_key_steps_a_paused_race_once(screen_for, oval):
    screen = screen_for(race := racesim.Race(oval, ["torcs"]))
    press(pygame.K_SPACE)
    for steps in (1, 2, 3):
        press(pygame.K_f)
        play(screen, 0.2)
        assert race.time == pytest.approx(-3 + 0.02 * steps)


def test_a_click_on_a_row_or_a_car_follows_it(screen_for, oval):
    screen = screen_for(race := racesim.Race(oval, ["torcs"] * 5))
    play(screen, 0.1)
    canvas, view = Canvas(screen.window.surface), race.views[1]
    on_car = screen.broadcast.viewpoints[0].shot.pixel(view.x, view.y)
    for pixel, car in ((on_car, 1), ((90 * canvas.unit, 163 * canvas.unit), 4)):
        pygame.event.post(pygame.Event(pygame.MOUSEBUTTONDOWN, pos=pixel, button=1))
        play(screen, 0.5)
        assert screen.broadcast.followed == car


def test_a_driving_key_is_no_command_whatever_letter_it_types(screen_for, oval):
    screen = screen_for(staged(oval, [Person()]))
    press(pygame.K_COMMA, pygame.KSCAN_W)  # as on a Dvorak keyboard
    play(screen, 1)
    assert (screen.pace, screen.broadcast.views[0].throttle) == (1, 1)
