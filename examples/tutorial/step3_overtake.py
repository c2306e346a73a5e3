"""Step 3: move over for a car ahead, and hold back until the way is clear."""

from step2_brake import Braker

import racesim

PULL_OUT = 45.0  # m behind a car
SIDESTEP = 0.05  # m in each step
STANDOFF = 8.0  # m from center to center


class Overtaker(Braker):
    def new_race(self, view: racesim.View) -> None:
        self.lane = view.offset

    def drive(self, view: racesim.View) -> racesim.Controls:
        near = [rival for rival in view.rivals if -STANDOFF < rival.gap < PULL_OUT]
        wanted = 0.0
        if near:
            nearest = min(near, key=lambda rival: abs(rival.gap))
            is_beside = abs(nearest.gap) < STANDOFF
            goes_left = view.offset > nearest.offset if is_beside else nearest.offset < 0.5
            wanted = view.width * (0.3 if goes_left else -0.3)
        self.lane += max(-SIDESTEP, min(SIDESTEP, wanted - self.lane))
        return super().drive(view)

    def offset(self, view: racesim.View, place: float) -> float:
        return self.lane

    def speed(self, view: racesim.View) -> float:
        limit = super().speed(view)
        for rival in view.rivals:
            if rival.gap > 0 and abs(rival.offset - view.offset) < view.car.width + 0.5:
                # Creeping is allowed, or it could never steer round a car that has stopped.
                their_speed = max(rival.speed - 1, 3.0 if rival.gap > STANDOFF else 0.0)
                limit = min(limit, self.slowing_to(view, their_speed, rival.gap - STANDOFF))
        return limit
