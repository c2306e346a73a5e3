"""Rules seen through the public interface alone: every car gets to its place by driving there."""

import json
import math
from itertools import pairwise

import msgspec
import numpy as np
import pytest

from racesim import Controls, Race
from tests.support.commands import SHORT, as_json
from tests.support.rigs import Scripted, cruise, parked, upset, watch

LANE, BOX = 8 + 4.25, 8 + 8.75  # their middles' offsets on the oval
GT = Race("oval", [parked()]).views[0].car


def stop_at(view, progress, offset):
    """Controls that come to rest at a place ahead."""
    left = progress - view.progress
    return cruise(view, min(9, math.sqrt(4 * left)), offset) if left > 0.5 else Controls(brake=1)


def until(race, condition):
    while not condition():
        race.step()
        assert race.time < 400


def test_a_penalty_counts_in_the_finishing_order(oval):
    def cheat(view):
        return cruise(view, 25, LANE if view.progress > oval.length - 150 else 0)

    honest = Scripted(lambda view: cruise(view, 24.5))
    first, second = Race(oval, [Scripted(cheat), honest], laps=1, contact=False).run().cars
    assert (first.penalty_s, second.penalty_s) == (0, 5)
    assert second.lap_times_s[0] < first.time_s < second.time_s


def test_a_car_waits_while_its_box_is_busy(oval, tmp_path):
    oval.save(path := tmp_path / "one-box.json")
    file = json.loads(path.read_bytes())
    file["pit_lane"]["boxes"] = file["pit_lane"]["boxes"][-1:]
    path.write_text(json.dumps(file), "utf-8")

    def come_in(view):
        return msgspec.structs.replace(stop_at(view, view.pit_box, BOX), pit=True)

    race, served = Race(path, [Scripted(come_in), Scripted(come_in)], contact=False), []
    while race.time < 30:
        race.step()
        served.append(sum(view.service_time_left > 0 for view in race.views))
    assert (max(served), [view.pit_stops for view in race.views]) == (1, [1, 1])


def test_a_rescued_car_stays_a_ghost_until_the_road_round_it_is_clear(oval):
    leaving = Scripted(lambda view: cruise(view, 10 * (view.time > 6), -3))
    race = Race(oval, [parked(), leaving])
    watch(race, 3.1)
    race.rescue(0)
    assert not watch(race, 5.5)[-1].solid
    assert watch(race, 5)[-1].solid


@pytest.mark.parametrize("comes", [True, False])
def test_a_car_is_not_released_into_the_path_of_another(oval, comes):
    box, is_served = oval.pit_lane.boxes[-1], False

    def come_by(view):
        return cruise(view, 6, LANE) if comes and is_served else stop_at(view, box - 28, BOX)

    other = Scripted(come_by)
    other.is_person = True
    race = Race(oval, ["torcs", other], laps=5, fuel=1.2)
    until(race, lambda: race.views[0].service_time_left)
    until(race, lambda: race.views[0].service_time_left < 2)
    is_served = True
    until(race, lambda: not race.views[0].service_time_left)
    assert (watch(race, 1.5)[-1].speed < 0.1) == comes


def test_a_car_on_the_road_leaves_room_at_the_pit_exit(oval):
    def offset_beside_exit(short_of_exit):
        waiting = Scripted(lambda view: stop_at(view, oval.pit_lane.exit - short_of_exit, LANE))
        race = Race(oval, ["sensor", waiting])
        until(race, lambda: race.views[0].progress > oval.length + oval.pit_lane.exit - 50)
        return race.views[0].offset

    assert offset_beside_exit(50) < offset_beside_exit(110) - 1


@pytest.mark.parametrize(("offset", "waits"), [(5, True), (-5, False)])
def test_a_car_leaving_the_pits_waits_for_one_on_its_side_of_the_road(oval, offset, waits):
    def come_by(view):
        if race.views[0].pit_stops and not race.views[0].service_time_left:
            return Controls(cruise(view, 0, offset).steer, throttle=1)
        return stop_at(view, oval.pit_lane.boxes[-1] - 45, offset)

    other = Scripted(come_by)
    other.is_person = True
    race = Race(oval, ["torcs", other], laps=5, fuel=1.2)
    until(race, lambda: race.views[0].pit_stops)
    until(race, lambda: race.views[0].distance > oval.pit_lane.exit - 37)
    assert (race.views[0].speed < 11) == waits


def test_traffic_never_runs_dry(oval):
    spectator = parked()
    spectator.is_person = True
    race = Race(oval, [spectator], fuel=0.5, traffic=1)
    until(race, lambda: race.time > 300)
    assert max((rival.speed for view in watch(race, 90) for rival in view.rivals), default=0) > 15


def test_each_difficulty_is_slower_than_the_next(capsys):
    command = [*SHORT, "--headless", "--cars", 5, "--no-contact", "--difficulty"]
    laps = [
        {car["name"]: car["time_s"] for car in as_json(capsys, *command, level)["cars"]}
        for level in ("easy", "medium", "hard", "expert")
    ]
    assert all(slow[name] > 1.02 * quick[name] for slow, quick in pairwise(laps) for name in slow)


def test_weight_moves_onto_the_driven_wheels(oval):
    def launch(height):
        endless = {"grip": 0.5, "downforce": 0.0, "redline_rpm": 25_000.0, "mass_height": height}
        flat_out = Scripted(lambda view: Controls(throttle=1, gear=1))
        race = Race(oval, [flat_out], physics="dynamic", car=msgspec.structs.replace(GT, **endless))
        return watch(race, 5.5)[-1].speed

    sliding_grip = 0.85 * 1.1 * 0.5
    gain = 1 / (1 - sliding_grip * 0.9 / GT.wheelbase)
    assert launch(0.9) / launch(0.0) == pytest.approx(gain, abs=0.04)


def test_damage_adds_drag(oval):
    def crash_and_coast(view):
        if view.damage < 1000:
            return Controls(steer=-1.0 * (view.speed > 35), throttle=float(view.speed < 36))
        if view.progress < oval.length - 150:
            return cruise(view, 10 if view.wheels_off or abs(view.angle) > 0.3 else 30)
        return Controls(gear=0)

    race = Race(oval, [Scripted(crash_and_coast)])
    until(race, lambda: race.views[0].progress > oval.length - 140)
    before, after = watch(race, 0.04)
    air = ((before.speed - after.speed) / 0.02 - 0.015 * 9.81) * GT.laden_mass(after.fuel)
    assert air / before.speed**2 == pytest.approx(GT.drag * (1 + after.damage / 10_000), rel=0.01)


def test_going_through_neutral_does_not_shorten_a_gear_change(oval):
    def speed_after(gears):
        shifter = Scripted(
            lambda view: Controls(
                throttle=1, gear=gears[int(np.clip(round(view.time / 0.02) - 100, 0, 2))]
            )
        )
        return watch(Race(oval, [shifter]), 6)[-1].speed

    assert speed_after([1, 0, 2]) == speed_after([1, 2, 2])


def test_a_person_may_stand_still_until_a_minute_after_the_flag(oval):
    idler = parked()
    idler.is_person = True
    winner, last = Race(oval, ["ace", idler], laps=3, contact=False).run().cars
    assert winner.time_s > 60
    assert (last.status, last.time_s) == ("timed_out", pytest.approx(winner.time_s + 60, abs=0.1))


def test_wet_tires_wear_three_times_as_fast_on_a_dry_road(oval):
    def wear(is_wet):
        race = Race(oval, [Scripted(lambda view: cruise(view, 10))], tire_wear=10)
        return watch(upset(race, has_wet_tires=is_wet), 15)[-1].tire_wear

    assert wear(True) / wear(False) == pytest.approx(3, rel=0.05)
