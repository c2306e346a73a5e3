"""The first robot of the TORCS tutorial."""

from racesim.race.driver import Controls, Driver
from racesim.race.view import View


class Follower(Driver):
    """Steers for the middle of the road, in first gear at 30 % throttle. It never brakes."""

    name = "follower"

    def drive(self, view: View) -> Controls:
        steer = (view.angle - view.offset / view.width) / view.car.steer_lock
        return Controls(steer=steer, throttle=0.3, gear=1)
