"""Each season is kept in a file of its own. Those that have ended are the trophy cabinet."""

import logging
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from msgspec.structs import replace

from racesim.game.championship.points import PODIUM, SeasonStanding
from racesim.game.championship.season import Season
from racesim.support.documents import load_document, save_document
from racesim.support.errors import InputError
from racesim.support.home import data_folder, newest_first
from racesim.support.writing import file_at

FORMAT, VERSION = "racesim-championship", 3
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
            with file_at(self.path, data_folder(FOLDER), "season", ".json") as path:
                save_document(path, FORMAT, VERSION, self.season)
            self.path = path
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


def trophies() -> Iterator[tuple[Season, SeasonStanding]]:
    """For each player who has ended a season on the podium."""
    for season in (each.season for each in saved_seasons() if each.season.is_over):
        for standing in season.standings[:PODIUM]:
            if season.competitor(standing.name).is_player:
                yield season, standing


def seasons_on(track: Path) -> list[SavedSeason]:
    """Those that are not over, and have the track in this file on their calendar."""
    return [
        saved
        for saved in unfinished_seasons()
        if any(each.track == str(track) for each in saved.season.rounds)
    ]


def follow_track(old: Path, new: Path, name: str) -> None:
    """A track has been renamed, and seasons are to find it still."""
    for saved in seasons_on(old):
        saved.season.rounds = [
            replace(each, track=str(new), track_name=name) if each.track == str(old) else each
            for each in saved.season.rounds
        ]
        saved.save()
