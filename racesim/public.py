"""What `import racesim` offers."""

from racesim.drivers.controls import Controls
from racesim.drivers.interface import Driver, PitService, Sketch
from racesim.drivers.view import Rival, View
from racesim.race.best_lap import BestLap, best_lap
from racesim.race.race import Race
from racesim.race.results import Results
from racesim.rules.events import Event
from racesim.rules.result import CarResult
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
    "BestLap",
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
    "best_lap",
    "generate_track",
    "load_track",
    "racing_line",
    "watch",
]


def watch(race: Race) -> Results:
    """Show a race in the window until someone leaves, and return its results so far."""
    from racesim.ui.screens.watch import show_race  # only now, as it loads pygame

    show_race(race)
    return race.results()
