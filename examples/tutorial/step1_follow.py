"""Step 1: follow the middle of the road, slowly enough for any corner."""

import racesim

SPEED = 10.0  # m/s


class Follower(racesim.Driver):
    def drive(self, view: racesim.View) -> racesim.Controls:
        too_slow = self.speed(view) - view.speed
        return racesim.Controls(self.steer(view), throttle=too_slow / 4, brake=-too_slow / 4)

    def steer(self, view: racesim.View) -> float:
        """Turn the wheels along the road, and a little toward its middle."""
        return (view.angle - view.offset / view.width) / view.car.steer_lock

    def speed(self, view: racesim.View) -> float:
        return SPEED
