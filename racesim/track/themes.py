"""The names of the places that a track can lie in, and which is a track's own."""

import zlib
from collections.abc import Mapping
from typing import Any, Literal, get_args

Landscape = Literal["parkland", "desert", "alpine", "city"]  # those that a circuit picks from
ThemeName = Literal[Landscape, "town", "forest", "karting", "airfield", "hall"]
LANDSCAPES: tuple[ThemeName, ...] = get_args(Landscape)
THEME_NAMES: tuple[ThemeName, ...] = get_args(ThemeName)


def theme_for(name: str, recipe: Mapping[str, Any] = {}) -> ThemeName:
    """Unless its file or its style names one, a track's name picks it, or else its seed."""
    digest = zlib.crc32(name.encode(errors="replace"))
    return recipe.get("theme") or LANDSCAPES[digest % len(LANDSCAPES)]
