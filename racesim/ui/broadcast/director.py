"""Choosing whom the camera follows, and who else belongs in the picture."""

import math
from itertools import pairwise

from racesim.drivers.view import View

LEAST_SHOT = 7.0  # s of race time before a cut
PLACE_WORTH = 0.06  # s of gap: between two fights as close, the one for the better place
CLEARLY_BETTER = 0.7  # times the followed fight's score
SLOWEST = 10.0  # m/s at which a distance is turned into a gap
START_TIME, START_PLACE = 16.0, 3  # s for which it stays with the pack, round the car in this place
FINISH_TIME, CELEBRATION = 6.0, 120.0  # s before the flag, and m after it
LEAD_FIGHT = 7.0  # m between the first two cars, at which the lead may change
FIGHT, PACK = 12.0, 30.0  # m shown either side of the followed car: usually, and at the start
COMPANY = 28.0  # m within which the nearest car is shown too


class Director:
    """The start, a fight for the lead, the winner at the line; and otherwise the closest fight."""

    def __init__(self) -> None:
        self._cut_at = 0.0

    def choose(self, views: list[View], followed: int) -> int:
        time, order = views[0].time, sorted(range(len(views)), key=lambda car: views[car].position)
        if (must := _must_see(views, order)) is not None:
            self._cut_at = time - LEAST_SHOT / 2
            return must
        is_racing = _is_racing(views[followed])
        if is_racing and 0 <= time - self._cut_at < LEAST_SHOT:
            return followed
        scores = _fights(views, order)
        best = min(scores, key=scores.__getitem__, default=followed)
        if is_racing and scores[best] >= CLEARLY_BETTER * scores[followed]:
            return followed
        self._cut_at = time
        return best


def company(views: list[View], followed: int) -> list[int]:
    """The cars that the followed one is fighting. Any more would keep the camera far away."""
    star = views[followed]
    apart = {
        car: abs(view.progress - star.progress)
        for car, view in enumerate(views)
        if car != followed and view.in_pit_lane == star.in_pit_lane
    }
    nearest = min(COMPANY, *apart.values()) if apart else 0.0
    reach = max(nearest, PACK if star.time < START_TIME else FIGHT)
    return [car for car, meters in apart.items() if meters <= reach]


def _must_see(views: list[View], order: list[int]) -> int | None:
    first = views[order[0]]
    to_flag = first.laps * first.track.length - first.progress
    if (
        first.status in ("running", "finished")
        and -CELEBRATION < to_flag < FINISH_TIME * first.speed
    ):
        return order[0]
    racing = [car for car in order if _is_racing(views[car])]
    if len(racing) > 1 and racing[0] == order[0]:
        in_the_pack = racing[:START_PLACE][-1]
        lead = first.progress - views[in_the_pack].progress
        if first.time < START_TIME and lead < COMPANY:
            return in_the_pack
        if first.progress - views[racing[1]].progress < LEAD_FIGHT:
            return racing[1]
    return None


def _is_racing(view: View) -> bool:
    return view.status == "running" and not view.in_pit_lane


def _fights(views: list[View], order: list[int]) -> dict[int, float]:
    """The lower, the more worth watching. The first car chases no one."""
    racing = [car for car in order if _is_racing(views[car])]
    scores = dict.fromkeys(racing, math.inf)
    for ahead, behind in pairwise(racing):
        chaser = views[behind]
        gap = (views[ahead].progress - chaser.progress) / max(chaser.speed, SLOWEST)
        scores[behind] = gap + PLACE_WORTH * chaser.position
    return scores
