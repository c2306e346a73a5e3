"""The rules of a race: grid, timing, pit service and results; and the `Driver` interface."""
