"""Everything on every style: drivers, cones, replays, records, seasons and learners."""

import json
from dataclasses import replace
from pathlib import Path

import gymnasium
import msgspec
import numpy as np
import pytest
import shapely

import racesim
import racesim.envs
from racesim.cli import main
from racesim.drivers.built_in.catalog import RACERS
from racesim.evolve import train
from racesim.game.medals import medal_times
from racesim.game.next_race import NextRace
from racesim.game.records import LapRecord
from racesim.game.request import RaceRequest
from racesim.game.settings import load_settings
from racesim.game.venue import Venue
from racesim.race.replay.playback import open_replay
from racesim.sim.car import load_car
from racesim.support.files import ASSETS
from racesim.track.gravel import gravel_edges
from racesim.track.options import TrackOptions
from racesim.track.styles import STYLES
from tests.support.commands import as_json
from tests.support.oracles import outline, solo
from tests.support.player import ScriptedPlayer
from tests.support.rigs import Scripted, cruise, parked, staged, watch
from tests.support.styles import PINNED

NEW_STYLES = [*STYLES][1:]
every_style = pytest.mark.parametrize("style", NEW_STYLES)
both_physics = pytest.mark.parametrize("physics", ["kinematic", "dynamic"])


def short(style, seed=4):
    return racesim.generate_track(seed, style=style, length=STYLES[style].lengths[0])


@every_style
@both_physics
def test_every_driver_finishes_and_nearly_all_laps_are_clean(style, physics):
    tracks = [racesim.generate_track(seed, style=style) for seed in range(2)]
    cars = [solo(track, name, physics=physics) for track in tracks for name in RACERS]
    assert sum(not (car.contacts or car.off_track_s) for car in cars) >= 9
    cars.append(solo(tracks[0], "learned", physics=physics))
    assert {car.status for car in cars} == {"finished"}


@every_style
def test_a_balanced_field_finishes_in_the_rain(style):
    cars = racesim.Race(short(style), weather="rain", physics="dynamic").run().cars
    assert {car.status for car in cars} == {"finished"}
    assert any(car.handicap for car in cars)


@every_style
def test_the_scripted_player_finishes(style):
    assert solo(short(style), ScriptedPlayer()).status == "finished"


@pytest.mark.parametrize("offset", [1.6, -2.25, 0])
def test_each_cone_that_is_touched_costs_two_seconds_once(offset):
    track = racesim.generate_track(1, style="cones")
    driver = Scripted(lambda view: cruise(view, 3, offset))
    race = staged(track, [driver], (track.length - 15, offset, 3), stewards=False)
    views, cones = watch(race, 9), shapely.points(track.cones)
    swept = shapely.union_all([outline(view, race.car) for view in views])
    touched = (shapely.distance(swept, cones) < 0.114).sum()
    assert (touched > 4) == bool(offset)
    assert (views[-1].penalty, views[-1].contacts) == (2 * touched, touched)
    assert (views[-1].damage, views[-1].lap_is_clean) == (0, not offset)
    assert {each.reason for each in race.results().cars[0].penalties} <= {"hitting a cone"}


def test_the_grid_the_stall_rule_and_the_slipstream_follow_the_size():
    race = racesim.Race("sportshall", [Scripted(lambda view: cruise(view, 0.3)), "ace"], laps=1)
    first, second = race.views
    assert first.size == pytest.approx(0.29 / 1.95)
    assert first.progress - second.progress == pytest.approx(8 * first.size, rel=0.01)
    race.step(3500)
    assert race.views[0].status == "running"  # with 20 m a minute, which a GT would not be
    pair = [Scripted(lambda view: cruise(view, 3)) for _ in range(2)]
    for gap, is_towed in ((3, True), (12, False)):
        race = staged("sportshall", pair, (gap - 7, 0, 3), (-7, 0, 3))
        assert (watch(race, 0.04, car=1)[-1].slipstream > 0.2) == is_towed


@pytest.mark.parametrize("style", ["rally", "indoor"])
def test_a_replay_is_as_fine_as_the_race_is_small_and_has_a_report(style, tmp_path):
    race, views = racesim.Race(short(style), ["ace", "torcs"], laps=1), []
    race.observers.append(lambda: views.append(race.views[0]))
    race.run(record=tmp_path / "race.replay")
    with open_replay(tmp_path / "race.replay") as playback:
        assert (playback.track.style, playback.track.size) == (style, race.track.size)
        for step in range(0, len(views), 37):
            playback.seek(step + 1)
            seen, true = playback.views[0], views[step]
            assert (seen.x, seen.y) == pytest.approx((true.x, true.y), abs=0.0051 * true.size)
            assert seen.size == true.size
        playback.seek(len(views) // 6 + 160)
        assert playback.views[0].surface == views[len(views) // 6 + 159].surface
    assert main(["report", str(tmp_path / "race.replay"), "--out", str(tmp_path / "r.html")]) == 0


def test_records_tell_surfaces_edges_and_drives_apart():
    track, car = racesim.load_track("oval"), load_car("gt")
    tracks = track, replace(track, surfaces="dirt"), replace(track, edges="wall")
    cars = car, msgspec.structs.replace(car, drive="four")
    assert (
        len({LapRecord(Venue(road, each, "dynamic")).path for road in tracks for each in cars}) == 6
    )


def test_a_kart_lap_is_under_a_minute_and_has_medals():
    for length in (None, 1500):
        track = racesim.generate_track(5, style="kart", length=length)
        assert medal_times(track, load_car("kart"), "kinematic")["gold"] / 1.1 < 60


def test_a_season_and_a_tournament(capsys, tmp_path):
    flags = "--races", 2, "--laps", 1, "--seed", 3
    season = as_json(capsys, "championship", "--headless", "--style", "indoor", "cones", *flags)
    assert [race["options"]["car"] for race in season["races"]] == ["tenth", "student"]
    assert main(["championship", "--headless", "--style", "kart", "indoor", "--car", "kart"]) == 2
    assert "tenth fits" in capsys.readouterr().err
    command = (
        "tournament",
        "--style",
        "indoor",
        "--drivers",
        "ace",
        "torcs",
        "--out",
        tmp_path / "t",
    )
    races = as_json(capsys, *command, *flags)["races"]
    assert [race["track"]["name"] for race in races] == ["indoor seed 3", "indoor seed 4"]
    assert as_json(capsys, *command, "--resume", "--car", "tenth", "--width", 2.2)["races"] == races


def test_a_brain_evolves_indoors(tmp_path):
    seeds = {"held_out_seeds": [0, 4], "training_seeds": [10, 20]}
    champion = train(tmp_path, style="indoor", generations=6, population=24, **seeds)
    assert json.loads(champion.read_bytes())["origin"]["config"]["car"] == "tenth"
    assert solo(racesim.generate_track(30, style="indoor"), str(champion)).status == "finished"


def follow_the_rays(observation):
    lean = observation[10:19].sum() - observation[:9].sum()
    return [0.9 * lean, np.clip(30 * (0.075 - observation[19]), -1, 0.4)]


@every_style
def test_one_policy_laps_every_style_in_an_environment_and_in_a_race(style):
    length = STYLES[style].lengths[0]
    env = gymnasium.make(
        "racesim/Race-v1",
        style=style,
        length=length,
        track_seeds=[4],
        time_limit=400,
        action_repeat=2,
    )
    (observation, _), total, is_over = env.reset(seed=0), 0, False
    race = racesim.Race(short(style), ["follower"])
    assert observation == pytest.approx(racesim.envs.observe(race.views[0]))
    while not is_over:
        observation, _, ended, ran_out, info = env.step(follow_the_rays(observation))
        total, is_over = total + info["progress_reward"], ended or ran_out
    assert info["finished"]
    assert total == pytest.approx(0.1 * length / race.views[0].size, rel=0.05)


def test_an_environment_draws_styles_with_their_cars_and_shows_them_in_pixels():
    options = {"style": [*PINNED], "track_seeds": [0], "observation": "pixels", "start": "random"}
    envs = gymnasium.make_vec("racesim/Race-v1", 40, opponents=["sensor"], **options)
    pictures, _ = envs.reset(seed=1)
    colors = {tuple(pixel) for pixel in np.unique(pictures.reshape(-1, 3), axis=0).tolist()}
    assert {(150, 108, 66), (24, 24, 32), (0, 220, 255), (255, 130, 0)} <= colors
    for _ in range(20):
        info = envs.step(np.zeros((40, 2)))[-1]
    assert info["on_road"].all()
    with pytest.raises(racesim.InputError, match="tenth fits"):
        gymnasium.make("racesim/Race-v1", style=["circuit", "indoor"], car="gt")


def test_numpy_numbers_do_for_an_environments_measures():
    env = gymnasium.make("racesim/Race-v1", length=np.float64(1000), grip=np.float64(0.9))
    assert env.reset(seed=0)[1]["on_road"]


def test_cones_leave_the_pit_lane_open_and_a_patch_of_dirt_leaves_the_gravel():
    heron = racesim.load_track("heron")
    result = solo(replace(heron, edges="cones"), "torcs", laps=2, fuel=2)
    assert (result.status, result.pit_stops > 0, result.penalty_s) == ("finished", True, 0)
    patched = replace(heron, surfaces=["dirt"] + ["asphalt"] * 499)
    assert np.array_equal(gravel_edges(patched), gravel_edges(heron))


def test_the_gt_that_older_settings_all_name_gives_way_to_a_styles_own_car(capsys):
    settings = Path(__file__).parents[1] / "stored" / "v2" / "settings.toml"
    flags = "--headless", "--settings", settings, "--laps", 1, "--drivers", "ace"
    assert as_json(capsys, *flags, "--style", "indoor")["options"]["car"] == "tenth"
    last = RaceRequest(TrackOptions(seed=1, style="rally"))
    assert NextRace(load_settings(settings).race, last).request("watch").options.car is None


@every_style
def test_the_starter_bot_laps_without_touching_anything(style):
    result = solo(racesim.generate_track(1, style=style), str(ASSETS / "starters/python/my_bot.py"))
    assert (result.status, result.contacts) == ("finished", 0)


def test_a_car_that_blocks_a_narrow_road_times_out_alone():
    track = racesim.load_track("sportshall", width=0.8)
    cars = racesim.Race(track, [parked(), "ace", "torcs", "sensor"], laps=1).run().cars
    assert [car.status for car in cars] == ["finished"] * 3 + ["timed_out"]
