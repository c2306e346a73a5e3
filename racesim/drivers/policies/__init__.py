"""Drivers that go from an observation to an action, as learned ones do."""
