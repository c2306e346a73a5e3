"""Compiling with numba, and keeping the result. Nothing here knows about racing."""
