"""The neural brain: one hidden layer, from rays and the car's motion to steering and pedal.

The network looks at the road and at its mirror image. It steers by the difference of the two
answers and works the pedal by their sum, so what it learns in left turns holds in right ones.
Stored brains rely on every figure here: a different network needs a new kind.
"""

import math

import numpy as np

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
    """The inputs and the hidden ones."""
    return rays + MOTIONS + genes // genes_per_neuron(rays)


@kernel
def think(
    genes: Floats, rays: Floats, speed: float, yaw_rate: float, grip: float, neurons: Floats
) -> tuple[float, float]:
    """The curvature to drive, and a pedal from −1 to 1.

    `neurons` is left with the inputs, and after them as many hidden activities as fit.
    """
    count, inputs = len(rays), len(rays) + MOTIONS
    # As the radius that the tires can hold, speed means the same in every class of car.
    radius = speed * speed / grip
    for ray in range(count):
        neurons[ray] = _scaled(rays[ray])
    neurons[count], neurons[count + 1] = _scaled(radius), clamp(speed * yaw_rate / grip, 1.0)
    neurons[count + 2] = 1.0

    steer, pedal = 0.0, IDLE_PEDAL
    for neuron in range(len(genes) // (inputs + OUTPUTS)):
        weights = genes[neuron * (inputs + OUTPUTS) :]
        seen, mirrored = _activities(weights, neurons, count)
        if inputs + neuron < len(neurons):
            neurons[inputs + neuron] = seen
        steer += weights[inputs] * (seen - mirrored)
        pedal += weights[inputs + 1] * (seen + mirrored)
    curvature = FULL_STEERING * clamp(steer, 1.0) / max(radius, TIGHTEST_TURN)
    return curvature, clamp(pedal, 1.0)


@kernel
def _scaled(distance: float) -> float:
    """Braking distance goes with the square of speed, so roots make that a straight line."""
    return (math.sqrt(distance) - USUAL_ROOT) / ROOT_SPREAD


@kernel
def _activities(weights: Floats, inputs: Floats, rays: int) -> tuple[float, float]:
    even = weights[rays] * inputs[rays] + weights[rays + 2]
    odd = weights[rays + 1] * inputs[rays + 1]
    seen, mirrored = even + odd, even - odd
    last = np.uint64(rays - 1)
    for ray in range(np.uint64(rays)):
        seen += weights[ray] * inputs[ray]
        mirrored += weights[ray] * inputs[last - ray]
    return seen / (1 + abs(seen)), mirrored / (1 + abs(mirrored))
