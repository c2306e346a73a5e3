"""One generation driving one track, for people to watch."""

import numpy as np
import pygame

from racesim.evolve import breeding
from racesim.evolve.run import Evolution, Generation
from racesim.game.looks import Livery
from racesim.sim.sensors import make_fan
from racesim.sim.state import STEP
from racesim.ui.draw.camera import Shot
from racesim.ui.draw.canvas import Box, Canvas
from racesim.ui.hud import brain_diagram
from racesim.ui.world import overlays
from racesim.ui.world.figures import Figure, figure
from racesim.ui.world.world import World

MOST_CARS = 48  # spread from the fittest to the least fit
FADE_TIME = 2.0  # s of race time
BRIGHTEST_STEERING = 0.2  # of full lock
LEAD = 4.0  # m by which a car must be ahead for the camera to go over to it


class ShownGeneration:
    def __init__(self, evolution: Evolution, generation: Generation) -> None:
        self.generation, self.time, self.leader = generation, 0.0, 0
        genomes = generation.genomes
        picked = np.linspace(0, len(genomes) - 1, min(len(genomes), MOST_CARS)).round().astype(int)
        self._trial = trial = evolution.evaluator.trial(genomes[picked], generation.track_seed)
        self._fan = make_fan(breeding.ray_angles(evolution.state.config))
        self._before = self._after = trial.views()
        self._world = World(self._after[0], ())
        self._lead = figure(self._after[0], self._after[0], 1, None).true_meters(LEAD)

    @property
    def driving(self) -> int:
        return int(self._trial.running.sum())

    @property
    def is_over(self) -> bool:
        return not self.driving and self.time > self._trial.end_times.max() + FADE_TIME

    def step(self) -> None:
        self._trial.advance(1)
        self.time += STEP
        self._before, self._after = self._after, self._trial.views()
        progress = np.where(self._trial.running, self._trial.progress, -np.inf)
        if progress.max() > progress[self.leader] + self._lead:
            self.leader = int(progress.argmax())

    def figures(self, between: float) -> list[Figure]:
        """The leader is the last."""
        fades = 1 - np.where(self._trial.running, 0, self.time - self._trial.end_times) / FADE_TIME
        order = sorted(np.flatnonzero(fades > 0).tolist(), reverse=True)
        return [
            figure(self._before[car], self._after[car], between, Livery(car, 0))._replace(
                opacity=min(1.0, max(0.0, fades[car]))
            )
            for car in [*(car for car in order if car != self.leader), self.leader]
        ]

    def draw_world(self, surface: pygame.Surface, shot: Shot, figures: list[Figure]) -> None:
        self._world.draw_ground(surface, shot, self.time)
        if self.driving:
            rays = self._after[self.leader].rays
            overlays.draw_rays(surface, *figures[-1].true_sight(shot), self._fan, rays)
        opponents = [figure(each, each, 1, None) for each in self._trial.opponents_of(self.leader)]
        self._world.draw_cars(surface, shot, opponents + figures, self.time)

    def draw_brain(self, canvas: Canvas, box: Box) -> None:
        genes, neurons = self._trial.genes[self.leader], self._trial.neurons(self.leader)
        if len(neurons):
            view = self._after[self.leader]
            outputs = np.array([view.steer / BRIGHTEST_STEERING, view.throttle - view.brake])
            brain_diagram.draw_network(canvas, box, genes, len(self._fan), neurons, outputs)
        else:
            brain_diagram.draw_factors(canvas, box, genes)
