"""Short notices of what has just happened."""

import math
from collections import deque
from itertools import pairwise

from racesim.drivers.view import View, last_lap_fault
from racesim.rules.events import Event
from racesim.support.text import clock

NOTICE_TIME = 3.0  # s of race time
MOST_NOTICES = 2
SETTLING_TIME = 5.0  # s after the start in which places change too fast to tell
PASS_INTERVAL = 1.5  # s between looks at the order, so that a pass must stick for a while
PODIUM = 3


class Commentary:
    def __init__(self, tells_of_others: bool = True) -> None:
        """One who is driving wants to hear only of their own passes."""
        self._top_places = PODIUM if tells_of_others else 0
        self._notices: deque[tuple[float, str]] = deque(maxlen=MOST_NOTICES)
        self._looked_at, self._positions = -math.inf, [0]
        self._views: list[View] = []

    def notices(self, time: float) -> list[str]:
        return [text for told, text in self._notices if time < told + NOTICE_TIME]

    def tell(self, time: float, text: str | None) -> None:
        if text:
            self._notices.append((time, text))

    def observe(self, views: list[View], events: list[Event], followed: list[int]) -> None:
        time, before, self._views = views[0].time, self._views or views, views
        for event in events:
            self.tell(time, _report(event, views))
            if event.kind == "lap" and event.car in followed:
                self.tell(time, _lost_lap(before[event.car], views[event.car]))
        if bool(views[0].wetness) != bool(before[0].wetness):
            self.tell(time, "It is starting to rain" if views[0].wetness else "The road is dry")
        if time > max(SETTLING_TIME, self._looked_at + PASS_INTERVAL):
            earlier, self._positions = self._positions, [view.position for view in views]
            if self._looked_at > 0:
                self.tell(time, _best_pass(views, earlier, followed, self._top_places))
            self._looked_at = time


def _lost_lap(before: View, view: View) -> str | None:
    fault = last_lap_fault(view)
    if fault or not before.lap_is_clean:
        return f"No lap time · {view.name} {fault or 'was not clean'}"
    return None


def _best_pass(views: list[View], before: list[int], followed: list[int], top: int) -> str | None:
    """The first for one of the `top` places, or with a followed car in it."""
    order = sorted(range(len(views)), key=lambda index: views[index].position)
    for place, (ahead, behind) in enumerate(pairwise(order), start=1):
        pair = views[ahead], views[behind]
        on_track = all(view.status == "running" and not view.in_pit_lane for view in pair)
        matters = place <= top or ahead in followed or behind in followed
        if on_track and matters and before[ahead] > before[behind]:
            prize = "The lead" if place == 1 else f"P{place}"
            return f"{prize} · {pair[0].name} passed {pair[1].name}"
    return None


def _report(event: Event, views: list[View]) -> str | None:
    view = views[event.car]
    match event.kind:
        case "lap" | "finish" if len(views) == 1:
            return None
        case "lap" if view.best_lap == event.amount == min(_best_laps(views), default=None):
            return f"Fastest lap · {view.name} · {clock(event.amount)}"
        case "finish" if view.position == 1:
            return f"Winner · {view.name}"
        case "retirement":
            return f"Out · {view.name} · {view.status.replace('_', ' ')}"
        case "pit_stop":
            return f"Pit stop · {view.name} · {event.amount:.1f} s"
        case _ if event.reason:
            return f"{event.amount:g} s penalty · {view.name} · {event.reason}"
    return None


def _best_laps(views: list[View]) -> list[float]:
    return [view.best_lap for view in views if view.best_lap]
