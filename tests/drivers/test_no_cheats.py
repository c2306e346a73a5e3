"""A driver, compiled or not, gets what a view offers, and can change only its own controls."""

import gc
from types import FunctionType, ModuleType

import numpy as np
import pytest

import racesim
from racesim.drivers.built_in.base import Plan
from racesim.drivers.built_in.catalog import BUILT_IN
from racesim.drivers.readings import Readings, RivalReading, read_race
from racesim.jit.records import field_names, rows
from racesim.race.state import scene_of
from racesim.rules.records import Orders
from tests.support.rigs import parked

READINGS = [name for name in dir(racesim.View) if not name.startswith("_")]


def reachable(root):
    """Every object that attributes and items lead to, however private, short of code."""
    found, waiting = {}, [root]
    while waiting:
        each = waiting.pop()
        if id(each) not in found and not isinstance(each, type | ModuleType | FunctionType):
            found[id(each)] = each
            waiting += [*gc.get_referents(each), getattr(each, "base", None)]
            waiting += [getattr(each, name) for name in getattr(each, "__struct_fields__", ())]
    return list(found.values())


def can_be_written(array):
    try:
        array.view().flags.writeable = True
    except ValueError:
        return False
    return True


def test_no_part_of_a_view_shares_writable_memory_with_the_race(short_track):
    race = racesim.Race(short_track, [parked(), "ace", "neural"], traffic=1)
    race.step(200)
    view = race.views[0]
    for name in READINGS:  # so that whatever is worked out on demand is there to be found
        getattr(view, name)
    parts = reachable(view)
    arrays = [each for each in parts if isinstance(each, np.ndarray)]
    assert len(arrays) > 10
    assert not any(map(can_be_written, arrays))
    assert not any(np.shares_memory(own, races) for own in arrays for races in race._state)
    assert not any(isinstance(each, racesim.Race | racesim.Driver | bytearray) for each in parts)


def test_a_compiled_driver_is_handed_nothing_that_a_view_lacks():
    renamed = {"dynamic", "rival_count", "has_wet_tires"}  # `physics`, `len(rivals)` and `tires`
    renamed |= {"step", "ahead_count"}  # which follow from `size`, and from `rivals`
    assert set(field_names(Readings)) - renamed <= set(READINGS)
    assert field_names(RivalReading) == racesim.Rival.__struct_fields__


@pytest.mark.parametrize("name", BUILT_IN)
def test_its_readings_are_its_views_and_it_writes_only_its_orders_and_memory(short_track, name):
    race = racesim.Race(short_track, [name, parked()], physics="dynamic")
    race.step(400)
    view, memory, model = race.views[0], race.snapshot().state.memories[0, 0], race._model
    race.step()
    readings = race._state.workspace.copy()[0].readings
    for field in set(field_names(Readings)) & set(READINGS) - {"car", "track", "rivals"}:
        is_sensed = field != "rays" or model.seats[0].ray_count
        expected = np.ravel(getattr(view, field))
        assert not is_sensed or (np.ravel(readings[field])[: len(expected)] == expected).all()

    # As plain Python, a kernel that wrote to any of these would fail: all are read-only.
    seat, orders = model.seats[0], rows(Orders, 1)[0]
    genes, fan = model.genes[0, : seat.gene_count], model.fans[0, : seat.ray_count]
    handed = np.frombuffer(readings.tobytes(), Readings.dtype)[0]
    BUILT_IN[name].drive(handed, Plan(model.plans[0, seat.plan], genes, fan), memory, orders)
    taken = race._state.orders[0, 0]
    assert orders.tolist()[:3] == pytest.approx(taken.tolist()[:3])


@pytest.mark.parametrize("style", ["indoor", "circuit"])
def test_its_neighbors_are_the_views_rivals_nearest_first_all_round_the_lap(style):
    track = racesim.generate_track(4, style=style)
    race = racesim.Race(track, ["sensor", "torcs", "ace"] * 3, laps=2, traffic=3, obstacles=2)
    readings = rows(Readings, 1)[0]
    while not race.finished:
        race.step(251)
        scene = scene_of(race._model, race._state, 0)
        for index, view in enumerate(race.views):
            read_race(readings, scene, scene.lap_order.tolist().index(index))
            gaps = [rival.gap for rival in view.rivals]
            ahead, behind = [gap for gap in gaps if gap >= 0], [gap for gap in gaps if gap < 0]
            seen = readings.rivals["gap"][: readings.rival_count].tolist()
            expected = np.divide(sorted(ahead) + sorted(behind, reverse=True), view.size)
            assert seen == pytest.approx(expected)
            assert readings.ahead_count == len(ahead)
