from dataclasses import replace

import numpy as np
import pytest
import shapely

import racesim
from racesim.editor import edits
from racesim.editor.building import BuiltDesign
from racesim.editor.files import design_of
from racesim.editor.fitting import blank_design, from_drawing
from racesim.track.geometry import to_xy
from tests.support import oracles
from tests.support.random_edits import run_sequence

TURNS = np.linspace(0, 2 * np.pi, 300)


@pytest.fixture(scope="module")
def design():
    return design_of(racesim.generate_track(5))


def off(road, places):
    return shapely.distance(shapely.LinearRing(road.centerline), shapely.points(to_xy(places)))


@pytest.mark.parametrize("seed", range(4))
def test_any_track_becomes_a_few_points_that_keep_its_road(seed):
    track = racesim.generate_track(**oracles.track_recipe(seed) | {"length": 2000})
    design = design_of(track)
    assert len(design.points) <= 40 * track.length / 1000
    assert oracles.roads_apart(track, BuiltDesign(design).track) < 0.5


def test_a_drag_leaves_distant_road_where_it_was(design):
    dragged = edits.drag(design, 0, design.places[0] + 30j)
    assert dragged.places[0] == design.places[0] + 30j
    assert off(BuiltDesign(dragged).road, design.line.loop[200:-200]).max() < 0.05


def test_a_new_point_leaves_the_road_where_it_was(design):
    added, index = edits.add_point(design, design.line.distances[3:5].mean())
    assert (index, len(added.points)) == (4, len(design.points) + 1)
    assert off(BuiltDesign(added).road, design.line.loop).max() < 0.3


@pytest.mark.parametrize("factor", [0.8, 1.25])
def test_a_corner_is_resized_by_its_radius(factor):
    blank = blank_design()
    corner = int(abs(BuiltDesign(blank).road.curvature[blank.line.samples]).argmax())

    def radius(design):
        near = abs(design.line.loop - blank.places[corner]) < 100
        return 1 / abs(BuiltDesign(design).road.curvature[near]).max()

    resized = edits.resize_corner(blank, corner, factor)
    assert radius(resized) == pytest.approx(factor * radius(blank), rel=0.05)


def test_a_stretch_is_made_straight(design):
    straight = edits.straighten(design, range(3, 9))
    first, last = straight.line.samples[3:5]
    chord = shapely.LineString(to_xy(design.places[[3, 8]]))
    between = shapely.points(to_xy(straight.line.loop[first + 1 : last]))
    assert shapely.distance(chord, between).max() < 0.01


def test_widths_the_start_and_the_direction_change_as_asked(design):
    broad = BuiltDesign(edits.widen(design, [4, 5], 3)).road.widths.sum(axis=1)
    assert (broad.min(), broad.max()) == pytest.approx((12, 15))
    assert edits.start_at(design, 4).line.loop[0] == pytest.approx(design.places[4])
    there, back = (BuiltDesign(each).track for each in (design, edits.reverse(design)))
    assert back.curvature.sum() == pytest.approx(-there.curvature.sum(), rel=1e-3)
    assert BuiltDesign(edits.set_length(design, 4321)).track.length == pytest.approx(4321, abs=1)


@pytest.mark.parametrize("side", ["left", "right", "none"])
def test_the_pits_are_on_the_chosen_side(side):
    lane = BuiltDesign(replace(blank_design(), pit_side=side)).track.pit_lane
    assert (lane.side if lane else "none") == side


def test_faults_are_marked_where_they_are_and_cannot_be_raced():
    blank = blank_design()
    start = blank.places[0]
    opposite = int(abs(blank.places + start).argmin())
    beside = blank.places[opposite].conjugate() + 9j
    touching = edits.drag(blank, opposite, beside, alone=True)
    spike = edits.drag(edits.add_point(blank, 10)[0], 1, start + 40j, alone=True)
    for broken, reason, place in ((touching, "overlaps", beside), (spike, "tight", start)):
        layout = BuiltDesign(broken)
        [fault, *_] = (each for each in layout.faults if reason in each.reason)
        assert abs(broken.line.loop[fault.samples] - place).min() < 45
        with pytest.raises(racesim.InputError, match="marked in red"):
            _ = layout.track


def test_a_drawn_figure_of_eight_gets_a_bridge():
    stroke = 400 * np.cos(TURNS) + 200j * np.sin(2 * TURNS)
    track = BuiltDesign(edits.with_points(blank_design(), from_drawing(stroke))).track
    assert len(track.bridges) == 1
    assert off(track, stroke).max() < 40


@pytest.mark.parametrize(("degrees", "is_fault"), [(18, True), (22, False)])
def test_a_bridge_needs_a_crossing_of_20_degrees(degrees, is_fault, tmp_path, recwarn):
    eight = 1500 * (np.cos(TURNS) + 0.5j * np.tan(np.radians(degrees / 2)) * np.sin(2 * TURNS))
    np.savetxt(tmp_path / "eight.csv", to_xy(eight[:-1]), delimiter=",")
    faults = BuiltDesign(design_of(racesim.load_track(tmp_path / "eight.csv"))).faults
    assert any("steeper" in fault.reason for fault in faults) == is_fault


@pytest.mark.parametrize("stroke", [np.zeros(9, complex), 50 * TURNS + 0j])
def test_a_dot_or_a_line_is_no_loop(stroke):
    with pytest.raises(racesim.InputError, match=r"[Dd]raw"):
        from_drawing(stroke)


def test_random_edits_can_be_undone_and_give_tracks_that_can_be_raced():
    wrongs, valid = zip(*map(run_sequence, range(8)), strict=True)
    assert not any(wrongs)
    assert sum(valid) > 20
