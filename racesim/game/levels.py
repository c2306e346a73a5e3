"""A difficulty is a level from 0 to 100, a name for one, or `matched`."""

from racesim.options import LEVELS, Difficulty
from racesim.support.errors import InputError, require_within

LOWEST, EXPERT = LEVELS
EASY, MEDIUM, HARD = 20, 40, 70  # each level takes about 1 % off a lap, or a little less
NAMED = {"easy": EASY, "medium": MEDIUM, "hard": HARD, "expert": EXPERT}
WORDS: tuple[Difficulty, ...] = ("matched", "easy", "medium", "hard", "expert")


def read_difficulty(typed: str) -> Difficulty:
    for word in WORDS:
        if typed.strip().lower() == word:
            return word
    try:
        level = float(typed)
    except ValueError:
        choices = f"{', '.join(map(str, WORDS))} or a level from {LOWEST} to {EXPERT}"
        raise InputError(f"the difficulty must be {choices}, not {typed!r}") from None
    require_within("the difficulty", level, LEVELS)
    return level


def level_of(difficulty: Difficulty) -> float:
    """Of any but `matched`."""
    return NAMED[difficulty] if isinstance(difficulty, str) else difficulty


def in_words(difficulty: Difficulty) -> str:
    return difficulty if isinstance(difficulty, str) else f"level {difficulty:.0f}"
