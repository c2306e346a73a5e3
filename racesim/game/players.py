"""The people who drive: their names, colors and keys."""

from collections.abc import Collection, Sequence
from typing import Annotated

from msgspec import Meta, Struct

from racesim.drivers.person import Person
from racesim.game.looks import ColorName
from racesim.support.text import tidy_name

MOST_PLAYERS, MOST_GAMEPADS, LONGEST_NAME = 2, 4, 16
KEY_FIELDS = ("accelerate", "brake", "left", "right", "handbrake", "recover", "tires", "camera")

Name = Annotated[str, Meta(max_length=LONGEST_NAME)]
Gamepad = Annotated[int, Meta(ge=0, le=MOST_GAMEPADS)]


class Profile(Struct):
    """The first player's. A key goes by its name on a US keyboard."""

    name: Name = ""
    color: ColorName = "yellow"
    gamepad: Gamepad = 1
    """In the order in which they were plugged in; 0 for none."""
    accelerate: str = "W"
    brake: str = "S"
    left: str = "A"
    right: str = "D"
    handbrake: str = "Lshift"
    recover: str = "E"
    tires: str = "T"
    camera: str = "C"


class SecondProfile(Profile):
    color: ColorName = "sky"
    gamepad: Gamepad = 2
    accelerate: str = "Up"
    brake: str = "Down"
    left: str = "Left"
    right: str = "Right"
    handbrake: str = "Rshift"
    recover: str = "Backspace"
    tires: str = "Apostrophe"
    camera: str = "Slash"


def player_names(profiles: Sequence[Profile], taken: Collection[str]) -> list[str]:
    """What to call their cars: each different from the others, and from those `taken`."""
    names: list[str] = []
    for number, profile in enumerate(profiles, start=1):
        name = tidy_name(profile.name) or (f"player {number}" if profiles[1:] else Person.name)
        names.append(f"{name} (player {number})" if name in (*taken, *names) else name)
    return names


def part_keys(profiles: Sequence[Profile]) -> list[str]:
    """Give each key one use. Returns a sentence on each change.

    A key that someone has chosen stays theirs, and whoever had it by default gets a spare one.
    """
    uses = [(profile, action) for profile in profiles for action in KEY_FIELDS]
    defaults = [getattr(type(profile)(), action) for profile, action in uses]
    keys = [getattr(profile, action).capitalize() for profile, action in uses]
    owners: dict[str, int] = {}
    changes = []
    for use in sorted(range(len(uses)), key=lambda use: keys[use] == defaults[use]):
        profile, action = uses[use]
        if (owner := owners.setdefault(keys[use], use)) != use and keys[use]:
            spare = next(
                key for key in (defaults[use], defaults[owner], *defaults) if key not in keys
            )
            player = 1 + use // len(KEY_FIELDS)
            changes.append(f"{keys[use]} has two uses, so player {player} has {spare} for {action}")
            keys[use] = spare
            setattr(profile, action, spare)
    return changes
