"""What shapes a run of evolution."""

from typing import Annotated

import msgspec
from msgspec import Meta

from racesim.drivers.built_in.brains.brain import Kind
from racesim.drivers.built_in.catalog import BUILT_IN
from racesim.drivers.readings import MOST_BRAIN_RAYS
from racesim.options import Physics
from racesim.support.text import nearest
from racesim.support.validation import checked, tidied
from racesim.track.styles import STYLES, Hull, Seed, StyleName, measures_of

Share = Annotated[float, Meta(ge=0, le=1)]

MOST_HELD_OUT, MOST_OPPONENTS = 500, 12
SHORTEST, NARROWEST, WIDEST = 0.4, 3 / 4, 7 / 6  # times the style's own length, and its width


class Config(msgspec.Struct, frozen=True, forbid_unknown_fields=True, kw_only=True):
    """`docs/evolution.md` explains each setting."""

    brain: Kind = "neural"
    seed: Seed = 0
    generations: Annotated[int, Meta(ge=1, le=20_000)] = 200
    population: Annotated[int, Meta(ge=2, le=2000)] = 48
    physics: Physics = "kinematic"
    car: str | None = None
    opponents: Annotated[tuple[str, ...], Meta(max_length=MOST_OPPONENTS)] = ()

    rays: Annotated[int, Meta(ge=3, le=MOST_BRAIN_RAYS)] = 19
    hidden: Annotated[int, Meta(ge=1, le=128)] = 10

    selection: Annotated[float, Meta(gt=0, le=1)] = 0.25
    mates: Annotated[int, Meta(ge=1, le=100)] = 12
    elites: Annotated[int, Meta(ge=0, le=2000)] = 2
    mutation_rate: Share = 1.0
    first_mutation: Annotated[float, Meta(ge=0, le=10)] = 0.3
    last_mutation: Annotated[float, Meta(ge=0, le=10)] = 0.05
    mutation_half_life: Annotated[float, Meta(gt=0, le=1e6)] = 40.0

    tracks_per_generation: Annotated[int, Meta(ge=1, le=100)] = 3
    training_seeds: tuple[Seed, Seed] = (2_000_000, 2_000_120)
    held_out_seeds: tuple[Seed, Seed] = (3_000_000, 3_000_128)
    style: StyleName = "circuit"
    lengths: tuple[float, float] | None = None
    widths: tuple[float, float] | None = None
    hull: Hull = "concave"
    track: str | None = None
    scale: float = 1.0
    width: float | None = None
    reverse: bool = False

    def __post_init__(self) -> None:
        self._check_tracks()
        for name in self.opponents:
            if name.lower() not in BUILT_IN:
                raise ValueError(
                    f"opponents are built-in drivers, and {name!r} is none{nearest(name, BUILT_IN)}"
                )
        training, held_out = range(*self.training_seeds), range(*self.held_out_seeds)
        if not (training and held_out):
            raise ValueError("seeds are [start, stop], where the stop is one more than the last")
        if training.start < held_out.stop and held_out.start < training.stop:
            raise ValueError("training_seeds and held_out_seeds must not overlap")
        if len(held_out) > MOST_HELD_OUT:
            raise ValueError(f"held_out_seeds may span {MOST_HELD_OUT} seeds at most")

    def _check_tracks(self) -> None:
        for length, width in zip(*self.spans, strict=True):
            measures_of(self.style, length, width)
        for name, (least, most) in zip(("lengths", "widths"), self.spans, strict=True):
            if least > most:
                raise ValueError(f"{name} must have the smaller one first")
        if self.track is not None and self.style != "circuit":
            raise ValueError("style shapes generated tracks, so not with a track")
        if self.track is None and (self.scale != 1 or self.width is not None):
            raise ValueError("scale and width apply to a track; generated ones take widths")

    @property
    def spans(self) -> tuple[tuple[float, float], tuple[float, float]]:
        """The least and the most of the tracks' lengths, and of their widths."""
        style = STYLES[self.style]
        lengths = max(style.lengths[0], SHORTEST * style.length), style.length
        widths = max(style.widths[0], NARROWEST * style.width), WIDEST * style.width
        return self.lengths or lengths, self.widths or widths

    def changed(self, settings: dict[str, object]) -> "Config":
        return checked(msgspec.to_builtins(self) | tidied(settings, Config), Config)
