"""The table of styles in docs/tracks.md, and the sizes of tracks and races."""

import numpy as np
import pytest
import shapely

import racesim
from racesim import InputError, Race, generate_track
from tests.support.rigs import parked, ring
from tests.support.styles import model_of

# The lap's default and range, the width's, the size, the car, and the shipped tracks
STYLES = {
    "circuit": (3000, 1000, 10_000, 12, 8, 20, 1, "gt",
                "oval crossover heron longmoor meander paperclip ridgeway"),
    "street": (2000, 1500, 4000, 11, 9, 15, 1, "touring", "quayside"),
    "rally": (2000, 1000, 6000, 8, 6, 11, 1, "rally", "pinewood"),
    "kart": (900, 600, 1500, 8, 6, 10, 0.5, "kart", "clover"),
    "cones": (380, 200, 500, 4.5, 3, 6, 0.5, "student", "apron"),
    "indoor": (130, 40, 400, 2.2, 1.5, 3, 0.125, "tenth", "sportshall"),
}  # fmt: skip
GT = Race("oval", [parked()]).car


@pytest.mark.parametrize("style", STYLES)
def test_a_style_has_its_measures_its_car_and_its_shipped_tracks(style):
    lap, shortest, longest, width, narrowest, widest, size, car, shipped = STYLES[style]
    track = generate_track(1, style=style)
    across, squeeze = track.widths.sum(axis=1), 1.5 if style == "street" else 0
    assert (track.length, track.size, track.spacing) == pytest.approx(
        (lap, size, 2 * size), rel=0.005
    )
    assert (across.min(), across.max()) == pytest.approx(
        (width - squeeze, width + squeeze), abs=0.05
    )
    assert Race(track, [parked()]).car.name == car
    assert {racesim.load_track(name).style for name in shipped.split()} == {style}
    for name, least, most in (("length", shortest, longest), ("width", narrowest, widest)):
        for value in (0.999 * least, 1.001 * most):
            with pytest.raises(InputError, match=f"from {least:,} to {most:,} m"):
                generate_track(style=style, **{name: value})


@pytest.mark.parametrize("seed", range(3))
def test_a_rally_has_three_stretches_of_asphalt(seed):
    is_asphalt = generate_track(seed, style="rally").surfaces == "asphalt"
    assert (is_asphalt & ~np.roll(is_asphalt, 1)).sum() == 3


@pytest.mark.parametrize("seed", range(6))
def test_a_circuit_has_14_meters_of_grass_between_two_stretches(seed):
    track = generate_track(seed, length=1200)
    line = track.centerline @ [1, 1j]
    along = abs(track.distances[:, None] - track.distances)
    are_two = np.minimum(along, track.length - along) > 60
    assert abs(line[:, None] - line)[are_two].min() >= 12 + 14


def test_a_convex_lap_has_less_infield():
    def fill(seed, hull):
        lap = shapely.Polygon(generate_track(seed, hull=hull).centerline)
        return lap.area / lap.convex_hull.area

    assert all(fill(seed, "convex") > fill(seed, "concave") for seed in range(3))


@pytest.mark.filterwarnings("ignore::racesim.TrackWarning")
@pytest.mark.parametrize(
    ("lap", "least", "usual", "size"),
    [
        (152, 5, 5, 1),
        (148, 6, 6, 6 / 12),
        (300, 4.8, 4.8, 4.8 / 12),
        (300, 2, 9, 2 / 5),
    ],
)
def test_a_files_size_goes_by_its_lap_and_its_widths(tmp_path, lap, least, usual, size):
    line = ring(lap / 2 / np.pi, 1).centerline
    widths = np.interp(
        np.linspace(0, 1, len(line)), [0.3, 0.45, 0.55, 0.7], [usual, least, least, usual]
    )
    rows = np.column_stack([line, widths])
    np.savetxt(tmp_path / "ring.csv", rows, delimiter=",", header="x,y,width", comments="")
    assert racesim.load_track(tmp_path / "ring.csv").size == pytest.approx(size, rel=0.02)


@pytest.mark.parametrize(
    ("track", "figures", "size"),
    [
        ("clover", {"length": 2.7, "width": 1.0}, 2.7 / 4.5),
        ("clover", {"length": 1.8, "width": 1.3}, 1.3 / 1.95),
        ("clover", {"length": 0.6, "width": 0.3}, 0.5 / 2),
        ("clover", {"length": 5.0, "width": 2.0}, 1),
    ],
)
def test_a_small_races_size_goes_by_its_largest_car(track, figures, size):
    cars = [model_of(GT, 0.1), model_of(GT, 0.1, **figures)]
    assert Race(track, [parked(), parked()], car=cars).views[0].size == pytest.approx(size)


@pytest.mark.parametrize(
    ("length", "width", "fits"), [(2.1, 1.05, True), (2.1, 1.15, False), (2.3, 1.05, False)]
)
def test_a_narrow_road_must_be_twice_a_cars_width_and_no_less_than_its_length(length, width, fits):
    hall, car = generate_track(1, style="indoor"), model_of(GT, 0.1, length=length, width=width)
    if fits:
        assert Race(hall, [parked()], car=car).car == car
    else:
        with pytest.raises(InputError, match="does not fit"):
            Race(hall, [parked()], car=car)


def test_a_gap_is_the_shorter_way_round(oval):
    assert [oval.gap(10, 50), oval.gap(50, 10), oval.gap(oval.length - 5, 5)] == pytest.approx(
        [40, -40, 10]
    )
