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
from racesim.options import Physics, RaceOptions
from racesim.race.setup import CarChoice
from racesim.sim.state import STEP
from racesim.support.errors import InputError, require_within, whole_within
from racesim.support.text import nearest
from racesim.track.model import Track
from racesim.track.styles import SEEDS, StyleName, measures_of

RENDER_MODES = ["rgb_array", "human"]
METADATA: dict[str, Any] = {"render_modes": RENDER_MODES, "render_fps": round(1 / STEP)}
TIME_LIMITS = (STEP, 86_400)  # s
WHOLE_NUMBERS = {"laps": (1, 100), "episodes_per_track": (1, 10**9)}
GRIPS = (0.2, 3.0)
DRAWN = ("car", "track", "style", "length", "width", "grip")
USUAL = RaceOptions()

TrackChoice = Track | str | Path
Span = float | Sequence[float]  # one value, or the least and the most to draw from
Start = Literal["grid", "random"]
Grid = Literal["shuffled", "back"]
OffRoad = Literal["continue", "terminate", "four_wheels"]


@dataclass(frozen=True, kw_only=True)
class Options(Senses):
    """`docs/environments.md` explains each."""

    physics: Physics = USUAL.physics
    car: CarChoice | Sequence[CarChoice] | None = None
    style: StyleName | Sequence[StyleName] = "circuit"
    track: TrackChoice | Sequence[TrackChoice] | None = None
    track_seeds: Collection[int] = range(100)
    length: Span | None = None
    width: Span | None = None
    opponents: Sequence[str | Path] = ()
    time_limit: float | None = None
    render_mode: str | None = None
    slipstream: bool = USUAL.slipstream
    stewards: bool = USUAL.stewards
    start: Start = "grid"
    grid: Grid = "shuffled"
    laps: int = 1
    off_road: OffRoad = "continue"
    grip: Span = 1.0
    episodes_per_track: int = 1
    noise: float = 0.0
    obstacles: int = USUAL.obstacles
    delay: float = USUAL.delay
    reward: Reward | None = None
    reward_scale: float = 1.0
    expert: str | Path | None = None

    def __post_init__(self) -> None:
        super().__post_init__()
        for name, limits in WHOLE_NUMBERS.items():
            whole_within(name, getattr(self, name), limits)
        for name, words in (("start", Start), ("grid", Grid), ("off_road", OffRoad)):
            require_word(name, getattr(self, name), words)
        require_within("noise", self.noise, (0, 10))
        if self.time_limit is not None:
            require_within("time_limit", self.time_limit, TIME_LIMITS, " s")
        if self.render_mode not in (None, *RENDER_MODES):
            raise InputError(f"render_mode must be one of {RENDER_MODES}, not {self.render_mode!r}")
        if isinstance(self.opponents, str | int):
            raise InputError('opponents must be a list of drivers, such as ["torcs", "ace"]')
        for end in (self.seeds[0], self.seeds[-1]):
            require_within("a track's seed", end, SEEDS)
        self._check_draws()
        _ = self.of_race, weights_of(self.reward, self.reward_scale)

    @property
    def metadata(self) -> dict[str, Any]:
        return METADATA | {"render_fps": METADATA["render_fps"] / self.action_repeat}

    @property
    def of_race(self) -> RaceOptions:
        shared = {each.name for each in fields(self)} & USUAL.keywords.keys() - {"car"}
        return RaceOptions(**{name: getattr(self, name) for name in shared})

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
        value = getattr(self, name)
        if isinstance(value, list | tuple):
            return list(value)
        return [] if value is None else [value]

    def senses(self, agents: int) -> Senses:
        """By default, it has `proximity` only if there is something that the rays do not show."""
        own = {each.name: getattr(self, each.name) for each in fields(Senses)}
        if self.proximity is None:
            bodies = agents + len(self.opponents) + self.obstacles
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
        for grip in self.values("grip") or [self.grip]:
            require_within("grip", grip, GRIPS)
        for style in self.values("style") if self.track is None else ():
            self.spans(style)
        for name in ("grip", "length", "width") if self.track is None else ("grip",):
            if (ends := self.values(name)) and (len(ends) > 2 or ends[0] > ends[-1]):
                raise InputError(f"{name} must be a number, or a pair with the smaller one first")
        for name in ("style", "length", "width", "track_seeds") if self.track is not None else ():
            value = self.seeds if name == "track_seeds" else getattr(self, name)
            if value != getattr(Options, name):
                advice = "; racesim.load_track takes a width" if name == "width" else ""
                warnings.warn(f"{name} is ignored, since track is given{advice}", stacklevel=2)


def make_options(keywords: Mapping[str, Any]) -> Options:
    names = [each.name for each in fields(Options)]
    for name in keywords.keys() - set(names):
        raise TypeError(f"there is no option {name!r}{nearest(name, names)}")
    return Options(**keywords)


def reset_wishes(options: Mapping[str, Any] | None, *others: str) -> dict[str, Any]:
    """The options of `reset`."""
    known, given = ["track_seed", *PLACEMENT_KEYS, *others], options or {}
    for name in given.keys() - set(known):
        raise InputError(f"reset has no option {name!r}{nearest(name, known)}")
    return {name: value for name, value in given.items() if value is not None}
