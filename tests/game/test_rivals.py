"""Rivals with character, and drivers that have none."""

from dataclasses import replace

import numpy as np
import pytest

import racesim
from racesim.drivers.built_in.ace.driver import Ace
from racesim.drivers.built_in.holding_back import held_back
from racesim.game.championship.calendar import make_calendar
from racesim.game.championship.season import new_season
from racesim.game.looks import Looks
from racesim.game.request import RaceRequest
from racesim.options import RaceOptions
from racesim.track.options import TrackOptions

WHERE = TrackOptions(seed=7, length=1200)


def season_of(level, races=3, seed=5):
    rounds = make_calendar(seed, races, length=1200)
    return new_season(seed, rounds, (), level, "", "kinematic", True)


@pytest.mark.parametrize("level", ["medium", "expert"])
def test_no_two_rivals_qualify_alike(level):
    season = season_of(level)
    season.qualify_rivals()
    laps = np.sort([*season.qualifying.values()])
    assert min(laps[1:] / laps[:-1]) > 1.001
    spread = laps[-1] / laps[0]
    assert spread > 1.047 if level == "expert" else spread == pytest.approx(1.05, abs=0.003)


@pytest.mark.parametrize("seed", range(3))
def test_spare_grip_keeps_a_slow_pack_together_and_makes_no_lap_alone_quicker(seed):
    track, rival = racesim.generate_track(seed, length=1500), held_back(Ace(), 1.6)

    def times(driver):
        alone, pack = (racesim.Race(track, [driver] * cars, laps=2).run().cars for cars in (1, 8))
        return alone[0].lap_times_s[1], np.mean([car.time_s for car in pack]) - alone[0].time_s

    (lap, lost), (plain_lap, plainly_lost) = times(rival), times(replace(rival, off_line=1))
    assert lap == pytest.approx(plain_lap, abs=0.01)
    assert lost < plainly_lost


def test_rivals_err_now_and_then_and_the_seed_says_when():
    def mistakes(seed):
        race = season_of("hard", seed=seed).next_race()
        return race.run(), race.mistakes

    races = [mistakes(seed) for seed in range(5)]
    assert 1 <= np.median([len(made) for _, made in races]) <= 3
    assert mistakes(0) == races[0]


def test_a_mistake_shows_in_the_controls_and_costs_time():
    race, log = season_of("hard").next_race(), []
    while not (race.mistakes or race.finished):
        race.step()
    (car,) = race.mistakes
    for _ in range(60):
        race.step()
        log.append(race.views[car])
    assert max(view.throttle for view in log[10:]) == 0
    assert log[-1].speed < log[0].speed


def test_rivals_keep_their_names_numbers_and_colors_when_a_player_joins():
    watched = RaceRequest(WHERE, is_default_field=True)
    before, after = (
        Looks.of(each.prepare().results()) for each in (watched, watched.joined("easy"))
    )
    assert len({*before.call_signs}) == 10
    assert (after.call_signs, after.liveries[:10]) == (before.call_signs, before.liveries)


def test_named_drivers_stay_as_they_are():
    drivers = ["torcs", "ars", "ace"]
    race = RaceRequest(WHERE, RaceOptions(laps=1), drivers, has_named_drivers=True).prepare()
    plain = racesim.Race(WHERE.build(), drivers, laps=1, seed=7)
    assert race.run().cars == plain.run().cars
    assert Looks.of(race.results()).call_signs == ()


@pytest.mark.parametrize("weather", ["dry", "rain"])
def test_a_level_slows_named_drivers_in_proportion(weather):
    def laps(level):
        options = RaceOptions(laps=2, weather=weather, contact=False)
        drivers = ["ace", "torcs", "sensor"]
        request = RaceRequest(WHERE, options, drivers, has_named_drivers=True, difficulty=level)
        return np.array([car.lap_times_s[1] for car in request.prepare().run().cars])

    slowing = laps("medium") / laps("expert")
    assert 1.3 < min(slowing) <= max(slowing) < 1.01 * min(slowing)


def test_rivals_err_among_cones_too_where_cars_cannot_touch():
    rounds = make_calendar(5, 1, styles=["cones"])
    season = new_season(5, rounds, (), "medium", "", "kinematic", False)
    race = season._race(season.rivals, laps=season.round.laps, contact=False)
    race.run()
    assert (race.setup.options.contact, bool(race.mistakes)) == (False, True)
