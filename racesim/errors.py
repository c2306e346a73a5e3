"""How racesim tells users about their input."""

from numbers import Integral, Real


class InputError(ValueError):
    """An option or a file cannot be used. The message names the cause."""


class NewerFormatError(InputError):
    """A file is sound for all that we know, and a later racesim may read it."""


class TrackWarning(UserWarning):
    """A track is usable, but differs from what its file or its user asked for."""


def require_within(name: str, value: float, limits: tuple[float, float], unit: str = "") -> None:
    """Refuse a value outside its limits, and NaN."""
    low, high = limits
    if not isinstance(value, Real):
        raise InputError(f"{name} must be a number, not {value!r}")
    if not low <= value <= high:
        raise InputError(f"{name} must be from {low:,} to {high:,}{unit}, not {value:,}")


def whole_within(name: str, value: int, limits: tuple[int, int]) -> int:
    """A count or a seed as a plain `int`, or a refusal."""
    if not isinstance(value, Integral):
        raise InputError(f"{name} must be a whole number, not {value!r}")
    require_within(name, value, limits)
    return int(value)
