"""The names of the landscapes that a track can lie in, and which is a track's own."""

import zlib
from collections.abc import Mapping
from typing import Any, Literal, get_args

ThemeName = Literal["parkland", "desert", "alpine", "city"]
THEME_NAMES: tuple[ThemeName, ...] = get_args(ThemeName)


def theme_for(name: str, recipe: Mapping[str, Any] = {}) -> ThemeName:
    """Unless its file names one, a track's name picks it, and so does a generated one's seed."""
    digest = zlib.crc32(name.encode(errors="replace"))
    return recipe.get("theme") or THEME_NAMES[digest % len(THEME_NAMES)]
