"""Oracles and scripted drivers that the tests and the benchmarks share."""
