"""Who takes part in a season."""

from collections.abc import Sequence

import msgspec
import numpy as np

from racesim.drivers.built_in.catalog import DEFAULT_FIELD, RACERS
from racesim.drivers.person import Person
from racesim.game.characters import CALL_SIGNS
from racesim.game.looks import Livery, hand_out_liveries
from racesim.game.players import Profile, player_names
from racesim.support.text import tidy_name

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


def make_roster(
    seed: int, profiles: Sequence[Profile], rival_kinds: Sequence[str] = DEFAULT_FIELD
) -> list[Competitor]:
    """The rivals, the slowest kind first, and then the players."""
    rng, rivals = np.random.default_rng([seed, 1]), len(rival_kinds)
    taken = {tidy_name(each.name) for each in profiles}
    names = [each for each in rng.permutation(CALL_SIGNS).tolist() if each not in taken][:rivals]
    numbers = rng.permutation(RIVAL_NUMBERS)[:rivals].tolist()
    names += player_names(profiles, names)
    numbers += range(1, len(profiles) + 1)
    kinds = [*rival_kinds, *[Person.name] * len(profiles)]
    wishes = dict(enumerate((each.color for each in profiles), start=rivals))
    colors = [each.color for each in hand_out_liveries(len(names), wishes)]
    return list(map(Competitor, names, kinds, map(Livery, colors, numbers)))
