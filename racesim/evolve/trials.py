"""One lap from the grid for each of many brains: alone, or from behind some opponents."""

from collections.abc import Sequence
from functools import lru_cache
from typing import Any

import numpy as np

from racesim.drivers.built_in.brains.brain import Brain
from racesim.drivers.built_in.brains.driver import BrainDriver
from racesim.drivers.built_in.skills.recovery import ASKEW
from racesim.drivers.field import AnyDriver
from racesim.drivers.frame import RaceInfo, frame_of
from racesim.drivers.view import View, views_of
from racesim.jit.records import Array, changed, rows_over
from racesim.options import Physics, RaceOptions
from racesim.race.advance import compiled_for
from racesim.race.model import RaceModel, build_model
from racesim.race.setup import Entry, RaceSetup, enter
from racesim.race.state import line_up, new_state, take_frame
from racesim.rules.records import FINISHED, RUNNING, Timing
from racesim.rules.retirement import BOT_LIMITS, NEVER
from racesim.sim.car import Car
from racesim.sim.state import STEP, CarState
from racesim.support.arrays import frozen
from racesim.track.geometry import Floats
from racesim.track.model import Track

PAR_SPEED = 40.0  # m/s: a lap at this speed is worth as much again as finishing it

# One wheel off is out, so that a champion has a margin before its center leaves the road.
# Between walls or cones, so is touching one.
TRIAL_LIMITS = changed(
    BOT_LIMITS,
    least_headway=25.0,
    headway_steps=250,
    most_wheels_off=0,
    widest_angle=ASKEW,
    coasts=False,
)


class TrialTrack:
    """A race for one brain, which trials copy for any number of others of its shape."""

    def __init__(
        self,
        track: Track,
        car: Car,
        physics: Physics,
        brain: Brain,
        opponents: Sequence[AnyDriver] = (),
    ) -> None:
        limits = changed(TRIAL_LIMITS, avoids_contact=not track.is_plain)
        entry = Entry("", brain.kind, car, BrainDriver(brain=brain), limits)
        met = bool(opponents)
        options = RaceOptions(laps=1, physics=physics, contact=met, slipstream=met, stewards=met)
        self.setup = RaceSetup(track, (*enter(opponents, [car]), entry), options, is_practice=True)
        self.model, self.ray_angles = build_model(self.setup), tuple(brain.ray_angles)
        self.advance, self.brain = compiled_for(self.model, new_state(self.model)), brain


class Trial:
    """A car for each row of `genes`.

    With opponents, each has a race of its own. Without, all share one: they start from pole
    position, and pass through each other.
    """

    def __init__(self, trial_track: TrialTrack, genes: Floats) -> None:
        self.track, self.genes, self._trial_track = trial_track.setup.track, genes, trial_track
        self._opponents = len(trial_track.setup.field) - 1
        figures = np.array([trial_track.brain.figures_for(each) for each in genes])
        if self._opponents:
            self._models = [_with_last_genes(trial_track.model, each) for each in figures]
            order = np.arange(self._opponents + 1)
        else:
            self._models = [_with_copies(trial_track.model, figures)]
            order = np.zeros(len(genes), np.int64)
        self._states = list(map(new_state, self._models))
        for model, state in zip(self._models, self._states, strict=True):
            line_up(model, state, 0, 0, order, NEVER)

    def advance(self, steps: int = NEVER) -> None:
        for model, state in zip(self._models, self._states, strict=True):
            self._trial_track.advance(model, state, steps)

    @property
    def running(self) -> Array:
        return self._column("timings", "status") == RUNNING

    @property
    def finished(self) -> Array:
        return self._column("timings", "status") == FINISHED

    @property
    def end_times(self) -> Floats:
        """Of the cars that are no longer running."""
        return self._column("timings", "end_time")

    @property
    def progress(self) -> Floats:
        return self._column("cars", "progress")

    def fitness(self) -> Floats:
        """The share of the lap driven, which is negative behind the line; and then its speed."""
        times = self.end_times + self._column("timings", "penalty")
        track = self._trial_track.model.tracks[0]
        speed = track.length / np.where(self.finished, times / STEP * track.step, np.inf)
        return np.where(self.finished, 1 + speed / PAR_SPEED, self.progress / track.length)

    def neurons(self, index: int) -> Floats:
        """What one car's network made of the last step; nothing, if its brain is no network."""
        state, car = (self._states[index], -1) if self._opponents else (self._states[0], index)
        brain = state.memories[0, car].brain
        return brain.neurons[: brain.neuron_count]

    def views(self) -> list[View]:
        """Of the brains' cars. One frame for all is quicker than one for each race."""
        first, states = self._opponents, self._states
        cars = rows_over(CarState, b"".join(each.cars[0][first:].tobytes() for each in states))
        timings = rows_over(Timing, b"".join(each.timings[0][first:].tobytes() for each in states))
        time = STEP * max(each.clocks["step"].item(0) for each in states)
        return views_of(frame_of(_info(self._trial_track, len(cars)), time, cars, timings))

    def opponents_of(self, index: int) -> list[View]:
        if not self._opponents:
            return []
        info = _info(self._trial_track, self._opponents + 1)
        return views_of(take_frame(info, self._states[index]))[:-1]

    def _column(self, table: str, field: str) -> Array:
        by_race = [getattr(state, table)[field][0, self._opponents :] for state in self._states]
        return np.concatenate(by_race)


@lru_cache(maxsize=2)
def _info(trial_track: TrialTrack, count: int) -> RaceInfo:
    setup, names = trial_track.setup, ("",) * count
    cars, fans = (setup.field[0].car,) * count, (trial_track.ray_angles,) * count
    physics = setup.options.physics
    return RaceInfo(setup.track, physics, 1, False, count, names, cars, fans, size=setup.size)


def _with_copies(model: RaceModel, genes: Floats) -> RaceModel:
    by_car, by_track = ("seats", "limits", "fans"), ("specs", "memories")
    copies: dict[str, Any] = {
        name: frozen(getattr(model, name), copies=len(genes)) for name in by_car
    }
    copies |= {name: frozen(getattr(model, name)[0], copies=len(genes))[None] for name in by_track}
    return model._replace(genes=frozen(genes), **copies)


def _with_last_genes(model: RaceModel, genes: Floats) -> RaceModel:
    table = model.genes.copy()
    table[-1, : len(genes)] = genes
    return model._replace(genes=frozen(table))
