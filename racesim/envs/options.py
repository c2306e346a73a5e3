"""The keywords that the environments take."""

import warnings
from collections.abc import Collection, Mapping, Sequence, Set
from dataclasses import dataclass, fields
from functools import cached_property
from numbers import Integral
from pathlib import Path
from typing import Any, Literal

import numpy as np

from racesim.drivers.policies.senses import Senses, require_word
from racesim.envs.rewards import Reward, weights_of
from racesim.envs.starts import PLACEMENT_KEYS
from racesim.options import RaceOptions
from racesim.race.setup import CarChoice
from racesim.sim.state import STEP
from racesim.support.errors import InputError, require_within, whole_within
from racesim.support.text import nearest
from racesim.track.model import Track
from racesim.track.styles import SEEDS, StyleName, measures_of

RENDER_MODES = ["rgb_array", "human"]
METADATA: dict[str, Any] = {"render_modes": RENDER_MODES, "render_fps": round(1 / STEP)}
TIME_LIMITS = (STEP, 86_400)  # s
LAPS, EPISODES_PER_TRACK = (1, 100), (1, 10**9)
# The options that take a number or a pair, whatever the track; and the limits of each
SPANS = {"grip": (0.2, 3.0), "mass": (0.5, 2), "delay": (0, 1), "noise": (0, 10), "pace": (0.5, 1)}
MEANINGS = {"mass": "mass, which multiplies the car's,", "delay": "the delay, in seconds,"}
DRAWN = ("car", "track", "style", "length", "width", *SPANS)
# Episodes must never change, so an option that is not named here is off until it is asked for.
RACE_V1 = RaceOptions.all_off().changed(laps=1, contact=True, stewards=True, slipstream=True)
NOT_FOR_EPISODES = ("car", "weather", "tire_wear", "fuel", "traffic", "contact", "balance")
RACE_KEYWORDS = [name for name in RACE_V1.keywords if name not in (*NOT_FOR_EPISODES, *SPANS)]

TrackChoice = Track | str | Path
Span = float | Sequence[float]  # one value, or the least and the most to draw from
Start = Literal["grid", "random", "duel"]
Grid = Literal["shuffled", "back"]
OffRoad = Literal["continue", "terminate", "four_wheels"]


@dataclass(frozen=True, kw_only=True)
class Options(Senses):
    """`docs/environments.md` explains each."""

    race: RaceOptions = RACE_V1
    car: CarChoice | Sequence[CarChoice] | None = None
    style: StyleName | Sequence[StyleName] = "circuit"
    track: TrackChoice | Sequence[TrackChoice] | None = None
    track_seeds: Collection[int] = range(100)
    length: Span | None = None
    width: Span | None = None
    opponents: Sequence[str | Path | Sequence[str | Path]] = ()
    pace: Span = 1.0
    time_limit: float | None = None
    render_mode: str | None = None
    start: Start = "grid"
    grid: Grid = "shuffled"
    off_road: OffRoad = "continue"
    grip: Span = 1.0
    mass: Span = 1.0
    delay: Span = 0.0
    episodes_per_track: int = 1
    noise: Span = 0.0
    reward: Reward | None = None
    reward_scale: float = 1.0
    expert: str | Path | None = None
    record: bool = False

    def __post_init__(self) -> None:
        super().__post_init__()
        whole_within("episodes_per_track", self.episodes_per_track, EPISODES_PER_TRACK)
        for name, words in (("start", Start), ("grid", Grid), ("off_road", OffRoad)):
            require_word(name, getattr(self, name), words)
        if self.record not in (True, False):
            raise InputError("record must be True or False; save_replay() takes the file's name")
        if self.time_limit is not None:
            require_within("time_limit", self.time_limit, TIME_LIMITS, " s")
        if self.render_mode not in (None, *RENDER_MODES):
            raise InputError(f"render_mode must be one of {RENDER_MODES}, not {self.render_mode!r}")
        for end in (self.seeds[0], self.seeds[-1]):
            require_within("a track's seed", end, SEEDS)
        self._check_draws()
        self._check_opponents()
        weights_of(self.reward, self.reward_scale)
        object.__setattr__(self, "race", self.race.changed(delay=self.values("delay")[-1]))

    @property
    def metadata(self) -> dict[str, Any]:
        return METADATA | {"render_fps": METADATA["render_fps"] / self.action_repeat}

    @cached_property
    def seeds(self) -> Sequence[int]:
        """A tuple of two is a start and a stop. A range comes back from JSON as a dict."""
        given, seeds = self.track_seeds, list[int]()
        match given:
            case range() if given:
                return given
            case {"start": Integral() as start, "stop": Integral() as stop, "step": int(step)}:
                if step and range(start, stop, step):
                    return range(start, stop, step)
            case tuple([Integral() as start, Integral() as stop]):
                if range(start, stop):
                    return range(start, stop)
            case list() | tuple() | Set() | np.ndarray():
                seeds = [whole_within("a track's seed", seed, SEEDS) for seed in given]
        if not seeds:
            raise InputError(
                "track_seeds must be a list or a range of seeds, or a tuple of a start and a "
                f"later stop, not {given!r}"
            )
        return sorted(seeds) if isinstance(given, Set) else seeds

    def values(self, name: str) -> list[Any]:
        """Of an option that may be a pair or a list."""
        return _listed(getattr(self, name))

    @property
    def pools(self) -> list[list[str | Path]]:
        """For each opponent, the drivers that it is drawn from."""
        return [_listed(each) for each in self.opponents]

    @property
    def drawn(self) -> list[str]:
        """The options whose draws `info` reports."""
        names = [name for name in SPANS if len(self.values(name)) > 1]
        if "pace" in names or any(isinstance(each, list | tuple) for each in self.opponents):
            return [*dict.fromkeys([*names, "opponents", "pace"])]
        return names

    def senses(self, agents: int) -> Senses:
        """By default, it has `proximity` only if there is something that the rays do not show."""
        own = {each.name: getattr(self, each.name) for each in fields(Senses)}
        if self.proximity is None:
            bodies = agents + len(self.opponents) + self.race.obstacles
            own["proximity"] = self.observation == "rays" and bodies > 1
        return Senses(**own)

    def spans(self, style: StyleName) -> tuple[list[float], list[float]]:
        """The least and the most of the length in a style, and of the width."""
        ends = [self.values(name) or [None] for name in ("length", "width")]
        least, most = (measures_of(style, *(each[end] for each in ends)) for end in (0, -1))
        return [least[0], most[0]], [least[1], most[1]]

    def _check_draws(self) -> None:
        if any(getattr(self, name) is not None and not self.values(name) for name in DRAWN):
            raise InputError(f"a list to draw from, for any of {', '.join(DRAWN)}, cannot be empty")
        for name, limits in SPANS.items():
            for end in self.values(name) or [getattr(self, name)]:
                require_within(MEANINGS.get(name, name), end, limits)
        if self.track is None:
            for style in self.values("style"):
                self.spans(style)
        for name in (*SPANS, "length", "width") if self.track is None else SPANS:
            if (ends := self.values(name)) and (len(ends) > 2 or ends[0] > ends[-1]):
                raise InputError(f"{name} must be a number, or a pair with the smaller one first")
        if self.track is not None:
            self._warn_of_ignored()

    def _check_opponents(self) -> None:
        if isinstance(self.opponents, str) or not isinstance(self.opponents, Collection):
            raise InputError('opponents must be a list of drivers, such as ["torcs", "ace"]')
        if not all(self.pools):
            raise InputError("each of the opponents must be a driver, or a list to draw one from")
        if self.values("pace") != [1] and not self.pools:
            warnings.warn("pace is ignored, since there are no opponents", stacklevel=2)

    def _warn_of_ignored(self) -> None:
        for name in ("style", "length", "width", "track_seeds"):
            value = self.seeds if name == "track_seeds" else getattr(self, name)
            if value != getattr(Options, name):
                advice = "; racesim.load_track takes a width" if name == "width" else ""
                warnings.warn(f"{name} is ignored, since track is given{advice}", stacklevel=2)


def _listed(value: Any) -> list[Any]:
    if isinstance(value, list | tuple):
        return list(value)
    return [] if value is None else [value]


def make_options(keywords: Mapping[str, Any]) -> Options:
    names = [each.name for each in fields(Options) if each.name != "race"] + RACE_KEYWORDS
    if unknown := [name for name in keywords if name not in names]:
        raise TypeError(f"there is no option {unknown[0]!r}{nearest(unknown[0], names)}")
    own = dict(keywords)
    of_race = {name: own.pop(name) for name in RACE_KEYWORDS if name in own}
    whole_within("laps", of_race.get("laps", RACE_V1.laps), LAPS)
    return Options(race=RACE_V1.changed(**of_race), **own)


def reset_wishes(options: Mapping[str, Any] | None, *others: str) -> dict[str, Any]:
    """The options of `reset`."""
    known, given = ["track_seed", "starts", *PLACEMENT_KEYS, *others], options or {}
    if unknown := [name for name in given if name not in known]:
        raise InputError(f"reset has no option {unknown[0]!r}{nearest(unknown[0], known)}")
    wishes = {name: value for name, value in given.items() if value is not None}
    if "starts" in wishes and (clashes := sorted(wishes.keys() & PLACEMENT_KEYS)):
        raise InputError(f"starts places every car, so give {clashes[0]} there, and not beside it")
    return wishes
