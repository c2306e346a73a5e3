"""The episodes field by field, as a vector environment reports them."""

from typing import Any

import numpy as np

from racesim.envs.scoring import INFO_KEYS, Episode
from racesim.jit.compiled import entry_point
from racesim.jit.records import Array, Ints, Table

REPORTED = ["reward", "terminated", "truncated", *INFO_KEYS]
WORD = 8  # bytes
STAGGER = 8  # words more in a column, or all would compete for the same places in the cache


class Columns:
    """Numpy would go through all the episodes once for each field, and on one thread."""

    def __init__(self, episodes: Table[Episode]) -> None:
        self._by_race = episodes.view(np.uint64).reshape(*episodes.shape, -1)
        reported: Any = Episode.dtype[REPORTED].fields
        places = [(kind, *divmod(offset, WORD)) for kind, offset in reported.values()]
        self._by_word = np.zeros((places[-1][1] + 1, episodes.size + STAGGER), np.uint64)
        self._columns = [
            np.ndarray(episodes.size, kind, self._by_word[word], byte, (WORD,))
            for kind, word, byte in places
        ]

    def update(self, races: Ints) -> None:
        _transpose(self._by_race, races, self._by_word)

    def copies(self) -> list[Array]:
        """Of the fields in `REPORTED`, with a row for each agent."""
        return [column.copy() for column in self._columns]


@entry_point
def _transpose(by_race: Array, races: Ints, by_word: Array) -> None:
    agents = by_race.shape[1]
    for race in races:
        for agent in range(agents):
            words, column = by_race[race, agent], by_word[:, race * agents + agent]
            for word in range(len(column)):
                column[word] = words[word]
