"""The track editor, and track files in the shapes that people publish."""

import os
import tempfile
import time
import warnings
from contextlib import suppress
from functools import partial
from pathlib import Path

import numpy as np
import pygame

import racesim
from benchmarks.sweep import main, sweep
from racesim.editor.building import BuiltDesign
from racesim.editor.files import Opened, design_of
from racesim.editor.workbench import Workbench
from racesim.ui.platform.window import Window
from racesim.ui.screens.editor.screen import EditorScreen
from tests.support import oracles, track_files
from tests.support.random_edits import run_sequence

NOISES = (0.0, 0.03, 0.1, 0.2, 0.3)  # m
SCENERY_TIME = 5.0  # s for which the editor is left to lay out its scenery


def drag(seed):
    """a point of a 5 km track, dragged in a wide circle at 1920 × 1080"""
    design, window = design_of(racesim.generate_track(seed, length=5000)), Window()
    window._window.size = 1920, 1080
    editor, seconds = EditorScreen(window, Workbench(Opened(design))), []
    for _ in range(20):
        editor.frame(0)
        time.sleep(SCENERY_TIME / 20)
    start = editor.board.shot(window.surface.size).to_screen(design.places[5])
    for step, pixel in enumerate(start + 60 * (np.exp(1j * np.linspace(0, 6, 300)) - 1)):
        kind = pygame.MOUSEMOTION if step else pygame.MOUSEBUTTONDOWN
        pygame.event.post(pygame.Event(kind, pos=(pixel.real, pixel.imag), rel=(0, 0), button=1))
        began = time.perf_counter()
        editor.frame(0)
        seconds.append(time.perf_counter() - began)
    assert editor.bench.design != design
    median, slow = 1 / np.percentile(seconds, [50, 95])
    print(f"{median:.0f} frames a second at the median, and {slow:.0f} at the 95th percentile")


def _fit(source):
    is_seed = isinstance(source, int)
    track = (
        racesim.generate_track(**oracles.track_recipe(source))
        if is_seed
        else racesim.load_track(source[0], scale=source[1])
    )
    design = design_of(track)
    return oracles.roads_apart(track, BuiltDesign(design).track), 1000 * len(
        design.points
    ) / track.length


def fitting(seed):
    """50 seeds and each file under RACESIM_CIRCUITS, rebuilt from the editor's points"""
    fits = sweep(_fit, [*range(seed, seed + 50), *oracles.real_circuits()])
    apart, density = np.max(fits, axis=0)
    print(f"{len(fits)} roads kept within {apart:.2f} m, with at most {density:.0f} points a km")


def edits(seed):
    """1,000 sequences of eight random edits"""
    seeds = range(seed, seed + 1000)
    wrongs, valid = zip(*sweep(run_sequence, seeds), strict=True)
    failed = {seed: each for seed, each in zip(seeds, wrongs, strict=True) if each}
    print(f"{sum(valid)} valid tracks; {len(failed)} sequences go wrong", failed or "")


def _loads_alike(shape, seed):
    track = racesim.generate_track(seed)
    write = track_files.SHAPES[shape]
    path = Path(os.environ["RACESIM_HOME"]) / f"{seed}-{shape}"
    path.write_text(write(track, np.random.default_rng(seed), NOISES[seed % len(NOISES)]))
    with suppress(racesim.InputError):
        return track_files.is_like(racesim.load_track(path), track)
    return False


def shapes(seed):
    """50 tracks in each shape of file, with up to 0.3 m of noise"""
    for shape in track_files.SHAPES:
        print(shape, sum(sweep(partial(_loads_alike, shape), range(seed, seed + 50))), flush=True)


def largest(seed):
    """a map of 200,000 points in 5,000 shuffled pieces"""
    rng, turns = np.random.default_rng(seed), np.linspace(0, 2 * np.pi, 195_000, endpoint=False)
    loop = np.column_stack([4000 * np.cos(turns), 2500 * np.sin(turns)])
    ways = [*map(track_files.way, track_files.pieces(loop, rng, 5000))]
    path = Path(os.environ["RACESIM_HOME"]) / "largest.geojson"
    path.write_text(track_files.collection(rng.permutation(ways).tolist()))
    began = time.perf_counter()
    with warnings.catch_warnings(action="ignore"):
        length = racesim.load_track(path).length
    print(f"a lap of {length:,.0f} m is read in {time.perf_counter() - began:.1f} s")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as home:
        os.environ |= {"RACESIM_HOME": home, "SDL_VIDEODRIVER": "dummy", "SDL_AUDIODRIVER": "dummy"}
        main(drag, fitting, edits, shapes, largest)
