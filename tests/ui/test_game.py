"""Whole commands in a window, with a script in place of the person."""

import json
import tempfile
import time

import pygame
import pytest
from pygame import K_DOWN, K_END, K_ESCAPE, K_LEFT, K_RETURN, K_RIGHT

import racesim
from racesim.cli import main
from racesim.game.settings import load_settings
from racesim.race.replay.playback import open_replay
from racesim.ui.screens.menu import MenuScreen
from racesim.ui.screens.race import RaceScreen
from racesim.ui.screens.replay import ReplayScreen
from racesim.ui.screens.screen import Screen
from racesim.ui.screens.training import TrainingScreen
from tests.support.bots import write_bot
from tests.support.keys import press

SHORT = ["--seed", "7", "--length", "1000", "--laps", "1"]
PATIENCE = 60  # s


@pytest.fixture
def play(monkeypatch, tmp_path):
    """Runs a command. Each time the script yields, a frame passes and it is sent the screen."""
    frame = Screen.frame
    monkeypatch.chdir(tmp_path)

    def run(script, *arguments):
        steps, deadline = script(), time.monotonic() + PATIENCE
        next(steps)

        def scripted_frame(screen, _):
            assert time.monotonic() < deadline
            frame(screen, 0.1)
            try:
                steps.send(screen)
            except StopIteration:
                pygame.event.post(pygame.Event(pygame.QUIT))

        monkeypatch.setattr(Screen, "frame", scripted_frame)
        if arguments and callable(arguments[0]):
            assert arguments[0]()
        else:
            assert main([*map(str, arguments)]) == 0
        assert steps.gi_frame is None, "the window closed before the script's end"

    return run


def until(kind, *keys, ready=lambda screen: True):
    """Press some keys, and wait for a screen of a kind."""
    for key in keys:
        press(key)
    yield
    while not (isinstance(screen := (yield), kind) and ready(screen)):
        pass
    return screen


def names(screen):
    return [view.name for view in screen.broadcast.views]


def test_it_opens_into_a_race_which_one_key_joins(play):
    def script():
        watched = yield from until(RaceScreen)
        driven = yield from until(RaceScreen, pygame.K_j)
        assert len(names(watched)) == 10
        assert names(driven) == [*names(watched), "you"]
        assert driven.broadcast.feed.track.name == watched.broadcast.feed.track.name

    play(script)


def test_the_menu_sets_up_a_race_and_remembers_it(play, home):
    def script():
        yield from until(RaceScreen)
        yield from until(MenuScreen, pygame.K_m)
        keys = pygame.K_4, pygame.K_2, K_DOWN, K_RIGHT, K_DOWN, K_LEFT, K_RETURN
        race = (yield from until(RaceScreen, *keys)).broadcast.feed
        assert (race.track.name, race.laps, len(race.views), race.person) == ("seed 42", 4, 9, 8)

    play(script, *SHORT)
    choices = load_settings(home / "settings.toml").race
    assert (choices.seed, choices.laps, choices.cars) == (42, 4, 9)


def test_the_mouse_starts_a_time_trial(play):
    def click(menu, x, y):
        """At a place on a canvas of 1180 × 720."""
        width, height = menu.window.surface.size
        unit = min(width / 1180, height / 720)
        pixel = width / 2 + (x - 590) * unit, height / 2 + (y - 360) * unit
        pygame.event.post(pygame.Event(pygame.MOUSEBUTTONDOWN, pos=pixel, button=1))

    def script():
        yield from until(RaceScreen)
        menu = yield from until(MenuScreen, pygame.K_m)
        for place in ((440, 125), (440, 125), (200, 620)):
            click(menu, *place)
        trial = yield from until(RaceScreen)
        assert (names(trial), trial.broadcast.trial.best) == (["you"], None)

    play(script, *SHORT)


def test_restarting_reloads_a_bot_and_survives_a_slip_in_it(play, tmp_path):
    path = tmp_path / "bot.py"

    def script():
        yield from until(RaceScreen)
        path.write_text("def broken(:", "utf-8")
        broken = yield from until(RaceScreen, pygame.K_r)
        assert broken.broadcast.followed == 0
        assert "SyntaxError" in broken.broadcast.feed.results().cars[-1].error
        write_bot(path, head="NAME = 'mended'")
        assert names((yield from until(RaceScreen, pygame.K_r))) == ["mended 1", "ace 1"]

    play(script, *SHORT, "--drivers", write_bot(path), "ace")


def test_a_race_is_kept_and_played_back(play, home):
    def script():
        yield from until(RaceScreen)
        race = yield from until(RaceScreen, K_RETURN, ready=lambda it: it.broadcast.feed.finished)
        replay = yield from until(ReplayScreen, pygame.K_k, pygame.K_b)
        yield from until(ReplayScreen, pygame.K_SPACE, K_END, K_LEFT)
        assert replay.broadcast.feed.time == pytest.approx(ended(race) - 5, abs=0.03)
        assert (yield from until(RaceScreen, K_ESCAPE)) is race
        with open_replay(*(home / "replays").iterdir()) as kept:
            assert kept.results() == race.broadcast.feed.results()

    def ended(screen):
        return screen.broadcast.feed.results().cars[-1].time_s

    play(script, *SHORT, "--drivers", "ace", "torcs")


def test_training_starts_from_the_first_generation_and_its_champion_races(play, tmp_path):
    def script():
        first = yield from until(TrainingScreen, ready=lambda it: it.shown)
        assert first.shown.generation.number == 1
        while first.shown.generation.number < 5:
            yield from until(TrainingScreen, pygame.K_n)
        assert names((yield from until(RaceScreen, pygame.K_j))) == ["champion 1", "you"]

    play(script, "train", "--seed", 1, "--population", 8, "--generations", 5, "--out", "run")
    assert json.loads((tmp_path / "run" / "champion.json").read_bytes())["kind"] == "neural"


def test_a_replay_that_cannot_be_kept_or_shown_does_not_end_the_race(play, monkeypatch, tmp_path):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path / "gone"))

    def script():
        race = yield from until(RaceScreen)
        for key in (pygame.K_b, pygame.K_k):
            assert (yield from until(RaceScreen, key)) is race
            assert "temporary folder" in race.state()

    play(script, *SHORT)


def test_a_program_can_watch_its_own_race(play):
    race = racesim.Race("oval", ["torcs", "ace"], laps=1)

    def script():
        screen = yield from until(RaceScreen, pygame.K_r, pygame.K_m)
        yield from until(RaceScreen, K_RETURN, ready=lambda _: race.finished)
        yield from until(ReplayScreen, pygame.K_b)
        assert (yield from until(RaceScreen, K_ESCAPE)) is screen

    play(script, lambda: racesim.watch(race))
    assert race.results() == racesim.Race("oval", ["torcs", "ace"], laps=1).run()
