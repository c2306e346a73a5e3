"""What the menu offers."""

from collections.abc import Sequence
from typing import Any, NamedTuple, get_args

from racesim.drivers.brains.brain import Kind
from racesim.game.request import Difficulty
from racesim.game.settings import Choices, Player, Rivals
from racesim.rules.grid import MOST_CARS, MOST_TRAFFIC
from racesim.sim.car import SHIPPED_CARS
from racesim.sim.state import Physics
from racesim.support.files import bundled, shipped_files
from racesim.track.options import RANDOM_SEEDS

SWITCH = (False, True)
MODES = ("race", "watch", "time trial", "train")
RACES, LAPPING = MODES[:2], MODES[:3]
LAP_COUNTS = (1, 2, 3, 4, 5, 8, 10, 15, 20, 30, 50, 100)


class Row(NamedTuple):
    """One field of an object, and the values that it can step through."""

    owner: Choices | Player
    key: str
    values: Sequence[Any]
    hint: str
    modes: Sequence[str] = MODES

    @property
    def label(self) -> str:
        return self.key.replace("_", " ").capitalize()

    @property
    def value(self) -> Any:
        return getattr(self.owner, self.key)

    @property
    def reading(self) -> str:
        if self.values is SWITCH:
            return "On" if self.value else "Off"
        text = str(self.value).replace("\\", "/").rpartition("/")[2] or "generated"
        return "GT" if text == "gt" else text[0].upper() + text[1:]

    def step(self, steps: int) -> None:
        place = self.values.index(self.value) if self.value in self.values else 0
        setattr(self.owner, self.key, self.values[(place + steps) % len(self.values)])


def race_rows(choices: Choices, own_track: str | None) -> list[Row]:
    """A user's own track, car and number of laps stay on offer among the usual ones."""
    tracks = ["", *shipped_files(bundled("tracks")), choices.track, own_track or ""]
    cars = [*shipped_files(SHIPPED_CARS), choices.car]
    rows = (
        ("mode", MODES, "Race, watch the bots, chase your own ghost, or evolve a driver"),
        (
            "track",
            [*dict.fromkeys(tracks)],
            "A circuit generated from a seed, or one by name",
            LAPPING,
        ),
        ("seed", range(RANDOM_SEEDS), "Type a number, or press N for a new one"),
        ("laps", sorted({*LAP_COUNTS, choices.laps}), "The length of the race", LAPPING),
        ("cars", range(1, MOST_CARS + 1), "How many race, with you", RACES),
        ("drivers", get_args(Rivals), "Who drives the other cars; ace is the quickest", RACES),
        ("difficulty", get_args(Difficulty), "How much grip the bots leave unused", MODES[:1]),
        ("car", [*dict.fromkeys(cars)], "Touring has the least grip, and formula the most"),
        ("physics", get_args(Physics), "Under dynamic physics, cars slide and spin"),
        ("contact", SWITCH, "Without it, cars pass through each other", RACES),
        ("traffic", range(MOST_TRAFFIC + 1), "Slow cars that are not in the race", LAPPING),
        ("brain", get_args(Kind), "A small network, or the sensor driver's few factors", MODES[3:]),
    )
    return [Row(choices, *row) for row in rows]


def player_rows(player: Player) -> list[Row]:
    hints = {
        "steering_aid": "Eases your car away from the edge of the road",
        "braking_aid": "Slows your car for corners; you can be quicker without",
        "stability_aid": "Anti-lock brakes, traction control and countersteer for dynamic physics",
        "racing_line": "Shows the way round, in red where you need to brake",
        "sound": "X switches it during a race",
        "fullscreen": "F11 switches it at any time",
    }
    return [Row(player, key, SWITCH, hint) for key, hint in hints.items()]
