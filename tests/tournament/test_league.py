"""A league, round after round."""

import csv
import json
import re
import shlex
import shutil
import sys
import zipfile

import pytest

from racesim.cli import main
from racesim.race.replay.playback import open_replay
from racesim.support.files import SHIPPED_CARS, SHIPPED_TRACKS
from racesim.support.text import short_names
from racesim.tournament.league import load_league
from tests.support.bots import write_bot, write_program
from tests.support.commands import TINY, TRUST, as_json, start, wait_for
from tests.support.pages import needs_browser, opened, read_page

ONE_RACE = ["--laps", 1, "--races", 1, "--drivers", "ace"]
QUICK = [*TINY[2:6], *ONE_RACE]
NASTY = "&lt;img src=x" if sys.platform == "win32" else "<img src=x>"
SLOWER = "answer['throttle'] = min(answer.get('throttle', 0), (2 - view.get('speed', 0)) / 4)"


def moodle(name, number):
    return f"{name}_{number}_assignsubmission_file_"


@pytest.fixture(scope="module")
def two_rounds(tmp_path_factory):
    """Between them one leaves, one joins, one mends a bot, and an export is replaced."""
    folder = tmp_path_factory.mktemp("class")
    bots = folder / "bots"
    write_program(bots / moodle("Alice Smith", 8675309), SLOWER)
    write_bot(bots / "ace.py", "fail()", "def fail(): raise ValueError('<b>oops</b>')")
    write_program(bots / NASTY, "answer['log'] = {'<i>mood': 7}")
    write_program(bots / "gone")
    (bots / "README.md").write_text("", "utf-8")
    (bots / "lone.js").write_text("", "utf-8")
    (bots / f"{moodle('Carol King', 8675310)}Carol_King_hw.ipynb").write_text("{}", "utf-8")
    command = ["league", str(folder), *map(str, QUICK), "--heat", "4", "--seed", "7"]
    assert main(command) == 0
    shutil.copy(folder / "league.json", folder / "backup.json")
    shutil.rmtree(bots / "gone")
    (bots / moodle("Alice Smith", 8675309)).rename(bots / moodle("Alice Smith", 8675311))
    write_bot(bots / "ace.py")
    write_program(bots / "new")
    assert main(command) == 0
    return folder


@pytest.fixture
def league(two_rounds, tmp_path):
    return shutil.copytree(two_rounds, tmp_path / "class")


def marks_of(league):
    with (league / "marks.csv").open(encoding="utf-8", newline="") as file:
        return {row["name"]: row for row in csv.DictReader(file)}


def all_that_is_published(league):
    texts = []
    for path in (league / "site").rglob("*.*"):
        texts.append(path.name)
        if path.suffix == ".replay":
            texts.append(zipfile.ZipFile(path).read("race.json").decode())
        else:
            texts.append(path.read_text("utf-8"))
    return "\n".join(texts)


def test_entrants_join_leave_and_change(league, capsys):
    told = as_json(capsys, "league", league, "--races", 0)
    rows = {row["name"]: row for row in told["ratings"]}
    assert (told["rounds"], told["ratings"][0]["name"], told["ratings"][-1]["name"]) == (
        2,
        "ace",
        "gone",
    )
    assert {name: (row["races"], row["finishes"]) for name, row in rows.items()} == {
        "ace": (2, 2), "Alice Smith": (2, 2), NASTY: (2, 2), "ace.py": (2, 1),
        "new": (1, 1), "gone": (1, 1), "lone": (2, 0), "Carol King": (2, 0),
    }  # fmt: skip
    assert rows["new"]["rating"] == rows[NASTY]["rating"] == rows["ace.py"]["change"]
    assert [race.seed for each in load_league(league).rounds for race in each.races] == [7, 8]
    marks = marks_of(league)
    assert marks.keys() == rows.keys() - {"ace"}
    assert marks["Alice Smith"]["rating"] == str(rows["Alice Smith"]["rating"])
    assert [marks["gone"][each] for each in ("rating", "round_2", "problem")] == [
        "0",
        "0",
        "no submission",
    ]
    assert "Carol_King_hw.ipynb is a notebook" in marks["Carol King"]["problem"]


def test_every_link_of_the_site_leads_somewhere_and_text_stays_text(two_rounds):
    pages = {path: read_page(path) for path in (two_rounds / "site").rglob("*.html")}
    links = {
        (path.parent / attributes["href"].partition("#")[0]).resolve()
        for path, page in pages.items()
        for tag, attributes in page.tags
        if tag == "a" and attributes.get("href", "#")[0] != "#"
    }
    replays = (two_rounds / "site").rglob("race-*.replay")
    assert links == {path.resolve() for path in (*pages, *replays)}
    assert not [
        tag for page in pages.values() for tag, attributes in page.tags if "src" in attributes
    ]
    everything = "".join(page.text for page in pages.values())
    expected = NASTY, "ace.py, line 6: ValueError: <b>oops</b>", "a changed bot", "bot.toml"
    assert [each for each in expected if each not in everything] == []
    assert not re.search(
        rf"{two_rounds.name}[/\\]|racesim-\w+[/\\]|86753\d\d", all_that_is_published(two_rounds)
    )


def test_aliases_replace_names_everywhere_but_in_the_marks(league):
    roster = "name,alias,ID number\nAlice Smith,Falcon,s17\nCarol King,=Owl\nDan Absent,\n"
    (league / "roster.csv").write_text(roster, "utf-8")
    assert main(["league", str(league), "--races", "0"]) == 0
    published = all_that_is_published(league)
    assert not re.search(r"(?i)\b(alice|smith|carol)[\W_]", published)
    assert "=Owl.ipynb is a notebook" in published
    with open_replay(league / "site/rounds/002/race-0002.replay") as playback:
        assert "Falcon" in [view.name for view in playback.views]
    marks = marks_of(league)
    assert marks["Alice Smith"]["id"] == "s17"
    assert [marks[name]["alias"] for name in ("Alice Smith", "Carol King", "Dan Absent")] == [
        "Falcon",
        "'=Owl",
        "",
    ]


def test_a_void_round_keeps_its_files_and_nothing_is_raced(league, capsys):
    files = {path: path.read_bytes() for path in (league / "rounds").rglob("*.*")}
    before = marks_of(league)
    told = as_json(capsys, "league", league, "--void", 2)
    assert "new" not in [row["name"] for row in told["ratings"]]
    assert marks_of(league)["gone"]["rating"] == before["gone"]["round_1"] != "0"
    assert as_json(capsys, "league", league, "--races", 0) == told
    assert {path: path.read_bytes() for path in (league / "rounds").rglob("*.*")} == files
    assert main(["league", str(league), "--void", "3"]) == 2


def test_a_check_names_each_problem_and_writes_nothing(tmp_path, capsys):
    write_program(tmp_path / "bots/sound")
    write_program(tmp_path / "bots/still", "answer = {}")
    write_bot(tmp_path / "bots/typo.py", head="def broken(:")
    write_bot(tmp_path / "bots/deep/my_bot.py", "helper.fail()", "import helper")
    (tmp_path / "bots/deep/helper.py").write_text("def fail():\n    1 / 0", "utf-8")
    assert as_json(capsys, "league", tmp_path, "--check")["problems"] == {
        "deep": "helper.py, line 2: ZeroDivisionError: division by zero",
        "sound": None,
        "still": "it does not drive off within 30 s",
        "typo": "typo.py: line 6: SyntaxError: invalid syntax",
    }
    assert [path.name for path in tmp_path.iterdir()] == ["bots"]


def test_a_student_repeats_a_score_at_home(tmp_path, capsys, monkeypatch):
    """On the teacher's own track and car, which the site has to hand over."""
    bot = write_bot(tmp_path / "class/bots/alice.py")
    track = shutil.copy(SHIPPED_TRACKS / "sportshall.json", tmp_path / "secret track.json")
    car = shutil.copy(SHIPPED_CARS / "tenth.toml", tmp_path / "secret.toml")
    flags = "--track", track, "--car", car, "--reverse", "--weather", "rain", "--scale", 1.1
    told = as_json(capsys, "league", tmp_path / "class", *ONE_RACE, *flags)
    monkeypatch.chdir(tmp_path / "class/site/rounds/001")
    shutil.copy(bot, "my_bot.py")
    lines = read_page(tmp_path / "class/site/rounds/001/track-1.html").text.splitlines()
    watch, qualify = (
        shlex.split(each)[1:] for each in lines if each.startswith(("racesim -", "racesim tour"))
    )
    assert as_json(capsys, *qualify)["standings"][0]["points"] == told["ratings"][1]["rating"] > 0
    alone = json.loads((tmp_path / "class/rounds/001/qualifying/0001.json").read_bytes())["scores"][
        0
    ]["alone"]
    assert as_json(capsys, *watch, "--headless")["cars"][0]["time_s"] == alone["time_s"]


@needs_browser
@pytest.mark.parametrize("width", [360, 1280])
def test_a_student_finds_why_they_lost(two_rounds, width):
    with opened(two_rounds / "site/index.html", width=width) as page:
        page.select_option("#follow", "gone")
        assert page.locator("#history .place").text_content().startswith("gone: ")
        page.get_by_role("link", name="Alice Smith").click()
        assert "lost on pace" in page.locator("#why").inner_text()
        assert re.match(r"\d+\.\d\d s in ", page.locator(".losses li").first.inner_text())
        page.get_by_role("link", name="repeat it at home").first.click()
        assert "--seed 8" in page.locator("#home pre").first.inner_text()
        assert page.locator("table.result tr").count() == 2 + 7
        for _ in range(3):
            assert page.evaluate("document.documentElement.scrollWidth") <= width
            assert (
                page.locator("details[open] > * th:not(:visible), section th:not(:visible)").count()
                == 0
            )
            page.go_back()


@needs_browser
def test_the_site_follows_dark_mode(two_rounds):
    with opened(two_rounds / "site/index.html") as page:
        for scheme, is_dark in (("light", False), ("dark", True)):
            page.emulate_media(color_scheme=scheme)
            color = page.evaluate("getComputedStyle(document.body).backgroundColor")
            assert (int(re.search(r"\d+", color)[0]) < 50) == is_dark


def test_a_league_that_is_killed_goes_on(tmp_path, capsys):
    write_program(tmp_path / "bots/alice")
    command = ["league", tmp_path, *TRUST, *TINY[2:], "--races", 3, "--workers", 1]
    with start("main.py", *command) as process:
        wait_for(tmp_path / "site/rounds/001/race-0001.html", process)
        process.kill()
    first = (tmp_path / "rounds/001/race-0001.json").read_bytes()
    told = as_json(capsys, *command)
    assert (told["rounds"], {row["races"] for row in told["ratings"]}) == (1, {3})
    assert (tmp_path / "rounds/001/race-0001.json").read_bytes() == first


@pytest.mark.parametrize("is_restored", [True, False])
def test_a_round_that_the_record_has_lost_is_put_back(league, is_restored):
    whole = load_league(league)
    (league / "league.json").unlink()
    if is_restored:
        (league / "backup.json").rename(league / "league.json")
    shutil.rmtree(league / "bots")
    write_program(league / "bots/next")
    assert main(["league", str(league), *map(str, QUICK)]) == 0
    assert load_league(league).rounds[:-1] == whole.rounds


@pytest.mark.parametrize(
    ("file", "old", "new", "cause"),
    [
        ("league.json", '"gone":', '"went":', "'gone' and 'went'"),
        ("league.json", '"name":"new"', '"name":"ace"', "same names"),
        ("marks.csv", "problem", "problem,my comments", "no table of marks"),
        ("site/index.html", "racesim", "mine", "no league site"),
    ],
)
def test_an_edit_is_refused_before_any_race_and_is_not_lost(league, capsys, file, old, new, cause):
    edited = (league / file).read_text("utf-8").replace(old, new, 1)
    (league / file).write_text(edited, "utf-8")
    assert main(["league", str(league)]) == 2
    assert cause in capsys.readouterr().err
    assert ((league / file).read_text("utf-8"), (league / "rounds/003").exists()) == (edited, False)


def test_a_folder_that_is_no_league_is_told_what_it_needs(tmp_path, capsys):
    assert main(["league", str(tmp_path)]) == 2
    assert "racesim new-driver" in capsys.readouterr().err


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


def test_neither_a_slow_bot_nor_a_damaged_old_replay_holds_up_a_round(league, capsys):
    for name in ("site", "bots"):
        shutil.rmtree(league / name)
    (league / "rounds/001/race-0001.replay").write_bytes(b"")
    write_program(league / "bots/slow", "time.sleep(0.2)")
    assert as_json(capsys, "league", league, *QUICK, "--timeout", 1)["rounds"] == 3
    assert "budget of 20 ms" in load_league(league).rounds[-1].races[0].drives[-1].error
