"""The editor's tools. Each makes one step of the history, at the points that are selected."""

from collections.abc import Sequence
from dataclasses import replace
from typing import TypeVar, get_args

from racesim.editor import edits
from racesim.editor.design import PitSide
from racesim.editor.workbench import Workbench
from racesim.support.errors import InputError
from racesim.track.ground import EDGES, SURFACES
from racesim.track.styles import STYLES
from racesim.track.themes import THEME_NAMES

Value = TypeVar("Value")
SIZES = {1.0: "1:1", 0.5: "1:2", 0.25: "1:4", 0.125: "1:8", 0.1: "1:10"}


def delete(bench: Workbench) -> None:
    bench.commit(edits.delete_points(bench.design, _selection(bench)))


def straighten(bench: Workbench) -> None:
    bench.commit(edits.straighten(bench.design, _selection(bench)))


def resize_corner(bench: Workbench, factor: float) -> None:
    """The corner stays selected, so that this can be done again."""
    before, selection = bench.design, _selection(bench)
    middle = selection[len(selection) // 2]
    bench.commit(after := edits.resize_corner(before, middle, factor))
    moved = [index for index, point in enumerate(after.points) if point not in before.points]
    misses = abs(after.places - before.places[middle])
    bench.select(min(moved, key=misses.__getitem__, default=middle))


def widen(bench: Workbench, meters: float) -> None:
    """With no selection, all the way round."""
    points = bench.selection or range(len(bench.design.points))
    bench.commit(edits.widen(bench.design, points, meters))


def move_start(bench: Workbench) -> None:
    bench.commit(edits.start_at(bench.design, _selection(bench)[0]))
    bench.select(0)


def reverse(bench: Workbench) -> None:
    bench.commit(edits.reverse(bench.design))
    bench.selection = []


def next_pit_side(bench: Workbench) -> str:
    side = _after(bench.design.pit_side, get_args(PitSide))
    bench.commit(replace(bench.design, pit_side=side))
    return "No pit lane" if side == "none" else f"Pit lane: {side} side"


def next_theme(bench: Workbench) -> str:
    theme = _after(bench.theme, THEME_NAMES)
    bench.commit(replace(bench.design, theme=theme))
    return f"Theme: {theme}"


def next_surface(bench: Workbench) -> str:
    return _next_ground(bench, "surface", [*SURFACES])


def next_edge(bench: Workbench) -> str:
    return _next_ground(bench, "edge", EDGES)


def next_style(bench: Workbench) -> str:
    style = _after(bench.design.style or "circuit", [*STYLES])
    bench.commit(edits.restyle(bench.design, style))
    return f"Style: {style}, raced in the {STYLES[style].car} car"


def next_size(bench: Workbench) -> str:
    """All of it shrinks: the lap, the road and the run-off."""
    size = next((each for each in SIZES if each < bench.design.size), 1.0)
    bench.commit(replace(bench.design, size=size))
    return "Full size" if size == 1 else f"Size: {SIZES[size]}"


def _next_ground(bench: Workbench, name: str, choices: Sequence[str]) -> str:
    """Between the selected points, or after a single one; with no selection, all the way round."""
    points = bench.selection[:-1] or bench.selection or range(len(bench.design.points))
    word = _after(getattr(bench.design.points[points[0]], name), choices)
    bench.commit(edits.set_ground(bench.design, points, **{name: word}))
    return f"{name.capitalize()}: {word}"


def _selection(bench: Workbench) -> list[int]:
    if not bench.selection:
        raise InputError("Click a point first, to say where")
    return bench.selection


def _after(current: Value, choices: Sequence[Value]) -> Value:
    return choices[(choices.index(current) + 1) % len(choices)]
