"""Which track the command line or the menu asks for. `None` stands for not given."""

import secrets
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any, Self

from racesim.support.errors import InputError
from racesim.track.limits import DEFAULT_LENGTH, DEFAULT_WIDTH, Hull

if TYPE_CHECKING:  # `--help` needs this module, so what is slow to import waits until it is used
    from racesim.track.generate.stage import Stage
    from racesim.track.model import Track

RANDOM_SEEDS = 1_000_000  # few enough to remember one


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

    def build(self) -> "Track":
        from racesim.track.formats.loading import load_track

        if self.track is not None:
            scale = 1.0 if self.scale is None else self.scale
            return load_track(self.track, scale=scale, width=self.width, reverse=bool(self.reverse))
        return self.generate()[0]

    def generate(self) -> "tuple[Track, list[Stage]]":
        from racesim.track.generate.pipeline import generate_with_stages

        track, stages = generate_with_stages(
            self.seed or 0,
            DEFAULT_LENGTH if self.length is None else self.length,
            DEFAULT_WIDTH if self.width is None else self.width,
            self.hull or "concave",
        )
        return (track.reversed() if self.reverse else track), stages

    def given(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if value is not None}
