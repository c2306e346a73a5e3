import json
import re
import zipfile
from pathlib import Path

import pytest
from PIL import Image

import racesim
from racesim.cli import main
from racesim.race.replay.playback import open_replay


@pytest.fixture(scope="module")
def recorded(tmp_path_factory):
    """A replay's path, its race's results, and the views that its drivers had."""
    path, views = tmp_path_factory.mktemp("replay") / "race.replay", []
    race = racesim.Race(racesim.generate_track(7), seed=7, traffic=2)

    def keep_some_views():
        if round(race.time * 50) % 997 == 0:
            views.append((race.time, race.views + race.slow_cars))

    race.observers.append(keep_some_views)
    return path, race.run(record=path), views


def test_ten_cars_for_three_laps_take_under_2_mb(recorded):
    assert recorded[0].stat().st_size < 2_000_000


def test_it_prints_the_races_results(recorded, capsys):
    assert main(["replay", str(recorded[0]), "--headless", "--json"]) == 0
    assert json.loads(capsys.readouterr().out) == recorded[1].to_dict()


def test_any_moment_in_any_order_is_as_it_was(recorded):
    path, _, moments = recorded
    assert len(moments) > 10
    with open_replay(path) as playback:
        for time, views in reversed(moments):
            playback.go_to(time)
            for then, now in zip(views, playback.views + playback.slow_cars, strict=True):
                assert (now.x, now.y, now.yaw) == pytest.approx(
                    (then.x, then.y, then.yaw), abs=6e-3
                )
                assert (now.name, now.lap, now.gear) == (then.name, then.lap, then.gear)
                assert (now.best_lap, now.status) == (then.best_lap, then.status)


def test_a_clip_is_a_moving_gif(recorded, tmp_path):
    clip = tmp_path / "clip.gif"
    flags = ["--export", str(clip), "--at", "20", "--seconds", "0.4"]
    assert main(["replay", str(recorded[0]), *flags]) == 0
    with Image.open(clip) as picture:
        assert (picture.n_frames, picture.info["duration"]) == (7, 60)


def rewritten(source, target, name, change):
    with zipfile.ZipFile(source) as old, zipfile.ZipFile(target, "w") as new:
        for member in old.namelist():
            content = old.read(member)
            if (content := change(content) if member == name else content) is not None:
                new.writestr(member, content)


def huge(key):
    return lambda content: re.sub(b'"%s":-?[0-9.]+' % key, b'"%s":1e308' % key, content)


@pytest.mark.parametrize(
    ("name", "change", "cause"),
    [
        (None, lambda content: content[: len(content) // 2], "cut short"),
        (None, lambda content: b"", "no racesim replay"),
        (None, lambda content: Path(__file__).read_bytes(), "no racesim replay"),
        (None, lambda content: content[:9000] + bytes(50) + content[9050:], "damaged"),
        ("race.json", lambda content: None, "no racesim replay"),
        ("race.json", lambda content: content.replace(b'"version":', b'"version":9'), "newer"),
        ("states/000050", lambda content: content[:-4], "damaged"),
        ("track.json", lambda content: b"[]", "track.json"),
        ("track.json", lambda content: None, "damaged"),
        ("race.json", huge(b"time_s"), "figure"),
        ("race.json", huge(b"best_lap"), "figure"),
        ("race.json", huge(b"first_time"), "figure"),
        ("race.json", lambda content: content.replace(b'"length_m"', b'"yards"'), "length"),
    ],
)
def test_a_truncated_or_foreign_file_is_refused(recorded, tmp_path, capsys, name, change, cause):
    path = tmp_path / "bad.replay"
    if name:
        rewritten(recorded[0], path, name, change)
    else:
        path.write_bytes(change(recorded[0].read_bytes()))
    assert main(["replay", str(path), "--headless"]) == 2
    assert cause in capsys.readouterr().err
