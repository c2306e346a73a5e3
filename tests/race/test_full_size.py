"""A small race is run at full size, and converted only at its edge."""

import re

import numpy as np
import pytest

import racesim
from racesim.jit.records import field_names, rows
from racesim.rules.scene import Scene
from racesim.sim.car import load_car, pack_car
from racesim.sim.scale import enlarged, shrunk
from racesim.sim.state import CarState, Sample, Spec
from racesim.support.files import PACKAGE
from tests.support.rigs import parked

CONVERSION = re.compile(r"\.(size|scale)\b|\btempo\b|full_size\(|enlarge[d_]\w*\(|sim\.scale")
WRITTEN_ONCE = ("rules", "drivers/built_in/skills")


@pytest.mark.parametrize("folder", WRITTEN_ONCE)
def test_no_rule_or_skill_converts_a_size(folder):
    files = list((PACKAGE / folder).glob("*.py"))
    assert len(files) > 10
    assert [file.name for file in files if CONVERSION.search(file.read_text("utf-8"))] == []


def test_the_referee_is_shown_no_size():
    kinds = [
        (getattr(each, "__args__", None) or [each])[0] for each in Scene.__annotations__.values()
    ]
    names = {
        name for kind in kinds if hasattr(kind, "__annotations__") for name in field_names(kind)
    }
    assert "countdown_steps" in names
    assert not {"size", "scale", "tempo"} & names


@pytest.mark.parametrize("style", ["indoor", "cones", "kart"])
def test_a_rules_length_is_shown_times_the_size(style):
    track = racesim.generate_track(1, style=style)
    pole, second = racesim.Race(track, [parked(), parked()]).views
    assert pole.size < 1
    assert (pole.progress, second.progress) == pytest.approx((-6 * pole.size, -14 * pole.size))
    assert (pole.x, pole.y) == pytest.approx(track.point_at(pole.progress, pole.offset), abs=1e-3)
    assert (pole.fuel, pole.rpm) == pytest.approx((pole.car.tank, pole.car.idle_rpm))


def test_a_model_is_enlarged_to_the_car_that_it_is_a_model_of():
    gt = load_car("gt")
    real, grown = pack_car(gt)[0], pack_car(gt.enlarged(8), 1 / 8)[0]
    for name in set(field_names(Spec)) - {"substeps"}:
        assert grown[name] == pytest.approx(real[name]), name


def test_converting_reaches_inner_fields_and_leaves_whole_numbers_alone():
    cars, road = rows(CarState, 2), rows(Sample, 1)
    cars["x"], cars["velocity"], cars["hit_car"], cars["solid"] = 8, 4 + 2j, -1, True
    road["left_barrier"]["post"] = road["left_barrier"]["inward"] = 1j
    small = shrunk(cars, 0.25)[1]
    assert (small.x, small.velocity, small.hit_car, small.solid) == (2, 2 + 1j, -1, True)
    assert enlarged(road, 0.25)["left_barrier"].tolist() == [(4j, 1j)]
    assert np.array_equal(enlarged(shrunk(cars, 0.25), 0.25), cars)
