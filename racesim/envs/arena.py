"""What the three environments share: some races, each with its agents and opponents."""

from typing import TYPE_CHECKING, Any

import numpy as np
from gymnasium.error import ResetNeeded
from numpy.typing import ArrayLike

from racesim.envs import coding
from racesim.envs.episodes import EPISODE, observe_episodes, run_episodes
from racesim.envs.opponents import Opponents
from racesim.envs.options import Options
from racesim.envs.shelf import Shelf
from racesim.race.grid import MOST_CARS, grid_slots
from racesim.race.view import Venue, practice_views
from racesim.sim.car import Car, load_car
from racesim.sim.sensors import SECTORS
from racesim.sim.state import STEP, Records
from racesim.sim.world import make_fan
from racesim.support.errors import InputError, require_within, whole_within

if TYPE_CHECKING:
    from racesim.ui.broadcast.monitor import Monitor

SLOWEST_LAP = 10.0  # m/s on average, which sets the default time limit
NEW_EPISODE = np.zeros(1, EPISODE)
RACES = (1, 65_536)


class Arena:
    """`episodes` has a record for each agent, race after race."""

    def __init__(self, options: Options, races: int = 1, agents: int = 1) -> None:
        whole_within("the number of environments", races, RACES)
        self.options = options
        self._agents = whole_within("the number of agents", agents, (1, MOST_CARS))
        self._field = agents + len(options.opponents)
        require_within("the number of cars", self._field, (1, MOST_CARS))
        self._car = options.car if isinstance(options.car, Car) else load_car(options.car)
        self._shelf = Shelf(options, self._car, races, races * self._field)
        self._opponents = [Opponents(options.opponents) for _ in range(races) if options.opponents]
        self._places = [0] * races
        self._steps = np.zeros(races, int)
        self._monitors: dict[int, Monitor] = {}
        self.episodes = np.zeros(races * agents, EPISODE)
        self._is_started = False

        proximity = self._field > 1 if options.proximity is None else options.proximity
        self.observation_space = coding.observation_space(options.rays, proximity)
        self._shape = (len(self.episodes), coding.observation_size(options.rays, proximity))
        fan, sectors = make_fan(coding.ray_angles(options.rays)), np.zeros(SECTORS * proximity)
        self._scratch = fan, np.zeros(len(fan)), np.zeros(len(fan), np.int64), sectors

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_monitors": {}}

    def reset(self, race: int, rng: np.random.Generator, track_seed: int | None = None) -> None:
        """The opponents start in front, and the agents behind them in a random order."""
        world, rows = self._shelf.world, self._rows(race)
        drawn = self._shelf.draw_seed(rng)
        seed, place = self._shelf.take(race, drawn if track_seed is None else track_seed)
        track, first_agent = world.tracks[place], self._field - self._agents
        slots = grid_slots(track, self._field)
        slots[first_agent:] = [slots[first_agent + each] for each in rng.permutation(self._agents)]
        for row, slot in enumerate(slots, start=rows.start):
            world.reset(row, place, slot, group=race)

        limit = round((self.options.time_limit or track.length / SLOWEST_LAP) / STEP)
        episodes = self.episodes[self._episodes(race)]
        episodes[:] = NEW_EPISODE
        for car, episode in enumerate(episodes, start=first_agent):
            episode["row"], episode["track_seed"] = rows.start + car, seed
            episode["first_row"], episode["end_row"] = rows.start, rows.stop
            episode["progress_m"] = episode["headway_mark"] = slots[car][0]
            episode["steps_left"] = limit
        self._places[race], self._steps[race], self._is_started = place, 0, True
        if self._opponents:
            self._opponents[race].start(self._venue(race), world.cars[rows], rng)

    def observe(self, race: int | None = None) -> Records:
        """A row for each agent of one race, or of all."""
        world = self._shelf.world
        episodes = self.episodes if race is None else self.episodes[self._episodes(race)]
        observations = np.empty((len(episodes), self._shape[1]), np.float32)
        observe_episodes(episodes, world.cars, world.samples, self._scratch, observations)
        return observations

    def step(self, actions: ArrayLike) -> Records:
        """Returns the observations, and leaves the rest in `episodes`."""
        if not self._is_started:
            raise ResetNeeded("call reset() before step()")
        world, repeat = self._shelf.world, self.options.action_repeat
        pairs = coding.read_actions(actions, len(self.episodes), self.options.discrete)
        observations = np.empty(self._shape, np.float32)
        # Opponents are Python, and decide at every step.
        calls, steps = (repeat, 1) if self._opponents else (1, repeat)
        for call in range(calls):
            for race, opponents in enumerate(self._opponents):
                opponents.drive(self._steps.item(race) * STEP, world.cars[self._rows(race)])
                self._steps[race] += 1
            if not run_episodes(
                self.episodes,
                pairs,
                world.cars,
                world.specs,
                world.samples,
                world.dynamic,
                steps,
                call == 0,
                self._scratch,
                observations,
            ):
                raise InputError("an action cannot be NaN")
        return observations

    def render(self, race: int = 0) -> Records | None:
        """From behind the first agent that is still driving."""
        from racesim.ui.broadcast.monitor import Monitor

        if self.options.render_mode is None:
            return None
        if not self._is_started:
            raise ResetNeeded("call reset() before render()")
        if race not in self._monitors:
            self._monitors[race] = Monitor(in_window=self.options.render_mode == "human")
        cars = self._shelf.world.cars[self._rows(race)]
        followed = self._field - self._agents + int(cars["active"][-self._agents :].argmax())
        views = practice_views(self._venue(race), 0.0, cars)
        return self._monitors[race].show(views, followed, STEP * self.options.action_repeat)

    def close(self) -> None:
        while self._monitors:
            self._monitors.popitem()[1].close()
        while self._opponents:
            self._opponents.pop().close()

    def _rows(self, race: int) -> slice:
        return slice(race * self._field, (race + 1) * self._field)

    def _episodes(self, race: int) -> slice:
        return slice(race * self._agents, (race + 1) * self._agents)

    def _venue(self, race: int) -> Venue:
        world = self._shelf.world
        track = world.tracks[self._places[race]]
        return Venue(track, self._car, self.options.physics, 1, True, world, self._field)
