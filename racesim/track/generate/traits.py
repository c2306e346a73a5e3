"""What each style tells the generator's stages. Lengths are in meters, at full size."""

import math
from dataclasses import dataclass

from racesim.track.generate.features import Feature, chicane, esses, slalom, sweeper
from racesim.track.ground import Edge, Surface
from racesim.track.styles import StyleName
from racesim.track.themes import ThemeName


@dataclass(frozen=True, kw_only=True)
class TrackTraits:
    features: tuple[Feature, ...]
    """Their lengths are those of the layout, before `zoom`."""
    zoom: float = 1.0
    """The lap is laid out like a circuit of its length over this, and then shrunk to fit."""
    flow: tuple[float, float] = (0.2, 0.8)
    """Each lap draws its own from these, for `add_features`."""
    main_straight: float = 1.0
    """Times a circuit's share of the hull."""
    longest_straight: float = math.inf
    turning: float = 1.0
    """Times a circuit's."""
    reserved: float = 0.0
    """Of the layout's length, which is kept for features and so asks for no turning."""
    least_gap: float = 14.0
    """Between two stretches of road."""
    right_angles: int = 0
    """The fewest. With any, the lap follows a grid of streets."""
    squeeze: float = 0.0
    """By how much the road's width varies."""
    edge: Edge = "run-off"
    grounds: tuple[tuple[Surface, ThemeName | None], ...] = (("asphalt", None),)
    """The seeds take turns with these: the main surface, with its theme."""

    def ground_for(self, seed: int) -> tuple[Surface, ThemeName | None]:
        return self.grounds[seed % len(self.grounds)]


TRAITS: dict[StyleName, TrackTraits] = {
    "circuit": TrackTraits(
        features=(
            Feature(chicane, shortest_edge=260, chance=(0.30, 0.0), most_per_lap=2),
            Feature(esses, shortest_edge=300, chance=(0.08, 0.30), most_per_lap=1),
            Feature(sweeper, shortest_edge=200, chance=(0.06, 0.46), most_per_lap=math.inf),
        ),
    ),
    "street": TrackTraits(
        features=(Feature(chicane, 230, (0.6, 0.6), most_per_lap=2, is_required=True),),
        flow=(0.0, 0.2),
        right_angles=5,
        squeeze=3.0,
        edge="wall",
        grounds=(("asphalt", "town"),),
    ),
    "rally": TrackTraits(
        features=(
            Feature(esses, 330, (0.6, 0.6), most_per_lap=3),
            Feature(sweeper, 150, (0.85, 0.85), most_per_lap=math.inf),
        ),
        zoom=0.6,
        flow=(0.5, 0.9),
        main_straight=0.5,
        grounds=(("dirt", "forest"), ("dirt", "forest"), ("snow", "alpine")),
    ),
    "kart": TrackTraits(
        features=(
            Feature(chicane, 300, (0.2, 0.1), most_per_lap=1),
            Feature(esses, 330, (0.2, 0.3), most_per_lap=1),
            Feature(sweeper, 200, (0.2, 0.4), most_per_lap=math.inf),
        ),
        zoom=0.5,
        main_straight=0.7,
        turning=1.22,
        least_gap=6.0,
        edge="wall",
        grounds=(("asphalt", "karting"),),
    ),
    "cones": TrackTraits(
        features=(
            Feature(slalom, 350, (1.0, 1.0), most_per_lap=1, is_required=True),
            Feature(esses, 380, (0.4, 0.4), most_per_lap=1),
            Feature(sweeper, 520, (1.0, 1.0), most_per_lap=math.inf),
            Feature(sweeper, 240, (0.6, 0.6), most_per_lap=math.inf),
        ),
        zoom=0.26,
        reserved=1100.0,
        main_straight=0.7,
        longest_straight=150.0,
        least_gap=7.0,
        edge="cones",
        grounds=(("asphalt", "airfield"),),
    ),
    "indoor": TrackTraits(
        features=(
            Feature(esses, 380, (0.3, 0.3), most_per_lap=1),
            Feature(sweeper, 260, (0.2, 0.3), most_per_lap=math.inf),
        ),
        zoom=0.36,
        flow=(0.3, 0.8),
        least_gap=3.0,
        edge="wall",
        grounds=(("asphalt", "hall"),),
    ),
}
