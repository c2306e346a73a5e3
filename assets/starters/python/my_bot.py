"""A racing bot. Edit it while the window is open, and press R there to reload it."""

import math

import racesim

GRIP_USED = 0.55  # more is faster, until it is not
LOOK_AHEAD = 0.4  # s of travel, on a road 12 m wide
PASSING_ROOM = 1.5  # car widths from center to center


class MyBot(racesim.Driver):
    def drive(self, view: racesim.View) -> racesim.Controls:
        """Called every 0.02 s. Units are meters, seconds and radians; left is positive."""
        # Steer along the arc that leads to a point on the road ahead.
        x, y = self.target(view)
        bearing = math.atan2(y - view.y, x - view.x) - view.yaw
        curve = 2 * math.sin(bearing) / math.hypot(x - view.x, y - view.y)
        steer = math.atan(curve * view.car.wheelbase) / view.car.steer_lock

        # Values out of range are clamped, so only one of the pedals is ever pressed.
        too_slow = (self.safe_speed(view) - view.speed) / view.size
        return racesim.Controls(steer, throttle=min(too_slow / 4, 0.6), brake=-too_slow / 4)

    def target(self, view: racesim.View) -> tuple[float, float]:
        """Nearer on a narrower road, where there is less room to cut a corner."""
        ahead = (5 + LOOK_AHEAD * abs(view.speed)) * view.width / 12
        return view.track.point_at(view.distance + ahead, offset=self.lane(view))

    def lane(self, view: racesim.View) -> float:
        """The middle of the road; or beside a car that is near, on the side that is nearer."""
        length, width = view.car.length, view.car.width
        for car in sorted(view.rivals, key=lambda car: abs(car.gap)):
            if -2 * length < car.gap < 3 * length + 2 * (view.speed - car.speed):
                room = math.copysign(PASSING_ROOM * width, view.offset - car.offset)
                for lane in (car.offset + room, car.offset - room):
                    if abs(lane) < (view.width - width) / 2:
                        return lane
        return 0.0

    def safe_speed(self, view: racesim.View) -> float:
        """The most from which the car can still slow down for every turn and car in its way."""
        grip, lap = GRIP_USED * view.grip * 9.81, view.track.length
        squares = [grip * view.segment.radius]
        for turn in view.track.segments:
            ahead = (turn.start - view.distance) % lap
            squares.append(grip * turn.radius + 2 * grip * ahead)
        for car in view.rivals:
            if car.gap > 0 and abs(car.offset - view.offset) < 1.2 * view.car.width:
                squares.append(car.speed**2 + grip * (car.gap - 2 * view.car.length))
        return math.sqrt(max(0.0, min(squares)))

    def sketch(self, view: racesim.View) -> racesim.Sketch:
        """What the window shows when you press I."""
        line = [(view.x, view.y), self.target(view)]
        return racesim.Sketch("my bot", self.safe_speed(view), points=line[1:], lines=[line])
