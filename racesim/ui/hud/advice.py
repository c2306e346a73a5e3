"""What a person at the wheel most needs to be told."""

from racesim.drivers.view import View
from racesim.sim.state import KMH
from racesim.ui.hud.panels import LOW_FUEL

HEAVY_DAMAGE = 5000  # points
STRANDED, UNDER_WAY = 2.0, 5.0  # m/s off the road; s after the start


def advice(view: View) -> str | None:
    if view.status != "running":
        return "Your race is over · Enter skips to the results"
    if view.time < 0:
        return "Drive with the arrow keys, WASD, ZQSD or a gamepad"
    if not view.solid:
        return "The marshals have put you back on the road"
    if view.service_time_left:
        return f"Pit stop · {view.service_time_left:.1f} s"
    if abs(view.speed) < STRANDED and view.wheels_off and view.time > UNDER_WAY:
        return "Hold the brake to reverse · Backspace puts you back on the road"
    return _about_the_pits(view)


def _about_the_pits(view: View) -> str | None:
    lane = view.track.pit_lane
    if lane is None or view.pit_box is None:
        return None
    limit = f"{lane.speed_limit * KMH:.0f} km/h"
    to_box = view.track.gap(view.distance, view.pit_box)
    if view.in_pit_lane and to_box > -view.car.length:
        return f"Limit {limit} · stop in the marked box, {max(0, to_box):.0f} m on"
    needs_stop = view.fuel < LOW_FUEL * view.car.tank or view.damage > HEAVY_DAMAGE
    if needs_stop and not view.in_pit_lane:
        to_entry = (lane.entry - view.distance) % view.track.length
        return f"Pit lane on the {lane.side} in {round(to_entry, -1):,.0f} m · enter at {limit}"
    return None
