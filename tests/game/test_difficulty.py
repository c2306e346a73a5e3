import numpy as np
import pytest

import racesim
from racesim.drivers.aids import Aids
from racesim.drivers.person import Keys, Person
from racesim.game.settings import Player
from tests.support import oracles
from tests.support.player import NeverBraker, ScriptedPlayer, ThrottleHolder, race_the_bots
from tests.support.rigs import staged, watch


@pytest.mark.parametrize(("difficulty", "wins"), [("easy", True), ("hard", False)])
def test_the_keyboard_player_wins_on_easy_and_loses_on_hard(difficulty, wins):
    assert (race_the_bots(difficulty, seed=7).position == 1) == wins


@pytest.mark.parametrize(("style", "weather"), [("circuit", "rain"), ("kart", "dry")])
def test_on_medium_it_takes_braking_to_reach_the_podium(style, weather):
    braker, other = (
        race_the_bots("medium", 7, player, style, weather=weather, laps=2).position
        for player in (ScriptedPlayer, NeverBraker)
    )
    assert braker <= 3 < other


ALL_KINDS = ["easy", 0, 21, "hard", "matched", None]


@pytest.mark.parametrize(
    ("setting", "levels"), [(True, ["easy", 0]), ("always", ALL_KINDS), (False, [])]
)
def test_the_braking_aid_is_for_easy_and_for_those_who_ask(setting, levels):
    player = Player(braking_aid=setting)
    assert [each for each in ALL_KINDS if player.aids(each).braking] == levels


def test_the_braking_aid_is_not_the_quick_way(short_track):
    aided, unaided = (
        oracles.solo(short_track, player).time_s
        for player in (NeverBraker(Aids(braking=True)), ScriptedPlayer(Aids(braking=False)))
    )
    assert aided > 1.03 * unaided


@pytest.mark.parametrize("seed", [7, 777512])
def test_a_player_who_does_not_steer_leaves_the_road_at_the_first_corner(seed):
    race = racesim.Race(track := racesim.generate_track(seed), [ThrottleHolder()])
    while race.views[0].on_road:
        race.step(5)
    first_corner = track.distances[np.argmax(abs(track.curvature) > 1 / 130)]
    assert 50 < race.views[0].progress < first_corner + 60


def test_down_while_rolling_backward_reverses_at_once(oval):
    race = staged(oval, [person := Person()], (100, 0, -3))
    person.keys = Keys(down=True)
    assert max(view.brake for view in watch(race, 0.5)) == 0
    assert race.views[0].speed < -3
