"""A track in its theme's colors, as polygons for a browser to fill."""

from collections.abc import Iterator
from itertools import groupby

from racesim.track.geometry import Floats, to_xy
from racesim.track.layers import Layers
from racesim.track.model import Track
from racesim.ui.draw.palette import Color
from racesim.ui.world.themes import Theme


def css(color: Color) -> str:
    return "#{:02x}{:02x}{:02x}".format(*color)


def layers_of(track: Track, theme: Theme) -> Iterator[tuple[str, list[Floats]]]:
    """From the bottom up: a color, and its polygons."""
    colors = theme.colors()
    for kind, parts in groupby(Layers(track).from_the_bottom_up(), lambda part: part.kind):
        if kind in colors:
            yield css(colors[kind]), [to_xy(part.outline) for part in parts]
