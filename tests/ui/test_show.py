"""The parts of a broadcast: its painter, director, notices, charts and sound."""

import re

import numpy as np
import pygame
import pytest
import shapely

import racesim
from racesim.drivers.built_in.catalog import DEFAULT_FIELD
from racesim.game.engineer import Engineer
from racesim.game.settings import Player
from racesim.race.results import lap_chart
from racesim.track.geometry import to_xy
from racesim.ui.audio import synth
from racesim.ui.audio.speaker import Speaker
from racesim.ui.broadcast.commentary import Commentary
from racesim.ui.broadcast.director import Director
from racesim.ui.broadcast.live import LiveBroadcast
from racesim.ui.draw.shapes import RECTANGLE, Painting, Shape, Specks
from racesim.ui.hud.advice import KeyNames, advice
from racesim.ui.world.figures import figure
from tests.support.rigs import Scripted, cruise, parked, staged, watch


@pytest.mark.parametrize("seed", range(5))
def test_a_polygon_covers_each_pixel_by_the_area_that_shapely_gives(seed):
    rng = np.random.default_rng(seed)
    corners = 20 - 20j + rng.uniform(8, 30, 9) * np.exp(2j * np.pi * np.arange(9) / 9)
    surface = pygame.Surface((40, 40), depth=32)
    Painting([Shape(corners, (255, 255, 255))]).draw(surface, (0j, 1 + 0j))
    x, y = np.indices((40, 40))
    outline = shapely.Polygon(np.column_stack([corners.real, -corners.imag]))
    areas = shapely.area(shapely.intersection(outline, shapely.box(x, y, x + 1, y + 1)))
    errors = abs(pygame.surfarray.array_red(surface) / 255 - areas)
    assert (errors.max() < 0.2, errors.mean() < 0.005) == (True, True)


def test_nothing_in_sight_is_culled():
    centers = 9 * np.add.outer(np.arange(-20, 20), 1j * np.arange(-20, 20)).ravel()
    squares, zoom = centers[:, None] + 5 * RECTANGLE, 1.3 + 0.7j
    surface = pygame.Surface((90, 60), depth=32)
    Specks(squares, np.full((len(squares), 4), 255), 0).draw(surface, (0j, zoom))
    outlines = shapely.polygons(to_xy(zoom * squares.conj()))
    area = shapely.area(shapely.intersection(outlines, shapely.box(0, 0, 90, 60))).sum()
    assert pygame.surfarray.array_red(surface).sum() / 255 == pytest.approx(area, abs=3)


def figures_of(race):
    return [figure(view, view, 1, None) for view in race.views]


def test_the_director_follows_the_chaser_in_the_closest_fight(oval):
    race = staged(oval, [parked() for _ in range(4)], (180, 0), (120, 0), (112, 0), (20, 0))
    watch(race, 17)
    assert Director().choose(race.views, followed=0) == 2


def test_a_pass_is_told_and_shows_in_the_lap_chart(oval):
    slow, quick = (Scripted(lambda view, it=it: cruise(view, *it)) for it in ((10, 3), (12, -3)))
    race, commentary, told = racesim.Race(oval, [slow, quick], laps=1), Commentary(), {}
    while not race.finished:
        race.step()
        commentary.observe(race.views, race.events, followed=[0])
        told |= dict.fromkeys(commentary.notices(race.time))
    assert [each.split(" · ")[0] for each in told] == ["The lead", "Fastest lap", "Winner"]
    assert lap_chart(race.results().cars, ["Scripted 1", "Scripted 2"]) == [[1, 2], [2, 1]]


@pytest.mark.parametrize("speed", [15, 21])
def test_the_engine_sounds_the_note_of_six_cylinders_without_clicks(oval, speed):
    race = staged(oval, [Scripted(lambda view: cruise(view, speed))], (0, 0, speed))
    watch(race, 3)
    voices = synth.Synth()
    sound = np.concatenate([voices.block(figures_of(race), 0) for _ in range(22)])[-synth.RATE :]
    assert abs(np.fft.rfft(sound)).argmax() == pytest.approx(3 * race.views[0].rpm / 60, abs=1)
    assert abs(np.diff(sound)).max() < 0.1 < abs(sound).max() < 1


@pytest.mark.parametrize(
    ("device", "sound", "plays"),
    [("dummy", True, True), ("dummy", False, False), ("none", True, False)],
)
def test_no_sound_and_no_complaint_when_muted_or_without_a_device(
    oval, monkeypatch, capfd, device, sound, plays
):
    monkeypatch.setenv("SDL_AUDIODRIVER", device)
    speaker = Speaker(Player(sound=sound))
    speaker.sound(figures_of(racesim.Race(oval, ["ace"])), 0, hit=5)
    assert bool(pygame.mixer.get_init() and pygame.mixer.get_busy()) == plays
    speaker.close()
    assert capfd.readouterr() == ("", "")


@pytest.mark.parametrize("seed", [0, 1, 2, 22])
def test_the_director_shows_the_start_each_new_leader_and_the_winner_clear_of_the_panels(seed):
    track = racesim.generate_track(seed, length=1500)
    classes = ["touring"] + ["gt"] * 9  # a slow car on pole, so that the lead changes
    race = racesim.Race(track, DEFAULT_FIELD, laps=2, seed=seed, car=classes)
    show, surface = LiveBroadcast(race), pygame.Surface((320, 180), depth=32)
    clear, leader, leaders = pygame.FRect(55, 18, 210, 144), 0, set()

    def is_shown(view):
        return clear.collidepoint(show.viewpoints[0].shot.pixel(view.x, view.y))

    while race.views[leader].status == "running":
        for _ in range(5):
            race.step()
            show.observe()
        show.draw_world(surface, 1, 0.1)
        before, leader = leader, [view.position for view in race.views].index(1)
        leaders.add(leader)
        assert is_shown(race.views[show.followed])
        if leader != before:
            assert is_shown(race.views[leader])
        if 0 < race.time < 8:
            assert sum(map(is_shown, race.views)) >= 3
    assert is_shown(race.views[leader])
    assert len(leaders) > 1


def test_a_driver_is_told_to_pit_for_fuel_in_time_and_not_again_after_the_stop(oval):
    race, told = racesim.Race(oval, ["torcs"], laps=6, fuel=2.5), []
    engineer = Engineer(race.views[0])
    while not race.finished:
        race.step(10)
        engineer.observe(view := race.views[0])
        if line := advice(view, engineer, KeyNames("keys", "key")):
            told.append((re.sub(r"[\d,.]+", "N", line), view.pit_stops))
    before, after = ({line for line, stops in told if stops == each} for each in (0, 1))
    assert "Pit now for fuel · left in N m · limit N km/h" in {
        each.replace("right", "left") for each in before
    }
    assert "Limit N km/h until the yellow line" in after
    assert not [line for line in after if "marked box" in line]
