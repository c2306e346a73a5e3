"""How racesim tells users about their input."""


class InputError(ValueError):
    """An option or a file cannot be used. The message names the cause."""


class TrackWarning(UserWarning):
    """A track is usable, but differs from what its file or its user asked for."""


def require_within(name: str, value: float, limits: tuple[float, float], unit: str = "") -> None:
    """Refuse a value outside its limits, and NaN."""
    low, high = limits
    if not low <= value <= high:
        raise InputError(f"{name} must be from {low:,} to {high:,}{unit}, not {value:,}")
