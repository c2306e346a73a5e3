"""What each episode draws besides its course and its start, and what `info` says of it."""

from dataclasses import replace
from typing import Any, NamedTuple

import msgspec
import numpy as np

from racesim.drivers.built_in.base import BuiltIn
from racesim.drivers.built_in.holding_back import held_back
from racesim.drivers.built_in.memory import Memory
from racesim.envs.courses import draw_between
from racesim.envs.episodes import Action
from racesim.envs.options import Options
from racesim.envs.seating import Seating
from racesim.envs.track_cache import TrackCache
from racesim.jit.records import Array, Ints, Rows, Table
from racesim.race.setup import RaceSetup, numbered, steps_of
from racesim.race.state import RaceState
from racesim.sim.state import STEP
from racesim.support.pickling import Writable, state_of
from racesim.track.geometry import Floats


class Drawn(NamedTuple):
    """A row for each race. The grip and the delay are in the race's own state."""

    members: Ints  # for each opponent, its driver's place in its pool
    paces: Floats  # for each opponent
    masses: Floats
    noises: Floats


class Draws:
    def __init__(self, options: Options, seating: Seating, races: int) -> None:
        self._seating, opponents = seating, seating.first_agent
        self._ends = {name: options.values(name) for name in ("pace", "mass", "delay", "noise")}
        self._has_own_cars = self._ends["mass"] != [1]
        self.is_paced = self._ends["pace"] != [1]
        self.reported = options.drawn
        self.are_needed = bool({*self.reported} - {"grip"}) or self._has_own_cars or self.is_paced
        self.drawn = Drawn(
            np.zeros((races, opponents), np.int64),
            np.ones((races, opponents)),
            np.ones(races),
            np.full(races, self._ends["noise"][0], float),
        )

    def __getstate__(self) -> dict[str, Any]:
        return state_of(self, drawn=Writable(self.drawn))

    def draw(
        self,
        race: int,
        rng: np.random.Generator,
        tracks: TrackCache,
        state: RaceState,
        actions: Table[Action],
    ) -> None:
        """For a race that has just been lined up. What cannot vary takes no number from `rng`."""
        ends, drawn, setup = self._ends, self.drawn, tracks.setups[tracks.place_of[race]]
        drawn.masses[race] = draw_between(rng, ends["mass"])
        self.weigh(race, tracks, state)
        drawn.noises[race] = draw_between(rng, ends["noise"])
        if (least := steps_of(ends["delay"][0])) < (most := steps_of(ends["delay"][-1])):
            state.clocks["delay_steps"][race] = rng.integers(least, most, endpoint=True)
        for car, pool in enumerate(self._seating.pools):
            number = int(rng.integers(len(pool))) if len(pool) > 1 else 0
            member, pace = pool[number], draw_between(rng, ends["pace"])
            drawn.members[race, car], drawn.paces[race, car] = number, pace
            state.notes["seat"][race, car] = member.seat
            action = actions[race, car]
            action.is_used, action.has_aids = member.policy is not None, member.has_aids
            if (driver := member.entry.built_in) and (len(pool) > 1 or pace < 1):
                driver = held_back(driver, 1 / pace) if pace < 1 else driver
                _prepare(driver, state.memories[race][car : car + 1], setup, rng)

    def weigh(self, race: int, tracks: TrackCache, state: RaceState) -> None:
        """Give a race's cars the mass that it drew."""
        if self._has_own_cars:
            state.clocks["specs"][race] = tracks.weigh(race, self.drawn.masses.item(race))

    def applied_to(self, setup: RaceSetup, race: int, state: RaceState) -> RaceSetup:
        """With the drivers, the cars and the delay that a race drew."""
        if not self.are_needed:
            return setup
        car, mass, pools = setup.field[0].car, self.drawn.masses.item(race), self._seating.pools
        inertia = car.yaw_inertia and car.yaw_inertia * mass
        car = msgspec.structs.replace(car, mass=car.mass * mass, yaw_inertia=inertia)
        members = zip(pools, self.drawn.members[race], strict=True)
        opponents = [pool[member].entry for pool, member in members]
        names = numbered([entry.kind for entry in opponents])
        field = [replace(entry, name=name) for entry, name in zip(opponents, names, strict=True)]
        field += setup.field[len(pools) :]
        options = setup.options.changed(delay=state.clocks["delay_steps"].item(race) * STEP)
        return replace(
            setup, field=tuple(replace(each, car=car) for each in field), options=options
        )

    def report(self, state: RaceState) -> dict[str, Array]:
        """With a row for each agent."""
        agents = self._seating.cars - self._seating.first_agent
        return {name: self._column(name, state).repeat(agents, axis=0) for name in self.reported}

    def _column(self, name: str, state: RaceState) -> Array:
        match name:
            case "grip":
                return state.cars["road_grip"][:, 0]
            case "mass":
                return self.drawn.masses
            case "delay":
                return state.clocks["delay_steps"] * STEP
            case "noise":
                return self.drawn.noises
            case "pace":
                return self.drawn.paces
        return self._seating.choices_of(self.drawn.members)


def _prepare(
    driver: BuiltIn, memory: Rows[Memory], setup: RaceSetup, rng: np.random.Generator
) -> None:
    """Fill in one memory afresh, in place of the model's."""
    memory.view(np.uint8)[:] = 0  # much quicker than field by field
    driver.prepare(memory[0], setup.field[0].car.enlarged(setup.size), setup.options.physics, rng)
    driver.prepare_manner(memory[0])
