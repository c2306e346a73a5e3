"""What a league publishes in place of real names, and of this machine's paths."""

import re
from collections.abc import Iterable
from pathlib import PureWindowsPath

from msgspec.structs import replace

from racesim.drivers.catalog import BUILT_IN
from racesim.drivers.pace_car import PaceCar
from racesim.race.results import Results
from racesim.rules.result import CarResult
from racesim.tournament.league import League, LeagueRace, Round
from racesim.tournament.roster import Student
from racesim.tournament.scores import Qualifying

SHORTEST_WORD = 3  # letters, of a name that is hidden wherever an error quotes it
OWN_DRIVERS = (*BUILT_IN, PaceCar.name)


class Aliases:
    """Each method gives the public form of a thing."""

    def __init__(self, students: Iterable[Student]) -> None:
        self._students = {each.entrant: each for each in students if each.alias}

    def name(self, entrant: str) -> str:
        return self._students[entrant].alias if entrant in self._students else entrant

    def error(self, entrant: str, error: str | None) -> str | None:
        """Students name their files after themselves."""
        if not (error and (student := self._students.get(entrant))):
            return error
        words = re.findall(rf"[^\W_]{{{SHORTEST_WORD},}}", f"{student.name} {entrant}")
        word = "|".join(map(re.escape, sorted({entrant, *words}, key=len, reverse=True)))
        whole_name = rf"(?<![^\W\d_])(?:(?:{word})[ _-]?)*(?:{word})(?![^\W\d_])"
        return re.sub(whole_name, lambda _: student.alias, error, flags=re.IGNORECASE)

    def car(self, car: CarResult) -> CarResult:
        name = self.name(car.name)
        driver = car.driver if car.driver in OWN_DRIVERS else name
        return replace(car, name=name, driver=driver, error=self.error(car.name, car.error))

    def results(self, results: Results) -> Results:
        options = dict(results.options)
        options["drivers"] = [each if each in OWN_DRIVERS else "bot" for each in options["drivers"]]
        options |= {key: _file_names(options[key]) for key in ("car", "track") if key in options}
        return replace(results, cars=list(map(self.car, results.cars)), options=options)

    def qualifying(self, qualifying: Qualifying) -> Qualifying:
        scores = [
            replace(each, alone=self.car(each.alone), chase=each.chase and self.car(each.chase))
            for each in qualifying.scores
        ]
        return replace(qualifying, scores=scores)

    def league(self, league: League) -> League:
        return League(list(map(self._round, league.rounds)))

    def _round(self, league_round: Round) -> Round:
        digests = {self.name(name): digest for name, digest in league_round.digests.items()}
        return replace(
            league_round, digests=digests, races=list(map(self._race, league_round.races))
        )

    def _race(self, race: LeagueRace) -> LeagueRace:
        drives = [
            replace(each, name=self.name(each.name), error=self.error(each.name, each.error))
            for each in race.drives
        ]
        return LeagueRace(race.seed, drives)


def _file_names(paths: str | list[str]) -> str | list[str]:
    """Of any system's paths."""
    if isinstance(paths, list):
        return [PureWindowsPath(each).name for each in paths]
    return PureWindowsPath(paths).name
