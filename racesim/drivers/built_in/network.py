"""The arithmetic of a neural network, for `learned` and for evolved brains alike."""

import numpy as np

from racesim.jit.compiled import kernel
from racesim.track.geometry import Floats


@kernel
def run_layer(weights: Floats, width: int, inputs: Floats, outputs: Floats) -> None:
    """`weights` has a row of `width` for each input. `outputs` gets the first sums that fit."""
    outputs.fill(0.0)
    for index in range(len(inputs)):
        value, row = inputs[index], weights[index * width :]
        for output in range(np.uint64(len(outputs) if value else 0)):
            outputs[output] += value * row[output]
