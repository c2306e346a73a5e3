"""The neural brain: one hidden layer, from rays and the car's motion to steering and pedal.

The network looks at the road and at its mirror image. It steers by the difference of the two
answers and works the pedal by their sum, so what it learns in left turns holds in right ones.
Stored brains rely on every figure here: a different network needs a new kind.
"""

import math

import numpy as np

from racesim.drivers.built_in.network import run_layer
from racesim.jit.compiled import kernel
from racesim.sim.maths import clamp
from racesim.track.geometry import Floats

MOTIONS = 3  # inputs after the rays: speed, turning, and a constant
OUTPUTS = 2
FAN_BUNCHING = 2.2  # the power by which rays crowd toward the nose, where the road is far
USUAL_ROOT, ROOT_SPREAD = 4.0, 3.0  # √m: what centers and scales a distance as an input
TIGHTEST_TURN = 5.0  # m
FULL_STEERING = 1.1  # times the curve that the tires can hold
IDLE_PEDAL = 0.3  # so that most newborn networks move off


def ray_angles(rays: int) -> list[float]:
    """From 90° right to 90° left."""
    places = np.linspace(-1, 1, rays)
    return (math.pi / 2 * np.sign(places) * abs(places) ** FAN_BUNCHING).round(6).tolist()


def genes_per_neuron(rays: int) -> int:
    """A weight for each input, and then for each output."""
    return rays + MOTIONS + OUTPUTS


def count_neurons(rays: int, genes: int) -> int:
    """Of the unfolded network: the inputs, the hidden ones and the outputs."""
    return rays + MOTIONS + 2 * genes // genes_per_neuron(rays) + OUTPUTS


def unfold(genes: Floats, rays: int) -> Floats:
    """The weights of a plain network that does the same: each hidden neuron gains a mirrored twin.

    They are by layer, then by input, and then by output.
    """
    seen = genes.reshape(-1, genes_per_neuron(rays))
    mirrored = seen.copy()
    mirrored[:, :rays] = seen[:, rays - 1 :: -1]
    mirrored[:, [rays + 1, -OUTPUTS]] *= -1  # turning, and steering
    hidden = np.concatenate([seen, mirrored])
    return np.concatenate([hidden[:, :-OUTPUTS].T, hidden[:, -OUTPUTS:]], axis=None)


@kernel
def think(
    weights: Floats, rays: Floats, speed: float, yaw_rate: float, grip: float, neurons: Floats
) -> tuple[float, float]:
    """The curvature to drive, and a pedal from −1 to 1. `weights` are from `unfold`.

    `neurons` is left with the inputs, and after them the hidden activities. A layer that is too
    wide for it is run in pieces.
    """
    count = len(rays) + MOTIONS
    inputs, room, outputs = neurons[:count], neurons[count:-OUTPUTS], neurons[-OUTPUTS:]
    # As the radius that the tires can hold, speed means the same in every class of car.
    radius = speed * speed / grip
    for ray in range(len(rays)):
        inputs[ray] = _scaled(rays[ray])
    inputs[-3], inputs[-2], inputs[-1] = _scaled(radius), clamp(speed * yaw_rate / grip, 1.0), 1.0

    steer, pedal, width = 0.0, IDLE_PEDAL, len(weights) // (count + OUTPUTS)
    for first in range(0, width, len(room)):
        hidden = room[: width - first]
        run_layer(weights[first:], width, inputs, hidden)
        for index in range(len(hidden)):
            hidden[index] /= 1 + abs(hidden[index])
        run_layer(weights[count * width + OUTPUTS * first :], OUTPUTS, hidden, outputs)
        steer, pedal = steer + outputs[0], pedal + outputs[1]
    curvature = FULL_STEERING * clamp(steer, 1.0) / max(radius, TIGHTEST_TURN)
    return curvature, clamp(pedal, 1.0)


@kernel
def _scaled(distance: float) -> float:
    """Braking distance goes with the square of speed, so roots make that a straight line."""
    return (math.sqrt(distance) - USUAL_ROOT) / ROOT_SPREAD
