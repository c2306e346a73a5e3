import asyncio
import math
import sys

import pytest

import racesim
from racesim import Controls, Race
from tests.support.rigs import Scripted, cruise, parked, staged, watch


def test_hooks_come_in_the_order_of_a_torcs_robot(short_track):
    calls = []

    class Diarist(racesim.Driver):
        def new_track(self, track, car):
            calls.append(("new_track", track, car.name))

        def new_race(self, view):
            calls.append(("new_race", view.time))

        def drive(self, view):
            return cruise(view, 11)

        def end_race(self, result):
            calls.append(("end_race", result.status, result.name))

        def shutdown(self):
            calls.append(("shutdown",))

    Race(short_track, [Diarist()], laps=1).run()
    assert calls == [
        ("new_track", short_track, "gt"),
        ("new_race", -3),
        ("end_race", "finished", "Diarist 1"),
        ("shutdown",),
    ]


def test_a_view_kept_past_its_step_holds_its_values(oval):
    race, twin = (Race(oval, ["follower", "torcs"]) for _ in range(2))
    kept, fresh = watch(race, 4)[-1], watch(twin, 4)[-1]
    watch(race, 20)
    for name in ("speed", "position", "rivals", "lap_time", "segment"):
        assert getattr(kept, name) == getattr(fresh, name)
    assert kept.rays.tolist() == fresh.rays.tolist()
    assert kept.proximity.tolist() == fresh.proximity.tolist()
    with pytest.raises(AttributeError):
        kept.fuel = 1000


def test_rivals_are_seen_across_the_start_line(oval):
    places = (-10, 0), (15, 2, 7), (-60, 0), (-100, 0)
    rivals = staged(oval, [parked() for _ in places], *places).views[0].rivals
    assert [(rival.gap, rival.speed) for rival in rivals] == [
        (pytest.approx(25), 7),
        (pytest.approx(-50), 0),
    ]


def throw(error):
    raise error


@pytest.mark.parametrize(
    ("fault", "error"),
    [
        (lambda view: 1 / 0, "ZeroDivisionError"),
        (lambda view: sys.exit(3), "SystemExit"),
        (lambda view: throw(asyncio.CancelledError("late")), "CancelledError"),
        (lambda view: throw(GeneratorExit("early")), "GeneratorExit"),
        (lambda view: None, "must return Controls"),
        (lambda view: Controls(steer=math.nan), "nan"),
        (lambda view: Controls(gear="top"), "ValueError"),
    ],
)
def test_a_faulty_driver_retires_alone_and_is_shown_once(oval, caplog, fault, error):
    healthy, faulty = Race(oval, [Scripted(fault), "torcs"], laps=1).run().cars
    assert (healthy.status, faulty.status) == ("finished", "driver_error")
    assert error in faulty.error
    assert caplog.text.count(faulty.error) == 1


def test_controls_out_of_range_are_clamped(oval):
    wild = Scripted(lambda view: Controls(-9, math.inf, -2, gear=99))
    view = watch(Race(oval, [wild]), 3.1)[-1]
    assert (view.steer, view.throttle, view.brake, view.gear) == (-1, 1, 0, 6)


def test_the_seed_fixes_each_drivers_own_random_numbers(oval):
    def draws(seed):
        return [
            driver.rng.random() for driver in Race(oval, [parked(), parked()], seed=seed).drivers
        ]

    assert draws(1) == draws(1)
    assert len({*draws(1), *draws(2)}) == 4


def test_one_object_cannot_drive_two_cars(oval):
    with pytest.raises(racesim.InputError, match="two cars"):
        Race(oval, [parked()] * 2)


def test_a_bot_may_log_32_names_and_is_told_of_more(oval, tmp_path):
    class Chatty(racesim.Driver):
        def drive(self, view):
            for number in range(33):
                self.log(f"own{number}", number)
            return Controls(brake=1)

    with pytest.warns(UserWarning, match="may log 32 names"):
        Race(oval, [Chatty()], laps=1).run(telemetry=tmp_path / "race.csv")
    header = (tmp_path / "race.csv").read_text("utf-8").partition("\n")[0].split(",")
    assert header[-33:] == ["side_speed_mps", *(f"own{number}" for number in range(32))]
