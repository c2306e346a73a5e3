"""When to stop: reading how the fuel and the grip are going, and what a stop would repay."""

from racesim.drivers.readings import Readings
from racesim.drivers.view import View
from racesim.jit.compiled import kernel
from racesim.jit.records import Record
from racesim.rules.pits import TIRE_TIME
from racesim.rules.records import SAME_TIRES, SLICKS, WETS
from racesim.sim.maths import between, blend
from racesim.sim.road import TrackFacts
from racesim.sim.tires import grip_share, wants_wet_tires, wear_factor

FIRST_FUEL_GUESS = 0.0012  # l/m
FUEL_RESERVE = 1.2  # times the fuel that a distance should take
GUESS_WORTH = 100.0  # m of driving that the guess counts as
TRUSTED_DISTANCE = 0.5  # laps after which it goes by its own measure alone
REPAIR_DAMAGE = 5000  # points
TREND_MEMORY = 1.0  # s
FORESIGHT = 35.0  # s for which the weather is taken to go on changing as it does
HORIZON = 11_000.0  # m over which new tires must repay the stop
STINT_WEAR = 0.8  # at which it changes tires, in a race that is long enough
TIME_FOR_GRIP = 0.4  # share of its time that a car loses, for each share of the grip
RACE_PACE = 44.0  # m/s
STANDING_TIME = 9.0  # s that a stop costs besides the lane: braking, the crew, and getting away
SLICES = 6  # in which a stint's time is summed
NO_REASON, FUEL, TIRES, REPAIRS = range(4)


class Trends(Record):
    wetness: float  # at the last step, as are the grip and the wear
    grip: float
    wear: float
    wetting: float  # wetness gained each second
    fading: float  # grip lost each second
    worn: float  # sets so far, as slicks would have worn
    driven: float  # m in which that was measured
    first_progress: float
    fuel: float  # at the last step
    fuel_used: float


@kernel
def watch(view: Readings | View, own: Trends, seconds: float) -> None:
    """Call this often, with the `seconds` since the last time."""
    if not own.grip:
        own.first_progress = view.progress
    own.fuel_used, own.fuel = own.fuel_used + max(0.0, own.fuel - view.fuel), view.fuel
    grip = view.grip / view.surface_grip
    if own.grip and view.tire_wear >= own.wear and not view.in_pit_lane:
        share = seconds / TREND_MEMORY
        own.wetting = blend(own.wetting, (view.wetness - own.wetness) / seconds, share)
        own.fading = blend(own.fading, max(0.0, own.grip - grip) / seconds, share)
        if view.tire_wear < 1:
            own.worn += (view.tire_wear - own.wear) / wear_factor(view.has_wet_tires, view.wetness)
            own.driven += abs(view.speed) * seconds
    own.wetness, own.grip, own.wear = view.wetness, grip, view.tire_wear


@kernel
def reason_to_stop(view: Readings | View, track: TrackFacts, own: Trends, to_box: float) -> int:
    """At the box that is so far ahead. Bots ask once a lap, and a person's engineer often."""
    to_flag = way_to_flag(view)
    if to_flag < to_box + track.pit_length:
        return NO_REASON
    if needs_fuel(view, own, to_box):
        return FUEL
    if tires_to_fit(view, track, own, to_flag - to_box, False) != SAME_TIRES:
        return TIRES
    return REPAIRS if view.damage > REPAIR_DAMAGE and to_flag > to_box + track.length else NO_REASON


@kernel
def needs_fuel(view: Readings | View, own: Trends, to_box: float) -> bool:
    """Whether the tank would not last until the box comes round again."""
    wanted = fuel_for(view, own, min(way_to_flag(view), to_box + view.track.length))
    return view.fuel < wanted and view.car.tank > 0


@kernel
def way_to_flag(view: Readings | View) -> float:
    return view.laps * view.track.length - view.progress


@kernel
def fuel_for(view: Readings | View, own: Trends, distance: float) -> float:
    return FUEL_RESERVE * distance * fuel_per_meter(view, own)


@kernel
def fuel_per_meter(view: Readings | View, own: Trends) -> float:
    driven = max(0.0, view.progress - own.first_progress)
    guessed = 0.0 if driven > TRUSTED_DISTANCE * view.track.length else GUESS_WORTH
    return (own.fuel_used + FIRST_FUEL_GUESS * guessed) / (driven + guessed)


@kernel
def tires_to_fit(
    view: Readings | View, track: TrackFacts, own: Trends, to_flag: float, is_stopping: bool
) -> int:
    """`SAME_TIRES` unless a new set is worth it. A car that `is_stopping` anyway loses little."""
    wetness = coming_wetness(view, own)
    is_wet = wants_wet_tires(wetness)
    rate = own.worn / max(own.driven, 1.0)  # sets for each m
    distance, lap = min(to_flag, HORIZON), view.track.length
    gain = _time_for(distance, view.has_wet_tires, view.tire_wear, wetness, rate)
    gain -= _time_for(distance, is_wet, 0.0, wetness, rate)
    cost = STANDING_TIME + track.pit_length / track.pit_speed_limit - track.pit_length / RACE_PACE
    # For wear alone, the best moment is when both sets would end their stints equally worn.
    is_time = view.tire_wear + rate * lap > min(rate * to_flag, STINT_WEAR)
    if is_stopping:
        cost, is_time = TIRE_TIME, True
    if gain > cost and (is_time or is_wet != view.has_wet_tires):
        return WETS if is_wet else SLICKS
    return SAME_TIRES


@kernel
def coming_wetness(view: Readings | View, own: Trends) -> float:
    return between(view.wetness + FORESIGHT * own.wetting, 0.0, 1.0)


@kernel
def _time_for(distance: float, is_wet: bool, wear: float, wetness: float, rate: float) -> float:
    """Roughly the seconds that a distance takes on a set of tires."""
    stride, time = distance / SLICES, 0.0
    for part in range(SLICES):
        worn = min(1.0, wear + rate * wear_factor(is_wet, wetness) * stride * (part + 0.5))
        time += stride / RACE_PACE * grip_share(is_wet, worn, wetness) ** -TIME_FOR_GRIP
    return time
