"""Rivals at the player's pace. `benchmarks/game.py` has the long sweeps."""

from functools import partial

import numpy as np
import pytest

import racesim
from benchmarks.players import PLAYERS
from racesim.cli import main
from racesim.game.difficulty import Stopwatch
from racesim.game.form import Form
from racesim.game.looks import Looks
from racesim.game.request import RaceRequest
from racesim.game.settings import load_settings
from racesim.options import RaceOptions
from racesim.support.errors import InputError
from racesim.track.options import TrackOptions
from tests.support.player import ScriptedPlayer, against_the_bots

INDOORS = "indoor, tenth, kinematic"


def small_race(difficulty, seed, name="middle"):
    player = partial(ScriptedPlayer, skill=PLAYERS[name])
    return against_the_bots(difficulty, seed, player, "indoor", length=80, laps=2, stewards=False)


def form_after(*levels):
    for level in levels:
        Form().note(INDOORS, 0, level)
    return Form().level_for(INDOORS, 1)


def test_a_level_is_a_lap_time_and_a_lap_time_a_level():
    setup = RaceRequest(TrackOptions(seed=3, length=1000), drivers=["ace"]).prepare().setup
    watch, levels = Stopwatch(setup), np.arange(0, 101, 12.5)
    laps = [watch.lap_at(level, setup.field[0]) for level in levels]
    assert max(np.diff(np.log(laps))) < -0.05
    assert [watch.level_of(lap, setup.field[0]) for lap in laps] == pytest.approx(levels)


def test_a_lap_has_no_level_where_the_test_laps_do_not_get_round(monkeypatch, oval):
    setup = racesim.Race(oval, ["ace"]).setup
    monkeypatch.setattr("racesim.game.difficulty.drive_alone", lambda *_: None)
    assert Stopwatch(setup).level_of(60, setup.field[0]) is None


def test_a_race_sets_the_level_of_the_next_and_its_results_say_so():
    first = small_race("matched", 1, "brisk").run().levels
    assert (first.rivals, first.next) == (20, pytest.approx(20 + first.change))
    assert first.driven["you"] < first.next < first.driven["you"] + 3
    assert small_race("matched", 2).level == first.next > 40


def test_the_laps_of_a_race_that_is_given_up_count_and_an_empty_one_does_not():
    small_race("matched", 1).close()
    assert Form().level_for(INDOORS, 1) == 20
    with small_race(60, 1, "brisk") as race:
        while race.views[-1].lap == 1:
            race.step(50)
    assert Form().level_for(INDOORS, 1) > race.results().levels.driven["you"] > 20


def test_form_follows_a_player_up_at_once_and_down_in_time_and_a_crash_does_not_move_it():
    steady = form_after(50, 50, 50)
    assert form_after(5) == steady
    assert form_after(60, 60) > 59
    assert form_after(30, 30, 30, 30, 30) < 33


def test_a_crash_in_the_second_race_does_not_lower_the_level():
    first = form_after(40)
    assert form_after(0) == first


def test_each_kind_of_racing_and_each_player_has_a_form_of_its_own():
    indoors = form_after(60)
    assert indoors - 10 < Form().level_for("another", 1) < indoors
    Form().note("another", 0, 10)
    Form().note(INDOORS, 1, 80)
    assert Form().level_for(INDOORS, 1) == indoors < 80 < Form().level_for(INDOORS, 2)


@pytest.mark.parametrize("style", ["street", "kart"])
def test_the_quickest_rival_laps_at_the_level_and_the_player_starts_among_the_rivals(style):
    Form().note("any", 0, 60)
    race = against_the_bots("matched", 4, style=style)
    field, watch = race.setup.field, Stopwatch(race.setup)
    laps = [watch.lap_as_it_is(each) for each in field if each.built_in]
    assert laps[0] == pytest.approx(watch.lap_at(race.level, field[0]), rel=0.005)
    assert (laps == sorted(laps), laps[5] < 1.04 * laps[0]) == (True, True)
    assert 0 < [each.name for each in field].index("you") < 5


def test_rivals_keep_their_looks_on_a_matched_grid():
    def looks(request):
        race = request.prepare()
        shown, names = Looks.of(race.results()), [view.name for view in race.views]
        return dict(
            zip(names, zip(shown.shown_names(names), shown.liveries, strict=True), strict=True)
        )

    watched = RaceRequest(TrackOptions(seed=7, length=1000), RaceOptions(balance=False))
    joined = looks(watched.joined("matched"))
    assert joined.pop("you")[0] == "you"
    assert joined == looks(watched)


@pytest.mark.parametrize(
    ("typed", "meant"),
    [("62", 62), ('"62.5"', 62.5), ('" Hard"', "hard"), ('"Matched"', "matched")],
)
def test_a_settings_file_names_a_difficulty_or_gives_its_level(tmp_path, typed, meant):
    (path := tmp_path / "settings.toml").write_text(f"[race]\ndifficulty = {typed}", "utf-8")
    assert load_settings(path).race.difficulty == meant


@pytest.mark.parametrize("typed", ["101", "-1", "nan", "meduim"])
def test_a_difficulty_that_is_none_is_refused(tmp_path, capsys, typed):
    assert main(["--headless", f"--difficulty={typed}"]) != 0
    assert "difficulty must be" in capsys.readouterr().err
    (path := tmp_path / "settings.toml").write_text(f'[race]\ndifficulty = "{typed}"', "utf-8")
    with pytest.raises(InputError, match="difficulty"):
        load_settings(path)
