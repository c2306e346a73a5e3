"""The stewards on a car that lets the walls turn it, which can be quicker than braking."""

from racesim.jit.compiled import kernel
from racesim.rules.collisions import CRAWL, PENALTY
from racesim.rules.events import WALL_RIDING
from racesim.rules.reports import penalize
from racesim.rules.scene import Scene
from racesim.sim.state import STEP

FREE_HITS = 2  # in each lap, since anyone may misjudge a corner
ONE_HIT = 1.5  # s of driving in which all touches count as one


@kernel
def judge_wall_hit(scene: Scene, index: int) -> None:
    """A hit that stops the car is its own punishment, and one that it was pushed into is free."""
    car, timing, notes = scene.cars[index], scene.timings[index], scene.notes[index]
    own, time = notes.conduct, scene.clock.step * car.step
    is_excused = scene.clock.step * STEP < own.excused_until
    if car.speed < CRAWL or is_excused or time < own.wall_hit_until:
        return
    own.wall_hits = own.wall_hits + 1 if own.wall_hit_lap == timing.laps else 1
    own.wall_hit_lap, own.wall_hit_until = timing.laps, time + ONE_HIT
    if own.wall_hits > FREE_HITS:
        penalize(timing, notes, WALL_RIDING, PENALTY)
