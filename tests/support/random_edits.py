"""Editing at random, and an independent judge of the outcome."""

from contextlib import suppress
from dataclasses import replace

import numpy as np
import shapely

import racesim
from racesim.editor import edits
from racesim.editor.files import Opened, design_of
from racesim.editor.fitting import blank_design, from_drawing
from racesim.editor.workbench import Workbench
from tests.support import oracles


def scribble(rng):
    """A shaky loop, or figure of eight, that stops short of its start or runs past it."""
    turns = np.linspace(0, 2 * np.pi * rng.uniform(0.92, 1.08), 200)
    radii = 300 + sum(
        rng.uniform(0, 60) * np.sin(wave * turns + rng.uniform(0, 7)) for wave in (2, 3, 5)
    )
    loop = radii * (np.cos(turns) + 1j * np.sin(rng.choice([1, 1, 2]) * turns))
    return loop + rng.normal(0, 2, (200, 2)) @ [1, 1j]


def edit_at_random(design, rng):
    index, count = rng.integers(len(design.points)), len(design.points)
    shift = rng.normal(0, rng.choice([5, 25, 120]), 2) @ [1, 1j]
    stretch = [(index + step) % count for step in range(rng.integers(1, 4))]
    return rng.choice(
        [
            lambda: edits.drag(design, index, design.places[index] + shift),
            lambda: edits.drag(design, index, design.places[index] + shift, alone=True),
            lambda: edits.add_point(design, rng.uniform(0, design.line.length))[0],
            lambda: edits.delete_points(design, stretch),
            lambda: edits.straighten(design, stretch),
            lambda: edits.resize_corner(design, index, rng.choice([0.8, 1.25])),
            lambda: edits.widen(design, stretch, rng.uniform(-8, 12)),
            lambda: edits.start_at(design, index),
            lambda: edits.reverse(design),
            lambda: edits.set_length(design, design.line.length * rng.uniform(0.6, 1.3)),
            lambda: edits.with_points(design, from_drawing(scribble(rng))),
            lambda: replace(design, pit_side=str(rng.choice(["left", "right", "none"]))),
        ]
    )()


def shapely_accepts(track):
    """Away from bridges, no border meets itself or the other."""
    is_bridged = np.zeros(len(track.centerline), bool)
    for _, upper in track.bridges:
        is_bridged |= abs(track.gap(track.distances, upper)) < 75
    if not is_bridged.any():
        return shapely.MultiLineString(
            [*map(shapely.LinearRing, (track.left_border, track.right_border))]
        ).is_simple
    order = np.roll(np.arange(len(is_bridged)), -is_bridged.argmax())
    runs = [
        run
        for run in np.split(order, np.flatnonzero(np.diff(is_bridged[order])) + 1)
        if not is_bridged[run[0]] and len(run) > 1
    ]
    return shapely.MultiLineString(
        [each[run] for run in runs for each in (track.left_border, track.right_border)]
    ).is_simple


def run_sequence(seed, steps=8):
    """What went wrong, and how many of its designs were valid."""
    rng = np.random.default_rng(seed)
    first = design_of(racesim.generate_track(seed, length=1200)) if seed % 3 else blank_design()
    bench, valid = Workbench(Opened(first)), []
    for _ in range(steps):
        with suppress(racesim.InputError):
            bench.commit(edit_at_random(bench.design, rng))
        valid += [] if bench.layout.faults else [bench.layout]
    wrongs = ["shapely" for layout in valid if not shapely_accepts(layout.track)]
    wrongs += [
        "torcs" for layout in valid if oracles.solo(layout.track, "torcs").status != "finished"
    ]
    last = bench.design
    for move, end in ((bench.undo, first), (bench.redo, last)):
        for _ in range(steps):
            move()
        wrongs += [move.__name__] * (bench.design != end)
    bench.discard_draft()
    return wrongs, len(valid)
