"""Each season is kept in a file of its own. Those that have ended are the trophy cabinet."""

import logging
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from racesim.game.championship.points import PODIUM, Standing
from racesim.game.championship.season import Season
from racesim.support.documents import load_document, save_document
from racesim.support.errors import InputError
from racesim.support.files import free_path
from racesim.support.home import data_folder, newest_first

FORMAT, VERSION = "racesim-championship", 1
FOLDER = "championships"

log = logging.getLogger(__name__)


@dataclass
class SavedSeason:
    season: Season
    path: Path | None = None
    """A new season gets one when it is first saved."""

    def save(self) -> str | None:
        """Returns what went wrong, if anything. That does not end the season."""
        try:
            self.path = self.path or free_path(data_folder(FOLDER), "season", ".json")
            save_document(self.path, FORMAT, VERSION, self.season)
        except InputError as error:
            log.warning("The season was not saved: %s", error)
            return f"The season was not saved: {error}"
        return None


def saved_seasons() -> Iterator[SavedSeason]:
    """The latest first. A file that cannot be read is reported, and left as it is."""
    for path in newest_first(FOLDER, ".json"):
        try:
            yield SavedSeason(load_document(path, FORMAT, VERSION, Season), path)
        except InputError as error:
            log.warning("%s", error)


def unfinished_seasons() -> Iterator[SavedSeason]:
    return (each for each in saved_seasons() if not each.season.is_over)


def trophies() -> Iterator[tuple[Season, Standing]]:
    """For each player who has ended a season on the podium."""
    for season in (each.season for each in saved_seasons() if each.season.is_over):
        for standing in season.standings[:PODIUM]:
            if season.competitor(standing.name).is_player:
                yield season, standing
