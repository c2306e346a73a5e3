"""Whole commands in a window, with a script in place of the person."""

import json
import tempfile

import pygame
import pytest
from pygame import K_END, K_ESCAPE, K_LEFT, K_RETURN

import racesim
from racesim.game.championship.saves import trophies
from racesim.game.settings import load_settings
from racesim.race.replay.playback import open_replay
from racesim.ui.screens.menu.screen import MenuScreen
from racesim.ui.screens.race import RaceScreen
from racesim.ui.screens.replay import ReplayScreen
from racesim.ui.screens.training import TrainingScreen
from tests.support.bots import write_bot
from tests.support.keys import pick, press, until
from tests.support.player import SeatedPlayer

SHORT = ["--seed", "7", "--length", "1000", "--laps", "1"]


def names(screen):
    return [view.name for view in screen.broadcast.views]


def test_it_opens_into_a_race_which_one_key_joins(play):
    def script():
        watched = yield from until(RaceScreen)
        driven = yield from until(RaceScreen, pygame.K_j)
        assert len(names(watched)) == 10
        quickest_first = names(watched)[::-1]
        assert names(driven) == [*quickest_first[:3], "you", *quickest_first[3:]]
        assert driven.broadcast.feed.track.name == watched.broadcast.feed.track.name

    play(script)


def test_the_menu_starts_from_the_running_race_and_remembers_what_is_chosen(play, home):
    def script():
        yield from until(RaceScreen)
        press(K_ESCAPE)
        yield from pick("Main menu", "Race", "Seed", "Laps", "Players", by_mouse=True)
        race = (yield from until(RaceScreen, K_RETURN)).broadcast.feed
        assert (race.track.name, round(race.track.length), race.laps) == ("seed 8", 1000, 2)
        assert (race.car.name, race.people, race.results().options["drivers"]) == (
            "formula",
            (1, 2),
            ["ars", "you", "you"],
        )

    play(script, *SHORT, "--car", "formula", "--drivers", "ars", "ace", "torcs")
    choices = load_settings(home / "settings.toml").race
    assert (choices.seed, choices.laps, choices.players) == (8, 2, 2)


def test_escape_pauses_and_loses_nothing(play):
    def script():
        race = yield from until(RaceScreen, ready=lambda it: it.broadcast.feed.time > 0)
        yield from until(MenuScreen, K_ESCAPE)
        time = race.broadcast.feed.time
        for _ in range(5):
            yield
        assert race.broadcast.feed.time == time
        assert (yield from until(RaceScreen, K_ESCAPE)) is race

    play(script, *SHORT)


def test_a_name_a_color_and_a_key_are_kept_and_used(play, home):
    def script():
        yield from until(RaceScreen)
        press(pygame.K_m)
        yield from pick("Options", "Player 1")
        yield from until(MenuScreen, pygame.K_h, pygame.K_i, K_LEFT, pygame.K_RIGHT)
        yield from until(MenuScreen, pygame.K_RETURN, K_LEFT)
        yield from pick("Accelerate")
        press(pygame.K_UP, pygame.KSCAN_UP)
        yield from until(MenuScreen, K_ESCAPE, K_ESCAPE)
        yield from pick("Time trial", "Start")
        trial = yield from until(RaceScreen)
        assert (names(trial), trial.broadcast.liveries[0].color) == (["hi"], 1)

    play(script, *SHORT)
    settings = load_settings(home / "settings.toml")
    assert (settings.first_player.accelerate, settings.second_player.accelerate) == ("Up", "W")


def test_the_menu_opens_a_track_file_and_a_kept_replay(play, tmp_path, oval):
    (tmp_path / "mine").mkdir()
    oval.save(tmp_path / "mine" / "ring.csv")

    def script():
        yield from until(RaceScreen)
        yield from until(MenuScreen, pygame.K_k, pygame.K_m)
        yield from pick("Replays")
        yield from until(ReplayScreen, K_RETURN)
        yield from until(MenuScreen, K_ESCAPE)
        yield from until(MenuScreen, K_ESCAPE)
        yield from pick("Watch a race", "Track file…", "mine", "ring.csv", "Start")
        assert (yield from until(RaceScreen)).broadcast.feed.track.name == "ring"

    play(script, *SHORT)


def test_a_season_is_qualified_for_raced_and_won(play, monkeypatch):
    def drive(session):
        yield from pick(session)
        screen = yield from until(RaceScreen)
        screen.broadcast.feed.step(20_000)
        yield from until(MenuScreen, K_RETURN)

    def script():
        for session in ("Qualify", "Race"):
            yield from drive(session)
        assert (yield).page.title == "Season over"
        yield from pick("Main menu", "Medals")

    monkeypatch.setattr("racesim.game.championship.season.Person", SeatedPlayer)
    play(script, "championship", "--drive", "--qualifying", "--races", 1, *SHORT)
    ((season, standing),) = trophies()
    assert (standing.name, standing.points, season.grid[-1].name) == ("you", 25, "you")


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
