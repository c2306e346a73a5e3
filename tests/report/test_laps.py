import csv

import numpy as np
import pytest

import racesim
from racesim.cli import main
from tests.support.pages import browse, needs_browser, read_page
from tests.support.rigs import cruise

MARKUP = "</script><img src=x>"


class Dawdler(racesim.Driver):
    """It holds 20 m/s, but 10 m/s for 100 m of the oval's first turn."""

    name = MARKUP

    def drive(self, view):
        if view.progress > 50:
            self.log(MARKUP, view.distance)
            self.log("gear", float("nan"))
        return cruise(view, 10 if 300 < view.distance < 400 else 20)


class Steady(racesim.Driver):
    def drive(self, view):
        return cruise(view, 20)


@pytest.fixture(scope="module")
def folder(tmp_path_factory, oval):
    folder = tmp_path_factory.mktemp("report")
    race = racesim.Race(oval, [Steady(), Dawdler()], laps=2, contact=False)
    race.run(record=folder / "race.replay", telemetry=folder / "race.csv")
    assert main(["report", str(folder / "race.replay"), "--compare", f"{MARKUP}:2", "Steady"]) == 0
    return folder


def test_the_time_is_lost_where_the_car_was_slow(folder):
    data = read_page(folder / "race.html").data
    own, other = (data["laps"][index] for index in data["opening"])
    lost = np.interp(
        [290, 480, data["marks"][-1]], data["marks"], np.subtract(own["time"], other["time"])
    )
    assert lost == pytest.approx([0, 5, 5], abs=0.5)
    assert [each["slowest"] for each in own["corners"]] == pytest.approx([36, 72], abs=3)
    logged = dict(own["channels"])[MARKUP]
    assert logged[5:-5] == pytest.approx(data["marks"][5:-5], abs=0.6)


def test_telemetry_has_the_channels_after_its_own_columns(folder):
    rows = list(csv.DictReader((folder / "race.csv").read_text("utf-8").splitlines()))
    assert list(rows[0])[14:] == [
        "in_pit_lane",
        "lap",
        "yaw_rate_radps",
        "side_speed_mps",
        MARKUP,
        "log_gear",
    ]
    assert (rows[0][MARKUP], rows[5000][MARKUP]) == ("", "")
    assert float(rows[5001][MARKUP]) == pytest.approx(float(rows[5001]["progress_m"]), abs=0.5)


@needs_browser
def test_a_browser_names_the_costly_corner_and_a_name_stays_text(folder):
    page = browse(folder / "race.html")
    assert "s slower." in page.text
    assert "Turn 1: " in page.text
    assert page.text.count(MARKUP) >= 3
    assert not [tag for tag, attributes in page.tags if "src" in attributes]


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        (["--compare", "Stedy"], "nearest is 'Steady 1'"),
        (["--compare", "Steady:7"], "lap 7"),
        (["--out", "own.html"], "no lap report that racesim wrote"),
    ],
)
def test_bad_input_is_named_and_overwrites_nothing(folder, capsys, monkeypatch, flags, cause):
    monkeypatch.chdir(folder)
    (folder / "own.html").write_bytes(b"precious")
    assert main(["report", "race.replay", *flags]) == 2
    assert cause in capsys.readouterr().err
    assert (folder / "own.html").read_bytes() == b"precious"
