"""What each setting and step of docs/evolution.md does, as a run's files show it."""

import csv
import json
from itertools import pairwise

import numpy as np
import pytest

import racesim
from racesim.cli import main
from racesim.evolve import train
from tests.support.oracles import solo
from tests.support.rigs import staged, watch

DEFAULTS = {
    "brain": "neural", "physics": "kinematic", "style": "circuit", "seed": 0, "population": 48,
    "rays": 19, "hidden": 10, "selection": 0.25, "elites": 2, "mates": 12, "mutation_rate": 1.0,
    "first_mutation": 0.3, "last_mutation": 0.05, "mutation_half_life": 40,
    "tracks_per_generation": 3, "opponents": [], "training_seeds": [2_000_000, 2_000_120],
    "held_out_seeds": [3_000_000, 3_000_128], "hull": "concave", "reverse": False,
}  # fmt: skip


def checkpoint(folder):
    return json.loads((folder / "checkpoint.json").read_bytes())


def history(folder):
    return list(csv.DictReader((folder / "history.csv").read_text("utf-8").splitlines()))


def generations(folder, count, **settings):
    """The genomes that each generation breeds."""
    train(folder, generations=1, track="oval", **settings)
    bred = [checkpoint(folder)["genomes"]]
    for number in range(2, count + 1):
        train(folder, resume=True, generations=number)
        bred.append(checkpoint(folder)["genomes"])
    return np.array(bred)


def test_the_defaults(tmp_path):
    train(tmp_path, generations=1, track="oval")
    assert checkpoint(tmp_path)["config"].items() >= DEFAULTS.items()
    assert [*history(tmp_path)[0]] == ["generation", "best", "median", "finished", "champion"]


@pytest.mark.parametrize(
    ("settings", "limit"),
    [
        ({"generations": 20_001}, "20,?000"),
        ({"population": 2001}, "2,?000"),
        ({"rays": 2}, "3"),
        ({"rays": 182}, "181"),
        ({"hidden": 0}, "1"),
        ({"hidden": 129}, "128"),
        ({"held_out_seeds": [0, 501]}, "500"),
        ({"population": 2000, "hidden": 20}, "700,000"),
    ],
)
def test_a_setting_past_its_limit_is_refused(tmp_path, settings, limit):
    with pytest.raises(racesim.InputError, match=rf"\b{limit}\b"):
        train(tmp_path, **{"generations": 1, "track": "oval"} | settings)


def test_mutation_falls_halfway_in_its_half_life_and_touches_its_share_of_the_genes(tmp_path):
    one_parent = {"population": 20, "selection": 0.05, "elites": 1}
    mutation = {"first_mutation": 0.5, "last_mutation": 0.1, "mutation_half_life": 2}
    bred = generations(tmp_path, 4, mutation_rate=0.6, **one_parent, **mutation)
    changes = bred[:, 1:] - bred[:, :1]
    changed = [each[abs(each) > 1e-9] for each in changes[1::2]]
    assert [each.std() for each in changed] == pytest.approx([0.3, 0.2], rel=0.05)
    assert changed[0].size / changes[0].size == pytest.approx(0.6, abs=0.03)


def test_elites_go_on_unchanged_and_each_child_is_the_mean_of_parents_from_the_fittest(tmp_path):
    settings = {"population": 24, "selection": 0.25, "elites": 6, "mates": 3, "mutation_rate": 0}
    before, after = generations(tmp_path, 2, **settings)
    parents, children = before[:6], before[6:]
    shares = np.linalg.lstsq(parents.T, children.T)[0]
    assert shares.T @ parents == pytest.approx(children)
    assert 3 * shares == pytest.approx(np.round(3 * shares), abs=1e-6)
    assert (shares.sum(axis=0), shares.max() < 1.01) == (pytest.approx(1), True)
    assert all((before == each).all(axis=1).any() for each in after[:6])


def test_a_finished_lap_scores_1_plus_its_speed_over_40(tmp_path, oval):
    champion = train(tmp_path, brain="sensor", track="oval", generations=1, population=8)
    speed = oval.length / solo(oval, champion).time_s
    assert float(history(tmp_path)[0]["champion"]) == pytest.approx(1 + speed / 40, abs=0.002)


def test_after_ten_generations_the_champion_is_challenged_in_every_fifth_and_the_last(tmp_path):
    train(tmp_path, brain="sensor", track="oval", generations=22, population=8)
    crowned = {
        int(row["generation"])
        for last, row in pairwise(history(tmp_path))
        if row["champion"] != last["champion"]
    }
    assert {15, 20} <= crowned <= {*range(11), 15, 20, 22}
    assert crowned & {6, 7, 8, 9}


def test_a_network_drives_a_mirror_image_the_mirrored_way(tmp_path, oval):
    champion = train(tmp_path, track="oval", generations=1, population=4)
    left, right = (
        watch(staged(oval, [champion], (-190, 3 * side, 10, 0.1 * side)), 0.02)[0]
        for side in (1, -1)
    )
    assert (left.steer, left.throttle) == pytest.approx((-right.steer, right.throttle), abs=1e-5)
    assert abs(left.steer) > 1e-3


def test_without_a_folder_a_run_gets_a_new_one_and_resume_takes_the_latest(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    start = ["train", "--headless", "--track", "oval", "--population", "4", "--generations", "1"]
    assert main(start) == 0
    (first,) = (tmp_path / "runs").iterdir()
    assert (main(start), main(["train", "--headless", "--resume", "--generations", "2"])) == (0, 0)
    (second,) = {*(tmp_path / "runs").iterdir()} - {first}
    assert [len(history(each)) for each in (first, second)] == [1, 2]
    assert checkpoint(first)["config"]["seed"] != checkpoint(second)["config"]["seed"]


def test_a_run_has_200_generations(tmp_path):
    train(tmp_path, brain="sensor", track="sportshall", population=2)
    assert len(history(tmp_path)) == 200
