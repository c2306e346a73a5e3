"""Long sweeps and timings. Run one from the repository's root: `python -m benchmarks.tracks`."""
