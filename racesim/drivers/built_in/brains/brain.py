"""A brain of either kind, and its file."""

from pathlib import Path
from typing import Annotated, Any, Literal

import msgspec
from msgspec import Meta

from racesim.drivers.built_in.brains import neural, sensor
from racesim.drivers.built_in.skills.handling import AnyCar, grip_limit
from racesim.drivers.readings import MOST_BRAIN_RAYS
from racesim.jit.compiled import kernel
from racesim.sim.state import GRAVITY, Instruments
from racesim.support.documents import load_document, save_document
from racesim.track.geometry import Floats, Points

Kind = Literal["neural", "sensor"]
Gene = Annotated[float, Meta(ge=-1e6, le=1e6)]

FORMAT, VERSION = "racesim-brain", 1
SLIPPING_GRIP = 0.8  # the share of the grip that a brain counts on where tires can slip
TRUSTED_LOAD = 1.4 * GRAVITY  # m/s²: a network counts on no more, for downforce fades in braking


class Brain(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    kind: Kind
    ray_angles: Annotated[list[Gene], Meta(min_length=3, max_length=MOST_BRAIN_RAYS)]
    genes: Annotated[list[Gene], Meta(min_length=1)]
    origin: dict[str, Any] = {}
    """What it takes to evolve this brain again."""

    def __post_init__(self) -> None:
        if self.kind == "sensor":
            fits = len(self.genes) == len(sensor.SensorGenes()) and min(self.genes) > 0
        else:
            fits = len(self.genes) % neural.genes_per_neuron(len(self.ray_angles)) == 0
        if not fits:
            raise ValueError(f"these {len(self.genes)} genes do not make a {self.kind} brain")

    def figures_for(self, genes: Floats) -> Floats:
        """What `decide` takes in place of the genes of a brain of this kind and shape."""
        return neural.unfold(genes, len(self.ray_angles)) if self.kind == "neural" else genes

    def save(self, path: Path) -> None:
        save_document(path, FORMAT, VERSION, self)


def load_brain(path: Path) -> Brain:
    return load_document(path, FORMAT, VERSION, Brain)


@kernel
def decide(
    view: Instruments,
    car: AnyCar,
    dynamic: bool,
    margin: float,
    genes: Floats,
    fan: Points,
    rays: Floats,
    neurons: Floats,
) -> tuple[float, float]:
    """The curvature and the pedal: in a race and in training alike.

    `margin` is the share of the grip to leave unused. `neurons` is empty unless there is a network.
    """
    grip, share = grip_limit(view, car), 1 - margin
    if len(neurons):
        grip = min(grip, view.grip * TRUSTED_LOAD) * (SLIPPING_GRIP if dynamic else 1.0)
        return neural.think(genes, rays, view.speed, view.yaw_rate, share * grip, neurons)
    return sensor.think(genes, fan, rays, view.speed, share * grip)
