"""The cups, in the order in which they open."""

from typing import NamedTuple

from racesim.game.championship.calendar import TIRE_WEAR, Round
from racesim.game.looks import PrizeName
from racesim.options import Physics, Weather
from racesim.track.generate.traits import TRAITS
from racesim.track.options import TrackOptions
from racesim.track.styles import StyleName
from racesim.track.themes import LANDSCAPES

LESSON = TrackOptions(seed=100, style="kart", length=800)


class Cup(NamedTuple):
    name: str
    """A career's file goes by it."""
    about: str
    car: str
    floor: int
    """The lowest level at which it is raced."""
    prize: PrizeName
    """The paint that a podium opens."""
    rounds: list[Round]
    physics: Physics = "kinematic"


def _rounds(
    style: StyleName, *races: tuple[int, float, int], rain: int = 0, showers: int = 0
) -> list[Round]:
    """From each race's seed, length of a lap and laps, and the numbers of those that are wet."""
    rounds, wet = [], dict[int, Weather]({rain: "rain", showers: "changing"})
    for number, (seed, length, laps) in enumerate(races, start=1):
        weather = wet.get(number, "dry")
        theme = TRAITS[style].ground_for(seed)[1] or LANDSCAPES[seed % len(LANDSCAPES)]
        wear, is_timed = TIRE_WEAR if weather == "changing" else 0.0, style == "cones"
        rounds.append(Round(seed, None, length, theme, laps, weather, wear, "", style, is_timed))
    return rounds


# Each seed leaves room before the line for a grid of eleven cars, clear of any hairpin.
CUPS = (
    Cup("Kart Cup", "Where every driver starts", "kart", 8, "teal", _rounds(
        "kart", (102, 600, 2), (104, 700, 2), (105, 800, 3), (106, 900, 3), (107, 900, 3), rain=4)),
    Cup("Street Cup", "Touring cars between the walls", "touring", 14, "navy", _rounds(
        "street", (401, 1500, 2), (402, 1500, 2), (403, 1600, 2), (404, 1800, 2), rain=3)),
    Cup("Cone Cup", "Timed runs, one car at a time", "student", 20, "rose", _rounds(
        "cones", (309, 380, 3), (310, 380, 3), (326, 440, 3), (346, 440, 3), (357, 500, 3),
        rain=3)),
    Cup("Rally Cup", "Dirt and snow: brake far sooner", "rally", 26, "olive", _rounds(
        "rally", (501, 1400, 2), (502, 1600, 2), (503, 1600, 2), (504, 2000, 2))),
    Cup("Drift Cup", "Now the cars slide", "rally", 32, "copper", _rounds(
        "rally", (601, 1200, 2), (602, 1200, 2), (603, 1400, 2), (604, 1600, 2)), "dynamic"),
    Cup("Model Cup", "1:10 cars in a hall, where all happens quickly", "tenth", 38, "lime", _rounds(
        "indoor", (201, 130, 5), (202, 130, 6), (203, 160, 5), (204, 160, 6), (205, 200, 5))),
    Cup("GT Cup", "Full circuits, with pit stops if the rain comes", "gt", 44, "silver", _rounds(
        "circuit", (701, 2000, 2), (702, 2200, 2), (703, 2000, 3), (704, 2000, 3),
        rain=3, showers=4)),
    Cup("Formula Cup", "The quickest cars of all", "formula", 50, "gold", _rounds(
        "circuit", (801, 2400, 2), (802, 2600, 2), (803, 2400, 3), (804, 3000, 3),
        rain=2, showers=3)),
)  # fmt: skip
