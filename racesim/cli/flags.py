"""The groups of flags that several commands take. `None` stands for not given."""

from dataclasses import dataclass
from typing import Annotated, Any

from cyclopts import Parameter

from racesim.drivers.scr import Link
from racesim.sim.state import Physics
from racesim.sim.weather import Weather
from racesim.track.options import TrackOptions

TrackFlags = Annotated[TrackOptions, Parameter(name="*", group="Track")]


@Parameter(name="*", group="Race")
@dataclass(frozen=True, kw_only=True)
class RaceFlags:
    """Each is passed to `Race` as the keyword of the same name."""

    laps: int | None = None
    """The length of the race; 3 if not given."""
    physics: Physics | None = None
    """Under dynamic physics, cars slide and spin; kinematic if not given."""
    car: list[str] | None = None
    """gt, touring, formula, or a TOML file; gt if not given. Several cycle through the field."""
    fuel: float | None = None
    """The size of the tank in liters, so that a short race can need stops."""
    contact: Annotated[bool | None, Parameter(negative="--no-contact")] = None
    """Without it, cars pass through each other."""
    traffic: int | None = None
    """How many slow cars to add that are not in the race, up to 20."""
    weather: Weather | None = None
    """Under changing weather, rain comes and goes by the seed; dry if not given."""
    tire_wear: float | None = None
    """1 wears a set of tires out in about 60 km, and 4 in 15 km; 0 if not given."""
    slipstream: Annotated[bool | None, Parameter(negative="--no-slipstream")] = None
    """Without it, a car gains nothing from the air behind another."""
    stewards: Annotated[bool | None, Parameter(negative="--no-stewards")] = None
    """Without them, collisions and shortcuts cost no penalty."""
    balance: Annotated[bool | None, Parameter(negative="--no-balance")] = None
    """Even out lap times with ballast and restrictors. If not given, only the default field."""

    def given(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if value is not None}


@Parameter(name="*", group="SCR clients")
@dataclass(frozen=True, kw_only=True)
class ScrFlags:
    scr_port: int = Link.port
    """The first scr driver's UDP port. The others' count up from it."""
    scr_host: str = Link.host
    """The address to listen on. With 0.0.0.0, anyone who can reach this machine can connect."""
    scr_timeout: float = Link.timeout
    """Seconds of silence after which a client's car retires. A tournament waits as long for one."""

    def link(self, real_time: bool = False) -> Link:
        return Link(self.scr_host, self.scr_port, self.scr_timeout, real_time)
