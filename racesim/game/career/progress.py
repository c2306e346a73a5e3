"""How far a player has got. It is all in one file, which is replaced whole after each race."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Annotated, Literal, get_args

import msgspec
from msgspec import Meta
from msgspec.structs import replace

from racesim.game.career.cups import CUPS, Cup
from racesim.game.championship.points import PODIUM
from racesim.game.championship.roster import make_roster
from racesim.game.championship.saves import SavedSeason
from racesim.game.championship.season import Season
from racesim.game.kept_file import KeptFile
from racesim.game.looks import COLOR_NAMES, PRIZE_COLORS, PrizeName
from racesim.game.players import Profile
from racesim.options import Difficulty
from racesim.support.home import data_folder
from racesim.support.text import counted

FORMAT, VERSION = "racesim-career", 1
RIVALS_SEED = 1  # the same rivals are in every cup
LEVELS: tuple[Difficulty, ...] = get_args(Difficulty)


class Trophy(msgspec.Struct, frozen=True):
    place: Annotated[int, Meta(ge=1, le=PODIUM)]
    difficulty: Difficulty

    @property
    def worth(self) -> tuple[int, int]:
        return LEVELS.index(self.difficulty), -self.place


class Career(msgspec.Struct):
    has_had_lesson: bool = False
    paint: Literal["", PrizeName] = ""
    """Empty for the player's own color."""
    least_difficulty: Difficulty = "easy"
    """For a player who wants more than a cup's own."""
    last_cup: str = ""
    seasons: dict[str, Season] = {}
    """The latest try at each cup, by its name."""
    trophies: dict[str, Trophy] = {}
    """The best from each."""

    def __post_init__(self) -> None:
        if any(len(season.players) != 1 for season in self.seasons.values()):
            raise ValueError("each of its cups must have one player")

    def is_open(self, cup: Cup) -> bool:
        return cup is CUPS[0] or CUPS[CUPS.index(cup) - 1].name in self.trophies

    @property
    def paints(self) -> list[PrizeName]:
        return [cup.prize for cup in CUPS if cup.name in self.trophies]

    @property
    def next_cup(self) -> Cup | None:
        """The one that is under way, or else the first without a trophy."""
        begun = (cup for cup in CUPS if cup.name == self.last_cup and self.under_way(cup))
        return next(begun, None) or next((c for c in CUPS if c.name not in self.trophies), None)

    def under_way(self, cup: Cup) -> Season | None:
        season = self.seasons.get(cup.name)
        return season if season and not season.is_over else None

    def difficulty_of(self, cup: Cup) -> Difficulty:
        return max(cup.difficulty, self.least_difficulty, key=LEVELS.index)

    def color_of(self, profile: Profile) -> int:
        return PRIZE_COLORS[self.paint] if self.paint else COLOR_NAMES.index(profile.color)

    def season_for(self, cup: Cup, profile: Profile) -> Season:
        """To go on with, or to begin. Until it has had a race, it follows the player's choices."""
        season = self.under_way(cup)
        if season is None or not season.races:
            rules = self.difficulty_of(cup), cup.car, cup.physics, False
            season = Season(
                cup.rounds[0].seed, *rules, cup.rounds, make_roster(RIVALS_SEED, [profile])
            )
        *rivals, player = season.roster
        livery = replace(player.livery, color=self.color_of(profile))
        season.roster = [*rivals, replace(player, livery=livery)]
        return season

    def note(self, cup: Cup, season: Season) -> None:
        """Unless it has not begun, or another window has got farther in it."""
        known = self.under_way(cup)
        if len(season.races) < (len(known.races) if known else 1):
            return
        self.seasons, self.last_cup = self.seasons | {cup.name: season}, cup.name
        if season.is_over and (place := season.standing_of(season.players[0]).position) <= PODIUM:
            won = Trophy(place, season.difficulty)
            best = max(self.trophies.get(cup.name, won), won, key=lambda trophy: trophy.worth)
            self.trophies = self.trophies | {cup.name: best}

    def rivalry(self, season: Season) -> list[str]:
        """The rival who is nearest on points in a cup, and how the two stand over the career."""
        own = season.standing_of(season.players[0])
        others = (each for each in season.standings if each.name != own.name)
        rival = min(others, key=lambda each: abs(each.points - own.points))
        wins = [
            places[each.players[0].name] < places[rival.name]
            for each in self.seasons.values()
            for places in ({car.name: car.position for car in race.cars} for race in each.races)
            if rival.name in places
        ]
        lead = own.points - rival.points
        stand = f"{counted(abs(lead), 'point')} {'behind' if lead > 0 else 'ahead of'}"
        return [
            f"Rival: {rival.name}, {stand if lead else 'level with'} you",
            f"Head to head: you {sum(wins)}, {rival.name} {len(wins) - sum(wins)}",
        ]


class CareerFile:
    def __init__(self) -> None:
        self._file = KeptFile(data_folder("career") / "career.json", FORMAT, VERSION, Career)

    @property
    def trouble(self) -> str:
        return self._file.trouble

    def load(self) -> Career:
        return self._file.load() or Career()

    @contextmanager
    def changing(self) -> Iterator[Career]:
        yield (career := self.load())
        self._file.save(career)


class SavedCup(SavedSeason):
    """A season that is kept in a career's file, and not in one of its own."""

    def __init__(self, file: CareerFile, cup: Cup, profile: Profile) -> None:
        super().__init__(file.load().season_for(cup, profile))
        self.file, self.cup = file, cup

    def save(self) -> str | None:
        with self.file.changing() as career:
            career.note(self.cup, self.season)
        return self.file.trouble or None
