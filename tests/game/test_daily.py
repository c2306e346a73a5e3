from datetime import date, timedelta

import pytest

from racesim.cli import main
from racesim.game.daily import Daily, Diary, today_if_at
from tests.support.commands import as_json

DAY = date(2027, 3, 1)


def test_the_date_alone_gives_the_track_car_and_medals(capsys, monkeypatch, tmp_path):
    facts = as_json(capsys, "daily", "--date", DAY)
    monkeypatch.setenv("RACESIM_HOME", str(tmp_path / "friend"))
    assert as_json(capsys, "daily", "--date", DAY) == facts
    assert 0 < facts["medals"]["gold"] < facts["medals"]["silver"] < facts["medals"]["bronze"]


def test_the_rota_of_eight_days_never_changes_and_brings_no_track_twice():
    days = [Daily(DAY + timedelta(each)) for each in range(8)]
    assert [(day.where.seed, day.where.style, day.car) for day in days] == [
        (20270301, "kart", "kart"),
        (20270302, "street", "touring"),
        (20270303, "indoor", "tenth"),
        (20270304, "circuit", "formula"),
        (20270305, "rally", "rally"),
        (20270306, "cones", "student"),
        (20270307, "circuit", "touring"),
        (20270308, "circuit", "gt"),
    ]
    assert Daily(DAY + timedelta(8000)).car == days[0].car
    assert len({day.venue().key for day in days}) == 8


@pytest.mark.parametrize(
    ("days_ago", "streak"), [([], 0), ([0], 1), ([1, 2], 2), ([0, 1, 3], 2), ([2, 3], 0)]
)
def test_a_streak_lasts_until_a_whole_day_is_missed(days_ago, streak):
    for each in days_ago:
        Diary().add(DAY - timedelta(each), 60.0)
    assert Diary().streak(DAY) == streak


def test_a_day_keeps_its_best_lap():
    for lap in (61.0, 60.0, 62.0):
        Diary().add(DAY, lap)
    assert Diary().laps == {DAY: 60.0}


def test_only_todays_track_counts_for_the_streak():
    today = date.today()
    assert [today_if_at(Daily(today - timedelta(ago)).venue()) for ago in (0, 1)] == [today, None]


def test_a_date_that_could_be_read_two_ways_is_refused(capsys):
    assert main(["daily", "--date", "03/01/2027", "--headless"]) == 2
    assert "YYYY-MM-DD" in capsys.readouterr().err
