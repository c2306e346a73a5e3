"""How a race is to look. Its results carry this among their options, so that a replay matches."""

from collections.abc import Mapping, Sequence
from itertools import count, zip_longest
from typing import Annotated, Literal, Self, get_args

import msgspec
from msgspec import Meta

from racesim.race.results import Results
from racesim.support.text import tidy_name
from racesim.track.themes import ThemeName, theme_for

ColorName = Literal[
    "red", "blue", "yellow", "white", "orange", "purple",
    "sky", "pink", "mint", "green", "maroon", "black",
]  # fmt: skip
COLOR_NAMES: tuple[ColorName, ...] = get_args(ColorName)
PrizeName = Literal["teal", "lime", "rose", "navy", "olive", "copper", "silver", "gold"]
FIRST_PRIZE = 90  # as a livery's color
PRIZE_COLORS = {name: FIRST_PRIZE + index for index, name in enumerate(get_args(PrizeName))}


class Livery(msgspec.Struct, frozen=True, array_like=True):
    color: Annotated[int, Meta(ge=0, le=99)]
    """Those with names come first, and the prizes of a career last."""
    number: Annotated[int, Meta(ge=1, le=99)]


class Looks(msgspec.Struct, frozen=True, omit_defaults=True):
    theme: ThemeName | None = None
    liveries: tuple[Livery, ...] = ()
    """In grid order."""
    call_signs: tuple[str, ...] = ()
    """What the window calls the first cars of the grid. An empty one leaves a car its name."""

    @classmethod
    def of(cls, results: Results) -> Self:
        """Missing or invalid looks get defaults: they are no reason to refuse a replay."""
        try:
            given = msgspec.convert(results.options, cls)
        except msgspec.ValidationError:
            given = cls()
        cars = len(results.cars)
        liveries = given.liveries if len(given.liveries) == cars else hand_out_liveries(cars)
        call_signs = tuple(map(tidy_name, given.call_signs))
        names = [*filter(None, call_signs), *(car.name for car in results.cars)]
        are_sound = len(call_signs) <= cars and len({*names}) == len(names)
        theme = given.theme or theme_for(str(results.track["name"]))
        return cls(theme, liveries, call_signs if are_sound else ())

    def shown_names(self, names: Sequence[str]) -> tuple[str, ...]:
        """From those in the results, in grid order."""
        return tuple(sign or name for sign, name in zip_longest(self.call_signs, names))

    def in_order(self, cars: Sequence[int]) -> "Looks":
        """For another grid of the same cars."""
        signs = dict(enumerate(self.call_signs))
        liveries = tuple(self.liveries[car] for car in cars)
        call_signs = tuple(signs.get(car, "") for car in cars) if signs else ()
        return Looks(self.theme, liveries, call_signs)


def hand_out_liveries(cars: int, wishes: Mapping[int, ColorName] = {}) -> tuple[Livery, ...]:
    """No two are the same. `wishes` are by place on the grid, and the earlier one wins."""
    wished = {COLOR_NAMES.index(color): car for car, color in reversed(list(wishes.items()))}
    granted = {car: color for color, car in wished.items()}
    spare = (color for color in count() if color not in wished)
    colors = [granted[car] if car in granted else next(spare) for car in range(cars)]
    return tuple(Livery(color, number) for number, color in enumerate(colors, start=1))
