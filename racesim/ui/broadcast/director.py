"""Choosing whom the camera follows."""

import math
from itertools import pairwise

from racesim.drivers.view import View

LEAST_SHOT = 7.0  # s of race time before a cut
PLACE_WORTH = 0.06  # s of gap: between two fights as close, the one for the better place
CLEARLY_BETTER = 0.7  # times the followed fight's score
SLOWEST = 10.0  # m/s at which a distance is turned into a gap


class Director:
    """Finds the closest fight, and follows the car that is chasing in it."""

    def __init__(self) -> None:
        self._cut_at = 0.0

    def choose(self, views: list[View], followed: int) -> int:
        time = views[0].time
        is_racing = _is_racing(views[followed])
        if is_racing and (time < 0 or 0 <= time - self._cut_at < LEAST_SHOT):
            return followed
        scores = _fights(views)
        best = min(scores, key=scores.__getitem__, default=followed)
        if is_racing and scores[best] >= CLEARLY_BETTER * scores[followed]:
            return followed
        self._cut_at = time
        return best


def _is_racing(view: View) -> bool:
    return view.status == "running" and not view.in_pit_lane


def _fights(views: list[View]) -> dict[int, float]:
    """The lower, the more worth watching. The first car chases no one."""
    racing = [index for index, view in enumerate(views) if _is_racing(view)]
    racing.sort(key=lambda index: views[index].position)
    scores = dict.fromkeys(racing, math.inf)
    for ahead, behind in pairwise(racing):
        chaser = views[behind]
        gap = (views[ahead].progress - chaser.progress) / max(chaser.speed, SLOWEST)
        scores[behind] = gap + PLACE_WORTH * chaser.position
    return scores
