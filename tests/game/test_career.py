import json

import msgspec
import numpy as np
import pytest
from msgspec.structs import replace

import racesim
from racesim.game.career.cups import CUPS
from racesim.game.career.progress import CareerFile, SavedCup, Trophy, rival_in
from racesim.game.form import Climb
from racesim.game.players import Profile
from racesim.race.results import Levels
from racesim.rules.grid import grid_places
from racesim.sim.car import load_car
from racesim.sim.fit import fits, race_size
from tests.support.player import at_the_wheel
from tests.support.styles import PINNED

FIRST, SECOND = CUPS[:2]


def finish(cup, place, races=None, driven=0, status="finished"):
    """The player takes this place in each race, at that level. The rivals keep their order."""
    saved = SavedCup(CareerFile(), cup, Profile())
    season = saved.season
    names = [each.name for each in season.rivals]
    names.insert(place - 1, season.players[0].name)
    results = racesim.Race("oval", ["torcs"] * len(names), names=names).results()
    cars = [
        replace(car, status=status if car.name == "you" else "finished") for car in results.cars
    ]
    for _ in range(races or len(cup.rounds)):
        after = Climb(season.level, season.levels_driven, season.ease).after(driven)
        levels = Levels(season.level, {"you": driven}, after - season.level, after)
        season.add_race(replace(results, cars=cars, levels=levels))
        assert saved.save() is None
    return CareerFile().load()


def test_the_cups_go_through_six_styles_from_karts_to_formula_cars():
    assert (CUPS[0].car, CUPS[-1].car) == ("kart", "formula")
    assert {each.style for cup in CUPS for each in cup.rounds} == {*PINNED}
    assert min(np.diff([cup.floor for cup in CUPS])) > 0


@pytest.mark.parametrize("cup", CUPS, ids=lambda cup: cup.name)
def test_a_cups_car_fits_and_no_slot_of_its_grids_is_in_a_hairpin(cup):
    for each in cup.rounds:
        track, car = each.where.build(), load_car(cup.car)
        assert fits(car, track)
        track = track.enlarged(race_size(track, [car]))
        last_slot, _ = grid_places(track, 11)[-1]
        samples = [track.sample_at(place) for place in np.arange(last_slot - 2, 0)]
        assert max(abs(track.curvature[samples])) < 1 / 20


@pytest.mark.parametrize(("place", "opens"), [(3, True), (4, False)])
def test_a_podium_opens_the_next_cup_and_a_paint(place, opens):
    career = finish(FIRST, place)
    assert [cup for cup in CUPS if career.is_open(cup)] == [*CUPS[: 1 + opens]]
    assert (career.paints, career.next_cup) == ([FIRST.prize] * opens, CUPS[opens])


def test_fourth_wins_no_trophy_and_its_races_are_kept():
    career = finish(FIRST, 4)
    assert (career.trophies, career.seasons[FIRST.name].is_over) == ({}, True)


def next_level(cup):
    return SavedCup(CareerFile(), cup, Profile()).season.level


@pytest.mark.parametrize(("least", "levels"), [("easy", [8, 14]), ("hard", [70, 70])])
def test_a_cup_is_raced_at_its_floor_or_as_asked_and_its_trophy_shows_that(least, levels):
    with CareerFile().changing() as career:
        career.least_difficulty = least
    finish(FIRST, 1)
    career = finish(SECOND, 2)
    assert [*career.trophies.values()] == [Trophy(1, levels[0]), Trophy(2, levels[1])]
    assert [career.seasons[cup.name].raced_at for cup in (FIRST, SECOND)] == levels


def test_a_cup_follows_a_quick_player_and_the_next_begins_near_them():
    career = finish(FIRST, 1, driven=60)
    levels = [race.levels.rivals for race in career.seasons[FIRST.name].races]
    assert levels == pytest.approx([FIRST.floor, 60, 60, 60, 60], abs=2)
    assert career.trophies[FIRST.name].level == pytest.approx(np.mean(levels), abs=0.1)
    assert next_level(SECOND) == pytest.approx(60 - 10, abs=2)


def test_no_slow_race_lowers_a_level_even_if_the_cup_is_begun_again():
    finish(FIRST, 1, driven=50)
    at_first = next_level(SECOND)
    for driven, least in ((0, at_first), (70, 68), (0, 68)):
        finish(SECOND, 11, races=1, driven=driven)
        assert next_level(SECOND) >= least
        with CareerFile().changing() as career:
            career.give_up(SECOND)
        assert (career.under_way(SECOND), next_level(SECOND) >= least) == (None, True)


@pytest.mark.parametrize("driven", [0, 60])
def test_a_try_that_misses_the_podium_eases_the_next_by_as_much_however_slow_it_was(driven):
    finish(FIRST, 1, driven=60)
    held = next_level(FIRST)
    finish(FIRST, 11, status="retired")
    assert next_level(FIRST) == held
    for misses in (1, 2):
        finish(FIRST, 4, driven=driven)
        assert next_level(FIRST) == held - 3 * misses
    finish(FIRST, 1, races=1, driven=60)
    assert next_level(FIRST) == held - 6


def test_a_slow_first_race_does_not_hide_the_pace_of_the_second():
    finish(FIRST, 11, races=1, driven=0)
    finish(FIRST, 1, races=1, driven=60)
    assert next_level(FIRST) > 58


def test_a_crawled_try_does_not_hide_the_level_that_was_shown_in_the_cup_before():
    finish(FIRST, 1, driven=80)
    expected = next_level(SECOND)
    finish(SECOND, 11, driven=0)
    assert next_level(SECOND) == expected - 3 == pytest.approx(80 - 10 - 3, abs=2)


def test_a_cup_that_is_under_way_keeps_the_tracks_that_it_was_begun_with():
    career = finish(FIRST, 1, races=1)
    season = career.seasons[FIRST.name]
    season.rounds = [msgspec.structs.replace(each, seed=7) for each in season.rounds]
    assert {each.seed for each in career.season_for(FIRST, Profile()).rounds} == {7}


def test_a_worse_try_takes_nothing_away():
    finish(FIRST, 1)
    finish(FIRST, 3, driven=FIRST.floor + 3)
    assert finish(FIRST, 9).trophies == {FIRST.name: Trophy(1, FIRST.floor)}


def test_a_cup_goes_on_where_it_was_left_though_another_was_raced_between():
    finish(FIRST, 1)
    finish(SECOND, 5, races=2)
    finish(FIRST, 2)
    assert CareerFile().load().next_cup is SECOND
    assert len(SavedCup(CareerFile(), SECOND, Profile()).season.races) == 2


def test_one_rival_stays_the_players_for_a_whole_cup():
    season = CareerFile().load().season_for(FIRST, Profile())
    rival = rival_in(FIRST, season).name
    assert rival != rival_in(SECOND, season).name
    assert CareerFile().load().rivalry(FIRST, season) == [f"Your rival in this cup: {rival}"]
    finish(FIRST, 1, races=1)
    career = finish(FIRST, 11, races=1)  # the rival is last of the rivals: P11, and then P10
    assert career.rivalry(FIRST, career.seasons[FIRST.name]) == [
        f"Rival: {rival}, 24 points behind you",
        f"Head to head: you 1, {rival} 1",
    ]


@pytest.mark.parametrize("takes_a_rivals", [False, True])
def test_a_new_name_reaches_a_cup_that_is_under_way(takes_a_rivals):
    before = finish(FIRST, 1, races=2).seasons[FIRST.name]
    name = before.rivals[0].name if takes_a_rivals else "Ada"
    SavedCup(CareerFile(), FIRST, Profile(name=name)).save()
    season = CareerFile().load().seasons[FIRST.name]
    leader = season.standings[0]
    assert (leader.name.startswith(name), leader.points, leader.driver) == (True, 50, "you")
    assert season.rivals == before.rivals


def test_in_the_cone_cup_each_car_has_the_course_to_itself():
    (cup,) = (each for each in CUPS if each.car == "student")
    season = CareerFile().load().season_for(cup, Profile())
    season.rounds = [replace(each, laps=1) for each in season.rounds]
    with at_the_wheel():
        race = season.next_race()
    season.add_race(race.run())
    cars = season.races[0].cars
    assert (len(race.views), len(cars), cars[0].name) == (1, 11, "you")
    assert [car.time_s for car in cars] == sorted(car.time_s for car in cars)
    assert season.level > cup.floor


def test_a_damaged_career_is_set_aside_and_a_later_releases_is_left_alone(home):
    finish(FIRST, 1)
    path = home / "career" / "career.json"
    sound = path.read_bytes()
    path.write_bytes(sound[:500])
    assert (file := CareerFile()).load().trophies == {}
    (spare,) = path.parent.glob("*.damaged*")
    assert (spare.read_bytes(), spare.name in file.trouble) == (sound[:500], True)

    path.write_text(newer := json.dumps(json.loads(sound) | {"version": 3}), "utf-8")
    assert "left as it is" in SavedCup(CareerFile(), FIRST, Profile()).save()
    assert path.read_text("utf-8") == newer


def test_a_look_at_a_finished_cup_changes_nothing():
    finish(FIRST, 1)
    before = finish(SECOND, 1, races=2)
    SavedCup(CareerFile(), FIRST, Profile()).save()
    assert CareerFile().load() == before


def test_a_second_window_that_is_behind_takes_no_race_away():
    finish(FIRST, 1, races=1)
    behind = SavedCup(CareerFile(), FIRST, Profile())
    before = finish(FIRST, 1, races=2)
    behind.season.add_race(behind.season.races[0])
    behind.save()
    assert CareerFile().load() == before


def test_a_paint_can_be_taken_off_in_the_middle_of_a_cup():
    with CareerFile().changing() as career:
        career.paint = "teal"
    (career := finish(FIRST, 1, races=1)).paint = ""
    assert career.season_for(FIRST, Profile(color="red")).players[0].livery.color == 0
