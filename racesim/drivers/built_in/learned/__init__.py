"""A network that drives: what it is shown, and how its answers move the car."""
