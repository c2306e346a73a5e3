"""Races that begin from places of one's choice."""

import pytest

import racesim

ON_TRACK = [{"progress": 420.0, "offset": 2.5, "angle": 0.1, "speed": 20.0}, {"progress": -30.0}]


def test_cars_stand_where_they_are_put_and_there_is_no_countdown(short_track):
    race = racesim.Race(short_track, ["ace"] * 2, starts=ON_TRACK, laps=1)
    for view, start in zip(race.views, ON_TRACK, strict=True):
        assert {name: getattr(view, name) for name in start} == pytest.approx(start, abs=0.01)
        place = short_track.point_at(start["progress"], start.get("offset", 0))
        assert (view.x, view.y) == pytest.approx(place, abs=0.01)
    assert race.time == 0
    poses = [
        {name: getattr(view, name) for name in ("x", "y", "yaw", "speed")} for view in race.views
    ]
    again = racesim.Race(short_track, ["ace"] * 2, starts=poses)
    for view, pose, start in zip(again.views, poses, ON_TRACK, strict=True):
        assert {name: getattr(view, name) for name in pose} == pytest.approx(pose, abs=1e-6)
        assert view.progress == pytest.approx(start["progress"], abs=0.01)
    results = race.run()
    repeated = racesim.Race(short_track, ["ace"] * 2, starts=results.options["starts"], laps=1)
    assert repeated.run() == results


@pytest.mark.parametrize(
    ("starts", "cause"),
    [
        ([{}], "a dict for each car"),
        ([{}, {"progress": 2}], "start 1 is inside another car"),
        ([{}, {"progress": 50, "offset": 90}], "start 2 is inside a wall"),
        ([{}, {"x": 5000, "y": 0}], "start 2 is inside a wall"),
        ([{}, {"x": 0, "progress": 9}], "a start takes"),
        ([{}, {"speed": float("nan")}], "speed must be"),
    ],
)
def test_a_start_that_cannot_be_is_refused(oval, starts, cause):
    with pytest.raises(racesim.InputError, match=cause):
        racesim.Race(oval, ["ace"] * 2, starts=starts)
