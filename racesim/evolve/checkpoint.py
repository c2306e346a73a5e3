"""The files of a run. It goes on from its checkpoint, and its copy of any fixed track."""

import warnings
from pathlib import Path

import msgspec

from racesim.drivers.built_in.brains.brain import Brain, Gene
from racesim.evolve.breeding import genome_length
from racesim.evolve.config import Config
from racesim.sim.car import Car
from racesim.support.documents import load_document, save_document, save_table
from racesim.support.errors import InputError
from racesim.support.files import is_file
from racesim.support.version import __version__

FORMAT, VERSION = "racesim-checkpoint", 2
CHECKPOINT, CHAMPION, HISTORY = "checkpoint.json", "champion.json", "history.csv"
CHART, TRACK = "history.png", "training-track.json"
RUNS = Path("runs")


class HistoryRow(msgspec.Struct, frozen=True, array_like=True):
    """A generation's fitness."""

    generation: int
    best: float
    median: float
    finished: float
    """The share of its laps that were completed."""
    champion: float
    """On the held-out tracks."""


class Checkpoint(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    config: Config
    car: Car
    genomes: list[list[Gene]]
    """Of the generation to come."""
    history: list[HistoryRow] = []
    champion: Brain | None = None
    champion_marks: list[float] = []
    """Its fitness on each held-out track."""
    racesim_version: str = __version__

    def __post_init__(self) -> None:
        shape = [genome_length(self.config)] * self.config.population
        if list(map(len, self.genomes)) != shape:
            raise ValueError("the genomes do not fit the configuration")

    def save(self, folder: Path) -> None:
        save_document(folder / CHECKPOINT, FORMAT, VERSION, self)
        if self.champion:
            self.champion.save(folder / CHAMPION)
        else:
            (folder / CHAMPION).unlink(missing_ok=True)  # that of a run which was overwritten
        try:
            save_table(folder / HISTORY, HistoryRow, self.history)
        except InputError as error:  # a spreadsheet may have it locked; the next save catches up
            warnings.warn(str(error), stacklevel=1)


def latest_folder() -> Path:
    checkpoints = list(RUNS.glob(f"*/{CHECKPOINT}"))
    if not checkpoints:
        raise InputError(f"there is no run to resume under {RUNS}: name its folder with --out")
    return max(checkpoints, key=lambda path: path.stat().st_mtime).parent


def holds_run(folder: Path) -> bool:
    return any(is_file(folder / name) for name in (CHECKPOINT, CHAMPION, HISTORY, CHART, TRACK))


def require_run(folder: Path) -> None:
    if not is_file(folder / CHECKPOINT):
        raise InputError(f"there is no run to resume in {folder}: it has no {CHECKPOINT}")


def load_checkpoint(folder: Path) -> Checkpoint:
    return load_document(folder / CHECKPOINT, FORMAT, VERSION, Checkpoint)
