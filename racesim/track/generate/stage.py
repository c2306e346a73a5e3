"""The generator's work so far, for pictures of it."""

from dataclasses import dataclass

from racesim.track.geometry import Points


@dataclass(frozen=True)
class Stage:
    """What one step of the generator left: loose points, and an outline. Either may be empty."""

    title: str
    points: Points
    outline: Points
