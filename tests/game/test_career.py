import json

import pytest
from msgspec.structs import replace

import racesim
from racesim.game.career.cups import CUPS
from racesim.game.career.progress import CareerFile, SavedCup, Trophy
from racesim.game.players import Profile
from racesim.sim.car import load_car
from racesim.sim.fit import fits
from tests.support.styles import PINNED

FIRST, SECOND = CUPS[:2]


def finish(cup, place, races=None):
    """The player takes this place in each race, and the rivals keep their order."""
    saved = SavedCup(CareerFile(), cup, Profile())
    season = saved.season
    names = [each.name for each in season.rivals]
    names.insert(place - 1, season.players[0].name)
    results = racesim.Race("oval", ["torcs"] * len(names), names=names).results()
    cars = [replace(car, status="finished") for car in results.cars]
    for _ in range(races or len(cup.rounds)):
        season.add_race(replace(results, cars=cars))
        assert saved.save() is None
    return CareerFile().load()


def test_the_cups_go_through_six_styles_from_karts_to_formula_cars():
    assert (CUPS[0].car, CUPS[-1].car) == ("kart", "formula")
    assert {each.style for cup in CUPS for each in cup.rounds} == {*PINNED}
    assert all(fits(load_car(cup.car), each.where.build()) for cup in CUPS for each in cup.rounds)


@pytest.mark.parametrize(("place", "opens"), [(3, True), (4, False)])
def test_a_podium_opens_the_next_cup_and_a_paint(place, opens):
    career = finish(FIRST, place)
    assert [cup for cup in CUPS if career.is_open(cup)] == [*CUPS[: 1 + opens]]
    assert (career.paints, career.next_cup) == ([FIRST.prize] * opens, CUPS[opens])


def test_fourth_wins_no_trophy_and_its_races_are_kept():
    career = finish(FIRST, 4)
    assert (career.trophies, career.seasons[FIRST.name].is_over) == ({}, True)


@pytest.mark.parametrize(
    ("least", "levels"), [("easy", ["easy", "medium"]), ("hard", ["hard", "hard"])]
)
def test_a_raised_difficulty_holds_in_each_cup_and_is_on_its_trophy(least, levels):
    with CareerFile().changing() as career:
        career.least_difficulty = least
    finish(FIRST, 1)
    career = finish(SECOND, 2)
    assert [career.seasons[cup.name].difficulty for cup in (FIRST, SECOND)] == levels
    assert [*career.trophies.values()] == [Trophy(1, levels[0]), Trophy(2, levels[1])]


def test_a_worse_try_takes_nothing_away():
    finish(FIRST, 1)
    finish(FIRST, 3)
    assert finish(FIRST, 9).trophies == {FIRST.name: Trophy(1, "easy")}


def test_a_cup_goes_on_where_it_was_left_though_another_was_raced_between():
    finish(FIRST, 1)
    finish(SECOND, 5, races=2)
    finish(FIRST, 2)
    assert CareerFile().load().next_cup is SECOND
    assert len(SavedCup(CareerFile(), SECOND, Profile()).season.races) == 2


def test_the_closest_rival_is_the_nearest_on_points():
    career = finish(FIRST, 2, races=2)  # 36 points, between 50 and 30
    season = career.seasons[FIRST.name]
    third = season.standings[2].name
    assert career.rivalry(season) == [
        f"Rival: {third}, 6 points behind you",
        f"Head to head: you 2, {third} 0",
    ]


def test_a_damaged_career_is_set_aside_and_a_later_releases_is_left_alone(home):
    finish(FIRST, 1)
    path = home / "career" / "career.json"
    sound = path.read_bytes()
    path.write_bytes(sound[:500])
    assert (file := CareerFile()).load().trophies == {}
    (spare,) = path.parent.glob("*.damaged*")
    assert (spare.read_bytes(), spare.name in file.trouble) == (sound[:500], True)

    path.write_text(newer := json.dumps(json.loads(sound) | {"version": 2}), "utf-8")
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
