"""What shapes a run of evolution."""

from typing import Annotated

import msgspec
from msgspec import Meta

from racesim.drivers.brains.brain import MOST_RAYS, Kind
from racesim.sim.car import DEFAULT_CAR
from racesim.sim.world import Physics
from racesim.track.generate.pipeline import Hull, Length, Seed, Width
from racesim.validation import checked, tidied

Share = Annotated[float, Meta(ge=0, le=1)]

MOST_HELD_OUT = 500


class Config(msgspec.Struct, frozen=True, forbid_unknown_fields=True, kw_only=True):
    """`docs/evolution.md` explains each setting."""

    brain: Kind = "neural"
    seed: Seed = 0
    generations: Annotated[int, Meta(ge=1, le=20_000)] = 200
    population: Annotated[int, Meta(ge=2, le=2000)] = 48
    physics: Physics = "kinematic"
    car: str = DEFAULT_CAR

    rays: Annotated[int, Meta(ge=3, le=MOST_RAYS)] = 19
    hidden: Annotated[int, Meta(ge=1, le=128)] = 10

    selection: Annotated[float, Meta(gt=0, le=1)] = 0.25
    mates: Annotated[int, Meta(ge=1, le=100)] = 12
    elites: Annotated[int, Meta(ge=0, le=2000)] = 2
    mutation_rate: Share = 1.0
    first_mutation: Annotated[float, Meta(ge=0, le=10)] = 0.3
    last_mutation: Annotated[float, Meta(ge=0, le=10)] = 0.05
    mutation_half_life: Annotated[float, Meta(gt=0, le=1e6)] = 40.0

    tracks_per_generation: Annotated[int, Meta(ge=1, le=100)] = 3
    training_seeds: tuple[Seed, Seed] = (2_000_000, 2_000_119)
    held_out_seeds: tuple[Seed, Seed] = (3_000_000, 3_000_127)
    lengths: tuple[Length, Length] = (1200.0, 3000.0)
    widths: tuple[Width, Width] = (9.0, 14.0)
    hull: Hull = "concave"
    track: str | None = None
    scale: float = 1.0
    width: float | None = None
    reverse: bool = False

    def __post_init__(self) -> None:
        for name in ("training_seeds", "held_out_seeds", "lengths", "widths"):
            first, last = getattr(self, name)
            if first > last:
                raise ValueError(f"{name} must be [first, last], with the smaller one first")
        (first, last), (first_held, last_held) = self.training_seeds, self.held_out_seeds
        if first <= last_held and first_held <= last:
            raise ValueError("training_seeds and held_out_seeds must not overlap")
        if last_held - first_held >= MOST_HELD_OUT:
            raise ValueError(f"held_out_seeds may span {MOST_HELD_OUT} seeds at most")

    def changed(self, settings: dict[str, object]) -> "Config":
        return checked(msgspec.to_builtins(self) | tidied(settings, Config), Config)
