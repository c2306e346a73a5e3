"""Six styles from one generator, and tracks of any size."""

import json
import pickle

import numpy as np
import pytest
import shapely

import racesim
from racesim.cli import main
from racesim.support.files import SHIPPED_TRACKS, shipped_files
from racesim.track.styles import STYLES
from tests.support.oracles import border_clearance
from tests.support.styles import PINNED, is_same_track, style_faults, style_recipe

every_style = pytest.mark.parametrize("style", STYLES)
STADIUM = [
    {"type": "straight", "length": 300},
    {"type": "left", "radius": 50, "degrees": 180},
] * 2


def typed(tmp_path, scale=1.0, **keys):
    segments = [
        {
            key: value * scale if key in ("length", "radius") else value
            for key, value in each.items()
        }
        for each in STADIUM
    ]
    path = tmp_path / "typed.json"
    path.write_text(json.dumps({"segments": segments, "width": 12 * scale} | keys), "utf-8")
    return racesim.load_track(path)


@every_style
def test_tracks_keep_their_styles_promises_and_load_back_the_same(style, tmp_path):
    for seed in range(16):
        recipe = style_recipe(style, seed)
        track = racesim.generate_track(**recipe, reverse=seed % 4 == 2)
        assert style_faults(track, **recipe) == []
        track.save(tmp_path / "track.json")
        assert is_same_track(racesim.load_track(tmp_path / "track.json"), track)
    assert is_same_track(pickle.loads(pickle.dumps(track)), track)


@every_style
def test_the_stages_and_the_gallery_show_it(style, tmp_path):
    for flags in (["--stages"], ["--gallery", "2"]):
        out = tmp_path / f"{flags[0]}.png"
        assert main(["track", "--style", style, "--seed", "1", "--out", str(out), *flags]) == 0
        assert out.stat().st_size > 10_000


def test_a_track_of_each_pinned_style_ships():
    assert {racesim.load_track(name).style for name in shipped_files(SHIPPED_TRACKS)} >= {*PINNED}


def test_rally_has_both_dirt_and_snow_and_reversing_keeps_each_where_it_lies():
    tracks = [racesim.generate_track(seed, style="rally") for seed in range(3)]
    assert {each for track in tracks for each in track.surfaces} == {"asphalt", "dirt", "snow"}
    track, back = tracks[0], tracks[0].reversed()
    for distance in track.distances + track.spacing / 2:
        there = back.surfaces[back.sample_at(track.length - distance)]
        assert track.surfaces[track.sample_at(distance)] == there


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"style": "karts"}, "no style 'karts'.*kart"),
        ({"style": "cones", "length": 3000}, "in the cones style must be from 200 to 500 m"),
        ({"style": "indoor", "width": 12}, "in the indoor style must be from 1.5 to 3 m"),
    ],
)
def test_ranges_follow_the_style(options, message):
    with pytest.raises(racesim.InputError, match=message):
        racesim.generate_track(**options)


def test_a_typed_track_has_surfaces_and_edges_in_any_letter_case(tmp_path):
    track = typed(tmp_path, surfaces=[[500, "Asphalt"], [100, "SNOW"]], Edges="Wall")
    snow = track.distances[track.surfaces == "snow"]
    assert (snow[0], snow[-1]) == pytest.approx((100, 500), abs=track.spacing + 0.1)
    assert (track.style, {*track.edges}) == (None, {"wall"})
    with pytest.raises(racesim.InputError, match="cannot be 'mud'"):
        typed(tmp_path, surfaces=[[0, "mud"]])
    with pytest.raises(racesim.InputError, match="must begin on the lap"):
        typed(tmp_path, edges=[[5000, "wall"]])


@pytest.mark.parametrize("scale", [0.1, 0.3, 1 / 15])
def test_a_model_is_the_same_track_in_small_with_no_pits_and_no_warning(scale, tmp_path):
    full, model = typed(tmp_path), typed(tmp_path, scale)
    assert (model.size, model.pit_lane) == (pytest.approx(scale), None)
    assert model.spacing == pytest.approx(scale * full.spacing, rel=0.01)
    assert model.corners == full.corners == 2
    assert model.barriers.max() == pytest.approx(scale * (6 + 11))
    ring = shapely.LinearRing(full.centerline * scale)
    assert shapely.distance(ring, shapely.points(model.centerline)).max() < 0.1 * scale
    assert border_clearance(model, racesim.racing_line(model)) == pytest.approx(scale, rel=0.02)


def test_the_smallest_track_is_15_m_round_and_80_cm_wide(tmp_path):
    def circle(lap, width):
        angles = np.linspace(0, 2 * np.pi, 200, endpoint=False)
        rows = np.column_stack([np.cos(angles), np.sin(angles)]) * lap / 2 / np.pi
        np.savetxt(tmp_path / "circle.csv", rows, delimiter=",")
        return racesim.load_track(tmp_path / "circle.csv", width=width)

    race = racesim.Race(circle(15.01, 0.8), ["ace", "sensor"], laps=2)
    assert race.car.name == "tenth"
    assert [car.status for car in race.run().cars] == ["finished"] * 2
    for lap, width, message in (
        (14, 0.8, "from 15 m"),
        (40, 0.7, "from 0.8"),
        (40, None, "--width"),
    ):
        with pytest.raises(racesim.InputError, match=message):
            circle(lap, width)


def test_a_rally_has_snow_on_every_third_seed_from_2():
    tracks = (racesim.generate_track(seed, style="rally", length=1000) for seed in range(6))
    grounds = [set(track.surfaces.tolist()) - {"asphalt"} for track in tracks]
    assert grounds == [{"dirt"}, {"dirt"}, {"snow"}] * 2
