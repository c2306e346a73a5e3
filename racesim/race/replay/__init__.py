"""Replays: the track and every car's states, which outlive changes to physics and drivers."""
