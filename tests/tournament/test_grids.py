from collections import Counter
from itertools import pairwise

import numpy as np
import pytest

from racesim.tournament.schedule import Draw, schedule
from tests.support.commands import SHORT, as_json


def grids_of(drivers, *draws, seed=0, most=40):
    return [heat.grid for heat in schedule(drivers, [Draw(*each) for each in draws], seed, most)]


def slot_sums(grids):
    return np.argsort(grids).sum(axis=0)


@pytest.mark.parametrize("drivers", [1, 2, 3, 4, 5, 10, 29, 30, 40])
def test_every_driver_has_the_same_mean_slot_as_nearly_as_whole_slots_allow(drivers):
    for races in range(2, 45):
        grids = grids_of(drivers, (0, races), seed=races)
        assert [sorted(grid) for grid in grids] == [list(range(drivers))] * races
        assert np.ptp(slot_sums(grids)) == (races * (drivers - 1)) % 2


@pytest.mark.parametrize("drivers", [4, 5, 12, 30])
def test_in_time_each_has_every_slot_and_every_neighbor_equally_often(drivers):
    grids = grids_of(drivers, (0, 2 * drivers))
    assert set(Counter(each for grid in grids for each in enumerate(grid)).values()) == {2}
    assert set(Counter(pair for grid in grids for pair in pairwise(grid)).values()) == {2}


def test_no_one_starts_behind_the_same_driver_twice_in_a_short_tournament():
    pairs = [pair for grid in grids_of(30, (0, 10)) for pair in pairwise(grid)]
    assert len(set(pairs)) == len(pairs)


@pytest.mark.parametrize("done", [1, 3, 4])
def test_a_tournament_that_grows_keeps_its_grids_and_evens_out(done):
    first, grown = grids_of(12, (0, 10)), grids_of(12, (0, 10), (done, 14))
    assert (grown[:done], len(grown)) == (first[:done], 14)
    assert np.ptp(slot_sums(grown)) <= 2


def test_the_first_formats_grids_stay_and_are_made_up_for():
    grids = grids_of(30, (3, 10))
    assert [grid[:2] for grid in grids[:3]] == [(0, 1), (1, 2), (2, 3)]
    assert np.ptp(slot_sums(grids)) <= 2


def test_the_order_of_the_list_does_not_decide_the_table(capsys):
    table = as_json(
        capsys, "tournament", *SHORT, "--drivers", *["torcs"] * 12, "--races", 4, "--heat", 12
    )
    points = {row["name"]: row["points"] for row in table["standings"]}
    thirds = np.reshape([points[f"torcs {number}"] for number in range(1, 13)], (3, 4)).sum(axis=1)
    assert thirds.max() < 1.15 * thirds.min()


@pytest.mark.parametrize(
    ("drivers", "most", "rounds"), [(30, 10, 10), (24, 10, 18), (11, 10, 20), (45, 8, 30)]
)
def test_heats_mix_the_field_from_fair_grids(drivers, most, rounds):
    grids, meetings = grids_of(drivers, (0, rounds), most=most), np.zeros((drivers, drivers))
    sizes, slots = [*map(len, grids)], np.zeros(drivers)
    for grid in map(list, grids):
        meetings[np.ix_(grid, grid)] += 1
        slots[grid] += np.arange(len(grid))
    pairs = meetings[np.triu_indices(drivers, 1)]
    assert (meetings.diagonal() == rounds).all()
    assert max(sizes) - 1 <= min(sizes) <= max(sizes) <= most
    assert pairs.min() >= 1
    # Three heats over ten rounds cannot be under 0.58 of chance, by the Welch bound.
    by_chance = (pairs.mean() * (1 - pairs.mean() / rounds)) ** 0.5
    assert pairs.std() < 0.75 * by_chance
    assert np.ptp(slots) / rounds < 0.3
    assert grids_of(drivers, (0, 3), most=most) == grids[: 3 * len(grids) // rounds]
