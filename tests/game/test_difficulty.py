import numpy as np
import pytest

import racesim
from racesim.drivers.ace.driver import Ace
from racesim.drivers.person import Keys, Person
from racesim.game.difficulty import LAP_TIMES, held_back
from tests.support import oracles
from tests.support.player import ThrottleHolder, race_the_bots
from tests.support.rigs import staged, watch


@pytest.mark.parametrize(("difficulty", "wins"), [("easy", True), ("hard", False)])
def test_the_keyboard_player_wins_on_easy_and_loses_on_hard(difficulty, wins):
    assert (race_the_bots(difficulty, seed=7).position == 1) == wins


def test_the_difficulties_are_evenly_spaced_by_lap_time():
    track = racesim.generate_track(7)
    laps = [oracles.solo(track, held_back(Ace(), each), laps=2).best_lap_s for each in LAP_TIMES]
    assert np.diff(laps) == pytest.approx([np.diff(laps).mean()] * 3, rel=0.15)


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
