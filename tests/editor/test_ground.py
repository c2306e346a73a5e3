"""Surfaces, edges, styles and sizes in the editor."""

import numpy as np
import pytest

import racesim
from racesim.editor import edits, tools
from racesim.editor.files import Opened, open_track
from racesim.editor.fitting import blank_design
from racesim.editor.workbench import Workbench
from racesim.track.options import TrackOptions
from racesim.track.styles import STYLES
from tests.support.oracles import roads_apart, solo


@pytest.mark.parametrize("style", STYLES)
def test_a_track_of_any_style_opens_as_it_is_and_is_saved_with_its_points(style):
    where = TrackOptions(seed=2, style=style)
    track, bench = where.build(), Workbench(open_track(where))
    saved = racesim.load_track(path := bench.save_as("copy"))
    assert (saved.style, saved.size, {*saved.edges}) == (style, track.size, {*track.edges})
    assert roads_apart(saved, track) < 0.5 * track.size
    shares = [(each.surfaces == "asphalt").mean() for each in (saved, track)]
    assert shares[0] == pytest.approx(shares[1], abs=0.01)
    assert open_track(TrackOptions(track=str(path))).design == bench.design


def test_a_stretch_gets_a_surface_and_an_edge_which_stay_where_they_are():
    bench = Workbench(Opened(blank_design()))
    bench.select(2)
    bench.select(4, extends=True)
    assert (tools.next_surface(bench), tools.next_edge(bench)) == ("Surface: dirt", "Edge: wall")
    first, last = bench.design.line.distances[[2, 4]]
    track = bench.layout.track
    is_dirt = track.surfaces == "dirt"
    assert track.distances[is_dirt][[0, -1]] == pytest.approx([first, last], abs=2 * track.spacing)
    assert (np.isclose(track.barriers, track.widths).all(axis=1) == is_dirt).all()
    bench.commit(edits.add_point(bench.design, (first + last) / 2)[0])
    tools.reverse(bench)
    back = bench.layout.track
    middles = [each.centerline[each.surfaces == "dirt"].mean(axis=0) for each in (track, back)]
    assert middles[0] == pytest.approx(middles[1], abs=3)
    assert solo(back, "ace").contacts == 0


def test_a_blank_loop_becomes_an_indoor_track_of_a_typed_length():
    bench = Workbench(Opened(blank_design()))
    while bench.design.style != "indoor":
        tools.next_style(bench)
    bench.commit(edits.set_length(bench.design, 100))
    track = bench.layout.track
    assert (track.length, track.widths.sum(axis=1).mean()) == pytest.approx((100, 2.2), rel=0.01)
    race = racesim.Race(track, ["ace"], laps=1)
    assert (race.car.name, race.run().cars[0].status) == ("tenth", "finished")


def test_shrinking_stops_at_the_narrowest_road():
    bench = Workbench(Opened(blank_design()))
    tools.widen(bench, -20)
    assert [tools.next_size(bench) for _ in range(3)][-1] == "Size: 1:8"
    assert [fault.reason for fault in bench.layout.faults] == ["Narrower than 0.8 m"]
    tools.widen(bench, -1)
    assert bench.layout.track.widths.sum(axis=1) == pytest.approx(0.8, abs=1e-3)
