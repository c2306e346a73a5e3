"""An episode, run again from its logbook as a race that can be recorded."""

from collections.abc import Callable
from dataclasses import replace
from functools import cached_property

import numpy as np

from racesim.drivers.frame import Frame, frame_of
from racesim.envs.episodes import NO_ACTIONS, Action
from racesim.envs.logbook import Logbook
from racesim.envs.options import Options
from racesim.envs.runner import Runner
from racesim.envs.scoring import Episode
from racesim.jit.records import Rows, rows, rows_over, table
from racesim.race.model import RaceModel
from racesim.race.outside import OutsideDrivers
from racesim.race.race import Race
from racesim.race.results import Billing, describe
from racesim.race.setup import RaceSetup, numbered
from racesim.race.state import RaceState, Workspace, copy_state
from racesim.rules.records import RUNNING, Clock, Orders
from racesim.sim.state import STEP


class Rerun(Race):
    def __init__(
        self,
        logbook: Logbook,
        options: Options,
        setup: RaceSetup,
        model: RaceModel,
        clock: Clock,
        episodes: Rows[Episode],
    ) -> None:
        """`clock` and `episodes` are the episode's own, as they stand now."""
        kinds, car = [entry.kind for entry in setup.field], setup.field[0].car
        named = zip(setup.field, numbered(kinds), strict=True)
        self.setup = replace(setup, field=tuple(replace(each, name=name) for each, name in named))
        self._recorded = describe(self.setup, kinds, [car.name], [car], Billing())
        self.observers, self.events, self._penalties = [], [], ()
        self._outside = OutsideDrivers(self.setup, [])
        self._info = self._outside.prepare(self.setup, np.random.default_rng)
        self._model = model
        self._state = copy_state(logbook.start)._replace(workspace=rows(Workspace, 1))
        # After `set_state`, the model may have them in other rows.
        self._state.clocks[0].track, self._state.clocks[0].specs = clock.track, clock.specs
        self._origin = episodes[0].origin % self._state.cars[0, 0].lap_length
        self._turns = [turn for turn in reversed(logbook.turns) for _ in range(turn.steps)]
        self._options, self._agents = options, len(episodes)
        self._forget_frame()

    @property
    def finished(self) -> bool:
        return super().finished or not self._turns

    @property
    def people(self) -> tuple[int, ...]:
        """The agents, so that a replay follows the first of them."""
        return tuple(range(len(self.setup.field)))[-self._agents :]

    @property
    def frame(self) -> Frame:
        """In a replay, progress counts from the start line, wherever the episode began."""
        if self._frame is None:
            bodies, timings = self._state.cars[0].copy(), self._state.timings[0].copy()
            bodies["progress"] += self._origin
            timings["end_progress"][timings["status"] != RUNNING] += self._origin
            self._frame = frame_of(self._info, self._state.clocks[0].step * STEP, bodies, timings)
        return self._frame

    @cached_property
    def _kernel(self) -> Callable[[RaceModel, RaceState, int], int]:
        actions, episodes = table(Action, 1, len(self.setup.field)), table(Episode, 1, self._agents)
        tables = self._model, self._state, episodes, actions
        runner = Runner(*tables, self._options, 1, None, noises=np.zeros(1), has_aids=True)

        def take_step(model: RaceModel, state: RaceState, steps: int) -> int:
            turn = self._turns.pop()
            actions[0][:] = rows_over(Action, turn.actions)
            for car, orders in turn.bot_orders.items():
                state.orders[0][car : car + 1] = rows_over(Orders, orders)
            runner.advance(NO_ACTIONS, 1, None)
            return 1

        return take_step
