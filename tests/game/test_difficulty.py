import pytest

import racesim
from racesim.drivers.aids import Aids
from racesim.drivers.person import Keys, Person
from tests.support import oracles
from tests.support.player import race_the_bots


@pytest.mark.parametrize(("difficulty", "wins"), [("easy", True), ("hard", False)])
def test_the_keyboard_player_wins_on_easy_and_loses_on_hard(difficulty, wins):
    assert (race_the_bots(difficulty, seed=7).position == 1) == wins


@pytest.mark.parametrize(("aids", "finishes"), [(Aids(), True), (Aids(False, False), False)])
def test_with_the_aids_holding_the_throttle_stays_near_the_road(aids, finishes):
    person = Person(aids)
    person.keys, person.is_person = Keys(up=True), False
    result = oracles.solo(racesim.generate_track(7, hull="convex"), person)
    assert (result.status == "finished" and result.contacts == 0) == finishes
