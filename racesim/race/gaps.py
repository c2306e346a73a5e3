"""Live gaps, as a timing screen shows them."""

from racesim.drivers.view import View

MARK_SPACING = 10.0  # m between the marks at which the leader's time is noted


class Gaps:
    """A car's gap is how long ago the first car came by the place where it is now."""

    def __init__(self) -> None:
        self._first_times: list[float] = []
        self._front, self._time = 0.0, 0.0

    def observe(self, time: float, front: float) -> None:
        """Call this for every step, with the first car's progress."""
        while (mark := len(self._first_times) * MARK_SPACING) < front:
            share = (mark - self._front) / (front - self._front)
            self._first_times.append(self._time + share * (time - self._time))
        self._front, self._time = min(front, mark), time

    def behind(self, view: View) -> float | None:
        """In seconds; `None` before the car has reached the start line."""
        mark, share = divmod(view.progress / MARK_SPACING, 1)
        times = self._first_times[int(mark) : int(mark) + 2] if mark >= 0 else []
        if not times:
            return None
        return max(0.0, view.time - times[0] - share * (times[-1] - times[0]))
