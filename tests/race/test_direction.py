"""A driver that goes the wrong way round is told so."""

import math

import pytest

import racesim
from racesim.cli.terminal import print_results
from racesim.ui.hud.advice import about_direction

BACKWARD = {"progress": 0, "offset": 0, "angle": math.pi, "speed": 0}


class Contrary(racesim.Driver):
    """It follows the center line against the lap, as one with a race line of its own may."""

    def drive(self, view):
        x, y = view.track.point_at(view.distance - 10 * view.track.size)
        bearing = math.remainder(math.atan2(y - view.y, x - view.x) - view.yaw, math.tau)
        return racesim.Controls(steer=2 * bearing, throttle=0.3 * (view.speed < 8))


class Parked(racesim.Driver):
    def drive(self, view):
        return racesim.Controls()


@pytest.mark.parametrize(("reverse", "advice"), [(False, "add"), (True, "leave out")])
def test_it_is_told_while_it_drives_and_in_its_result(capsys, reverse, advice):
    race = racesim.Race(racesim.load_track("oval", reverse=reverse), [Contrary()])
    race.step(800)
    assert f"{advice} --reverse" in about_direction(race.views[0])
    results = race.run()
    [car] = results.to_dict()["cars"]
    assert (car["status"], car["wrong_way"]) == ("timed_out", True)
    print_results(results)
    assert f"{advice} --reverse" in " ".join(capsys.readouterr().out.split())


def test_one_that_stands_or_turns_back_is_not():
    starts = [BACKWARD | {"speed": 40}, BACKWARD | {"progress": 30, "offset": 4}]
    race = racesim.Race("oval", ["ace", Parked()], laps=1, starts=starts, contact=False)
    race.step(100)
    assert race.views[0].progress < -25
    assert about_direction(race.views[1]) is None
    results = race.run()
    assert [results.outcome(car) for car in results.cars][1] == "timed out"
    assert not any("wrong_way" in car for car in results.to_dict()["cars"])
