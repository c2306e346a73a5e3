"""The timekeepers' sheet for one car."""

import msgspec

from racesim.race.results import Status


class Sheet(msgspec.Struct, frozen=True):
    """Replaced, never changed, so that a view of an earlier step keeps its values."""

    name: str
    pit_box: float | None
    """Meters along the lap."""
    status: Status = "running"
    lap_ends: tuple[float, ...] = ()
    """The race time at each crossing of the line that completed a lap."""
    best_lap: float | None = None
    lap_is_clean: bool = True
    """Whether the lap being driven can still be the best."""
    pit_stops: int = 0
    service_ends: float | None = None
    """The race time at which the crew lets the car go, while they work on it."""
    penalty: float = 0.0
    end_time: float = 0.0
    """With `end_progress`, when and where its race ended."""
    end_progress: float = 0.0

    @property
    def lap_start(self) -> float:
        return self.lap_ends[-1] if self.lap_ends else 0.0

    @property
    def lap_times(self) -> list[float]:
        return [end - start for start, end in zip((0, *self.lap_ends), self.lap_ends, strict=False)]

    def rank(self, progress: float) -> tuple[bool, float, float]:
        """Sorts cars into race order: those still in it by distance and time, then the retired."""
        if self.status == "running":
            return False, -progress, 0.0
        return self.status != "finished", -self.end_progress, self.end_time + self.penalty
