import csv
import re

import numpy as np
import pytest

import racesim
from racesim.cli import main
from racesim.track.sections import sections_of
from tests.support.pages import is_dark, out_of_reach, read_page, visited
from tests.support.rigs import cruise

MARKUP = "</script><img src=x>"


class Dawdler(racesim.Driver):
    """It holds 20 m/s, but 10 m/s for 100 m of the oval's first turn."""

    name = MARKUP

    def drive(self, view):
        if view.progress > 50:
            self.log(MARKUP, view.distance)
            self.log("gear", float("nan"))
            self.log("count", 1234567)
        return cruise(view, 10 if 300 < view.distance < 400 else 20)


class Steady(racesim.Driver):
    def drive(self, view):
        return cruise(view, 20)


class LateStarter(racesim.Driver):
    def drive(self, view):
        return cruise(view, 20 if view.time > 8 else 0)


@pytest.fixture(scope="module")
def folder(tmp_path_factory, oval):
    folder = tmp_path_factory.mktemp("report")
    race = racesim.Race(oval, [Steady(), Dawdler(), LateStarter()], laps=2, contact=False)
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
    assert [each["slowest"] for each in own["sections"][1:]] == pytest.approx([36, 72], abs=3)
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
        "count",
    ]
    steady, dawdler = rows[7500:7502]
    assert (rows[0][MARKUP], steady[MARKUP]) == ("", "")
    assert float(dawdler[MARKUP]) == pytest.approx(float(dawdler["progress_m"]), abs=0.5)


def pick(page, picker, lap):
    labels = page.locator(f"{picker} option").all_text_contents()
    page.select_option(picker, label=next(each for each in labels if re.match(lap, each)))


def seconds_in(text):
    return float(re.search(r"[+-]?\d+\.\d+", text.replace("−", "-"))[0])


@pytest.mark.parametrize("width", [360, 1280])
def test_every_loss_has_its_place_and_survives_back(chromium, folder, oval, width):
    with visited(chromium, (folder / "race.html").as_uri(), width) as page:
        assert page.inner_text("#costliest").startswith("Corner 1: ")
        assert MARKUP in page.inner_text("#traces")
        assert page.locator("img").count() == 0

        pick(page, "#own", "LateStarter.*lap 1")
        pick(page, "#other", "Steady.*lap 1")
        verdict = page.inner_text("#verdict")
        assert page.inner_text("#costliest").startswith("Start straight: ")
        assert seconds_in(page.inner_text("#costliest")) > 7
        parts = page.locator("tbody .words").all_text_contents()
        assert parts == [each.name for each in sections_of(oval)]
        losses = map(seconds_in, page.locator(".loss").all_text_contents())
        assert sum(losses) == pytest.approx(seconds_in(verdict), abs=1e-6)

        page.goto("about:blank")
        page.go_back()
        assert page.input_value("#own").startswith("LateStarter")
        assert page.inner_text("#verdict") == verdict


def test_a_finger_reads_the_charts_and_nothing_moves(chromium, folder):
    with visited(chromium, (folder / "race.html").as_uri(), 360) as page:
        page.tap("summary")
        tops = "[...document.querySelectorAll('.chart')].map((each) => each.parentNode.offsetTop"
        tops += " + each.getBoundingClientRect().top - each.parentNode.getBoundingClientRect().top)"
        before = page.evaluate(tops)
        page.tap("#traces .chart")
        assert page.locator(".figures").last.inner_text() == "1234567"
        assert page.evaluate(tops) == before
        for width, scheme in ((360, "light"), (390, "dark")):
            page.set_viewport_size({"width": width, "height": 720})
            page.emulate_media(color_scheme=scheme)
            assert (out_of_reach(page), is_dark(page)) == ([], scheme == "dark")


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
