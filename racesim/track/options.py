"""Which track the command line or the menu asks for. `None` stands for not given."""

import secrets
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any, Self

from racesim.support.errors import InputError
from racesim.track.styles import Hull, StyleName

if TYPE_CHECKING:  # `--help` needs this module, so what is slow to import waits until it is used
    from racesim.track.generate.stage import Stage
    from racesim.track.model import Track

RANDOM_SEEDS = 1_000_000  # few enough to remember one


@dataclass(frozen=True, kw_only=True)
class TrackOptions:
    seed: int | None = None
    """Fixes the track and the race. A new one is picked and shown if not given."""
    style: StyleName | None = None
    """The kind of track to generate, each with a car of its own; circuit if not given."""
    length: float | None = None
    """Of a generated lap, in meters. A circuit has 1,000 to 10,000, and 3,000 if not given."""
    width: float | None = None
    """Of the road, in meters. A circuit has 8 to 20, and 12 if not given. It replaces a file's."""
    hull: Hull | None = None
    """A convex hull makes a simple lap with no infield sections; concave if not given."""
    track: str | None = None
    """A shipped track, or a file: JSON, CSV, GeoJSON, GPX, KML, VBO, a ROS map or TORCS XML."""
    scale: float | None = None
    """Multiplies a track file's positions and widths."""
    reverse: bool | None = None
    """Drive the lap the other way."""

    def settled(self) -> Self:
        """These options, checked against each other, and with a seed."""
        if self.track is not None and (self.style, self.length, self.hull) != (None,) * 3:
            raise InputError(
                "--style, --length and --hull shape generated tracks, so not with --track"
            )
        if self.track is None and self.scale is not None:
            raise InputError("--scale applies to a track file: give one with --track")
        if self.seed is not None:
            return self
        return replace(self, seed=secrets.randbelow(RANDOM_SEEDS) if self.track is None else 0)

    def another(self, style: StyleName | None = None) -> Self:
        """Options for a new generated track: in a style, or else of the same kind."""
        is_alike = self.track is None and style in (None, self.style or "circuit")
        return (replace(self, seed=None) if is_alike else type(self)(style=style)).settled()

    def moved(self, track: str, seed: int, style: StyleName = "circuit") -> Self:
        """To a named track, or with no name to a generated one, keeping what still applies."""
        if (track or None) == self.track and (track or style == (self.style or "circuit")):
            return replace(self, seed=seed)
        return type(self)(track=track or None, seed=seed, style=None if track else style)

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
            self.length,
            self.width,
            self.hull or "concave",
            self.style or "circuit",
        )
        return (track.reversed() if self.reverse else track), stages

    def given(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if value is not None}
