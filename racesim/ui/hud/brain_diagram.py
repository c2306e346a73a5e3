"""A brain at work: a network's signals, or the sensor brain's factors."""

import numpy as np

from racesim.drivers.built_in.brains import neural
from racesim.drivers.built_in.brains.sensor import SensorGenes
from racesim.track.geometry import Floats, Points
from racesim.ui.draw import palette
from racesim.ui.draw.canvas import Box, Canvas

MOST_EDGES = 120  # only the strongest signals are drawn
SHADES = 6
WIDEST_FACTOR = 2.0  # powers of e either way that a gene's gauge spans


def draw_network(
    canvas: Canvas, box: Box, genes: Floats, rays: int, neurons: Floats, outputs: Floats
) -> None:
    """`neurons` is as `think` leaves it, and `outputs` are the steering and the pedal."""
    inputs = rays + neural.MOTIONS
    weights = genes.reshape(-1, inputs + neural.OUTPUTS)
    layers = neurons[:inputs], neurons[inputs : inputs + len(weights)], outputs
    columns = np.linspace(box.left + 46, box.right - 50, len(layers))
    places = [_column(box, x, len(layer)) for x, layer in zip(columns, layers, strict=True)]

    _draw_signals(canvas, places[0], places[1], (weights[:, :inputs] * layers[0]).T)
    _draw_signals(canvas, places[1], places[2], weights[:, inputs:] * layers[1][:, None])
    for layer, column in zip(layers, places, strict=True):
        radius = min(6.0, 0.42 * box.height / len(layer))
        for activity, place in zip(layer.tolist(), column, strict=True):
            strength = round(min(1.0, abs(activity)) * SHADES) / SHADES
            color = palette.mix(
                palette.GAUGE, palette.ACCENT if activity > 0 else palette.RAY, strength
            )
            canvas.dot((place.real, place.imag), max(1.5, radius), color)
    for label, place in (("rays", places[0][rays // 2]), ("motion", places[0][rays + 1])):
        canvas.text(label, 13, palette.FAINT_TEXT, midright=(place.real - 10, place.imag))
    for label, place in zip(("steer", "pedal"), places[2], strict=True):
        canvas.text(label, 13, palette.FAINT_TEXT, midleft=(place.real + 12, place.imag))


def draw_factors(canvas: Canvas, box: Box, genes: Floats) -> None:
    """Half a gauge is the built-in driver's value."""
    usual = SensorGenes()
    for name, gene, built_in, place in zip(
        usual._fields, genes, usual, _column(box, box.left, len(usual)), strict=True
    ):
        canvas.text(name.replace("_", " "), 15, palette.FAINT_TEXT, midleft=(box.left, place.imag))
        gauge = Box(box.left + 100, place.imag - 3, box.width - 150, 7)
        canvas.gauge(gauge, 0.5 + np.log(gene / built_in) / WIDEST_FACTOR / 2, palette.ACCENT)
        canvas.text(f"{gene:.3g}", 15, midright=(box.right, place.imag))


def _column(box: Box, x: float, count: int) -> Points:
    return x + 1j * (box.top + (np.arange(count) + 0.5) * box.height / count)


def _draw_signals(canvas: Canvas, sources: Points, targets: Points, signals: Floats) -> None:
    strongest = np.argsort(abs(signals), axis=None)[-MOST_EDGES:]
    source, target = np.unravel_index(strongest, signals.shape)
    values = signals[source, target]
    colors = np.where(values[:, None] > 0, palette.ACCENT, palette.RAY)
    alphas = 15 + 190 * np.tanh(abs(values))
    canvas.lines(sources[source], targets[target], 1.0, np.column_stack([colors, alphas]))
