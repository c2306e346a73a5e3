"""The options of a race, declared once. Flags, settings, menu rows and results all follow from it.

It imports nothing slow, since `--help` needs it.
"""

from functools import cache
from typing import Annotated, Any, Literal, NamedTuple, Self

import msgspec
from msgspec import Meta, Struct
from msgspec.inspect import BoolType, FloatType, IntType, LiteralType, Metadata, Type, UnionType

from racesim.support.errors import InputError, require_within, whole_within
from racesim.support.text import nearest

Physics = Literal["kinematic", "dynamic"]
Weather = Literal["dry", "rain", "changing"]
LevelName = Literal["easy", "medium", "hard", "expert"]
LEVELS = (0, 100)
Level = Annotated[float, Meta(ge=LEVELS[0], le=LEVELS[1])]
Difficulty = Literal["matched", LevelName] | Level

LAPS = (1, 10_000)
TANKS = (0.5, 1000)  # l
MOST_TRAFFIC, MOST_OBSTACLES = 20, 40
CAR = "gt, touring, formula, rally, kart, student, tenth, f1tenth, trb1, or a TOML file"


def about(
    description: str, least: float | None = None, most: float | None = None, **extra: Any
) -> Meta:
    """`extra` has any of the last fields of `Option`."""
    return Meta(description=description, ge=least, le=most, extra=extra)


FUEL = about(
    "The tank's size in liters. A kilometer takes about half a liter, so a small one needs stops",
    steps=(0, 3, 5, 8, 12, 20, 40),
    zero="Full tank",
    unit=" l",
)
DELAY = about(
    "Seconds before the controls of a bot or a person reach the car. Built-in drivers have none",
    0,
    1,
    steps=(0, 0.04, 0.1, 0.2, 0.3),
    zero="None",
    unit=" s",
)


class RaceOptions(Struct, frozen=True, kw_only=True):
    """Each is a keyword of `Race`, a flag, a key under [race] in the settings, and a menu row."""

    laps: Annotated[
        int,
        about("The length of the race", *LAPS, steps=(1, 2, 3, 4, 5, 8, 10, 15, 20, 30, 50, 100)),
    ] = 3
    car: Annotated[
        list[str] | None,
        about(
            f"{CAR}. Several cycle through the field. If not given, the track's own, "
            "or trb1 in a race with an scr driver"
        ),
    ] = None
    weather: Annotated[Weather, about("In changing weather, rain comes and goes by the seed")] = (
        "dry"
    )
    tire_wear: Annotated[
        float,
        about("At 1, a set of tires lasts about 60 km", 0, 100, steps=(0, 1, 2, 4, 8), zero="Off"),
    ] = 0.0
    fuel: Annotated[Annotated[float, Meta(ge=TANKS[0], le=TANKS[1])] | None, FUEL] = None
    physics: Annotated[Physics, about("Kinematic cars grip. Dynamic ones slide and spin")] = (
        "kinematic"
    )
    traffic: Annotated[int, about("Slow cars that are not in the race", 0, MOST_TRAFFIC)] = 0
    obstacles: Annotated[
        int, about("Still boxes on the road, placed by the seed", 0, MOST_OBSTACLES)
    ] = 0
    delay: Annotated[float, DELAY] = 0.0
    stewards: Annotated[bool, about("Penalties for collisions, shortcuts and other fouls")] = True
    contact: Annotated[bool, about("Without it, cars pass through each other")] = True
    slipstream: Annotated[bool, about("A car has less drag in the air behind another")] = True
    balance: Annotated[
        bool | None,
        about(
            "Even out lap times with ballast and restrictors. If not given, only the default field"
        ),
    ] = None

    def __post_init__(self) -> None:
        for name, option in options_of(type(self)).items():
            msgspec.structs.force_setattr(self, name, option.checked(getattr(self, name)))

    @classmethod
    def all_off(cls) -> Self:
        usual = cls().keywords
        return cls(**{name: each.off(usual[name]) for name, each in options_of(cls).items()})

    def changed(self, **keywords: Any) -> Self:
        if unknown := [name for name in keywords if name not in self.__struct_fields__]:
            hint = nearest(unknown[0], self.__struct_fields__)
            raise TypeError(f"there is no option {unknown[0]!r}{hint}")
        return type(self)(**self.keywords | keywords)

    @property
    def keywords(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in RaceOptions.__struct_fields__}


class Option(NamedTuple):
    name: str
    kind: Type
    may_be_none: bool
    description: str
    steps: tuple[float, ...] = ()
    """Those that the menu offers of a number. Without any, it has every whole one."""
    zero: str = ""
    """What the menu calls 0."""
    unit: str = ""

    def off(self, default: Any) -> Any:
        """Words, and a number that cannot be 0, have no such value and stay at their default."""
        match self.kind:
            case _ if self.may_be_none:
                return None
            case BoolType():
                return False
            case IntType(ge=0) | FloatType(ge=0):
                return 0
        return default

    def checked(self, value: Any) -> Any:
        """As a plain Python value, or a refusal."""
        noun = "the " + self.name.replace("_", " ").replace("laps", "number of laps")
        match self.kind:
            case _ if value is None and self.may_be_none:
                return None
            case BoolType() if isinstance(value, str):
                raise InputError(f"{self.name} must be True or False, not {value!r}")
            case BoolType():
                return bool(value)
            case IntType(ge=int(least), le=int(most)):
                return whole_within(noun, value, (least, most))
            case FloatType(ge=low, le=high) if low is not None and high is not None:
                require_within(noun, value, (low, high), self.unit)
                return float(value)
            case LiteralType(values=words) if value not in words:
                raise InputError(f"{noun} must be {' or '.join(map(str, words))}, not {value!r}")
        return value


@cache
def options_of(struct: type[RaceOptions]) -> dict[str, Option]:
    options = {}
    for field in msgspec.structs.fields(struct):
        if isinstance(info := msgspec.inspect.type_info(field.type), Metadata):
            kinds = info.type.types if isinstance(info.type, UnionType) else (info.type,)
            text = (info.extra_json_schema or {})["description"]
            options[field.name] = Option(
                field.name, kinds[0], len(kinds) > 1, text, **info.extra or {}
            )
    return options
