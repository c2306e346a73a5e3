"""Submissions and rosters, as they arrive."""

import io
import zipfile
from contextlib import suppress

import pytest

import racesim
from racesim.drivers.outside.process import bot_folder
from racesim.report.league.aliases import Aliases
from racesim.tournament.roster import Student, load_students
from racesim.tournament.submissions import digest_of_entrant, find_entrants
from tests.support.bots import SOURCE, write_bot

BOT = SOURCE.format(head="", habit="pass")
NEEDS_FILES = SOURCE.format(head="import helper", habit="open('params.csv').close()")


def zipped(files):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        for name, each in files.items():
            archive.writestr(name, each)
    return content.getvalue()


def lay_out(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return folder


def drives(path, oval):
    with racesim.Race(oval, [path]) as race:
        race.step(220)
        return race.views[0].status == "running" and race.views[0].speed > 1


EXPORTS = {
    "Moodle's folders": ("Zoë Ng", "Zoë Ng_{0}_assignsubmission_file_/{1}"),
    "Moodle 4's folders": ("Zoë Ng", "Zoe\u0308 Ng_{0}_assignsubmission_file/{1}"),
    "Moodle's files": ("Zoë Ng", "Zoë Ng_{0}_assignsubmission_file_{1}"),
    "Canvas": ("ngzoe", "ngzoe_4711_{0}_{1}"),
    "Canvas, late": ("ngzoe", "ngzoe_LATE_4711_{0}_{1}"),
}


@pytest.mark.parametrize("packing", ["unzipped", "in a folder", "zipped"])
@pytest.mark.parametrize("export", EXPORTS)
def test_a_student_keeps_one_name_and_their_files(tmp_path, oval, export, packing):
    student, pattern = EXPORTS[export]
    found = []
    for number in (123456, 987654):
        own = {"racer.py": NEEDS_FILES, "helper.py": "", "params.csv": "1"}
        files = {pattern.format(number, name): each for name, each in own.items()}
        if packing == "in a folder":
            files = {f"download/submissions (1)/{name}": each for name, each in files.items()}
        if packing == "zipped":
            files = {"submissions.zip": zipped(files | {"__MACOSX/._x": ""})}
        [(name, path)] = find_entrants(lay_out(tmp_path / str(number), files)).items()
        found.append((name, path.name, digest_of_entrant(path)))
    assert found[0] == found[1]
    assert (found[0][:2], drives(path, oval)) == ((student, student), True)


def test_canvas_numbers_a_file_that_is_handed_in_again(tmp_path, oval):
    files = {"ng_11_100_my_bot.py": "old(", "ng_11_200_my_bot-1.py": NEEDS_FILES}
    files |= {"ng_11_201_helper-1.py": "", "ng_11_202_params-1.csv": ""}
    assert drives(find_entrants(lay_out(tmp_path, files))["ng"], oval)


def test_a_students_own_files_are_no_export_and_a_late_one_is_not_left_out(tmp_path):
    names = ["al/my_bot.py", "al/run_20261201_120000_best.npy", "al/run_20261202_130000_best.npy"]
    names += ["bo/ppo_2026_1500_steps.onnx", "team_01_2026_bot.py", "team_02_2026_bot.py"]
    names += ["week/cy_11_100_a.py", "week/di_12_101_a.py", "week/late.py"]
    assert [*find_entrants(lay_out(tmp_path, dict.fromkeys(names, "")))] == [
        *("al", "bo", "cy", "di", "late", "team_01_2026_bot", "team_02_2026_bot")
    ]


@pytest.mark.parametrize(
    ("error", "published"),
    [
        ("jose_garcia.py, line 3: KeyError", "Owl.py, line 3: KeyError"),
        ("JoseWuBot.py: line 1; wu_2.py; jgarcia.ipynb", "Owl.py: line 1; Owl.py; Owl.ipynb"),
        ("'JoseBot' object cannot", "'Owl' object cannot"),
        ("No such file: '/home/ms li/class/bots/x/params.csv'", "No such file: 'params.csv'"),
        (r"No such file: 'C:\\Users\\li\\params.csv'", "No such file: 'params.csv'"),
        ("lib/helper.py, line 2: 0 / 0 for /: 'int'", "lib/helper.py, line 2: 0 / 0 for /: 'int'"),
    ],
)
def test_a_published_error_has_no_real_name_and_no_folder(error, published):
    aliases = Aliases([Student("José Wu-García", "Owl", "wugarcajos")], ["wugarcajos"])
    assert aliases.error("wugarcajos", error) == published


def test_two_submissions_of_one_name_are_not_mixed(tmp_path):
    files = {f"Al Kim_{number}_assignsubmission_file_/bot.py": BOT for number in (1, 2)}
    with pytest.raises(racesim.InputError, match="remove the older"):
        find_entrants(lay_out(tmp_path, files))


def test_no_one_takes_anothers_name_or_files(tmp_path):
    for name in ("alice.py", "alice/my_bot.py", "ace.py", "bob.py", "team_1_2_bot.py"):
        write_bot(tmp_path / name)
    (tmp_path / "package.json").write_text("{}", "utf-8")
    with suppress(OSError):  # Windows lets few make links
        (tmp_path / "eve.py").symlink_to("bob.py")
    assert [*find_entrants(tmp_path)] == [
        "ace.py",
        "alice (folder)",
        "alice.py",
        "bob",
        "team_1_2_bot",
    ]


@pytest.mark.parametrize(
    "files",
    [
        {"hw/README.md": "", "hw/docs/a.pdf": "", "hw/src/bot/my_bot.py": BOT},
        {"hw.ZIP": zipped({"hw/a.py": BOT, "__MACOSX/hw/._a.py": "", "hw/.DS_Store": ""})},
        {"hw.zip": zipped({"inner.zip": zipped({"a.py": BOT})}), "report.pdf": ""},
        {"hw.zip": zipped({"hw\\my_bot.py": BOT})},
        {"tuning.ipynb": "{}", "racer.py": BOT, "plot.py": ""},
    ],
)
def test_a_bot_is_found_in_what_is_handed_in(tmp_path, oval, files):
    assert drives(lay_out(tmp_path, files), oval)


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        ({"hw/Final.ipynb": "{}"}, "Final.ipynb is a notebook"),
        ({"hw.zip": zipped({"Final.ipynb": "{}"})}, "Final.ipynb is a notebook"),
        ({"hw.zip": "half a download"}, "hw.zip cannot be unzipped"),
        ({"one/a.py": BOT, "two/a.py": BOT}, "several bots, such as one and two"),
        ({"hw.zip": zipped({"a.py": "#" * 20_000})}, "may hold"),
    ],
)
def test_what_cannot_race_is_named(tmp_path, monkeypatch, files, cause):
    monkeypatch.setattr(bot_folder, "MOST_BYTES", 10_000)
    with pytest.raises(racesim.InputError, match=cause):
        racesim.Race("oval", [lay_out(tmp_path, files)])


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("name,alias\nZoë Ng,Owl\nBob Li,\n", "utf-8"),
        (
            "Racing 101\r\n;;\r\nID;Surname;First Name;ALIAS\r\n7;Ng;Zoë;Owl\r\n;;;\r\n8;Li;Bob",
            "cp1252",
        ),
        ("username,firstname,lastname,alias\nzn1,Zoë,Ng,Owl\nbl2,Bob,Li,", "utf-8"),
        ("Student ID,Name,Alias (public)\n1,Zoë Ng,Owl\n2,Bob Li,", "utf-8"),
        ("Alais\tStudent\nOwl \t Zoë Ng\n\tBob Li\n", "utf-16"),
        ('Student,Nickname\n"Ng, Zoe",Owl\n"Li, Bob"\n', "utf-8-sig"),
    ],
)
def test_a_roster_as_people_save_it(tmp_path, text, encoding):
    (tmp_path / "Roster.CSV").write_bytes(text.encode(encoding))
    students = load_students(tmp_path, ["ngzoe", "Bob Li"])
    assert [(each.entrant, each.alias) for each in students] == [("ngzoe", "Owl"), ("Bob Li", "")]


def test_a_misspelled_name_is_not_published(tmp_path):
    lay_out(tmp_path, {"roster.csv": "name,alias\nZoe Nk,Owl\n"})
    assert [each.alias for each in load_students(tmp_path, ["Zoe Ng"])] == ["Entrant 1", "Owl"]


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        ({"roster.csv": "Zoe,Owl\n"}, "needs a header"),
        ({"roster.csv": "name,alias\nZoe,Owl\nBob,Owl"}, "would be called 'Owl'"),
        ({"roster.csv": "name,alias\nZoe,ace"}, "would be called 'ace'"),
        ({"roster.csv": "name,alias\nZoe,Owl\nZoe,Hen"}, "row 3: Zoe is listed twice"),
        ({"roster.csv": "name,alias\n,Owl"}, "row 2 has an alias, but no name"),
        ({"roster.xlsx": ""}, "as roster.csv"),
    ],
)
def test_a_roster_that_is_unclear_is_refused(tmp_path, files, cause):
    with pytest.raises(racesim.InputError, match=cause):
        load_students(lay_out(tmp_path, files), ["Zoe", "Bob"])
