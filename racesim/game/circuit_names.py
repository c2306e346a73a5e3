"""What the game calls a generated track. Files and results call it by its seed."""

import re
import zlib

from racesim.track.styles import STYLES

FIRST_PARTS = (
    *("Alder", "Amber", "Ash", "Black", "Bracken", "Cold", "Copper", "Crow", "Elder", "Falcon"),
    *("Fern", "Fox", "Gold", "Hare", "Hawk", "High", "Iron", "Lark", "Long", "Marble"),
    *("Otter", "Raven", "Red", "Rush", "Salt", "Slate", "Storm", "Thorn", "White", "Wolf"),
)
LAST_PARTS = (
    *("brook", "cliff", "combe", "crest", "dale", "fell", "field", "ford", "gate", "haven"),
    *("hill", "mere", "moor", "ridge", "rock", "vale", "water"),
)
PLACE_NAMES = {"" if name == "circuit" else name: each.place_names for name, each in STYLES.items()}
GENERATED = re.compile(rf"({'|'.join(PLACE_NAMES)}) ?seed \d+")


def circuit_name(track_name: str) -> str:
    """A track that has a name of its own keeps it."""
    if not (match := GENERATED.match(track_name)):
        return track_name
    number = zlib.crc32(track_name.encode())
    parts = FIRST_PARTS, LAST_PARTS, PLACE_NAMES[match[1]]
    first, last, kind = (words[number % len(words)] for words in parts)
    return f"{first}{last} {kind}"


def full_name(track_name: str) -> str:
    """With its seed, if it has one."""
    return " · ".join(dict.fromkeys((circuit_name(track_name), track_name)))
