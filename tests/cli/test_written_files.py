"""Files and results are as docs/formats.md says, when read with no help from racesim."""

import csv
import json
import zipfile

import numpy as np
import pytest

import racesim
from racesim.cli import main


@pytest.fixture(scope="module")
def raced(tmp_path_factory):
    """The results, the replay's members, and the telemetry's rows."""
    folder, race = tmp_path_factory.mktemp("race"), racesim.Race("apron", ["ace"], laps=1)
    results = race.run(record=folder / "replay", telemetry=folder / "csv").to_dict()
    with zipfile.ZipFile(folder / "replay") as archive:
        members = {name: archive.read(name) for name in archive.namelist()}
    return results, members, [*csv.DictReader((folder / "csv").read_text("utf-8").splitlines())]


def test_results_have_their_keys_and_no_penalties_handicap_or_error_without_cause(raced):
    results, _, _ = raced
    assert {*results} == {"track", "seed", "laps", "physics", "options", "racesim_version", "cars"}
    assert {*results["cars"][0]} == {
        "position", "name", "driver", "laps", "status", "time_s", "penalty_s", "lap_times_s",
        "best_lap_s", "off_track_s", "contacts", "damage", "fuel_l", "pit_stops",
    }  # fmt: skip


def test_a_replay_is_a_zip_of_31_columns_in_reels_of_100_steps(raced):
    _, members, rows = raced
    header = json.loads(members["race.json"])
    assert (header["format"], header["version"]) == ("racesim-replay", 3)
    assert json.loads(members["track.json"])["format"] == "racesim-track"
    assert len(members["states/000000"]) == 31 * 100 * 4
    assert sum(name.startswith("states/") for name in members) == len(rows) // 100 + 1


def test_each_column_of_telemetry_is_the_reading_of_its_name(raced):
    race = racesim.Race("apron", ["ace"], laps=1)
    race.step(400)
    view = race.views[0]
    (row,) = (row for row in raced[2] if row["time_s"] == "5.00")
    assert row.pop("car") == view.name
    names = [name.rpartition("_")[0] if not hasattr(view, name) else name for name in row]
    written = np.array([*row.values()], float)
    assert written == pytest.approx([float(getattr(view, name)) for name in names], abs=0.006)


def test_help_gives_the_scr_defaults(capsys):
    assert main(["--help"]) == 0
    printed = " ".join(capsys.readouterr().out.replace("│", " ").split())
    assert all(f"[default: {each}]" in printed for each in (3001, "127.0.0.1", 10.0))
