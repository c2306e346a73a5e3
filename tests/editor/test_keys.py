"""The keys of docs/editor.md, pressed in the window, and the tracks that they make."""

import numpy as np
import pygame
import pytest

import racesim
from racesim.cli import main
from tests.support.keys import pick, press, scripted


def edited(home, *steps, track="oval"):
    """The track as it is saved after each run of keys."""
    tracks = []

    def script():
        yield
        for keys in steps:
            for key in keys:
                press(ord(key))
            press(pygame.K_s)
            if not tracks:
                yield from pick("Save")
            for _ in range(2):
                yield
            (path,) = (home / "tracks").glob("*.json")
            tracks.append(racesim.load_track(path))

    with scripted(script):
        assert main(["edit", track]) == 0
    return tracks


def width(track):
    return track.widths.sum(axis=1).mean()


@pytest.mark.parametrize(("track", "usual", "step"), [("oval", 16, 1), ("clover", 8, 0.5)])
def test_b_and_n_change_the_width_by_a_meter_times_the_size_and_z_and_y_undo_and_redo(
    home, track, usual, step
):
    widths = map(width, edited(home, "bbn", "zy", track=track))
    assert [*widths] == pytest.approx([usual + step] * 2, abs=0.01)


def test_u_and_j_go_through_the_surfaces_and_edges_and_v_reverses(home):
    tracks = edited(home, "uj", "ujv")
    assert [
        ({*each.surfaces}, {*each.edges}, np.sign(each.curvature.sum())) for each in tracks
    ] == [
        ({"dirt"}, {"wall"}, 1),
        ({"snow"}, {"cones"}, -1),
    ]


def test_k_shrinks_the_whole_track_in_four_steps_and_then_back(home, oval):
    tracks, sizes = edited(home, *"kkkkk"), np.array([1 / 2, 1 / 4, 1 / 8, 1 / 10, 1])
    assert [each.length for each in tracks] == pytest.approx(oval.length * sizes, rel=0.01)
    assert [*map(width, tracks)] == pytest.approx(16 * sizes, rel=0.01)
