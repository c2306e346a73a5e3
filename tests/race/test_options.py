"""An option is declared once, and reaches every place where a race is set up."""

import pytest

import racesim
from racesim.game.engineer import Engineer
from racesim.game.next_race import NextRace
from racesim.game.request import RaceRequest
from racesim.game.settings import Choices
from racesim.options import RaceOptions
from racesim.support.files import PACKAGE
from racesim.track.options import TrackOptions
from racesim.ui.screens.menu.setup import SetupPages
from tests.support.commands import as_json, launch

UNUSUAL = {
    "laps": 1, "car": "touring", "weather": "rain", "tire_wear": 2.0, "fuel": 20.0,
    "physics": "dynamic", "traffic": 1, "stewards": False, "contact": False, "slipstream": False,
    "balance": True, "obstacles": 2, "delay": 0.1,
}  # fmt: skip


def recorded(results):
    return {name: (results | results["options"])[name] for name in RaceOptions.__struct_fields__}


def test_keywords_flags_and_settings_give_the_same_race(tmp_path, capsys):
    by_keyword = racesim.Race("oval", ["torcs"], **UNUSUAL).run().to_dict()
    command, flags = ["--headless", "--track", "oval", "--drivers", "torcs"], []
    for name, value in UNUSUAL.items():
        flag = name.replace("_", "-")
        flags += [f"--{'no-' * (value is False)}{flag}", *[value] * (not isinstance(value, bool))]
    lines = [
        f"{name} = {value!r}".lower().replace("rain", "RAIN") for name, value in UNUSUAL.items()
    ]
    (tmp_path / "settings.toml").write_text("\n".join(["[race]", *lines]), "utf-8")
    for more in (flags, ["--settings", tmp_path / "settings.toml"]):
        results = as_json(capsys, *command, *more)
        assert recorded(results) == recorded(by_keyword) == UNUSUAL
        assert results["cars"][0]["time_s"] == by_keyword["cars"][0]["time_s"]


def test_the_menu_has_a_row_for_each_that_changes_the_next_race():
    upcoming = NextRace(Choices(), RaceRequest(TrackOptions(seed=1)))
    *first, more = SetupPages(upcoming, ()).race("watch").rows()
    for row in (*first, *more.action().rows()):
        row.step(1)
    chosen, usual = upcoming.request("watch").options.keywords, RaceOptions().keywords
    assert [name for name in usual if chosen[name] == usual[name]] == ["balance"]


def test_a_new_rule_is_on_in_a_race_and_off_in_an_environment_until_it_is_asked_for(tmp_path):
    source, last = (PACKAGE / "options.py").read_text("utf-8"), "    def __post_init__"
    rules = (
        '    flags: Annotated[bool, about("A switch")] = True\n'
        '    gap: Annotated[float, about("A length", 0, 50)] = 20.0\n'
    )
    (tmp_path / "edited.py").write_text(source.replace(last, rules + last), "utf-8")
    program = f"""
import sys; sys.path.append({str(tmp_path)!r})
import edited; sys.modules["racesim.options"] = edited
from racesim.envs.options import make_options
for each in edited.RaceOptions(), make_options({{}}).race, make_options({{"gap": 5}}).race:
    print(each.flags, each.gap)
"""
    assert launch("-c", program).stdout.splitlines() == ["True 20.0", "False 0.0", "False 5.0"]


def test_a_misspelled_keyword_is_told_the_nearest():
    with pytest.raises(TypeError, match="the nearest is 'tire_wear'"):
        racesim.Race("oval", tyre_wear=1)


@pytest.mark.parametrize(("fuel", "reason"), [(1.6, "fuel"), (None, None)])
def test_a_persons_engineer_calls_the_stops_that_a_bot_makes(oval, fuel, reason):
    race = racesim.Race(oval, ["torcs"], fuel=fuel)
    engineer = Engineer(race.views[0])
    while not race.finished and race.sketch(0).label != "pitting":
        for _ in range(20):  # a sketch takes far longer than a step
            race.step()
            engineer.observe(race.views[0])
    assert (engineer.reason_to_stop(), race.finished) == (reason, reason is None)
