"""The pages that set up a race, a time trial, a season or a training run."""

import secrets
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import Any, get_args

from racesim.drivers.brains.brain import Kind
from racesim.game.championship.calendar import MOST_RACES
from racesim.game.difficulty import Difficulty
from racesim.game.draft import CALENDARS, OWN_FIELD, Draft
from racesim.game.looks import COLOR_NAMES, Livery
from racesim.game.players import MOST_PLAYERS, Profile
from racesim.game.request import Role
from racesim.game.settings import Rivals
from racesim.rules.grid import MOST_CARS, MOST_TRAFFIC
from racesim.sim.car import SHIPPED_CARS
from racesim.sim.state import Physics
from racesim.sim.weather import Weather
from racesim.support.files import bundled, shipped_files
from racesim.support.home import newest_first
from racesim.track.formats.loading import OWN_TRACKS, load_track
from racesim.track.options import RANDOM_SEEDS
from racesim.track.themes import THEME_NAMES
from racesim.ui.draw.canvas import Box, Canvas
from racesim.ui.screens.menu.library import folder_page
from racesim.ui.screens.menu.options import identity_rows
from racesim.ui.screens.menu.pictures import draw_car_card, draw_track
from racesim.ui.screens.menu.rows import Button, Choice, Page, Row, Typed
from racesim.ui.screens.screen import Exit

LAP_COUNTS = (1, 2, 3, 4, 5, 8, 10, 15, 20, 30, 50, 100)
LENGTHS = (1000, 1500, 2000, 2500, 3000, 4000, 5000, 7000, 10_000)  # m
TANKS, TIRE_WEARS = (0, 3, 5, 8, 12, 20, 40), (0, 1, 2, 4, 8)  # l; and rates
TITLES: dict[Role, str] = {"race": "Race", "watch": "Watch", "time trial": "Time trial"}


class SetupPages:
    def __init__(self, draft: Draft, profiles: Sequence[Profile]) -> None:
        self._draft, self._choices, self._profiles = draft, draft.choices, profiles
        own = [str(path) for path in newest_first(OWN_TRACKS, ".json")]
        tracks = ["", *shipped_files(bundled("tracks")), *own, draft.choices.track]
        self._tracks = list(dict.fromkeys(tracks))
        self._track_words = {
            each: Path(each).stem if each else "Generated" for each in self._tracks
        }
        self._rows = self._make_rows()

    def race(self, role: Role) -> Page:
        def rows() -> list[Row]:
            shape = [] if self._choices.track else ["Seed", "New seed", "Length"]
            people = ["Players", "Difficulty"] if role == "race" else []
            return [*self._pick("Track", "Track file…", *shape, "Laps", *people, "Car"), more]

        field = () if role == "time trial" else ("Cars", "Rivals", "Stewards", "Contact")
        rules = self._pick("Theme", "Weather", "Tire wear", "Fuel", "Physics", *field, "Traffic")
        start = Button("Start", "", partial(self._draft.request, role))
        more_page = Page("Rules", lambda: rules, start, self._draw_track)
        more = Button(
            "Weather, rules and rivals…",
            "Also the theme, the fuel and the physics",
            lambda: more_page,
        )
        return Page(TITLES[role], rows, start, self._draw_track, self._use_track)

    def season(self, start: Callable[[], object]) -> Page:
        identities = [
            identity_rows(each, f"Player {number}") for number, each in enumerate(self._profiles, 1)
        ]
        fixed = self._pick("Races", "Calendar", "Season seed", "Difficulty", "Qualifying")
        fixed += self._pick("Car", "Physics", "Drivers")

        def rows() -> list[Row]:
            players = identities[: self._draft.season_players]
            return fixed + [row for each in players for row in each]

        button = Button("Start the season", "It is saved after each race", start)
        return Page("New season", rows, button, self._draw_car)

    def training(self) -> Page:
        rows = self._pick("Brain", "Seed", "Car", "Physics")
        return Page(
            "Train an AI", lambda: rows, Button("Start", "Watch a driver evolve", lambda: "race")
        )

    def _pick(self, *labels: str) -> list[Row]:
        return [self._rows[label] for label in labels]

    def _make_rows(self) -> dict[str, Row]:
        """A user's own track, car or number stays on offer among the usual ones."""
        draft, choices = self._draft, self._choices

        def choice(label: str, hint: str, *values: Any, **more: Any) -> Choice:
            return Choice(label, hint, choices, label.lower().replace(" ", "_"), *values, **more)

        cars = [*dict.fromkeys([*shipped_files(SHIPPED_CARS), choices.car])]
        rivals = [*get_args(Rivals), *[OWN_FIELD] * draft.has_own_field]
        seed_hint = "The same number makes the same {}. Type one, or step with Left and Right"
        rows = [
            choice(
                "Track",
                "Generated from a seed, shipped with the game, or your own",
                self._tracks,
                self._track_words,
            ),
            Button(
                "Track file…",
                "Or drop one on the window",
                lambda: folder_page(Path.cwd(), self._open_track),
            ),
            Typed("Seed", seed_hint.format("track"), choices, "seed", range(RANDOM_SEEDS)),
            Button("New seed", "Another track, at random", self._new_seed),
            Choice(
                "Length",
                "Of a lap",
                draft,
                "length",
                sorted({*LENGTHS, draft.length}),
                pattern="{:,.0f} m",
            ),
            choice("Laps", "The length of the race", sorted({*LAP_COUNTS, choices.laps})),
            choice("Players", "Two share a split screen", range(1, MOST_PLAYERS + 1)),
            choice(
                "Difficulty",
                "How hard your rivals try. Their cars are like yours",
                get_args(Difficulty),
            ),
            choice(
                "Car",
                "Touring has the least grip, and formula the most",
                cars,
                {each: Path(each).stem for each in cars} | {"gt": "GT"},
            ),
            choice(
                "Theme", "The landscape and the light", ("", *THEME_NAMES), {"": "The track's own"}
            ),
            choice(
                "Weather",
                "In changing weather, you may need to stop for other tires",
                get_args(Weather),
            ),
            choice(
                "Tire wear",
                "At 4, a set lasts about 15 km",
                sorted({*TIRE_WEARS, choices.tire_wear}),
                {0: "Off"},
                pattern="{:g}",
            ),
            choice(
                "Fuel",
                "A kilometer takes about half a liter, so a small tank means pit stops",
                sorted({*TANKS, choices.fuel}),
                {0: "Full tank"},
                pattern="{:g} L",
            ),
            choice(
                "Physics", "Kinematic cars grip. Dynamic ones slide and spin", get_args(Physics)
            ),
            choice("Cars", "How many race, with yours", range(1, MOST_CARS + 1)),
            Choice(
                "Rivals", "Who drives the other cars. Ace is the quickest", draft, "rivals", rivals
            ),
            choice("Stewards", "Penalties for collisions and shortcuts"),
            choice("Contact", "Without it, cars pass through each other"),
            choice("Traffic", "Slow cars that are not in the race", range(MOST_TRAFFIC + 1)),
            choice("Brain", "A small network, or the sensor driver's few factors", get_args(Kind)),
            choice(
                "Races",
                "Later rounds are longer, with tire wear and rain",
                range(1, MOST_RACES + 1),
            ),
            Choice("Calendar", "Where the season is raced", draft, "calendar", CALENDARS),
            Typed(
                "Season seed", seed_hint.format("season"), draft, "season_seed", range(RANDOM_SEEDS)
            ),
            choice("Qualifying", "A flying lap sets each grid. Without it, the leader starts last"),
            Choice(
                "Drivers",
                "Who drives",
                draft,
                "season_players",
                (1, 2, 0),
                {1: "One player", 2: "Two players", 0: "Only watch"},
            ),
        ]
        return {row.label: row for row in rows}

    def _draw_track(self, canvas: Canvas, box: Box) -> None:
        draw_track(canvas, box, self._draft.where, self._choices.theme or None)

    def _draw_car(self, canvas: Canvas, box: Box) -> None:
        livery = Livery(COLOR_NAMES.index(self._profiles[0].color), 1)
        draw_car_card(canvas, box, self._choices.car, livery)

    def _new_seed(self) -> None:
        self._choices.seed = secrets.randbelow(RANDOM_SEEDS)

    def _use_track(self, path: str) -> None:
        load_track(path)
        if path not in self._tracks:
            self._tracks.append(path)
        self._choices.track, self._track_words[path] = path, Path(path).stem

    def _open_track(self, path: Path) -> Exit:
        self._use_track(str(path))
        return "back"
