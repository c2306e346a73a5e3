"""A driver after the published description of the Autosport Racing System's, and not its code."""

from racesim.drivers.ars.driver import Ars, Behaviors

__all__ = ["Ars", "Behaviors"]
