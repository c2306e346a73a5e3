import json
import pickle
from dataclasses import replace
from pathlib import Path

import gymnasium
import numpy as np
import pytest
import shapely

import racesim
import racesim.envs
from racesim.editor.files import open_track
from racesim.game.venue import Venue
from racesim.race.replay.playback import open_replay
from racesim.sim.car import load_car
from racesim.support.errors import TrackWarning
from racesim.track.floor_plan import MOST_TILE_CORNERS
from racesim.track.formats.loading import from_survey
from racesim.track.geometry import to_xy
from racesim.track.layers import Layers
from racesim.track.options import TrackOptions
from racesim.track.repair.survey import Survey
from tests.support.commands import as_json

HALL = Path(__file__).parents[1] / "stored/v7/hall.json"
CIRCLE = np.exp(1j * np.linspace(0, 2 * np.pi, 200, endpoint=False))
RINGS = to_xy(9 * CIRCLE), to_xy(7 * CIRCLE[::-2])


def test_a_track_keeps_its_walls_however_it_is_turned_or_resized():
    survey = Survey("ring", 8 * CIRCLE, np.ones((200, 2)), is_exact=True, walls=RINGS)
    track = from_survey(survey)
    for each, scale in (
        (track, 1),
        (track.reversed(), 1),
        (pickle.loads(pickle.dumps(track)), 1),
        (track.full_size, 1 / track.size),
        (from_survey(survey, scale=3), 3),
    ):
        for ring, given in zip(each.walls, RINGS, strict=True):
            assert ring == pytest.approx(scale * given)


def test_a_replay_has_the_walls(tmp_path, capsys):
    path = tmp_path / "race.replay"
    as_json(
        capsys, "race", "--track", HALL, "--cars", 1, "--laps", 1, "--headless", "--record", path
    )
    with open_replay(path) as playback:
        walls = np.concatenate(playback.track.walls)
    assert walls == pytest.approx(np.concatenate(json.loads(HALL.read_bytes())["walls"]))


@pytest.mark.parametrize(
    ("change", "complaint"),
    [
        ({"edges": "run-off"}, 'needs "edges": "wall"'),
        ({"walls": [[[0, 0], [1, 1]]]}, "walls"),
        ({"walls": [[[0, 0], [1, 1], [2, 2]]]}, "ring 1 .* encloses nothing"),
        ({"walls": [[[0, 0], [1, 1], [0, 1]]]}, "must enclose the center line"),
        ({"walls": [[[9, 9], [9, -9], [-5, -9], [-5, 9]]]}, "none may cross it"),
    ],
)
def test_walls_that_bound_no_floor_are_refused(tmp_path, change, complaint):
    (path := tmp_path / "hall.json").write_text(json.dumps(json.loads(HALL.read_bytes()) | change))
    with pytest.raises(racesim.InputError, match=complaint):
        racesim.load_track(path)


def test_no_walls_are_lost_in_silence(tmp_path):
    with pytest.warns(TrackWarning, match="without the walls"):
        racesim.load_track(HALL).save(tmp_path / "hall.csv")
    with pytest.warns(TrackWarning, match="replaces the walls"):
        racesim.load_track(HALL, width=2)
    opened = open_track(TrackOptions(track=str(HALL)))
    assert (opened.loses_walls, opened.path) == (True, None)


def test_a_record_counts_only_between_the_same_walls():
    track, car = racesim.load_track(HALL), load_car("tenth")
    assert Venue(track, car).key != Venue(replace(track, walls=track.walls[:-1]), car).key


def test_the_floor_is_drawn_where_cars_can_go():
    track = replace(racesim.load_track(HALL), walls=(*RINGS[:1], RINGS[1] / 2, RINGS[1] / 50 + 5))
    patches = [each.outline for each in Layers(track).floor_plan() if each.kind == "asphalt"]
    drawn = shapely.union_all([shapely.Polygon(to_xy(each)) for each in patches])
    assert (drawn ^ shapely.Polygon(track.walls[0], track.walls[1:])).area < 1e-9
    assert max(map(len, patches)) <= MOST_TILE_CORNERS


def test_an_environment_has_each_tracks_own_walls():
    hall = racesim.load_track(HALL)
    bare = replace(hall, walls=())

    def first_scans(tracks):
        env = gymnasium.make("racesim/Race-v1", track=tracks, observation="lidar")
        return {env.reset(seed=seed)[0][:19].tobytes() for seed in range(6)}

    assert first_scans([bare, hall]) == first_scans(bare) | first_scans(hall) != first_scans(bare)
