"""Evolving brains with a genetic algorithm."""

from racesim.evolve.run import train

__all__ = ["train"]
