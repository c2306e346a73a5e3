"""The editor's tools. Each makes one step of the history, at the points that are selected."""

from collections.abc import Sequence
from dataclasses import replace
from typing import TypeVar, get_args

from racesim.editor import edits
from racesim.editor.design import PitSide
from racesim.editor.workbench import Workbench
from racesim.support.errors import InputError
from racesim.track.themes import THEME_NAMES

Value = TypeVar("Value")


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


def _selection(bench: Workbench) -> list[int]:
    if not bench.selection:
        raise InputError("Click a point first, to say where")
    return bench.selection


def _after(current: Value, choices: Sequence[Value]) -> Value:
    return choices[(choices.index(current) + 1) % len(choices)]
