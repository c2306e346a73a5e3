"""The parts of a broadcast: its painter, director, notices, charts and sound."""

import numpy as np
import pygame
import pytest
import shapely

import racesim
from racesim.game.settings import Player
from racesim.ui.audio import synth
from racesim.ui.audio.speaker import Speaker
from racesim.ui.broadcast.commentary import Commentary
from racesim.ui.broadcast.director import Director
from racesim.ui.draw.shapes import Painting, Shape
from racesim.ui.hud.results_card import lap_chart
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


def test_the_director_follows_the_chaser_in_the_closest_fight(oval):
    race = staged(oval, [parked() for _ in range(4)], (180, 0), (120, 0), (112, 0), (20, 0))
    watch(race, 8)
    assert Director().choose(race.views, followed=0) == 2


def test_a_pass_is_told_and_shows_in_the_lap_chart(oval):
    slow, quick = (Scripted(lambda view, it=it: cruise(view, *it)) for it in ((10, 3), (12, -3)))
    race, commentary, told = racesim.Race(oval, [slow, quick], laps=1), Commentary(), {}
    while not race.finished:
        race.step()
        commentary.observe(race.views, race.events, followed=0)
        told |= dict.fromkeys(commentary.notices(race.time))
    assert [each.split(" · ")[0] for each in told] == ["The lead", "Fastest lap", "Winner"]
    assert lap_chart(race.results(), ["Scripted 1", "Scripted 2"]) == [[1, 2], [2, 1]]


@pytest.mark.parametrize("speed", [15, 21])
def test_the_engine_sounds_the_note_of_six_cylinders_without_clicks(oval, speed):
    race = staged(oval, [Scripted(lambda view: cruise(view, speed))], (0, 0, speed))
    watch(race, 3)
    voices = synth.Synth()
    sound = np.concatenate([voices.block(race.views, 0) for _ in range(22)])[-synth.RATE :]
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
    speaker.sound(racesim.Race(oval, ["ace"]).views, 0, hit=5)
    assert bool(pygame.mixer.get_init() and pygame.mixer.get_busy()) == plays
    speaker.close()
    assert capfd.readouterr() == ("", "")
