"""The keywords that all the environments take."""

import warnings
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from racesim.sim.car import DEFAULT_CAR, Car
from racesim.sim.sensors import DEFAULT_RAY_ANGLES, MOST_RAYS
from racesim.sim.state import STEP, Physics
from racesim.support.errors import InputError, require_within, whole_within
from racesim.support.text import nearest
from racesim.track.generate.pipeline import DEFAULT_LENGTH, SEEDS
from racesim.track.model import Track
from racesim.track.shape import DEFAULT_WIDTH

RENDER_MODES = ["rgb_array", "human"]
METADATA: dict[str, Any] = {"render_modes": RENDER_MODES, "render_fps": round(1 / STEP)}
ACTION_REPEATS = (1, 250)
TIME_LIMITS = (STEP, 86_400)  # s


@dataclass(frozen=True, kw_only=True)
class Options:
    """`docs/environments.md` explains each."""

    physics: Physics = "kinematic"
    car: Car | str | Path = DEFAULT_CAR
    track: Track | str | Path | None = None
    track_seeds: range | tuple[int, int] = range(100)
    length: float = DEFAULT_LENGTH
    width: float = DEFAULT_WIDTH
    rays: int = len(DEFAULT_RAY_ANGLES)
    proximity: bool | None = None
    discrete: bool = False
    action_repeat: int = 1
    opponents: Sequence[str | Path] = ()
    time_limit: float | None = None
    render_mode: str | None = None

    def __post_init__(self) -> None:
        whole_within("rays", self.rays, (1, MOST_RAYS))
        whole_within("action_repeat", self.action_repeat, ACTION_REPEATS)
        if self.time_limit is not None:
            require_within("time_limit", self.time_limit, TIME_LIMITS, " s")
        if self.render_mode not in (None, *RENDER_MODES):
            raise InputError(f"render_mode must be one of {RENDER_MODES}, not {self.render_mode!r}")
        if isinstance(self.opponents, str | int):
            raise InputError('opponents must be a list of drivers, such as ["torcs", "ace"]')
        for end in (self.seeds[0], self.seeds[-1]):
            require_within("a track's seed", end, SEEDS)
        shaping = ("length", "width", "track_seeds") if self.track is not None else ()
        for name in shaping:
            if getattr(self, name) != getattr(Options, name):
                advice = "; racesim.load_track takes a width" if name == "width" else ""
                warnings.warn(f"{name} is ignored, since track is given{advice}", stacklevel=2)

    @property
    def metadata(self) -> dict[str, Any]:
        return METADATA | {"render_fps": METADATA["render_fps"] / self.action_repeat}

    @property
    def seeds(self) -> range:
        match self.track_seeds:
            case range() as seeds:
                if seeds:
                    return seeds
            case {"start": int(start), "stop": int(stop), "step": int(step)} if step:
                if seeds := range(start, stop, step):
                    return seeds
            case (int(start), int(stop)) if start < stop:
                return range(start, stop)
        raise InputError(
            f"track_seeds must be a range, or its start and stop, not {self.track_seeds!r}"
        )


def wanted_track_seed(options: dict[str, Any] | None, others: Sequence[str] = ()) -> int | None:
    """From the options of `reset`. Version 0 has always taken any, so a stray one only warns."""
    known = ["track_seed", *others]
    for name in (options or {}).keys() - set(known):
        warnings.warn(f"reset ignores the option {name!r}{nearest(name, known)}", stacklevel=3)
    return (options or {}).get("track_seed")
