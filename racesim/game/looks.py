"""How a race is to look. Its results carry this among their options, so that a replay matches."""

from collections.abc import Mapping
from itertools import count
from typing import Annotated, Literal, Self, get_args

import msgspec
from msgspec import Meta

from racesim.race.results import Results
from racesim.track.themes import ThemeName, theme_for

ColorName = Literal[
    "red", "blue", "yellow", "white", "orange", "purple",
    "sky", "pink", "mint", "green", "maroon", "black",
]  # fmt: skip
COLOR_NAMES: tuple[ColorName, ...] = get_args(ColorName)


class Livery(msgspec.Struct, frozen=True, array_like=True):
    color: Annotated[int, Meta(ge=0, le=99)]
    """Those with names come first."""
    number: Annotated[int, Meta(ge=1, le=99)]


class Looks(msgspec.Struct, frozen=True, omit_defaults=True):
    theme: ThemeName | None = None
    liveries: tuple[Livery, ...] = ()
    """In grid order."""

    @classmethod
    def of(cls, results: Results) -> Self:
        """Missing or invalid looks get defaults: they are no reason to refuse a replay."""
        try:
            given = msgspec.convert(results.options, cls)
        except msgspec.ValidationError:
            given = cls()
        cars = len(results.cars)
        liveries = given.liveries if len(given.liveries) == cars else hand_out_liveries(cars)
        return cls(given.theme or theme_for(str(results.track["name"])), liveries)


def hand_out_liveries(cars: int, wishes: Mapping[int, ColorName] = {}) -> tuple[Livery, ...]:
    """No two are the same. `wishes` are by place on the grid, and the earlier one wins."""
    wished = {COLOR_NAMES.index(color): car for car, color in reversed(list(wishes.items()))}
    granted = {car: color for color, car in wished.items()}
    spare = (color for color in count() if color not in wished)
    colors = [granted[car] if car in granted else next(spare) for car in range(cars)]
    return tuple(Livery(color, number) for number, color in enumerate(colors, start=1))
