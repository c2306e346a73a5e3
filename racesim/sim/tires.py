"""How much grip a set of tires has, by its kind, its wear and the water on the road."""

from typing import Literal

from racesim.jit.compiled import kernel
from racesim.sim.body import load_per_mass
from racesim.sim.maths import blend, dot, norm
from racesim.sim.state import CarState, Spec

Tires = Literal["slick", "wet"]

# Shares of the car's grip: on a dry road, and on a soaked one
SLICK_GRIP, WET_GRIP = (1.0, 0.48), (0.88, 0.78)
STEADY_FADE = 0.1  # share of the grip that a worn-out set has lost in proportion to its wear
LATE_FADE = 0.2  # and the share lost with the fourth power of its wear
SET_DISTANCE = 60_000.0  # m of racing that wear out a set, at a rate of 1
ROLLING_WEAR = 0.5  # of a racing lap's; the rest goes with the square of the share of grip in use
DRY_WEAR = 3.0  # times as fast, for wet tires on a dry road
COOLING_WETNESS = 0.5  # from which they wear no faster than slicks


@kernel
def grip_share(has_wet_tires: bool, wear: float, wetness: float) -> float:
    dry, soaked = WET_GRIP if has_wet_tires else SLICK_GRIP
    return blend(dry, soaked, wetness) * (1 - STEADY_FADE * wear - LATE_FADE * (wear * wear) ** 2)


@kernel
def wants_wet_tires(wetness: float) -> bool:
    return grip_share(True, 0.0, wetness) > grip_share(False, 0.0, wetness)


@kernel
def feel_road(car: CarState, spec: Spec, wetness: float) -> None:
    car.wetness = wetness
    share = grip_share(car.has_wet_tires, car.tire_wear, wetness) * car.surface_grip
    car.grip = spec.grip * car.road_grip * share


@kernel
def wear_factor(has_wet_tires: bool, wetness: float) -> float:
    return blend(DRY_WEAR, 1.0, min(1.0, wetness / COOLING_WETNESS)) if has_wet_tires else 1.0


@kernel
def wear_tires(car: CarState, spec: Spec, rate: float) -> None:
    grip = car.grip * load_per_mass(car, spec)
    use = complex(car.surge, car.yaw_rate * car.speed) * (1 / grip)
    work = (ROLLING_WEAR + min(1.0, dot(use, use))) * wear_factor(car.has_wet_tires, car.wetness)
    car.tire_wear = min(1.0, car.tire_wear + rate * work * norm(car.travel) * spec.tire_softness)
