"""Step 2: look ahead, to steer smoothly and to brake in time."""

import cmath
import math

from step1_follow import Follower

import racesim

GRIP_USED = 0.65
HORIZON = 300.0  # m


class Braker(Follower):
    def steer(self, view: racesim.View) -> float:
        """Along the circle that touches the car and passes through the target."""
        way = complex(*self.target(view)) - complex(view.x, view.y)
        curvature = 2 * math.sin(cmath.phase(way) - view.yaw) / abs(way)
        return math.atan(view.car.wheelbase * curvature) / view.car.steer_lock

    def target(self, view: racesim.View) -> tuple[float, float]:
        place = view.distance + 4 + 0.3 * abs(view.speed)
        return view.track.point_at(place, self.offset(view, place))

    def offset(self, view: racesim.View, place: float) -> float:
        """How far to the left of the center line to be, at a place along the lap."""
        return 0.0

    def speed(self, view: racesim.View) -> float:
        """A turn holds v² = grip × radius, and each meter of braking takes 2 × grip off v²."""
        limit = math.sqrt(self.grip(view) * view.segment.radius)
        for segment in view.track.segments:
            if (ahead := (segment.start - view.distance) % view.track.length) < HORIZON:
                corner_speed = math.sqrt(self.grip(view) * segment.radius)
                limit = min(limit, self.slowing_to(view, corner_speed, ahead))
        return limit

    def slowing_to(self, view: racesim.View, speed: float, distance: float) -> float:
        """The most speed from which the car can get down to another within a distance."""
        return math.sqrt(speed**2 + 2 * self.grip(view) * max(0.0, distance - view.speed / 3))

    def grip(self, view: racesim.View) -> float:
        return GRIP_USED * view.car.grip * 9.81

    def sketch(self, view: racesim.View) -> racesim.Sketch:
        return racesim.Sketch(target_speed=self.speed(view), points=[self.target(view)])
