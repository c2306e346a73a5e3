"""A car for an outside program that speaks the Simulated Car Racing protocol, as TORCS bots do."""

from racesim.drivers.scr.driver import Scr
from racesim.drivers.scr.port import Link

__all__ = ["Link", "Scr"]
