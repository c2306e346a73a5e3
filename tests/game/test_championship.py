import dataclasses
import json
from itertools import zip_longest

import pytest
from msgspec.structs import replace

import racesim
from racesim.cli import main
from racesim.editor.files import open_track
from racesim.editor.workbench import Workbench
from racesim.game.championship.calendar import make_calendar
from racesim.game.championship.points import standings
from racesim.game.championship.roster import make_roster
from racesim.game.championship.saves import SavedSeason, saved_seasons, trophies
from racesim.game.championship.season import Season
from racesim.game.players import Profile
from racesim.track.options import TrackOptions
from tests.support.commands import as_json

SEASON = ["championship", "--headless", "--seed", 5, "--races", 3, "--laps", 1, "--length", 1000]


def test_points_follow_the_results_and_rivals_keep_their_looks(capsys):
    season = as_json(capsys, *SEASON)
    scale = [25, 18, 15, 12, 10, 8, 6, 4, 2, 1]
    for row in season["standings"]:
        cars = [
            car for race in season["races"] for car in race["cars"] if car["name"] == row["name"]
        ]
        assert row["points"] == sum(scale[car["position"] - 1] for car in cars)
        assert {car["driver"] for car in cars} == {row["driver"]}
    points = [row["points"] for row in season["standings"]]
    assert points == sorted(points, reverse=True)
    looks = [sorted(race["options"]["liveries"]) for race in season["races"]]
    assert looks[0] == looks[1] == looks[2]
    assert len({race["options"]["theme"] for race in season["races"]}) == 3


def test_a_stopped_season_resumes_to_the_end_of_an_unbroken_one(capsys, monkeypatch):
    def stop_in_race_2(season):
        if season.races:
            raise KeyboardInterrupt
        return next_race(season)

    unbroken, next_race = as_json(capsys, *SEASON, "--qualifying"), Season.next_race
    with monkeypatch.context() as patch:
        patch.setattr(Season, "next_race", stop_in_race_2)
        assert main([*map(str, SEASON), "--qualifying"]) == 130
    assert as_json(capsys, "championship", "--resume", "--headless") == unbroken
    assert main(["championship", "--resume", "--headless"]) == 2


def test_the_grid_is_by_qualifying_or_else_the_standings_reversed(capsys):
    as_json(capsys, *SEASON)
    season = next(saved_seasons()).season
    assert [each.name for each in season.grid] == [each.name for each in season.standings[::-1]]
    season.has_qualifying = True
    season.qualify_rivals()
    laps = [season.qualifying[each.name] for each in season.grid]
    assert laps == sorted(laps)


def test_later_rounds_are_longer_with_wear_and_rain():
    first, *_, last = calendar = make_calendar(1, 6)
    assert calendar == make_calendar(1, 6) != make_calendar(2, 6)
    assert (first.weather, first.tire_wear) == ("dry", 0)
    assert {each.weather for each in make_calendar(1, 20)[:10]} == {"dry"}
    assert (last.laps > first.laps, last.weather != "dry", last.tire_wear > 0) == (True,) * 3


@pytest.mark.parametrize("change", [{"version": 4}, {"roster": []}, {"rounds": "all"}])
def test_a_file_that_cannot_be_read_is_named_and_left_alone(capsys, home, change):
    as_json(capsys, "championship", "--headless", "--tracks", "oval", "--laps", 1)
    (path,) = (home / "championships").iterdir()
    path.write_text(text := json.dumps(json.loads(path.read_bytes()) | change), "utf-8")
    assert main(["championship", "--resume", "--headless"]) == 2
    assert path.name in capsys.readouterr().err
    as_json(capsys, "championship", "--headless", "--tracks", "oval", "--laps", 1)
    assert path.read_text("utf-8") == text


def test_only_the_first_ten_finishers_score():
    roster = make_roster(0, (), ["ace"] * 12)
    race = racesim.Race("oval", ["ace"] * 12, names=[each.name for each in roster]).results()

    def points(finishers):
        cars = [replace(car, status="finished") for car in race.cars[:finishers]]
        results = replace(race, cars=[*cars, *race.cars[finishers:]])
        return [each.points for each in standings(roster, [results])]

    assert (points(12)[9:], points(2)[:4]) == ([1, 0, 0], [25, 18, 0, 0])


def test_a_tie_goes_to_the_best_finish_and_then_to_the_latest():
    roster = make_roster(0, ())
    template = racesim.Race("oval", ["ace"] * 10, names=[each.name for each in roster]).results()

    def order_after(*races):
        """Each race has the places of the first two drivers. The others do not finish."""
        results = [
            replace(
                template,
                cars=[
                    replace(car, position=place, status="finished") if place else car
                    for car, place in zip_longest(template.cars, places)
                ],
            )
            for places in races
        ]
        first, second, *_ = standings(roster, results)
        assert first.points == second.points
        return [each.name for each in roster].index(first.name)

    assert (order_after((1, 3), (5, 3), (10, 7)), order_after((3, 1), (3, 5), (7, 10))) == (0, 1)
    assert (order_after((1, 2), (2, 1)), order_after((2, 1), (1, 2))) == (1, 0)


@pytest.mark.parametrize(("place", "kept"), [(3, [3]), (4, [])])
def test_only_a_season_that_ends_on_the_podium_leaves_a_trophy(place, kept):
    roster = make_roster(0, [Profile()])
    season = Season(0, "easy", "gt", "kinematic", False, make_calendar(0, 1), roster)
    names = [each.name for each in season.rivals]
    names.insert(place - 1, season.players[0].name)
    results = racesim.Race("oval", ["torcs"] * len(names), names=names).results()
    cars = [replace(car, status="finished") for car in results.cars]
    season.add_race(replace(results, cars=cars))
    assert SavedSeason(season).save() is None
    assert [standing.position for _, standing in trophies()] == kept


def test_a_season_takes_the_editors_tracks_by_name_with_their_names_and_themes(capsys):
    bench = Workbench(open_track(TrackOptions(track="oval")))
    bench.commit(dataclasses.replace(bench.design, theme="desert"))
    bench.save_as("Test Ring")
    season = as_json(capsys, *SEASON[:-2], "--tracks", "test-ring")
    assert [race["options"]["theme"] for race in season["races"]] == ["desert"] * 3
    assert {each.name for each in next(saved_seasons()).season.rounds} == {"Test Ring"}
