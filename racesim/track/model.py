"""The track itself."""

from collections.abc import Collection, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from racesim.track import geometry
from racesim.track.outline import Outline
from racesim.track.pit_lane import find_pit_lane
from racesim.track.room import BRIDGE_REACH
from racesim.track.shape import TrackShape
from racesim.track.styles import STYLES

SIDES = ("left", "right")


class Track(TrackShape):
    """A closed circuit. Get one from `generate_track` or `load_track`; it never changes."""

    def save(self, path: str | Path, *, overwrite: bool = False) -> None:
        """Write the track as .json, .csv, .svg or .png.

        Without `overwrite`, it replaces only a file that was written in the same way.
        """
        from racesim.track.formats.saving import save_track  # only now: it brings every format

        save_track(self, Path(path), overwrite)


def build_track(
    name: str, outline: Outline, recipe: Mapping[str, Any], pit_sides: Collection[str] = SIDES
) -> Track:
    """A track on an evenly sampled outline, with a pit lane if there is room for one."""
    line, widths = geometry.to_xy(outline.points), outline.widths
    ground = np.asarray(outline.surfaces), np.asarray(outline.edges)
    size, style = outline.size, outline.style
    placed = geometry.to_xy(outline.placed_cones), outline.walls
    bare = Track(name, line, widths, None, tuple(recipe.items()), *ground, size, style, *placed)
    if not (pit_sides and may_have_pits(bare)):
        return bare
    free_ground = (bare.room - widths) * [side in pit_sides for side in SIDES]
    for level in np.ravel(bare.bridges):
        apart = abs(geometry.shorter_way(bare.distances - level, bare.length))
        free_ground[apart < BRIDGE_REACH] = 0
    track = replace(bare, pit_lane=find_pit_lane(bare.curvature, free_ground, bare.spacing))
    object.__setattr__(track, "room", bare.room)  # the costliest to measure, and the same for both
    return track


def may_have_pits(track: Track) -> bool:
    # A lane would have the file's own cones or walls across it.
    is_open = track.size == 1 and not len(track.placed_cones) and not track.walls
    return is_open and (track.style is None or STYLES[track.style].has_pits)
