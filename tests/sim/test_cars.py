"""Cars' files, and which car fits which road."""

import re

import msgspec
import pytest

import racesim
from racesim.sim.car import Car, load_car
from racesim.support.files import SHIPPED_CARS
from racesim.track.styles import STYLES
from tests.support.oracles import solo
from tests.support.rigs import ring
from tests.support.styles import model_of

GT = (SHIPPED_CARS / "gt.toml").read_text("utf-8")


def with_figures(tmp_path, **figures):
    """`None` leaves one out."""
    kept = [line for line in GT.splitlines() if line.partition(" ")[0] not in figures]
    added = [f"{key} = {value}" for key, value in figures.items() if value is not None]
    (tmp_path / "car.toml").write_text("\n".join(kept + added), "utf-8")
    return tmp_path / "car.toml"


def test_one_message_lists_all_that_is_wrong(tmp_path):
    faults = {"mass": 0.5, "gripp": 1, "grip": None, "drive": '"all"', "wheelbase": 4, "length": 3}
    with pytest.raises(racesim.InputError) as refusal:
        load_car(with_figures(tmp_path, **faults, torque="[1, 9000]"))
    for words in (
        "6 things",
        "mass must be from 1 to 10,000, not 0.5",
        "no key 'gripp'",
        "it lacks grip",
        "drive must be four or front or rear, not 'all'",
        "wheelbase cannot be more than the length",
        "torque must be a list of 2 to 64 numbers, each from 0 to 5,000",
    ):
        assert words in str(refusal.value)


def test_the_comments_give_each_figures_true_range():
    for field in msgspec.inspect.type_info(Car).fields:
        kind = getattr(field.type, "types", [field.type])[0]
        kind = getattr(kind, "item_type", kind)
        if isinstance(kind, msgspec.inspect.FloatType):
            lines = re.search(rf"^(#.*\n|# )?{field.name} =.*", GT, re.M)[0]
            least, most = re.findall(r"([\d.,]+) to ([\d.,e-]+)$", lines, re.M)[-1]
            assert (float(least), float(most.replace(",", ""))) == (kind.ge, kind.le)


@pytest.mark.parametrize("left_out", [None, 0])
def test_a_car_without_a_tank_never_runs_dry_or_stops_for_fuel(left_out, tmp_path, short_track):
    gearbox = {"gears": None, "reverse_gear": None}
    car = with_figures(tmp_path, tank=left_out, idle_rpm=left_out, drive='"Four"', **gearbox)
    result = solo(short_track, "torcs", laps=3, car=car, fuel=0.5)
    assert (result.status, result.pit_stops, result.fuel_l) == ("finished", 0, 0)


@pytest.mark.parametrize("physics", ["kinematic", "dynamic"])
def test_the_smallest_car_laps(physics):
    car = model_of(load_car("tenth"), 0.2001 / 0.55, mass=1)
    result = solo(racesim.load_track("sportshall"), "torcs", car=car, physics=physics)
    assert (result.status, result.contacts) == ("finished", 0)


@pytest.mark.parametrize("style", STYLES)
def test_a_race_has_its_styles_car(style):
    race = racesim.Race(racesim.generate_track(style=style), ["follower"])
    assert race.car.name == race.results().options["car"] == STYLES[style].car


@pytest.mark.parametrize(
    ("width", "name"), [(5, "gt"), (4.9, "student"), (3, "student"), (2.75, "kart"), (2.2, "tenth")]
)
def test_a_file_has_the_largest_class_that_suits_it(width, name, tmp_path, recwarn):
    ring(40, width).save(tmp_path / "ring.csv")
    assert racesim.Race(tmp_path / "ring.csv", ["follower"]).car.name == name


def test_a_car_that_does_not_fit_is_refused_with_the_name_of_one_that_does():
    with pytest.raises(racesim.InputError, match=r"gt does not fit .* 4.5 m wide.*; tenth fits"):
        racesim.Race("sportshall", car=["tenth", "gt"])
    clumsy = msgspec.structs.replace(load_car("student"), steer_lock_degrees=10)
    with pytest.raises(racesim.InputError, match=r"turns on a radius of 8.8 m.*; student fits"):
        racesim.Race("apron", car=clumsy)


def test_on_a_full_size_track_a_small_car_races_by_full_size_rules():
    views = racesim.Race(ring(200, 12), ["follower"] * 2, car="kart").views
    assert [(view.size, view.progress) for view in views] == [
        (1, pytest.approx(-6, abs=0.01)),
        (1, pytest.approx(-14, abs=0.01)),
    ]
