"""A hall with a thin divider, and a box just beyond its tip. The center line goes round the box."""

import numpy as np
import pytest
import shapely
from PIL import Image

import racesim
from tests.support.rigs import Scripted, parked

FLOOR = shapely.box(-8, -3, 8, 3) - shapely.box(-4, -0.1, 4, 0.1) - shapely.box(4.9, -0.4, 5.5, 0.4)


def load_hall(folder, floor):
    places = np.meshgrid(np.arange(-9, 9, 0.05) + 0.025, np.arange(4, -4, -0.05) - 0.025)
    Image.fromarray(254 * shapely.contains_xy(floor, *places).astype(np.uint8)).save(
        folder / "a.png"
    )
    (folder / "a.yaml").write_text("image: a.png\nresolution: 0.05\norigin: [-9, -4, 0]", "utf-8")
    track = racesim.load_track(folder / "a.yaml")
    return track if shapely.LinearRing(track.centerline).is_ccw else track.reversed()


def test_a_lap_between_the_tip_and_the_box_counts(tmp_path):
    line = shapely.LineString([(-4, 0), (3.75, 0)]).buffer(0.72).exterior.reverse()
    path = shapely.get_coordinates(line.segmentize(0.05)) @ [1, 1j]

    def pursue(view):
        ahead = np.roll(path, -16)[abs(path - complex(view.x, view.y)).argmin()]
        ahead -= complex(view.x, view.y)
        curve = 2 * np.sin(np.angle(ahead) - view.yaw) / abs(ahead)
        return view.controls_for(1.5, np.arctan(curve * view.car.wheelbase))

    start = {"x": 0, "y": -0.72, "yaw": 0}
    race = racesim.Race(
        load_hall(tmp_path, FLOOR), [Scripted(pursue)], car="f1tenth", laps=2, starts=[start]
    )
    [car] = race.run().cars
    assert (car.status, car.contacts, car.penalty_s) == ("finished", 0, 0)
    assert car.lap_times_s[1] == pytest.approx(line.length / 1.5, rel=0.05)


def test_a_start_beside_the_divider_is_in_its_own_lane(tmp_path):
    track = load_hall(tmp_path, FLOOR & shapely.box(-8, -3, 8, 1.3))  # the far lane is the nearer
    [view] = racesim.Race(track, [parked()], starts=[{"x": 0, "y": -0.32, "yaw": 0}]).views
    assert (view.x, view.y, view.angle) == pytest.approx((0, -0.32, 0), abs=0.05)
