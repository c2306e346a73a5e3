"""The pages that set up a race, a time trial, a season or a training run."""

import math
import secrets
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import chain
from pathlib import Path
from typing import Any, get_args

from msgspec.inspect import BoolType, FloatType, IntType, LiteralType

from racesim.drivers.built_in.brains.brain import Kind
from racesim.evolve.config import Config
from racesim.game.championship.calendar import MOST_RACES
from racesim.game.levels import EXPERT, LOWEST, NAMED, WORDS, level_of
from racesim.game.looks import COLOR_NAMES, Livery
from racesim.game.next_race import CALENDARS, EVERY_STYLE, GENERATED, OWN_FIELD, NextRace
from racesim.game.players import MOST_PLAYERS, Profile
from racesim.game.request import Role
from racesim.game.settings import Choices, Rivals
from racesim.game.venue import PHYSICS_NAMES
from racesim.options import Difficulty, Option, RaceOptions, options_of
from racesim.rules.grid import MOST_CARS
from racesim.support.files import SHIPPED_CARS, SHIPPED_TRACKS, shipped_files
from racesim.support.home import newest_first
from racesim.track.formats.loading import OWN_TRACKS, load_track
from racesim.track.options import RANDOM_SEEDS
from racesim.track.styles import STYLES
from racesim.track.themes import THEME_NAMES
from racesim.ui.draw.canvas import Box, Canvas
from racesim.ui.screens.menu.library import folder_page
from racesim.ui.screens.menu.options import identity_rows
from racesim.ui.screens.menu.pictures import draw_car_card, draw_track
from racesim.ui.screens.menu.rows import BACK, Button, Page, Row, Selector, Typed, leads_to, row_for

LENGTHS = (40, 80, *range(200, 700, 100), *range(1000, 3000, 500), 3000, 4000, 5000, 7000, 10_000)
LEVEL_STEP = 5
FIRST_PAGE, OF_A_FIELD = ("laps", "car"), ("stewards", "contact", "slipstream")  # race options
TITLES: dict[Role, str] = {"race": "Race", "watch": "Watch", "time trial": "Time trial"}


class SetupPages:
    def __init__(self, next_race: NextRace, profiles: Sequence[Profile]) -> None:
        self._next, self._choices, self._profiles = next_race, next_race.choices, profiles
        own = [str(path) for path in newest_first(OWN_TRACKS, ".json")]
        tracks = ["", *shipped_files(SHIPPED_TRACKS), *own, next_race.choices.track]
        self._tracks = list(dict.fromkeys(tracks))
        self._track_words = {
            each: Path(each).stem if each else "Generated" for each in self._tracks
        }
        self._rows = {row.name: row for row in self._make_rows()}

    def race(self, role: Role) -> Page[Any]:
        def rows() -> list[Row]:
            self._follow_style()
            shape = [*self._pick("style", "seed"), new, *self._pick("length")]
            shape = [] if self._choices.track else shape
            people = ["players", "difficulty"] if role == "race" else []
            return [*self._pick("track"), file, *shape, *self._pick("laps", *people, "car"), more]

        is_alone = role == "time trial"
        elsewhere = FIRST_PAGE + OF_A_FIELD if is_alone else FIRST_PAGE
        rest = [
            name for name in options_of(RaceOptions) if name in self._rows and name not in elsewhere
        ]
        rules = self._pick("theme", *rest, *() if is_alone else ("cars", "rivals"))
        start = Button("Start", "", partial(self._next.request, role))
        rules_page = Page[Any]("Rules", lambda: rules, start, self._draw_track)
        more = Button(
            "Weather, rules and rivals…",
            "Also the theme, the fuel and the handling",
            leads_to(rules_page),
        )
        file = Button(
            "Track file…",
            "Or drop one on the window",
            lambda: folder_page(Path.cwd(), self._open_track),
        )
        new = Button("New seed", "Another track, at random", self._new_seed)
        return Page(TITLES[role], rows, start, self._draw_track, self._use_track)

    def season(self, start: Callable[[], object]) -> Page[Any]:
        identities = [
            identity_rows(each, f"Player {number}") for number, each in enumerate(self._profiles, 1)
        ]

        def rows() -> list[Row]:
            players = identities[: self._next.season_players]
            self._follow_style()
            calendar = self._next.calendar
            style = ["style"] if calendar == GENERATED else []
            car = [] if calendar == EVERY_STYLE else ["car"]
            names = ["races", "calendar", *style, "season_seed", "difficulty", "qualifying", *car]
            return [*self._pick(*names, "physics", "season_players"), *chain(*players)]

        button = Button("Start the season", "It is saved after each race", start)
        return Page("New season", rows, button, self._draw_car)

    def training(self) -> Page[Any]:
        def config() -> Config:
            own = self._choices
            rules: dict[str, Any] = {
                "style": own.style,
                "physics": own.physics,
                "car": own.car or None,
            }
            return Config(brain=own.brain, seed=own.seed or 0, **rules)

        rows = self._pick("brain", "style", "seed", "car", "physics")
        return Page("Train an AI", lambda: rows, Button("Start", "Watch a driver evolve", config))

    def _follow_style(self) -> None:
        upcoming = self._next
        style = STYLES[upcoming.style]
        lengths = (each for each in LENGTHS if style.lengths[0] <= each <= style.lengths[1])
        self._rows["length"].values = sorted({*lengths, style.length, upcoming.length})
        self._rows["style"].hint = style.about

    def _pick(self, *fields: str) -> list[Row]:
        return [self._rows[name] for name in fields]

    def _make_rows(self) -> Iterator[Selector]:
        """A user's own track, car or number stays on offer among the usual ones."""
        upcoming, choices = self._next, self._choices
        own, other = partial(row_for, choices), partial(row_for, upcoming)
        options = (each for name, each in options_of(Choices).items() if name != "physics")
        yield from filter(None, map(partial(_option_row, choices), options))
        hint = "With Grip, a car that is too fast runs wide. With Drift, it slides and can spin"
        yield Selector("Handling", hint, choices, "physics", [*PHYSICS_NAMES], PHYSICS_NAMES)
        cars = {each: Path(each).stem for each in (*shipped_files(SHIPPED_CARS), choices.car)}
        cars = {"": ""} | cars | {"": "The track's own", "gt": "GT"}
        yield own(
            "car", "Each style has its own. Any other that fits the road will do", [*cars], cars
        )
        yield other("style", "The kind of track, with its own car", [*STYLES])
        hint = "Generated from a seed, shipped with the game, or your own"
        yield other("track", hint, self._tracks, self._track_words)
        hint = "The same number makes the same {}. Type one, or step with Left and Right"
        yield Typed("Seed", hint.format("track"), choices, "seed", range(RANDOM_SEEDS))
        yield Typed(
            "Season seed", hint.format("season"), upcoming, "season_seed", range(RANDOM_SEEDS)
        )
        yield other("length", "Of a lap", [upcoming.length], pattern="{:,.0f} m")
        yield own("players", "Two share a split screen", range(1, MOST_PLAYERS + 1))
        hint = "Your rivals' pace. Matched follows your own recent laps. Their cars are like yours"
        yield own("difficulty", hint, *_difficulties(choices.difficulty))
        yield own(
            "theme", "The landscape and the light", ("", *THEME_NAMES), {"": "The track's own"}
        )
        yield own("cars", "How many race, with yours", range(1, MOST_CARS + 1))
        rivals = [*get_args(Rivals), OWN_FIELD] if upcoming.has_own_field else [*get_args(Rivals)]
        yield other("rivals", "Who drives the other cars. Ace is the quickest", rivals)
        yield own("brain", "A small network, or the sensor driver's few factors", get_args(Kind))
        yield own(
            "races", "Later rounds are longer, with tire wear and rain", range(1, MOST_RACES + 1)
        )
        yield other("calendar", "Where the season is raced", CALENDARS)
        yield own("qualifying", "A flying lap sets each grid")
        words = {1: "One player", 2: "Two players", 0: "Only watch"}
        yield Selector("Drivers", "Who drives", upcoming, "season_players", [*words], words)

    def _draw_track(self, canvas: Canvas, box: Box) -> None:
        draw_track(canvas, box, self._next.where, self._choices.theme or None)

    def _draw_car(self, canvas: Canvas, box: Box) -> None:
        livery = Livery(COLOR_NAMES.index(self._profiles[0].color), 1)
        draw_car_card(canvas, box, self._choices.car or STYLES[self._next.style].car, livery)

    def _new_seed(self) -> None:
        self._choices.seed = secrets.randbelow(RANDOM_SEEDS)

    def _use_track(self, path: str) -> None:
        load_track(path)
        if path not in self._tracks:
            self._tracks.append(path)
        self._next.track, self._track_words[path] = path, Path(path).stem

    def _open_track(self, path: Path) -> object:
        self._use_track(str(path))
        return BACK


def _difficulties(chosen: Difficulty) -> tuple[list[Difficulty], dict[Difficulty, str]]:
    """In order, and the words for them. A name stands for its level."""
    unnamed = (level for level in range(LOWEST, EXPERT, LEVEL_STEP) if level not in NAMED.values())
    levels = sorted({*WORDS, *unnamed, chosen} - {"matched"}, key=level_of)
    words: dict[Difficulty, str] = {
        each: f"{each} · {level_of(each)}" if isinstance(each, str) else f"{each:g}"
        for each in levels
    }
    return ["matched", *levels], words


def _option_row(choices: Choices, option: Option) -> Selector | None:
    """There is none for an option that may be left to the race to decide."""
    row = partial(row_for, choices, option.name, option.description)
    match option.kind:
        case BoolType() if not option.may_be_none:
            return row()
        case LiteralType(values=words):
            return row(words)
        case IntType(ge=least, le=most) | FloatType(ge=least, le=most):
            steps = option.steps or range(math.ceil(least or 0), math.floor(most or 0) + 1)
            numbers = sorted({*steps, getattr(choices, option.name)})
            return row(numbers, {0: option.zero}, "{:g}" + option.unit.upper())
    return None
