"""The cups, in the order in which they open."""

from typing import NamedTuple

from racesim.game.championship.calendar import TIRE_WEAR, Round
from racesim.game.looks import PrizeName
from racesim.options import Difficulty, Physics, Weather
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
    difficulty: Difficulty
    prize: PrizeName
    """The paint that a podium opens."""
    rounds: list[Round]
    physics: Physics = "kinematic"


def _rounds(
    style: StyleName, first_seed: int, *races: tuple[float, int], rain: int = 0, showers: int = 0
) -> list[Round]:
    """From each race's length of a lap and its laps, and the numbers of those that are not dry."""
    rounds, wet = [], dict[int, Weather]({rain: "rain", showers: "changing"})
    for number, (length, laps) in enumerate(races, start=1):
        seed, weather = first_seed + number - 1, wet.get(number, "dry")
        theme = TRAITS[style].ground_for(seed)[1] or LANDSCAPES[seed % len(LANDSCAPES)]
        wear = TIRE_WEAR if weather == "changing" else 0.0
        rounds.append(Round(seed, None, length, theme, laps, weather, wear, style=style))
    return rounds


CUPS = (
    Cup("Kart Cup", "Where every driver starts", "kart", "easy", "teal",
        _rounds("kart", 101, (600, 2), (700, 2), (800, 3), (900, 3), (900, 3), rain=4)),
    Cup("Model Cup", "1:10 cars in a hall. From here on, the braking is yours",
        "tenth", "medium", "lime",
        _rounds("indoor", 201, (130, 5), (130, 6), (160, 5), (160, 6), (200, 5))),
    Cup("Cone Cup", "Each cone costs two seconds", "student", "medium", "rose",
        _rounds("cones", 301, (380, 4), (380, 4), (440, 4), (440, 4), (500, 4), rain=3)),
    Cup("Street Cup", "Touring cars between the walls", "touring", "medium", "navy",
        _rounds("street", 401, (1500, 2), (1500, 2), (1600, 2), (1800, 2), rain=3)),
    Cup("Rally Cup", "Dirt and snow: brake far sooner", "rally", "medium", "olive",
        _rounds("rally", 501, (1400, 2), (1600, 2), (1600, 2), (2000, 2))),
    Cup("Drift Cup", "Now the cars slide, so the braking aid is back", "rally", "easy", "copper",
        _rounds("rally", 601, (1200, 2), (1200, 2), (1400, 2), (1600, 2)), "dynamic"),
    Cup("GT Cup", "Full circuits, with pit stops if the rain comes", "gt", "medium", "silver",
        _rounds("circuit", 701, (2000, 2), (2200, 2), (2000, 3), (2000, 3), rain=3, showers=4)),
    Cup("Formula Cup", "The quickest cars of all", "formula", "medium", "gold",
        _rounds("circuit", 801, (2400, 2), (2600, 2), (2400, 3), (3000, 3), rain=2, showers=3)),
)  # fmt: skip
