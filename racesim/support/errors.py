"""How racesim tells users about their input."""

import traceback
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from numbers import Integral, Real

from racesim.support.text import printable

LONGEST_ERROR = 300  # characters kept in results


class InputError(ValueError):
    """An option or a file cannot be used. The message names the cause."""


class NewerFormatError(InputError):
    """A file is sound for all that we know, and a later racesim may read it."""


class HostError(InputError):
    """This machine has failed a bot, which is not to blame."""


class TrackWarning(UserWarning):
    """A track is usable, but differs from what its file or its user asked for."""


def warn_of_track(message: str, stacklevel: int = 2) -> None:
    warnings.warn(message, TrackWarning, stacklevel=stacklevel + 1)


@contextmanager
def refusing(complaint: str) -> Iterator[None]:
    """Turn what the operating system will not do into an `InputError`, with its reason."""
    try:
        yield
    except OSError as error:
        raise InputError(f"{complaint}: {error.strerror or error}") from error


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


class Failures:
    """Files that could not be written, which must not end the work that they were to keep."""

    def __init__(self) -> None:
        self._first: InputError | None = None

    @contextmanager
    def noted(self) -> Iterator[None]:
        try:
            yield
        except InputError as error:
            self._first = self._first or error

    def report(self) -> None:
        """Call this once the work is done."""
        if self._first:
            raise self._first


def describe_error(error: BaseException) -> str:
    """One line, which ends a traceback too."""
    summary = traceback.TracebackException.from_exception(error)
    return printable(f"{type(error).__name__}: {summary}".removesuffix(": "))[:LONGEST_ERROR]
