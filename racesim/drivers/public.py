"""The part of `import racesim` that a bot needs, which is quick to import."""

from racesim.drivers.controls import Controls
from racesim.drivers.interface import Driver, PitService, Sketch
from racesim.drivers.view import Rival, View
from racesim.rules.result import CarResult
from racesim.sim.car import Car
from racesim.support.errors import InputError
from racesim.track.model import Track
from racesim.track.pit_lane import PitLane
from racesim.track.racing_line import racing_line
from racesim.track.segments import Segment

__all__ = [
    "Car",
    "CarResult",
    "Controls",
    "Driver",
    "InputError",
    "PitLane",
    "PitService",
    "Rival",
    "Segment",
    "Sketch",
    "Track",
    "View",
    "racing_line",
]
