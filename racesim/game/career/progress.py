"""How far a player has got. It is all in one file, which is replaced whole after each race."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import pairwise
from typing import Annotated, Literal

import msgspec
from msgspec import Meta
from msgspec.structs import replace

from racesim.game.career.cups import CUPS, Cup
from racesim.game.championship.points import PODIUM
from racesim.game.championship.roster import Competitor, make_roster
from racesim.game.championship.saves import SavedSeason
from racesim.game.championship.season import Season
from racesim.game.form import level_shown
from racesim.game.kept_file import KeptFile
from racesim.game.levels import LOWEST, level_of
from racesim.game.looks import COLOR_NAMES, PRIZE_COLORS, PrizeName
from racesim.game.players import Profile, player_names
from racesim.options import Level, LevelName
from racesim.support.home import data_folder
from racesim.support.text import counted

FORMAT, VERSION = "racesim-career", 2
RIVALS_SEED = 1  # the same rivals are in every cup
FRONT_RUNNERS = 3  # the quickest of them, who take turns at being the player's own rival
PLACE_WORTH = 3  # levels that make up for one step of the podium
NEW_CUP = 10  # levels under what they showed in the cup before, at which a player begins the next
RETRY_EASE = 3  # levels for each try that missed the podium, however quick or slow it was
AFTER_LESSON = "lesson"  # in place of a cup's name
ORDER_IN_VERSION_1 = ("Kart", "Model", "Cone", "Street", "Rally", "Drift", "GT", "Formula")


class Trophy(msgspec.Struct, frozen=True):
    place: Annotated[int, Meta(ge=1, le=PODIUM)]
    difficulty: LevelName | Level

    @property
    def level(self) -> float:
        return level_of(self.difficulty)

    @property
    def worth(self) -> float:
        return self.level - PLACE_WORTH * self.place


class Career(msgspec.Struct):
    has_had_lesson: bool = False
    paint: Literal["", PrizeName] = ""
    """Empty for the player's own color."""
    least_difficulty: LevelName = "easy"
    """For a player who wants more than they are given. Easy asks for nothing."""
    last_cup: str = ""
    seasons: dict[str, Season] = {}
    """The latest try at each cup, by its name."""
    trophies: dict[str, Trophy] = {}
    """The best from each."""
    shown: dict[str, Level] = {}
    """The player's highest level in the lesson, and in earlier tries at each cup."""
    misses: dict[str, Annotated[int, Meta(ge=0, le=10_000)]] = {}
    """For each cup that has been raced to the end, the tries since the last podium in it."""
    opened: list[str] | None = None
    """Those that were open in version 1, which had them in another order."""

    def __post_init__(self) -> None:
        if any(len(season.players) != 1 for season in self.seasons.values()):
            raise ValueError("each of its cups must have one player")
        if self.opened is None:
            steps = pairwise(f"{each} Cup" for each in ORDER_IN_VERSION_1)
            self.opened = [later for earlier, later in steps if earlier in self.trophies]

    def is_open(self, cup: Cup) -> bool:
        follows_podium = cup is CUPS[0] or CUPS[CUPS.index(cup) - 1].name in self.trophies
        return follows_podium or cup.name in (self.opened or ())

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

    def level_of(self, cup: Cup) -> float:
        """Of its next race. No slow lap lowers it.

        Until a cup has brought a trophy, the one before it says what the player can do.
        """
        season = self.under_way(cup)
        if season and season.races:
            fixed = season.difficulty  # in a cup that was begun in version 1
            return (season.level or cup.floor) if fixed == "matched" else level_of(fixed)
        before = AFTER_LESSON if cup is CUPS[0] else CUPS[CUPS.index(cup) - 1].name
        expected = LOWEST if cup.name in self.trophies else self.shown.get(before, LOWEST) - NEW_CUP
        asked = LOWEST if self.least_difficulty == "easy" else level_of(self.least_difficulty)
        held = max(expected, self.shown.get(cup.name, LOWEST)) - self._ease(cup)
        return round(max(cup.floor, asked, held), 1)

    def _ease(self, cup: Cup) -> float:
        return RETRY_EASE * self.misses.get(cup.name, 0)

    def color_of(self, profile: Profile) -> int:
        return PRIZE_COLORS[self.paint] if self.paint else COLOR_NAMES.index(profile.color)

    def season_for(self, cup: Cup, profile: Profile) -> Season:
        """To go on with, or to begin. Until it has had a race, it follows the player's choices."""
        season = self.under_way(cup)
        if season is None or not season.races:
            roster = make_roster(RIVALS_SEED, [profile])
            rules = cup.car, cup.physics, False, cup.rounds, roster
            level, ease = self.level_of(cup), self._ease(cup)
            season = Season(cup.rounds[0].seed, "matched", *rules, level=level, ease=ease)
        # A cup from version 1 keeps its tracks, but had no timed runs.
        raced, is_timed = len(season.races), cup.rounds[0].is_timed
        to_come = [replace(each, is_timed=is_timed) for each in season.rounds[raced:]]
        season.rounds = season.rounds[:raced] + to_come
        self.dress(season, profile)
        return season

    def dress(self, season: Season, profile: Profile) -> None:
        """Give the player's car the name and the paint that they have chosen."""
        (name,) = player_names([profile], [each.name for each in season.rivals])
        season.rename(season.players[0].name, name)
        *rivals, player = season.roster
        livery = replace(player.livery, color=self.color_of(profile))
        season.roster = [*rivals, replace(player, livery=livery)]

    def note(self, cup: Cup, season: Season) -> None:
        """Unless it has not begun, or another window has got farther in it."""
        known = self.under_way(cup)
        if len(season.races) < (len(known.races) if known else 1):
            return
        self.seasons, self.last_cup = self.seasons | {cup.name: season}, cup.name
        if not season.is_over:
            return
        self.note_shown(cup.name, season.levels_driven)
        own = season.standing_of(season.players[0])
        place, has_tried = own.position, own.places.count(None) < len(own.places) / 2
        if place > PODIUM and has_tried:
            self.misses = self.misses | {cup.name: 1 + round(season.ease / RETRY_EASE)}
        if place <= PODIUM:
            self.misses = self.misses | {cup.name: 0}
            raced_at = season.raced_at
            won = Trophy(place, cup.floor if raced_at == "matched" else raced_at)
            best = max(self.trophies.get(cup.name, won), won, key=lambda trophy: trophy.worth)
            self.trophies = self.trophies | {cup.name: best}

    def note_shown(self, name: str, driven: Sequence[float]) -> None:
        self.shown = self.shown | {name: max(self.shown.get(name, LOWEST), level_shown(driven))}

    def give_up(self, cup: Cup) -> None:
        """The try that is under way, so that the cup begins again."""
        if season := self.under_way(cup):
            self.note_shown(cup.name, season.levels_driven)
            self.seasons = {name: each for name, each in self.seasons.items() if each is not season}

    def rivalry(self, cup: Cup, season: Season) -> list[str]:
        """How the player and their rival stand in a cup, and over the career."""
        own, rival = map(season.standing_of, (season.players[0], rival_in(cup, season)))
        if not season.races:
            return [f"Your rival in this cup: {rival.name}"]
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


def rival_in(cup: Cup, season: Season) -> Competitor:
    return season.rivals[-1 - CUPS.index(cup) % min(FRONT_RUNNERS, len(season.rivals))]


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
