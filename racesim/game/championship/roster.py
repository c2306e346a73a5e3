"""Who takes part in a season."""

from collections.abc import Sequence

import msgspec
import numpy as np

from racesim.drivers.catalog import DEFAULT_FIELD, RACERS
from racesim.drivers.person import Person
from racesim.game.looks import Livery, hand_out_liveries
from racesim.game.players import Profile, player_names

CALL_SIGNS = (
    "Comet", "Viper", "Kestrel", "Dynamo", "Mistral", "Cobalt", "Rattler", "Zenith",
    "Ember", "Sprocket", "Halcyon", "Tempest", "Flint", "Nimbus", "Jackal", "Quasar",
    "Torque", "Mantis", "Sirocco", "Bramble", "Vortex", "Magpie", "Ricochet", "Anvil",
)  # fmt: skip
PLAYER_CALL_SIGNS = ("Rookie", "Apex", "Turbo", "Rocket", "Ghost", "Bolt", "Nitro", "Dart")
RIVAL_NUMBERS = range(3, 100)  # the players have those before


class Competitor(msgspec.Struct, frozen=True):
    name: str
    driver: str
    livery: Livery

    def __post_init__(self) -> None:
        if not (self.is_player or self.driver in RACERS):
            raise ValueError(f"there is no driver {self.driver!r}")

    @property
    def is_player(self) -> bool:
        return self.driver == Person.name


def make_roster(seed: int, profiles: Sequence[Profile]) -> list[Competitor]:
    """The rivals, the slowest kind first, and then the players."""
    rng = np.random.default_rng([seed, 1])
    rivals = len(DEFAULT_FIELD)
    names = rng.choice(CALL_SIGNS, rivals, replace=False).tolist()
    numbers = rng.choice(RIVAL_NUMBERS, rivals, replace=False).tolist()
    names += player_names(profiles, names)
    numbers += range(1, len(profiles) + 1)
    kinds = [*DEFAULT_FIELD, *[Person.name] * len(profiles)]
    wishes = dict(enumerate((each.color for each in profiles), start=rivals))
    colors = [each.color for each in hand_out_liveries(len(names), wishes)]
    return list(map(Competitor, names, kinds, map(Livery, colors, numbers)))
