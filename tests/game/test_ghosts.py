import gzip
import json

import numpy as np
import pytest
from msgspec.structs import replace

import racesim
from racesim.cli import main
from racesim.game.ghosts import encode_ghost, load_ghost, load_ghosts, save_to_send
from racesim.game.records import all_records
from racesim.game.time_trial import TimeTrial
from racesim.sim.car import load_car
from racesim.support.errors import InputError
from racesim.track.styles import STYLES


def lap_of(track, car=None, name="Ada", physics="kinematic"):
    race = racesim.Race(track, ["torcs"], laps=1, car=car, physics=physics, flying_start=True)
    trial = TimeTrial(race.views[0])
    while not race.finished:
        race.step()
        trial.observe(race.views[0])
    return trial.record.ghost(name)


@pytest.fixture
def ghost():
    return lap_of(racesim.generate_track(3, style="kart"))


@pytest.mark.parametrize("style", STYLES)
def test_a_ghost_takes_its_track_car_and_time_to_another_home(style, monkeypatch, tmp_path):
    sent = lap_of(racesim.generate_track(3, style=style))
    path = save_to_send(sent)
    monkeypatch.setenv("RACESIM_HOME", str(tmp_path / "friend"))
    got = load_ghost(path)
    assert path.stat().st_size < 100_000
    assert (got.name, got.time, got.venue.key) == ("Ada", sent.time, sent.venue.key)
    assert got.venue.track.centerline == pytest.approx(sent.venue.track.centerline, abs=1e-3)
    assert lap_of(got.venue.track, got.venue.car).time == pytest.approx(sent.time, rel=1e-3)


def test_a_car_of_ones_own_goes_along(oval):
    car = replace(load_car("gt"), name="mine", mass=1500.0)
    assert load_ghost(save_to_send(lap_of(oval, car))).venue.car == car


def test_a_ghost_keeps_its_handling(oval):
    paths = [save_to_send(lap_of(oval, physics=each)) for each in ("kinematic", "dynamic")]
    assert [load_ghost(path).venue.physics for path in paths] == ["kinematic", "dynamic"]
    with pytest.raises(InputError, match="or handling"):
        load_ghosts(paths)


def test_a_record_leads_back_to_its_track_without_the_tracks_file(tmp_path, oval):
    oval.reversed().save(path := tmp_path / "own.json")
    driven = lap_of(racesim.load_track(path))
    path.unlink()
    (record,) = all_records()
    assert record.ghost("").venue.key == driven.venue.key


def test_a_records_damaged_ghost_is_made_again(ghost, home):
    (path,) = (home / "records").glob("*.ghost")
    path.write_bytes(b"damaged")
    TimeTrial(racesim.Race(ghost.venue.track, ["torcs"]).views[0])
    assert load_ghost(path).time == ghost.time


def test_damage_anywhere_is_refused_by_name(ghost, tmp_path):
    sound, path, rng = encode_ghost(ghost), tmp_path / "sent.ghost", np.random.default_rng(0)
    flipped = [
        sound[:place] + bytes([sound[place] ^ 1]) + sound[place + 1 :]
        for place in rng.integers(10, len(sound), 20)  # the first ten bytes are gzip's notes
    ]
    for content in (b"", b"hello", sound[:200], sound[:-1], *flipped):
        path.write_bytes(content)
        with pytest.raises(InputError, match=r"sent\.ghost"):
            load_ghost(path)


@pytest.mark.parametrize(
    "change", [{"version": 2}, {"time": -1}, {"trace": []}, {"track": {}}, {"physics": "grip"}]
)
def test_a_file_with_a_wrong_part_is_refused(ghost, tmp_path, change, capsys):
    document = json.loads(gzip.decompress(encode_ghost(ghost))) | change
    (path := tmp_path / "odd.ghost").write_bytes(gzip.compress(json.dumps(document).encode()))
    assert main(["--ghost", str(path)]) == 2
    assert "odd.ghost" in capsys.readouterr().err


def test_a_name_stays_text(ghost, home):
    path = save_to_send(ghost._replace(name="../\x1b[2J\nAda"))
    assert (path.parent, load_ghost(path).name.isprintable()) == (home / "ghosts", True)


def test_five_race_at_once_if_they_share_a_track(ghost, oval):
    paths = [save_to_send(ghost._replace(name=name)) for name in "ABCDEF"]
    assert [each.name for each in load_ghosts(paths[:5])] == [*"ABCDE"]
    with pytest.raises(InputError, match="up to 5"):
        load_ghosts(paths)
    with pytest.raises(InputError, match="differ in their track"):
        load_ghosts([paths[0], save_to_send(lap_of(oval))])


def test_a_ghost_is_gzipped_json_with_at_most_1501_marks():
    long_lap = lap_of(racesim.generate_track(3, length=10_000))
    document = json.loads(gzip.decompress(save_to_send(long_lap).read_bytes()))
    assert (document["format"], document["version"]) == ("racesim-ghost", 1)
    assert 750 < len(document["trace"]) <= 1501
