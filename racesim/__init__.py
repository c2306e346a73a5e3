"""A 2D racing simulator: seeded circuits, racing bots, and races with or without a window."""

from racesim.api import Race
from racesim.errors import InputError, TrackWarning
from racesim.race.driver import Controls, Driver, PitService, Sketch
from racesim.race.view import View
from racesim.track.formats import load_track
from racesim.track.generate.pipeline import generate_track
from racesim.track.model import Track
from racesim.track.racing_line import racing_line
from racesim.version import __version__

__all__ = [
    "Controls",
    "Driver",
    "InputError",
    "PitService",
    "Race",
    "Sketch",
    "Track",
    "TrackWarning",
    "View",
    "__version__",
    "generate_track",
    "load_track",
    "racing_line",
]
