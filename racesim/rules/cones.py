"""Cones stop no car. Each that a car touches costs it time, and stands again by its next lap."""

import math

from racesim.jit.compiled import kernel
from racesim.rules.clean_laps import HIT_CONE, RUN_UP_TIME, note_fault
from racesim.rules.events import CONE
from racesim.rules.records import KEPT_CONES, Notes
from racesim.rules.reports import penalize
from racesim.rules.scene import Scene
from racesim.sim.barriers import POST_REACH
from racesim.sim.maths import norm
from racesim.sim.progress import neighbor
from racesim.sim.state import CarState, Spec

CONE_PENALTY = 2.0  # s


@kernel
def judge_cones(scene: Scene, index: int) -> None:
    car, spec, notes = scene.cars[index], scene.specs[index], scene.notes[index]
    road, radius, hit = scene.road, scene.track.cone_radius, 0
    lap = round((car.progress - car.distance) / car.lap_length)
    for steps in range(-POST_REACH, POST_REACH + 1):
        sample = road[neighbor(road, car.cell, steps)]
        place = (lap + 2) * len(road) + car.cell + steps  # in the race; never 0, even on the grid
        if sample.has_left_cone and _gap_to(car, spec, sample.left_cone) < radius:
            hit += _knock_over(notes, place)
        if sample.has_right_cone and _gap_to(car, spec, sample.right_cone) < radius:
            hit += _knock_over(notes, -place)
    if hit:
        car.contacts += hit
        note_fault(scene.timings[index], notes, HIT_CONE, RUN_UP_TIME)
        penalize(scene.timings[index], notes, CONE, hit * CONE_PENALTY)


@kernel
def _gap_to(car: CarState, spec: Spec, point: complex) -> float:
    seen = (point - complex(car.x, car.y)) * car.heading.conjugate()
    along, across = math.fabs(seen.real) - spec.length / 2, math.fabs(seen.imag) - spec.width / 2
    return norm(complex(max(0.0, along), max(0.0, across)))


@kernel
def _knock_over(notes: Notes, cone: int) -> bool:
    """Returns whether it was standing."""
    for fallen in notes.fallen_cones:
        if fallen == cone:
            return False
    notes.fallen_cones[notes.cones_hit % KEPT_CONES] = cone
    notes.cones_hit += 1
    return True
