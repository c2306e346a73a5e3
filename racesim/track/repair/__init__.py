"""From a road as it was measured, with its noise and its many laps, to one that can be raced."""
