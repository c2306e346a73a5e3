"""What can be read of a race, by those who show it or write it down."""

from collections.abc import Callable
from typing import Protocol

from racesim.drivers.frame import Frame
from racesim.drivers.view import View
from racesim.race.results import Results
from racesim.rules.events import Event
from racesim.track.model import Track


class Feed(Protocol):
    """A race, or the playback of one."""

    events: list[Event]

    @property
    def track(self) -> Track: ...
    @property
    def time(self) -> float: ...
    @property
    def finished(self) -> bool: ...
    @property
    def people(self) -> tuple[int, ...]: ...
    @property
    def views(self) -> list[View]: ...
    @property
    def slow_cars(self) -> list[View]: ...
    def results(self) -> Results: ...


class LiveFeed(Feed, Protocol):
    """A race as it runs."""

    observers: list[Callable[[], None]]

    @property
    def frame(self) -> Frame: ...
    @property
    def channels(self) -> dict[int, dict[str, float]]: ...
    def lap_ends(self, index: int) -> list[float]: ...
