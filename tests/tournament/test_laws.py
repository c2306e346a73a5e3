"""What a score must mean, whoever wrote the bot. The bots run in this process, which is quicker."""

import re
from statistics import fmean

import pytest

import racesim
from racesim.drivers.outside.scr.port import Link
from racesim.options import RaceOptions
from racesim.support.files import ASSETS
from racesim.tournament.qualifying import open_qualifying, qualify
from racesim.tournament.scores import mark_passing
from racesim.tournament.tournament import Tournament
from racesim.track.options import TrackOptions
from tests.support.commands import SHORT, as_json

STARTER = (ASSETS / "starters/python/my_bot.py").read_text("utf-8")
MANNERS = {
    "passes": STARTER,
    "follows": STARTER.replace("offset=self.lane(view)", "offset=0"),
    "rams": STARTER.replace("view.rivals", "[]"),
    "blocks": STARTER.replace(
        "offset=self.lane(view)",
        "offset=next((car.offset for car in view.rivals if -8 < car.gap < 0), self.lane(view))",
    ),
}


def scores_of(folder, source, style="indoor", tracks=2, **options):
    (bot := folder / "bot.py").write_text(source, "utf-8")
    where = TrackOptions(seed=40, style=style, length={"indoor": 60, "kart": 600}.get(style))
    rules = RaceOptions(**{"laps": 1} | options)
    plan = Tournament(where, rules, [str(bot)], ["bot"], Link(), tracks, 1, False, False)
    times = [open_qualifying(plan, track).yardstick_s for track in range(tracks)]
    return [qualify(plan, track, 0, time).score for track, time in enumerate(times)]


def rating(*arguments, **keywords):
    return fmean(each.points for each in scores_of(*arguments, **keywords))


@pytest.mark.parametrize("manner", ["passes", "rams"])
def test_a_bot_that_is_made_quicker_scores_more(tmp_path, manner):
    sources = (
        re.sub("GRIP_USED = [.0-9]+", f"GRIP_USED = {grip}", MANNERS[manner])
        for grip in (0.36, 0.45, 0.58)
    )
    slow, middle, quick = (rating(tmp_path, source) for source in sources)
    assert slow < middle < quick


def test_at_one_pace_clean_passing_pays_and_ramming_and_blocking_do_not(tmp_path):
    scores = {name: scores_of(tmp_path, source, "kart") for name, source in MANNERS.items()}
    assert len({tuple(each.pace for each in own) for own in scores.values()}) == 1
    points = {name: sum(each.points for each in own) for name, own in scores.items()}
    assert points["passes"] > points["follows"] > points["rams"]
    assert points["passes"] >= points["blocks"]
    assert [(each.passing, each.touches) for each in scores["follows"]] == [(0.25, 0)] * 2


def test_each_touch_in_the_chase_costs_half_of_the_mark_for_passing(oval):
    [chase] = racesim.Race(oval, ["ace"], laps=1).run().cars
    assert [mark_passing(chase, touches, time_saved=1) for touches in range(4)] == [1, 0.5, 0, 0]


def test_slowing_down_alone_to_get_slower_pace_cars_does_not_pay(tmp_path):
    sly = STARTER.replace("self.safe_speed(view) -", "self.safe_speed(view) * self.effort -")
    sly += "\n    def new_race(self, view): self.effort = 0.9 if view.time < 0 else 1\n"
    assert rating(tmp_path, sly) < rating(tmp_path, STARTER)


def test_standing_still_alone_is_no_time_saved_in_the_chase(tmp_path):
    wait = "if not view.rivals and view.time < 3: return racesim.Controls(brake=1)"
    sly = MANNERS["follows"].replace(
        "x, y = self.target(view)", f"{wait}\n        x, y = self.target(view)"
    )
    assert [each.passing for each in scores_of(tmp_path, sly)] == [0.25, 0.25]


def test_the_whole_distance_counts_and_every_second_is_in_some_corner(tmp_path):
    [score] = scores_of(tmp_path, STARTER, tracks=1, laps=2)
    assert sum(score.section_times) == pytest.approx(score.alone.time_s, abs=0.1)
    quitter = STARTER.replace(
        "x, y = self.target(view)", "x, y = self.target(view); 1 / (view.lap < 2)"
    )
    assert rating(tmp_path, quitter, tracks=1, laps=2) == 0


def test_there_is_no_chase_where_there_is_no_room_to_pass(tmp_path):
    [score] = scores_of(tmp_path, STARTER, "cones", tracks=1)
    assert (score.passing, score.points) == (None, round(1000 * score.pace))


def test_neither_the_heat_nor_the_grid_nor_the_field_changes_a_score(capsys):
    def points(*flags):
        table = as_json(capsys, "tournament", *SHORT, "--races", 2, "--workers", 1, *flags)
        return {row["name"]: row["points"] for row in table["standings"]}, table["races"]

    together, _ = points("--drivers", "torcs", "ace")
    crowd, races = points("--heat", 2, "--drivers", "follower", "sensor", "ace", "torcs", "torcs")
    assert together.items() <= crowd.items()
    assert crowd["torcs 1"] == crowd["torcs 2"]
    grids = [race["options"]["drivers"] for race in races[:3]]
    assert grids == [["ace", "torcs"], ["torcs", "sensor"], ["follower"]]
