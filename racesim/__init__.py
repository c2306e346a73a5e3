"""A 2D racing simulator: seeded circuits, racing bots, and races with or without a window."""

from racesim.api import Race
from racesim.race.driver import Controls, Driver, PitService, Sketch
from racesim.race.events import Event
from racesim.race.results import CarResult, Results
from racesim.race.view import Rival, View
from racesim.sim.car import Car
from racesim.support.errors import InputError, TrackWarning
from racesim.support.version import __version__
from racesim.track.formats.loading import load_track
from racesim.track.generate.pipeline import generate_track
from racesim.track.model import Track
from racesim.track.pit_lane import PitLane
from racesim.track.racing_line import racing_line
from racesim.track.segments import Segment

__all__ = [
    "Car",
    "CarResult",
    "Controls",
    "Driver",
    "Event",
    "InputError",
    "PitLane",
    "PitService",
    "Race",
    "Results",
    "Rival",
    "Segment",
    "Sketch",
    "Track",
    "TrackWarning",
    "View",
    "__version__",
    "generate_track",
    "load_track",
    "racing_line",
]
