"""The manual's samples work, and its links lead somewhere."""

import re
import shlex
from collections import Counter
from pathlib import Path

import pytest

import racesim
from racesim.cli import app

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def samples(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text("utf-8"), re.S | re.M)


def pages_with(language):
    pages = [page for page in PAGES if samples(page, language)]
    return pytest.mark.parametrize("page", pages, ids=lambda page: page.name)


@pages_with("python")
def test_a_pages_python_runs_from_top_to_bottom(page, tmp_path, monkeypatch, caplog):
    monkeypatch.chdir(tmp_path)
    exec("\n".join(samples(page, "python")), {"__name__": "sample"})
    assert "has failed" not in caplog.text


@pages_with("json")
def test_a_typed_track_loads(page, tmp_path):
    for sample in samples(page, "json"):
        (tmp_path / "track.json").write_text(sample, "utf-8")
        assert racesim.load_track(tmp_path / "track.json").pit_lane


def test_commands_parse_and_name_examples_that_exist():
    lines = "".join(sample for page in PAGES for sample in samples(page, "sh")).splitlines()
    lines += re.findall(r"^\| `(racesim .*?)`", PAGES[0].read_text("utf-8"), re.M)
    commands = [shlex.split(line, comments=True) for line in lines if line.startswith("racesim")]
    assert commands
    for _, *arguments in commands:
        app.parse_args(arguments, exit_on_error=False)
        assert all((ROOT / each).exists() for each in arguments if each.startswith("examples/"))


def test_the_readmes_commands_paste_into_any_shell():
    """PowerShell 5 has no &&, and cmd and zsh take a comment for arguments."""
    assert not re.search(r"&&|#|'|\\|\$", "".join(samples(PAGES[0], "sh")))


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_to_files_and_headings(page):
    for file, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        target = page.parent / file if file else page
        assert target.exists()
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text("utf-8"), re.M)
            assert anchor in [re.sub(r"[^\w -]", "", h).lower().replace(" ", "-") for h in headings]


def test_no_class_name_has_two_meanings():
    sources = "".join(path.read_text("utf-8") for path in (ROOT / "racesim").rglob("*.py"))
    uses = Counter(re.findall(r"^class ([A-Z]\w*)", sources, re.M))
    assert [name for name, count in uses.items() if count > 1] == []
