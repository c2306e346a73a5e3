"""A league's table, from rounds that are made up."""

import csv
from itertools import pairwise

import numpy as np
import pytest
from msgspec.structs import replace

from racesim.tournament.league import Drive, League, LeagueRace, LeagueRound
from racesim.tournament.marks import write_marks
from racesim.tournament.ratings import ratings_by_round
from racesim.tournament.roster import Student


def round_with(digest="same", **points):
    races = [
        LeagueRace(seed, [_drive(name, each) for name, each in zip(points, own, strict=True)])
        for seed, own in enumerate(zip(*points.values(), strict=True))
    ]
    return LeagueRound("", dict.fromkeys(points, digest), races, has_qualifying=True)


def _drive(name, points):
    return Drive(name, "race-1", int(points), "finished" if points else "driver_error", None, None)


def last_table(*rounds):
    return {row.name: row for row in [*ratings_by_round(rounds)][-1]}


def test_nothing_is_gained_or_lost_by_a_new_name_a_touched_file_or_a_missed_round():
    bad, good, now = [300, 320], [900, 880], [600, 640]
    first = round_with(steady=bad, touched=bad, absent=good, unloadable=good, old=bad)
    second = round_with(steady=bad, touched=bad, unloadable=[0, 0], old=bad)
    third = round_with(steady=now, touched=now, absent=now, unloadable=now, renamed=now)
    third = replace(third, digests=third.digests | {"touched": "other"})
    table = last_table(first, second, third)
    assert {(row.rating, row.place) for row in table.values() if row.active} == {(620, 1)}
    assert (table["touched"].change, table["touched"].races) == (310, 6)
    assert list(last_table(first, second))[-2:] == ["unloadable", "absent"]


def test_identical_failing_bots_are_equal_and_a_stray_file_leaves_no_trace():
    failing = round_with(**{name: [0] * 6 for name in "abcdef"})
    assert {(row.rating, row.place) for row in last_table(failing, failing).values()} == {(0, 1)}
    assert list(last_table(failing, round_with(a=[500]))) == ["a"]


def test_a_void_round_counts_for_nothing():
    first, wrong = round_with(a=[500], b=[600]), round_with(a=[10], b=[20], c=[30])
    third = round_with(a=[700], b=[650])
    void = replace(wrong, void=True)
    assert last_table(first, void) == last_table(first)
    assert last_table(first, void, third) == last_table(first, third)
    assert [(row.change, row.places_gained) for row in last_table(first, third).values()] == [
        (200, 1),
        (50, -1),
    ]


def test_the_mean_rating_counts_a_missed_round_as_0_and_a_void_one_not_at_all(tmp_path):
    void = replace(round_with(steady=[10], absent=[10]), void=True)
    rounds = [round_with(steady=[500], absent=[800]), void, round_with(steady=[700])]
    students = [Student(name, alias="", entrant=name) for name in ("steady", "absent")]
    write_marks(tmp_path, League(rounds), list(ratings_by_round(rounds)), students)
    rows = csv.DictReader((tmp_path / "marks.csv").read_text("utf-8-sig").splitlines())
    assert {row["name"]: row["mean_rating"] for row in rows} == {"steady": "600", "absent": "400"}


@pytest.mark.parametrize(("spread", "crashes"), [(0.01, 0), (0.03, 0), (0.1, 0), (0.03, 0.15)])
def test_nine_moves_in_ten_are_within_twice_the_uncertainty(spread, crashes):
    rng, paces = np.random.default_rng(0), np.linspace(400, 900, 30)

    def scores(pace):
        return rng.normal(pace, spread * pace, 6) * (rng.random(6) > crashes)

    rounds = [round_with(**{f"{pace}": scores(pace) for pace in paces}) for _ in range(12)]
    tables = [{row.name: row for row in table} for table in ratings_by_round(rounds)]
    moves = [
        abs(after[name].change) / before[name].uncertainty
        for before, after in pairwise(tables)
        for name in before
    ]
    assert np.mean(np.array(moves) <= 2) >= 0.9
    assert np.median(moves) > 0.2  # nor is it honest only by being vast


def test_a_round_without_qualifying_is_rated_by_best_laps():
    laps = {"slow": (3, 80.0), "ace": (2, 40.0), "quick": (1, 50.0), "out": (0, None)}
    drives = [Drive(name, "race-1", at, "finished", lap, None) for name, (at, lap) in laps.items()]
    table = last_table(LeagueRound("", dict.fromkeys(laps, "same"), [LeagueRace(0, drives)]))
    assert [(row.name, row.rating) for row in table.values()] == [
        ("ace", 1000),
        ("quick", 800),
        ("slow", 500),
        ("out", 0),
    ]
