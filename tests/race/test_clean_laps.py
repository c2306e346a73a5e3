"""Walls and obstacles spoil a lap, unless the car only brushes them."""

import math
from dataclasses import replace
from datetime import date

import gymnasium
import pytest

import racesim
import racesim.envs
from racesim import Controls, Race
from racesim.game.daily import Daily
from racesim.game.time_trial import TimeTrial
from racesim.ui.broadcast.commentary import Commentary
from tests.support.rigs import Scripted, cruise, ring, set_down, staged, watch
from tests.support.styles import WallRider

WALLED = ["street", "kart", "indoor"]
both_physics = pytest.mark.parametrize("physics", ["kinematic", "dynamic"])


def coasting():
    return Scripted(lambda view: Controls(gear=0))


def throw_at_wall(race, progress, closing):
    """At 20 m/s, and `closing` m/s toward the left barrier: both as they would be at full size."""
    view, track = race.views[0], race.track
    angle = math.asin(closing / 20)
    reach = (view.car.length * math.sin(angle) + view.car.width * math.cos(angle)) / 2
    offset = track.barriers[track.sample_at(progress), 0] - reach - 0.01 * view.size
    set_down(race, 0, progress, offset, 20 * math.sqrt(view.size), -angle)


def run_trial(race):
    """The trial, and all that the window says in it."""
    trial, commentary, said = TimeTrial(race.views[0]), Commentary(), set()
    while not race.finished:
        race.step()
        trial.observe(race.views[0])
        commentary.observe(race.views, race.events, [0])
        said.update(commentary.notices(race.time))
    return trial, said


def test_riding_the_walls_earns_no_medal_and_the_player_is_told_why():
    track = Daily(date(2026, 12, 29)).venue().track
    race = Race(track, [WallRider(99, 0)], names=["You"], laps=1, flying_start=True)
    trial, said = run_trial(race)
    (car,) = race.results().cars
    assert car.lap_times_s[0] < trial.medals["bronze"]
    assert (car.best_lap_s, trial.record.lap, trial.laps) == (None, None, [])
    assert (trial.fault(race.views[0]), said) == ("hit a wall", {"No lap time · You hit a wall"})


@pytest.mark.parametrize(
    ("rivals", "stewards", "penalties"),
    [(1, True, [0, 0, 5, 10]), (1, False, [0] * 4), (0, True, [0] * 4)],
)
def test_among_rivals_each_hit_on_a_wall_after_the_second_costs_time(rivals, stewards, penalties):
    drivers = [coasting() for _ in range(1 + rivals)]
    race, seen = staged(racesim.generate_track(2, style="street"), drivers, stewards=stewards), []
    for _ in penalties:
        throw_at_wall(race, 30, 4)
        race.step(10)
        set_down(race, 0, 30, 0, 0)
        race.step(80)
        seen.append(race.views[0].penalty)
    assert seen == penalties


@both_physics
@pytest.mark.parametrize("style", WALLED)
@pytest.mark.parametrize(("closing", "is_clean"), [(1.5, True), (3.3, False)])
def test_a_brush_is_let_off_and_a_hit_is_not_at_any_size(style, physics, closing, is_clean):
    race = staged(racesim.generate_track(2, style=style), [coasting()], physics=physics)
    throw_at_wall(race, 1, closing)
    view = watch(race, 0.3 * math.sqrt(race.views[0].size))[-1]
    assert (view.contacts, view.lap_is_clean) == (1, is_clean)


@pytest.mark.parametrize(("speed", "is_clean"), [(1.5, True), (4, False)])
def test_an_obstacle_counts_as_a_wall(oval, speed, is_clean):
    race = staged(oval, [coasting()], obstacles=1)
    box = race.frame.obstacles[0]
    set_down(
        race, 0, box.distance - (box.car_length + race.car.length) / 2 - 0.2, box.offset, speed
    )
    view = watch(race, 1)[-1]
    assert (view.contacts, view.lap_is_clean) == (1, is_clean)


def test_another_car_does_not(oval):
    race = staged(oval, [coasting(), coasting()], (10, 0, 10), (16, 0, 0))
    view = watch(race, 1)[-1]
    assert (view.contacts, view.lap_is_clean) == (1, True)


@both_physics
def test_grinding_round_a_corner_is_no_brush_however_gently_it_begins(physics):
    bowl = ring(60, 10)
    bowl = replace(bowl, edges=["wall"] * len(bowl.centerline))
    place = 5, -5 + 1.05, 15
    race = staged(bowl, [Scripted(lambda view: Controls(throttle=0.3))], place, physics=physics)
    views = watch(race, 3)
    assert 0 < max(view.impact for view in views) < 2.5
    assert (max(view.wheels_off for view in views) < 4, views[-1].lap_is_clean) == (True, False)


def test_brushes_that_lie_far_apart_do_not_add_up():
    race = staged(racesim.generate_track(2, style="street"), [coasting()])
    for _ in range(5):
        throw_at_wall(race, 1, 1.5)
        race.step(15)
        set_down(race, 0, 1)
        race.step(300)
    assert (race.views[0].contacts, race.views[0].lap_is_clean) == (5, True)


@pytest.mark.parametrize("flying_start", [False, True])
@pytest.mark.parametrize("fault", ["wall", "grass"])
@pytest.mark.parametrize(("seconds", "is_clean"), [(4, False), (6, True)])
def test_a_fault_just_before_the_line_spoils_the_next_lap(
    oval, flying_start, fault, seconds, is_clean
):
    track = racesim.generate_track(2, style="street") if fault == "wall" else oval
    race = staged(track, [Scripted(lambda view: cruise(view, 10))], flying_start=flying_start)
    line = 0 if flying_start else track.length
    if fault == "wall":
        throw_at_wall(race, line - 10, 6)
    else:
        set_down(race, 0, line - 10, -12)
    race.step(5)
    set_down(race, 0, line - 10 * seconds, 0, 10)
    view = watch(race, seconds + 0.5)[-1]
    assert (view.progress > line, view.lap_is_clean) == (True, is_clean)


def test_a_hit_in_the_very_step_that_ends_a_lap_sets_no_record():
    race = staged(racesim.generate_track(2, style="street"), [coasting()], laps=1)
    throw_at_wall(race, race.track.length - 0.1, 6)
    race._state.notes["last_progress"] = race._state.cars["progress"]
    trial = TimeTrial(race.views[0])
    trial._sector = 2
    race.step()
    assert (race.finished, trial.observe(race.views[0]), trial.laps) == (True, False, [])
    assert (race.results().cars[0].best_lap_s, trial.last_fault) == (None, "hit a wall")


@both_physics
@pytest.mark.parametrize("style", WALLED)
def test_the_lap_that_sets_the_medals_is_clean(style, physics):
    track = racesim.generate_track(2, style=style)
    (car,) = Race(track, ["ace"], laps=1, physics=physics, flying_start=True).run().cars
    assert car.best_lap_s == car.lap_times_s[0]


def test_an_episode_keeps_the_info_that_it_had():
    env = gymnasium.make("racesim/Race-v1", style="street", track_seeds=[2])
    env.reset(seed=0, options={"progress": 5, "speed": 20})
    for _ in range(80):
        info = env.step([-1.0, 0.0])[-1]
    assert (info["damage"] > 100, info["lap_is_clean"]) == (True, True)
