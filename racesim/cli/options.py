"""Options that several commands share."""

import secrets
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

from cyclopts import Parameter

from racesim.api import Race
from racesim.errors import InputError
from racesim.race.driver import Driver
from racesim.sim.car import DEFAULT_CAR
from racesim.sim.world import Physics
from racesim.track.formats import load_track
from racesim.track.generate.pipeline import (
    DEFAULT_LENGTH,
    DEFAULT_WIDTH,
    Hull,
    Stage,
    generate_with_stages,
)
from racesim.track.model import Track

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
    reverse: bool = False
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

    def build(self) -> Track:
        if self.track is not None:
            scale = 1.0 if self.scale is None else self.scale
            return load_track(self.track, scale=scale, width=self.width, reverse=self.reverse)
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
    laps: int = 3
    """The length of the race."""
    physics: Physics = "kinematic"
    """Under dynamic physics, cars slide and spin."""
    car: str = DEFAULT_CAR
    """gt, touring, formula, or a TOML file."""
    fuel: float | None = None
    """The size of the tank in liters, so that a short race can need stops."""
    no_contact: bool = False
    """Cars pass through each other."""

    def race(
        self,
        track: Track,
        options: TrackOptions,
        drivers: Sequence[str | Driver],
        names: Sequence[str] | None = None,
    ) -> Race:
        """A race whose results record what it takes to make it again."""
        race = Race(
            track,
            drivers,
            names=names,
            laps=self.laps,
            physics=self.physics,
            seed=options.seed or 0,
            car=self.car,
            fuel=self.fuel,
            contact=not self.no_contact,
        )
        race.options |= {
            key: value for key, value in vars(options).items() if value and key != "seed"
        }
        return race
