"""What a league publishes in place of real names, and of this machine's paths."""

import re
from collections.abc import Collection, Iterable
from pathlib import PureWindowsPath

from msgspec.structs import replace

from racesim.drivers.built_in.catalog import BUILT_IN
from racesim.drivers.built_in.pace_car import PaceCar
from racesim.race.results import Results
from racesim.rules.result import CarResult
from racesim.tournament.league import LeagueRace, LeagueRound
from racesim.tournament.roster import Student, plain_letters
from racesim.tournament.scores import Qualifying
from racesim.tournament.submissions import without_numbers

OWN_DRIVERS = (*BUILT_IN, PaceCar.name)
FOLDERS = re.compile(r"""(?<![\w.])(?:[A-Za-z]:)?[/\\]+(?:[^\s/\\'":][^/\\'":]*[/\\]+)+""")
WORD = re.compile(r"(?P<stem>[\w-]+)(?P<suffix>\.[A-Za-z]\w*)?")
WORD_BREAK = re.compile(r"[\d_-]|(?<=[a-z])(?=[A-Z])")
LONG_WORD = 3  # letters, from which a name's part is also looked for within a file's name


class Aliases:
    """For one round. Each method gives the public form of a thing."""

    def __init__(self, students: Iterable[Student], entrants: Collection[str]) -> None:
        by_entrant = {each.entrant: each for each in students if each.alias}
        self.names, self._secrets = without_numbers(entrants), dict[str, str]()
        for entrant, name in self.names.items():
            if student := by_entrant.get(name):
                self.names[entrant], self._secrets[entrant] = (
                    student.alias,
                    f"{student.name} {name}",
                )

    def name(self, entrant: str) -> str:
        return self.names.get(entrant, entrant)

    def error(self, entrant: str, error: str | None) -> str | None:
        """Students name their files and classes after themselves."""

        def hidden(word: re.Match[str]) -> str:
            parts = set(map(plain_letters, WORD_BREAK.split(word["stem"])))
            is_within = any(
                each in plain_letters(word["stem"]) for each in secrets if len(each) >= LONG_WORD
            )
            is_secret = parts & secrets or (word["suffix"] and is_within)
            return self.name(entrant) + (word["suffix"] or "") if is_secret else word[0]

        if not error:
            return error
        secrets = set(map(plain_letters, re.split(r"[\s,_-]", self._secrets.get(entrant, "")))) - {
            ""
        }
        return WORD.sub(hidden, FOLDERS.sub("", error).replace(entrant, self.name(entrant)))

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

    def round(self, league_round: LeagueRound) -> LeagueRound:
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
