"""A league, round after round."""

import json
import shutil
import sys
from contextlib import suppress

import numpy as np
import pytest
from scipy.stats import spearmanr

from racesim.cli import main
from racesim.support.text import short_names
from racesim.tournament.league import Drive, LeagueRace, Round, find_entrants, load_league
from racesim.tournament.ratings import ratings_by_round
from tests.support.bots import write_bot, write_program
from tests.support.commands import as_json, start, wait_for
from tests.support.pages import needs_browser, opened, read_page

QUICK = ["--length", 1000, "--laps", 1, "--races", 1, "--drivers", "ace"]
NASTY = "&lt;img src=x" if sys.platform == "win32" else "<img src=x>"


@pytest.fixture(scope="module")
def league(tmp_path_factory):
    """Two rounds: between them one leaves, one joins, and one mends a bot."""
    folder = tmp_path_factory.mktemp("class")
    bots = folder / "bots"
    write_bot(bots / "alice/my_bot.py")
    write_bot(bots / "ace.py", "raise ValueError('<b>oops</b>')")
    write_program(bots / NASTY, "answer['log'] = {'<i>mood': 7}")
    write_program(bots / "gone")
    (bots / "README.md").write_text("", "utf-8")
    (bots / "lone.js").write_text("", "utf-8")
    command = ["league", str(folder), *map(str, QUICK), "--heat", "4", "--seed", "7"]
    assert main(command) == 0
    shutil.rmtree(bots / "gone")
    write_bot(bots / "ace.py")
    write_program(bots / "new")
    assert main(command) == 0
    return folder


def test_entrants_join_leave_and_change(league, tmp_path, capsys):
    told = as_json(capsys, "league", shutil.copytree(league, tmp_path / "moved"), *QUICK)
    rows = {row["name"]: row for row in told["ratings"]}
    assert (told["rounds"], told["ratings"][0]["name"], told["ratings"][-1]["name"]) == (
        3,
        "ace",
        "gone",
    )
    assert {name: (row["races"], row["finishes"]) for name, row in rows.items()} == {
        "ace": (3, 3), "alice": (3, 3), NASTY: (3, 3), "ace.py": (3, 2),
        "new": (2, 2), "gone": (1, 1), "lone": (3, 0),
    }  # fmt: skip
    assert rows["alice"]["uncertainty"] < rows["ace.py"]["uncertainty"]
    rounds = json.loads((tmp_path / "moved/league.json").read_bytes())["rounds"]
    assert len({race["seed"] for each in rounds for race in each["races"]}) == 3


def test_every_link_of_the_site_leads_somewhere_and_text_stays_text(league):
    pages = {path: read_page(path) for path in (league / "site").rglob("*.html")}
    links = {
        (path.parent / attributes["href"].partition("#")[0]).resolve()
        for path, page in pages.items()
        for tag, attributes in page.tags
        if tag == "a"
    }
    assert links == {path.resolve() for path in pages}
    assert len(pages) == 1 + 7 + 4
    assert not [
        tag for page in pages.values() for tag, attributes in page.tags if "src" in attributes
    ]
    everything = "".join(page.text for page in pages.values())
    assert all(
        each in everything
        for each in (NASTY, "ValueError: <b>oops</b>", "a changed bot", "bot.toml")
    )
    assert str(league) not in "".join(path.read_text("utf-8") for path in pages)


@needs_browser
def test_the_site_fits_a_phone(league):
    for path in (league / "site/index.html", *(league / "site/entrants").glob("a*")):
        with opened(path, width=380) as page:
            assert page.evaluate("document.documentElement.scrollWidth") <= 380
            assert page.locator("#history .line").count() >= 3
            assert (
                max(each.bounding_box()["height"] for each in page.locator("tr:visible").all()) < 70
            )


def test_a_league_that_is_killed_goes_on(tmp_path, capsys):
    write_bot(tmp_path / "bots/alice.py")
    command = ["league", tmp_path, *QUICK[:4], "--races", 4, "--workers", 1]
    with start("main.py", *command) as process:
        wait_for(tmp_path / "site/rounds/001/race-0001.html", process)
        process.kill()
    first = (tmp_path / "rounds/001/race-0001.json").read_bytes()
    told = as_json(capsys, *command)
    assert (told["rounds"], {row["races"] for row in told["ratings"]}) == (1, {4})
    assert (tmp_path / "rounds/001/race-0001.json").read_bytes() == first


def test_a_folder_that_is_no_league_is_told_what_it_needs_and_loses_nothing(tmp_path, capsys):
    assert main(["league", str(tmp_path)]) == 2
    assert "racesim new-driver" in capsys.readouterr().err
    write_bot(tmp_path / "bots/alice.py")
    (tmp_path / "site").mkdir()
    (tmp_path / "site/index.html").write_text("mine", "utf-8")
    assert main(["league", str(tmp_path)]) == 2
    assert (tmp_path / "site/index.html").read_text("utf-8") == "mine"


def test_ratings_find_an_order_under_noise():
    rng, names = np.random.default_rng(0), [f"bot {number}" for number in range(24)]

    def race():
        points = rng.normal(range(24), 3).argsort().argsort() + 1
        return LeagueRace(
            0,
            [
                Drive(name, "race-1", int(each), "finished", None, None)
                for name, each in zip(names, points, strict=True)
            ],
        )

    rounds = [Round("", dict.fromkeys(names, "same"), [race() for _ in range(6)]) for _ in range(3)]
    first, _, last = ratings_by_round(rounds)
    assert spearmanr([-names.index(row.name) for row in last], range(24)).statistic > 0.98
    assert max(row.uncertainty for row in last) < min(row.uncertainty for row in first)


def test_a_name_is_shown_as_shortly_as_tells_it_apart():
    names = ["alice/my_bot 1", "bob/my_bot 1", "ace 1", "ace 2", "torcs 1", "torcs/my_bot 1", "you"]
    assert list(short_names(names).values()) == [
        "alice",
        "bob",
        "ace 1",
        "ace 2",
        "torcs 1",
        "torcs/my_bot 1",
        "you",
    ]


def test_no_one_takes_anothers_name_or_files(tmp_path):
    for name in ("alice.py", "alice/my_bot.py", "ace.py", "bob.py"):
        write_bot(tmp_path / "bots" / name)
    (tmp_path / "bots/package.json").write_text("{}", "utf-8")
    with suppress(OSError):  # Windows lets few make links
        (tmp_path / "bots/eve.py").symlink_to("bob.py")
    assert [*find_entrants(tmp_path)] == ["ace.py", "alice (folder)", "alice.py", "bob"]


def test_neither_a_slow_bot_nor_a_damaged_old_replay_holds_up_a_round(league, tmp_path, capsys):
    folder = shutil.copytree(
        league, tmp_path / "class", ignore=shutil.ignore_patterns("site", "bots")
    )
    (folder / "rounds/001/race-0001.replay").write_bytes(b"")
    write_program(folder / "bots/slow", "time.sleep(0.2)")
    assert as_json(capsys, "league", folder, *QUICK, "--timeout", 1)["rounds"] == 3
    assert "budget of 20 ms" in load_league(folder).rounds[-1].races[0].drives[-1].error


def test_failing_never_gains_and_a_stray_file_leaves_no_trace():
    def round_with(**points):
        drives = [
            Drive(name, "race-1", each, "finished", None, None) for name, each in points.items()
        ]
        return Round("", dict.fromkeys(points, "same"), [LeagueRace(0, drives)])

    rounds = [round_with(good=2, poor=1, stray=0), round_with(good=0, poor=0)]
    good, poor = [*ratings_by_round(rounds)][-1]
    assert (good.change < 0, poor.change) == (True, 0)
