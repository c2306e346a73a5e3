"""The kinds of racing, and what may be asked of the generator. `--help` imports this."""

from typing import Annotated, Literal, NamedTuple

from msgspec import Meta

from racesim.support.errors import InputError, require_within
from racesim.support.text import nearest

Hull = Literal["concave", "convex"]
StyleName = Literal["circuit", "street", "rally", "kart", "cones", "indoor"]
SEEDS = (0, 2**63 - 1)


class Style(NamedTuple):
    about: str  # for the menu
    place_names: tuple[str, ...]  # one of which ends the name that the game gives a track
    car: str
    length: float  # m of a lap, if not given
    lengths: tuple[float, float]
    width: float  # m of road, if not given
    widths: tuple[float, float]
    size: float = 1.0  # as `Track.size`; a power of two loses no digit in scaling
    has_pits: bool = False


STYLES: dict[StyleName, Style] = {
    "circuit": Style(
        "GT cars on wide asphalt",
        ("Circuit", "Park", "Ring", "Raceway", "Run", "Loop", "Heights"),
        "gt", 3000.0, (1000, 10_000), 12.0, (8, 20), has_pits=True,
    ),
    "street": Style(
        "Touring cars between walls, round right-angle corners",
        ("Streets", "Old Town", "Boulevard", "Quays"),
        "touring", 2000.0, (1500, 4000), 11.0, (9, 15), has_pits=True,
    ),
    "rally": Style(
        "Four-wheel drive on dirt or snow. With Drift handling, it slides",
        ("Stage", "Trail", "Pass", "Woods"),
        "rally", 2000.0, (1000, 6000), 8.0, (6, 11),
    ),
    "kart": Style(
        "Karts on a short, tight lap with tire walls",
        ("Kartway", "Kart Club", "Kartodrome"),
        "kart", 900.0, (600, 1500), 8.0, (6, 10), size=0.5,
    ),
    "cones": Style(
        "Formula Student cars. Each cone that you hit costs 2 s",
        ("Airfield", "Autocross", "Apron"),
        "student", 380.0, (200, 500), 4.5, (3, 6), size=0.5,
    ),
    "indoor": Style(
        "1:10 models in a hall",
        ("Hall", "Gym", "Arena"),
        "tenth", 130.0, (40, 400), 2.2, (1.5, 3), size=0.125,
    ),
}  # fmt: skip
CIRCUIT = STYLES["circuit"]

Seed = Annotated[int, Meta(ge=SEEDS[0], le=SEEDS[1])]


def style_named(name: StyleName) -> Style:
    if not (isinstance(name, str) and name in STYLES):
        raise InputError(f"there is no style {name!r}{nearest(name, STYLES)}")
    return STYLES[name]


def measures_of(name: StyleName, length: float | None, width: float | None) -> tuple[float, float]:
    """The lap's length and the road's width: as given, if the style allows that, or its own."""
    style = style_named(name)
    length = style.length if length is None else length
    width = style.width if width is None else width
    place = "" if style is CIRCUIT else f" in the {name} style"
    require_within(f"the length{place}", length, style.lengths, " m")
    require_within(f"the width{place}", width, style.widths, " m")
    return float(length), float(width)
