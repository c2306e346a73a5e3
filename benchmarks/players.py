"""Five scripted keyboard players. The game is tuned to them, and they are never tuned to it."""

from itertools import product

import numpy as np

import racesim
from benchmarks.sweep import main, sweep
from racesim.drivers.aids import Aids
from racesim.track.styles import STYLES
from tests.support.player import ScriptedPlayer, Skill

PLAYERS = {
    "clumsy": Skill(0.35, 0.32, reaction=0.3, road_share=0.0, sloppiness=0.1, lapses=2.0),
    "careful": Skill(0.45, 0.4, reaction=0.26, road_share=0.0, sloppiness=0.07, lapses=1.0),
    "middle": Skill(0.55, 0.5, reaction=0.22, road_share=0.2, sloppiness=0.06, lapses=0.7),
    "brisk": Skill(0.68, 0.62, reaction=0.2, road_share=0.45, sloppiness=0.045, lapses=0.5),
    "quick": Skill(0.82, 0.75, reaction=0.16, road_share=0.65, sloppiness=0.03, lapses=0.3),
}
TRACKS = 3


def _lap(style, name, seed):
    player = ScriptedPlayer(Aids(braking=False), PLAYERS[name])
    track = racesim.generate_track(seed, style=style)
    (car,) = racesim.Race(track, [player], laps=1, seed=seed, flying_start=True).run().cars
    return car.time_s if car.status == "finished" else np.nan


def laps(seed):
    """each one's lap alone, over the quickest's; with its penalties, and without the braking aid"""
    for style in STYLES:
        runs = product([style], PLAYERS, range(seed, seed + TRACKS))
        times = np.reshape(sweep(_lap, *zip(*runs, strict=True)), (len(PLAYERS), -1)).sum(axis=1)
        print(style, *np.round(times / times.min(), 2), flush=True)


if __name__ == "__main__":
    main(laps)
