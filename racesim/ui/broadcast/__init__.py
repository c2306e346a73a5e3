"""The world and its panels put together, for a race, a replay, a generation or an environment."""
