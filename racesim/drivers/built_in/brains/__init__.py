"""Brains: compiled functions from readings and genes to a curve and a pedal. None sees the map."""
