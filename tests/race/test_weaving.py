"""The one-move rule. The oval's straight runs from −200 m to 200 m."""

import math

import pytest

from tests.support.rigs import Scripted, cruise, staged

SPEED = 25
SWERVE_TIME = 2.5  # s from one side of the road to the other


def swerve(time):
    return 3 * math.sin(math.pi * time / SWERVE_TIME)


def dodging(view):
    return swerve(view.time)


def shadowing(view):
    return min(view.rivals, key=lambda rival: abs(rival.gap)).offset


def penalties(track, lines, places=(-170, -185), seconds=11, **rules):
    """Each car steers for the offset that its line gives."""
    field = [Scripted(lambda view, line=line: cruise(view, SPEED, line(view))) for line in lines]
    race = staged(track, field, *((place, 0, SPEED) for place in places), **rules)
    race.step(round(seconds / 0.02))
    return [(event.car, event.reason, event.amount) for event in race.events if event.reason]


@pytest.mark.parametrize("physics", ["kinematic", "dynamic"])
def test_following_the_car_behind_from_side_to_side_is_weaving(oval, physics):
    verdicts = penalties(oval, [shadowing, dodging], physics=physics)
    assert verdicts == [(0, "weaving to block a car", 5)]


def test_one_move_and_the_way_back_are_allowed(oval):
    lines = [shadowing, lambda view: swerve(min(view.time, 2 * SWERVE_TIME - 1))]
    assert not penalties(oval, lines)


@pytest.mark.parametrize(
    "lines",
    [
        pytest.param([dodging, shadowing], id="the car behind follows"),
        pytest.param([dodging, lambda view: 0], id="a wobble"),
        pytest.param([lambda view: swerve(view.distance / SPEED)] * 2, id="one line for both"),
    ],
)
def test_a_line_of_its_own_is_not_weaving(oval, lines):
    assert not penalties(oval, lines)


@pytest.mark.parametrize("rules", [{"stewards": False}, {"contact": False}])
def test_weaving_is_free_without_stewards_or_contact(oval, rules):
    assert not penalties(oval, [shadowing, dodging], **rules)


def test_a_car_far_behind_is_not_blocked(oval):
    assert not penalties(oval, [shadowing, dodging], places=(-150, -185))


def test_a_car_may_look_for_a_way_past_a_third(oval):
    assert not penalties(oval, [shadowing, dodging, lambda view: 0], places=(-170, -185, -140))
