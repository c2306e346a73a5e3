"""A driver after the published description of the Autosport Racing System's, and not its code."""
