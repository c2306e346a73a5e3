"""The rounds of a season. One seed gives everyone the same."""

from collections.abc import Sequence
from pathlib import Path

import msgspec
import numpy as np

from racesim.options import LAPS, Weather
from racesim.support.errors import require_within
from racesim.support.files import SHIPPED_TRACKS
from racesim.track.formats.loading import find_track, load_track
from racesim.track.generate.pipeline import name_of_seed
from racesim.track.generate.traits import TRAITS
from racesim.track.options import RANDOM_SEEDS, TrackOptions
from racesim.track.styles import SEEDS, StyleName
from racesim.track.themes import LANDSCAPES, ThemeName, theme_for

DEFAULT_RACES, MOST_RACES = 6, 30
# At the first round and at the last
LAP_COUNTS = (2, 5)
LENGTHS = (2000, 3000)  # m
LENGTH_STEP = 100  # m
# Shares of the season after which tires wear, and rain may come
WEAR_FROM, RAIN_FROM = 0.35, 0.55
TIRE_WEAR = 3.0
LATE_WEATHER: tuple[Weather, ...] = ("changing", "rain", "changing", "dry")  # from the last back


class Round(msgspec.Struct, frozen=True, omit_defaults=True):
    seed: int
    track: str | None
    """A shipped track or a file. Without one, the seed and the length make a track."""
    length: float | None
    theme: ThemeName
    laps: int
    weather: Weather
    tire_wear: float
    track_name: str = ""
    """What a track from a file calls itself."""
    style: StyleName | None = None
    """Of a generated one; a circuit without."""
    is_timed: bool = False
    """If so, the cars run one at a time."""

    @property
    def where(self) -> TrackOptions:
        return TrackOptions(seed=self.seed, style=self.style, track=self.track, length=self.length)

    def with_seed(self, seed: int) -> "Round":
        theme = TRAITS[self.style or "circuit"].ground_for(seed)[1] or self.theme
        return msgspec.structs.replace(self, seed=seed, theme=theme)

    @property
    def name(self) -> str:
        if self.track:
            return self.track_name or Path(self.track).stem
        return name_of_seed(self.seed, self.style or "circuit")


def make_calendar(
    seed: int,
    races: int,
    tracks: Sequence[str] = (),
    laps: int | None = None,
    length: float | None = None,
    styles: Sequence[StyleName] = ("circuit",),
) -> list[Round]:
    """The `tracks` take turns, or else the `styles`. Any `laps` and `length` hold for all."""
    require_within("the seed", seed, SEEDS)
    require_within("the number of races", races, (1, MOST_RACES))
    require_within("the number of laps", 1 if laps is None else laps, LAPS)
    track_seeds = np.random.default_rng(seed).integers(RANDOM_SEEDS, size=races).tolist()
    rounds = []
    files = [_anchored_track(each) for each in tracks[:races]]
    loaded = [load_track(each) for each in files]
    for number, share in enumerate(np.linspace(0, 1, races).tolist()):
        track = files[number % len(files)] if files else None
        style = "circuit" if files else styles[number % len(styles)]
        name, theme = "", TRAITS[style].ground_for(track_seeds[number])[1]
        theme = theme or LANDSCAPES[(seed + number) % len(LANDSCAPES)]
        if files:
            own = loaded[number % len(files)]
            name, theme = own.name, theme_for(own.name, dict(own.recipe))
        usual_length = LENGTH_STEP * round(np.interp(share, (0, 1), LENGTHS) / LENGTH_STEP)
        lap_length = usual_length if length is None and style == "circuit" else length
        late_weather = LATE_WEATHER[(races - 1 - number) % len(LATE_WEATHER)]
        rounds.append(
            Round(
                seed=track_seeds[number],
                track=track,
                length=None if track else lap_length,
                theme=theme,
                laps=laps or round(np.interp(share, (0, 1), LAP_COUNTS)),
                weather=late_weather if share > RAIN_FROM else "dry",
                tire_wear=TIRE_WEAR if share > WEAR_FROM else 0.0,
                track_name=name,
                style=None if style == "circuit" else style,
            )
        )
    return rounds


def _anchored_track(name: str) -> str:
    """In words that hold in any working folder."""
    path = find_track(name)
    return path.stem if path.parent == SHIPPED_TRACKS else str(path.absolute())
