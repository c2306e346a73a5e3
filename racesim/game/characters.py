"""The rivals' call signs, and the character that goes with each."""

import zlib
from typing import Literal, NamedTuple

CALL_SIGNS = (
    "Comet", "Viper", "Kestrel", "Dynamo", "Mistral", "Cobalt", "Rattler", "Zenith",
    "Ember", "Sprocket", "Halcyon", "Tempest", "Flint", "Nimbus", "Jackal", "Quasar",
    "Torque", "Mantis", "Sirocco", "Bramble", "Vortex", "Magpie", "Ricochet", "Anvil",
    "Badger", "Cinder", "Dagger", "Echo", "Fathom", "Gale", "Hornet", "Indigo",
    "Javelin", "Krypton", "Lynx", "Meteor", "Nettle", "Onyx", "Piston", "Quill",
    "Rook", "Saber",
)  # fmt: skip
PLAYER_CALL_SIGNS = ("Rookie", "Apex", "Turbo", "Rocket", "Ghost", "Bolt", "Nitro", "Dart")

Temper = Literal["calm", "keen", "fiery"]
Strength = Literal["corners", "all round", "straights"]
TEMPERS: dict[Temper, int] = {"calm": -1, "keen": 0, "fiery": 1}  # as in `BuiltIn`
STRENGTHS: dict[Strength, int] = {"corners": -1, "all round": 0, "straights": 1}


class Character(NamedTuple):
    temper: Temper
    strength: Strength

    def __str__(self) -> str:
        where = {"corners": "in corners", "straights": "on straights"}.get(self.strength)
        return f"{self.temper}, quick {where}" if where else f"{self.temper} all-rounder"


def character_of(name: str) -> Character:
    """The same in every race, so that a player gets to know it."""
    strength, temper = divmod(zlib.crc32(name.encode(errors="replace")), len(TEMPERS))
    return Character([*TEMPERS][temper], [*STRENGTHS][strength % len(STRENGTHS)])
