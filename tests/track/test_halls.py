"""A map's walls stay where its picture has them, and the center line and the road fit between."""

import os
from pathlib import Path

import numpy as np
import pytest
import shapely
from PIL import Image, ImageDraw

import racesim
from tests.support import halls, oracles
from tests.support.surveys import FREE, RESOLUTION, UNSEEN

HALLWAY = ((0, 0, 14, 8), halls.WALL), ((0.1, 0.1, 13.9, 7.9), FREE), ((2.1, 2.1, 11.9, 5.9), 0)


@pytest.fixture
def draw(tmp_path):
    """Loads boxes that are given in meters, on a picture of 14 m by 8 m with a margin round it."""

    def draw(*boxes, margin=0, land=UNSEEN, bands="L", keys=""):
        size = [round((each + 2 * margin) / RESOLUTION) for each in (14, 8)]
        picture = Image.new("L", size, land).convert(bands)
        for box, shade in boxes:
            pixels = (np.add(box, margin) / RESOLUTION).round() - [0, 0, 1, 1]
            ImageDraw.Draw(picture).rectangle(pixels.tolist(), shade)
        picture.transpose(Image.Transpose.FLIP_TOP_BOTTOM).save(tmp_path / "hall.png")
        text = f"image: hall.png\nresolution: {RESOLUTION}\norigin: [-{margin}, -{margin}, 0]\n"
        (tmp_path / "hall.yaml").write_text(text + keys, "utf-8")
        return racesim.load_track(tmp_path / "hall.yaml")

    return draw


def test_made_up_halls_are_read_as_they_are_and_lapped(tmp_path):
    shares = []
    for seed in range(5):
        hall = halls.made_up_hall(seed, tmp_path)
        track = racesim.load_track(hall.path)
        true_beams, broken = halls.judged(track, hall.path, tmp_path)
        assert halls.follows_its_lanes(track, hall), seed
        assert not broken, seed
        shares.append(true_beams)
    assert np.mean(shares) >= 0.95  # of all their beams, some of which end at a speck


@pytest.mark.skipif(not os.environ.get("RACESIM_CIRCUITS"), reason="no real circuits")
@pytest.mark.parametrize("name", ["berlin", "torino"])
def test_a_real_hall_is_read_as_it_is_and_lapped(tmp_path, name):
    path = Path(os.environ["RACESIM_CIRCUITS"], "halls", f"{name}.yaml")
    true_beams, broken = halls.judged(racesim.load_track(path), path, tmp_path)
    assert true_beams >= 0.95
    assert not broken


@pytest.mark.parametrize(("bottom", "way"), [(0.75, (1.1, 2.1)), (1.1, (0.1, 1.1))])
def test_a_box_stands_free_and_the_road_takes_its_wider_side(draw, bottom, way):
    box = (7, bottom, 7.35, bottom + 0.35)
    track = draw(*HALLWAY, (box, halls.WALL))
    apart = [shapely.box(*box).hausdorff_distance(shapely.Polygon(each)) for each in track.walls]
    assert min(apart) < RESOLUTION
    passing = halls.road_of(track).intersection(shapely.LineString([(7.2, 0), (7.2, 3)]))
    assert passing.bounds[1::2] == pytest.approx(way, abs=RESOLUTION)


def test_a_road_too_narrow_beside_a_box_is_told_where(draw):
    with pytest.raises(
        racesim.InputError, match=r"no way round: the road ends at x [67]\.\d, y [012]\.\d"
    ):
        draw(*HALLWAY, ((6.9, 0.6, 7.1, 1.7), halls.WALL))


def test_a_doorway_to_open_land_may_be_wider_than_the_way_past_a_box(draw):
    door, box = ((4, 0, 5.2, 0.1), FREE), ((9, 0.9, 9.4, 2.1), halls.WALL)
    track = draw(*HALLWAY, door, box, margin=3, land=FREE)
    assert shapely.box(0, 0, 14, 8).contains(shapely.LinearRing(track.centerline))


def test_a_doorway_between_two_lanes_is_no_part_of_either(draw):
    spine = ((2, 3.95, 12, 4.05), halls.WALL), ((6, 3.9, 6.5, 4.1), FREE)
    track = draw(((0, 2, 14, 6), FREE), *spine)
    assert halls.is_sound(track)
    assert track.length > 25


def test_a_hall_with_room_for_a_kart_is_still_for_models(draw):
    track = draw(((0, 0, 14, 8), FREE), ((3.9, 3.9, 10.1, 4.1), halls.WALL), margin=1)
    assert racesim.Race(track, ["ace"]).car.name == "tenth"


def test_walls_may_lie_along_the_pictures_edge(draw):
    assert draw(*HALLWAY).length == pytest.approx(draw(*HALLWAY, margin=2).length, rel=1e-3)


@pytest.mark.parametrize("alpha", [0, 128])
def test_transparent_ground_is_unknown_in_the_scale_mode(draw, alpha):
    floor, infield = ((0, 0, 14, 8), (FREE, 255)), ((2, 2, 12, 6), (FREE, alpha))
    track = draw(floor, infield, margin=1, bands="LA", keys="mode: scale")
    assert np.median(track.widths.sum(axis=1)) == pytest.approx(2, abs=RESOLUTION)


def test_ace_laps_folded_hairpins_in_lanes_one_meter_wide(draw):
    infield = (1, 1, 6, 1.2), (1, 1, 1.2, 3.6), (1, 3.4, 6, 3.6)
    walls = [(box, halls.WALL) for box in (*infield, (2.2, 2.2, 7, 2.4))]
    car = oracles.solo(draw(((0, 0, 7, 4.6), FREE), *walls, margin=1), "ace", laps=3)
    assert (car.status, car.contacts, car.off_track_s) == ("finished", 0, 0)
