"""What the command line and the menu can ask for. `None` stands for not given."""

import secrets
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Annotated, Any, Self

from cyclopts import Parameter

from racesim.api import Race
from racesim.drivers.scr import Link
from racesim.race.driver import Driver
from racesim.sim.world import Physics
from racesim.support.errors import InputError
from racesim.track.formats.loading import load_track
from racesim.track.generate.pipeline import (
    DEFAULT_LENGTH,
    Hull,
    generate_with_stages,
)
from racesim.track.generate.stage import Stage
from racesim.track.model import Track
from racesim.track.shape import DEFAULT_WIDTH

RANDOM_SEEDS = 1_000_000  # few enough to remember one


@Parameter(name="*", group="Track")
@dataclass(frozen=True, kw_only=True)
class TrackOptions:
    seed: int | None = None
    """Fixes the track and the race. A new one is picked and shown if not given."""
    length: float | None = None
    """Of a generated lap: 1,000 to 10,000 m; 3,000 if not given."""
    width: float | None = None
    """Of the road: 8 to 20 m, and 12 if not given. It replaces a file's own widths."""
    hull: Hull | None = None
    """A convex hull makes a simple lap with no infield sections; concave if not given."""
    track: str | None = None
    """A shipped track's name, or a JSON, CSV, GeoJSON or TORCS XML file."""
    scale: float | None = None
    """Multiplies a track file's positions and widths."""
    reverse: bool | None = None
    """Drive the lap the other way."""

    def settled(self) -> Self:
        """These options, checked against each other, and with a seed."""
        if self.track is not None and (self.length is not None or self.hull is not None):
            raise InputError("--length and --hull shape generated tracks, so not with --track")
        if self.track is None and self.scale is not None:
            raise InputError("--scale applies to a track file: give one with --track")
        if self.seed is not None:
            return self
        return replace(self, seed=secrets.randbelow(RANDOM_SEEDS) if self.track is None else 0)

    def another(self) -> Self:
        """Options for a new generated track of the same kind."""
        return (replace(self, seed=None) if self.track is None else type(self)()).settled()

    def moved(self, track: str, seed: int) -> Self:
        """To a named track, or with no name to a generated one, keeping what still applies."""
        if (track or None) == self.track:
            return replace(self, seed=seed)
        return type(self)(track=track or None, seed=seed)

    def build(self) -> Track:
        if self.track is not None:
            scale = 1.0 if self.scale is None else self.scale
            return load_track(self.track, scale=scale, width=self.width, reverse=bool(self.reverse))
        return self.generate()[0]

    def generate(self) -> tuple[Track, list[Stage]]:
        track, stages = generate_with_stages(
            self.seed or 0,
            DEFAULT_LENGTH if self.length is None else self.length,
            DEFAULT_WIDTH if self.width is None else self.width,
            self.hull or "concave",
        )
        return (track.reversed() if self.reverse else track), stages


@Parameter(name="*", group="Race")
@dataclass(frozen=True, kw_only=True)
class Rules:
    laps: int | None = None
    """The length of the race; 3 if not given."""
    physics: Physics | None = None
    """Under dynamic physics, cars slide and spin; kinematic if not given."""
    car: str | None = None
    """gt, touring, formula, or a TOML file; gt if not given."""
    fuel: float | None = None
    """The size of the tank in liters, so that a short race can need stops."""
    contact: Annotated[bool | None, Parameter(negative="--no-contact")] = None
    """Without it, cars pass through each other."""
    traffic: int | None = None
    """How many slow cars to add that are not in the race, up to 20."""

    def race(
        self,
        track: Track,
        where: TrackOptions,
        drivers: Sequence[Driver],
        names: Sequence[str] | None = None,
    ) -> Race:
        return Race(track, drivers, names=names, seed=where.seed or 0, **given(self))


@Parameter(name="*", group="SCR clients")
@dataclass(frozen=True, kw_only=True)
class ScrOptions:
    scr_port: int = Link.port
    """The first scr driver's UDP port. The others' count up from it."""
    scr_host: str = Link.host
    """The address to listen on. With 0.0.0.0, anyone who can reach this machine can connect."""
    scr_timeout: float = Link.timeout
    """Seconds of silence after which a client's car retires."""

    def link(self, real_time: bool = False) -> Link:
        return Link(self.scr_host, self.scr_port, self.scr_timeout, real_time)


def given(options: TrackOptions | Rules) -> dict[str, Any]:
    return {name: value for name, value in vars(options).items() if value is not None}
