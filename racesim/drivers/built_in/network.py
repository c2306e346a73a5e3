"""The arithmetic of a neural network, for `learned` and for evolved brains alike."""

import numpy as np

from racesim.jit.compiled import kernel
from racesim.track.geometry import Floats


@kernel
def run_layer(weights: Floats, width: int, inputs: Floats, outputs: Floats) -> None:
    """`weights` has a row of `width` for each input. `outputs` gets the first sums that fit."""
    outputs.fill(0.0)
    # Four inputs at a time, since it is fetching and storing the sums that takes long.
    for first in range(0, len(inputs), 4):
        a, from_a = _input_at(width, inputs, first)
        b, from_b = _input_at(width, inputs, first + 1)
        c, from_c = _input_at(width, inputs, first + 2)
        d, from_d = _input_at(width, inputs, first + 3)
        for output in range(np.uint64(len(outputs))):
            sums = a * weights[from_a + output] + b * weights[from_b + output]
            outputs[output] += sums + (c * weights[from_c + output] + d * weights[from_d + output])


@kernel
def _input_at(width: int, inputs: Floats, index: int) -> tuple[float, np.uint64]:
    """Its value, which is 0 beyond the last, and where its weights begin."""
    if index < len(inputs):
        return inputs[index], np.uint64(index * width)
    return 0.0, np.uint64(0)
