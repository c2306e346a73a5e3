"""The one referee: the grid, laps, pit stops and retirement, as kernels over a car's records."""
