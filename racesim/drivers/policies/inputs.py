"""What a network's inputs say of it: how it takes observations, and what state it carries."""

import math
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from racesim.drivers.policies.frames import StackLayout
from racesim.support.errors import InputError
from racesim.support.text import printable

OBSERVATION_TYPES = {
    "tensor(float)": np.float32,
    "tensor(double)": np.float64,
    "tensor(float16)": np.float16,
    "tensor(uint8)": np.uint8,
}
STATE_TYPES = OBSERVATION_TYPES | {
    "tensor(int32)": np.int32,
    "tensor(int64)": np.int64,
    "tensor(bool)": np.bool_,
}
MOST_NUMBERS = 100_000_000  # in the observations of one run, and in one car's state


class ObservationInput(NamedTuple):
    name: str
    dtype: Any
    layout: StackLayout
    leading: tuple[int, ...]  # the axes before the layout's: -1 for the rows, and 1 for time
    rows: int | None  # None for any number


class StateInput(NamedTuple):
    name: str
    dtype: Any
    shape: tuple[int, ...]  # in a run for one car
    rows_axis: int | None  # None unless it takes any number of rows


def checked_inputs(
    inputs: Sequence[Any], layouts: list[StackLayout]
) -> tuple[ObservationInput, list[StateInput]]:
    """Of onnxruntime's, whose shapes have a name or `None` for each size that is left open."""
    types = [each.type for each in inputs]
    if not types or types[0] not in OBSERVATION_TYPES or not set(types) <= STATE_TYPES.keys():
        found = printable(", ".join(f"{each.name}: {each.type}" for each in inputs))
        raise InputError(
            "it must have an input of floats for the observation, and then any of numbers for its "
            f"state, and has {found or 'none'}"
        )
    observation = _observation_input(inputs[0], layouts, inputs[1:])
    states = [_state_input(each, observation.rows) for each in inputs[1:]]
    if sum(math.prod(each.shape) for each in states) > MOST_NUMBERS:
        raise InputError(f"its state has more than {MOST_NUMBERS:,} numbers")
    return observation, states


def paired_outputs(states: list[StateInput], outputs: Sequence[Any]) -> list[int]:
    """For each state, which of a run's outputs is its next value. The first is the action."""
    by_shape: dict[tuple[int, ...], list[int]] = {each.shape: [] for each in states}
    for index, output in enumerate(outputs[1:], start=1):
        if isinstance(output, np.ndarray) and output.shape in by_shape:
            by_shape[output.shape].append(index)
    for shape, indices in by_shape.items():
        names = [each.name for each in states if each.shape == shape]
        if len(names) != len(indices):
            raise InputError(
                f"each input after the first is a state, and needs one output for its next value. "
                f"With the shape {list(shape)}, it has the inputs {printable(str(names))}, and "
                f"{len(indices)} of the outputs after the action. Export a network that takes "
                "(observation, *state) and returns (action, *state)"
            )
    return [by_shape[each.shape].pop(0) for each in states]


def _observation_input(
    given: Any, layouts: list[StackLayout], states: Sequence[Any]
) -> ObservationInput:
    shape = given.shape or [1, *layouts[0].shape]
    most_leading = 2 if states else 1  # recurrent layers have an axis for time
    layout = next((each for each in layouts if _fits(shape, each.shape, most_leading)), None)
    if layout is None:
        due = " or ".join(str(list(each.shape)) for each in layouts)
        raise InputError(
            f"it takes {printable(str(shape))}, but an observation with its options has the "
            f"shape {due}. Tag it with the environment that it was trained in, and its wrappers"
        )
    sizes = shape[: -len(layout.shape)]
    axis = _rows_axis(sizes, states) if sizes else None
    rows = 1 if axis is None else sizes[axis]
    if not isinstance(rows, int):
        rows = None
    elif not 0 < rows * math.prod(layout.shape) <= MOST_NUMBERS:
        raise InputError(f"it takes {rows} rows at once. Export it with one row as the example")
    leading = tuple(-1 if each == axis else 1 for each in range(len(sizes)))
    return ObservationInput(given.name, OBSERVATION_TYPES[given.type], layout, leading, rows)


def _fits(shape: list[Any], due: tuple[int, ...], most_leading: int) -> bool:
    pairs = zip(reversed(shape), reversed(due), strict=False)
    is_same = all(size == wanted for size, wanted in pairs if isinstance(size, int))
    return is_same and 0 <= len(shape) - len(due) <= most_leading


def _rows_axis(sizes: list[Any], states: Sequence[Any]) -> int:
    """Time has a size of 1, or an open one that no state shares."""
    shared = {size for each in states for size in each.shape}
    return max(range(len(sizes)), key=lambda axis: (sizes[axis] != 1, sizes[axis] in shared))


def _state_input(given: Any, rows: int | None) -> StateInput:
    shape = tuple(size if isinstance(size, int) else rows or 1 for size in given.shape)
    open_axes = [axis for axis, size in enumerate(given.shape) if not isinstance(size, int)]
    rows_axis = open_axes[0] if rows is None and len(open_axes) == 1 else None
    return StateInput(given.name, STATE_TYPES[given.type], shape, rows_axis)
