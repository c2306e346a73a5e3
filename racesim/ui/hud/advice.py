"""What a person at the wheel most needs to be told."""

import math
from typing import NamedTuple

from racesim.drivers.built_in.skills.racecraft import has_blue_flag
from racesim.drivers.built_in.skills.recovery import ASKEW
from racesim.drivers.person import Person, TireChoice
from racesim.drivers.view import View
from racesim.game.engineer import Engineer
from racesim.race.results import how_to_reverse
from racesim.sim.state import KMH
from racesim.ui.draw import palette
from racesim.ui.draw.palette import Color

STRANDED, UNDER_WAY = 9.0, 5.0  # m/s off the road; s after the start
WRONG_WAY = math.radians(110)
PIT_NOTICE = 120.0  # m before the pit entry, from which a car on that side is told the limit
TIRE_CHOICES: dict[TireChoice, str] = {
    "auto": "the tires that suit the road",
    "slick": "new slicks",
    "wet": "new rain tires",
    "keep": "keep these tires",
}
ENDINGS = {"wrecked": "WRECKED", "out_of_fuel": "OUT OF FUEL", "retired": "RETIRED"}


class KeyNames(NamedTuple):
    driving: str
    recover: str
    tires: str = "T"


def headline(view: View, keys: KeyNames, rivals: int) -> tuple[str, str, Color] | None:
    """A title, a note and a color."""
    if view.status == "running":
        is_wrong = abs(view.angle) > WRONG_WAY
        return (
            ("WRONG WAY", f"{keys.recover} turns you round", palette.CURB_RED) if is_wrong else None
        )
    note = "Enter skips to the results"
    if view.status != "finished":
        return ENDINGS.get(view.status, "OUT"), note, palette.CURB_RED
    if view.position == 1 and rivals and not view.penalty:
        return "YOU WIN", note, palette.ACCENT
    note = f"{view.penalty:g} s of penalties may cost places" if view.penalty else note
    return f"FINISHED P{view.position}", note, palette.TEXT


def about_direction(view: View) -> str | None:
    """For those who watch a bot. One that only spins, or backs off a wall, is not told."""
    is_going_back = abs(view.angle) > WRONG_WAY and view.speed > abs(view.side_speed)
    if view.status == "running" and is_going_back:
        return f"Wrong way · {how_to_reverse(dict(view.track.recipe))}"
    return None


def advice(view: View, engineer: Engineer, keys: KeyNames) -> str | None:
    if view.status != "running":
        return None
    if view.time < 0:
        return f"Drive with {keys.driving}"
    if not view.solid:
        return "The marshals have put you back on the road"
    if view.service_time_left:
        return f"Pit stop · {view.service_time_left:.1f} s"
    is_astray = view.wheels_off > 1 or abs(view.angle) > ASKEW / 2
    if abs(view.speed) < STRANDED and is_astray and view.time > UNDER_WAY:
        return f"{keys.recover} puts you back on the road · hold the brake to reverse"
    if is_being_lapped(view):
        return "Blue flag · let the car behind you by: it is a lap ahead"
    return _about_the_pits(view, engineer)


def is_being_lapped(view: View) -> bool:
    return any(
        rival.gap < 0
        and has_blue_flag(view, rival)  # type: ignore[arg-type]  # a view reads as `Readings` do
        and not (rival.in_pit_lane or view.in_pit_lane or rival.is_obstacle)
        for rival in view.rivals
    )


def about_tires(view: View, engineer: Engineer, keys: KeyNames, person: Person) -> str | None:
    """On the way into the pits, during the stop, or once they have been chosen."""
    if view.status != "running":
        return None
    if view.service_time_left and person.last_service:
        fitted = person.last_service.tires
        return f"The crew fits {TIRE_CHOICES[fitted]}" if fitted else "These tires stay on"
    is_coming_in = not engineer.has_stopped and _about_the_pits(view, engineer)
    if is_coming_in or person.tires != "auto":
        return f"At the next stop: {TIRE_CHOICES[person.tires]} · {keys.tires} changes that"
    return None


def _about_the_pits(view: View, engineer: Engineer) -> str | None:
    lane = view.track.pit_lane
    if lane is None or view.pit_box is None:
        return None
    limit, to_box = (
        f"{lane.speed_limit * KMH:.0f} km/h",
        view.track.gap(view.distance, view.pit_box),
    )
    if view.in_pit_lane:
        if engineer.has_stopped or to_box < -view.car.length:
            return f"Limit {limit} until the yellow line"
        return f"Limit {limit} · stop in the marked box, {max(0, to_box):.0f} m on"
    to_entry = (lane.entry - view.distance) % view.track.length
    way = f"{lane.side} in {round(to_entry, -1):,.0f} m · limit {limit}"
    if reason := engineer.reason_to_stop():
        return f"Pit now for {reason} · {way}"
    is_heading_in = to_entry < PIT_NOTICE and view.offset * lane.sign > view.width / 4
    return f"Pit lane {way}" if is_heading_in and view.progress > 0 else None
