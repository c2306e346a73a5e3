"""Live gaps, as a timing screen shows them."""

from array import array
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable

from racesim.drivers.view import View
from racesim.sim.maths import blend

INTERVAL = 0.5  # s between two notes of where the cars are


class Gaps:
    """A car's gap to another is how long ago that one came by the place where it is now."""

    def __init__(self) -> None:
        self._times = array("d")
        self._farthest: defaultdict[int, array[float]] = defaultdict(lambda: array("d"))

    def observe(self, time: float, progresses: Iterable[float]) -> None:
        if not self._times or time >= self._times[-1] + INTERVAL:
            self._times.append(time)
            for car, progress in enumerate(progresses):
                noted = self._farthest[car]
                noted.append(max(progress, noted[-1]) if noted else progress)

    def between(self, views: list[View], car: int, leader: int) -> float | None:
        """In seconds; `None` before the car has reached the start line."""
        view, noted = views[car], self._farthest[leader]
        after = bisect_left(noted, view.progress)
        if view.progress < 0 or after == 0:
            return None
        time, progress = view.time, views[leader].progress
        if after < len(noted):
            time, progress = self._times[after], noted[after]
        share = (view.progress - noted[after - 1]) / max(progress - noted[after - 1], 1e-9)
        return max(0.0, view.time - blend(self._times[after - 1], time, share))
