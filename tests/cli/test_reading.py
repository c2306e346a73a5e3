"""Files that are sound are read as they were meant, and those that are not get a message."""

import json
import zlib

import pytest
from PIL import Image

import racesim
from racesim.cli import main
from racesim.support.files import SHIPPED_TRACKS, read_text
from tests.support.bots import write_bot


@pytest.mark.parametrize("text", ["A→B", "μ→x", "Ž", "Nürburg", "鈴鹿", "é", "€5 — “x”"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_text_comes_back_as_it_was_written(tmp_path, text, encoding):
    typed = json.loads((SHIPPED_TRACKS / "oval.json").read_bytes()) | {"name": text}
    (path := tmp_path / "track.json").write_text(json.dumps(typed, ensure_ascii=False), encoding)
    assert racesim.load_track(path).name == text
    path.write_text(text, encoding)
    assert read_text(path) == text


def test_a_bot_is_read_as_python_reads_it(tmp_path):
    bot = write_bot(tmp_path / "bot.py", head="μ = 1.1  # grip→speed\nNAME = 'a→b'")
    assert racesim.Race("oval", [bot]).views[0].name == "a→b 1"
    source = (tmp_path / "bot.py").read_text("utf-8").replace("μ", "mu").replace("→", "ж")
    (tmp_path / "bot.py").write_text(f"# coding: cp1251\n{source}", "cp1251")
    assert racesim.Race("oval", [bot]).views[0].name == "aжb 1"
    (tmp_path / "bot.py").write_text(source, "utf-16")
    with pytest.raises(racesim.InputError, match="save it as UTF-8"):
        racesim.Race("oval", [bot])


@pytest.mark.parametrize(
    "empty",
    [
        {"type": "LineString", "coordinates": []},
        {"type": "MultiLineString", "coordinates": [[]]},
        {"type": "Polygon", "coordinates": []},
        {"type": "Point", "coordinates": []},
    ],
)
def test_an_empty_geometry_is_passed_over(tmp_path, oval, empty):
    line = {"type": "LineString", "coordinates": (oval.centerline / 111_000).tolist()}
    lengths = []
    for geometries in ([line], [empty, line, empty]):
        document = {"type": "GeometryCollection", "geometries": geometries}
        (path := tmp_path / "map.geojson").write_text(json.dumps(document), "utf-8")
        lengths.append(racesim.load_track(path).length)
    assert lengths[0] == lengths[1]


@pytest.mark.parametrize("name", ["a.json", "a.geojson", "a.xml", "a.csv"])
@pytest.mark.parametrize("text", ['{"type": "LineString", "coordinates": [[1, 2],]}', "[" * 9999])
def test_the_editor_names_a_file_with_a_syntax_error(tmp_path, capsys, name, text):
    (tmp_path / name).write_text(text, "utf-8")
    assert main(["edit", str(tmp_path / name)]) == 2
    assert capsys.readouterr().err.count(name) == 1


def test_the_editor_names_a_damaged_picture(tmp_path, capsys):
    noise = zlib.compress(bytes(range(256)) * 99, 0) * 9
    Image.frombytes("L", (400, 400), noise[:160_000]).save(
        path := tmp_path / "map.png", compress_level=0
    )
    start, chunk, rest = path.read_bytes().partition(b"IDAT")
    path.write_bytes(start + chunk + rest.replace(b"IDAT", bytes(4)))
    assert main(["edit", str(path)]) == 2
    assert "map.png" in capsys.readouterr().err
