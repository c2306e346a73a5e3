"""`racesim train`."""

import secrets
from concurrent.futures import Executor
from pathlib import Path
from typing import Any

from racesim.cli import terminal
from racesim.cli.flags import TrackFlags
from racesim.drivers.built_in.brains.brain import Kind
from racesim.evolve.checkpoint import holds_run, latest_folder
from racesim.evolve.config import Config
from racesim.evolve.run import Evolution, make_pool
from racesim.game.preferences import Preferences
from racesim.options import Physics
from racesim.support.errors import InputError
from racesim.support.files import naming_file
from racesim.support.validation import read_toml, tidied
from racesim.track.options import RANDOM_SEEDS, TrackOptions


def train(
    *,
    where: TrackFlags = TrackOptions(),
    brain: Kind | None = None,
    population: int | None = None,
    generations: int | None = None,
    config: Path | None = None,
    physics: Physics | None = None,
    car: str | None = None,
    opponents: list[str] | None = None,
    out: Path | None = None,
    resume: bool = False,
    overwrite: bool = False,
    headless: bool = False,
    threads: int | None = None,
) -> None:
    """Evolve a driver, and watch it learn.

    Parameters
    ----------
    brain
        A small network, or the sensor driver's factors; neural if not given.
    population
        Cars in each generation; 48 if not given.
    generations
        How many in all; 200 if not given.
    config
        A TOML file of further settings, which the flags override.
    physics
        Kinematic if not given.
    car
        A class, such as gt or kart, or a TOML file; the track's own if not given.
    opponents
        Built-in drivers that start in front of each brain, so that it evolves in traffic.
    out
        The run's folder; a new one under runs if not given.
    resume
        Go on with the run in --out, or with the latest under runs.
    overwrite
        Replace the run in --out without asking.
    headless
        No window: show a progress bar.
    threads
        One for each core if not given. The result does not depend on it.
    """
    if resume and overwrite:
        raise InputError("choose one of --resume and --overwrite")
    flags: dict[str, Any] = {"brain": brain, "population": population, "generations": generations}
    flags |= {"physics": physics, "car": car, "opponents": opponents}
    settings = _read(config) | _of_tracks(where)
    settings |= {name: value for name, value in flags.items() if value is not None}
    pool = make_pool(threads)
    if resume:
        evolution = Evolution.resume(out or latest_folder(), settings)
    else:
        wanted = Config(seed=secrets.randbelow(RANDOM_SEEDS)).changed(settings)
        evolution = Evolution.begin(out, wanted, overwrite or _may_overwrite(out))

    terminal.say(f"Training in {evolution.folder}, with seed {evolution.state.config.seed}")
    try:
        if headless or not _train_in_window(evolution, pool):
            running = evolution.generations(pool)
            for _ in terminal.with_progress(running, evolution.generations_left, "Evolving"):
                pass
    finally:
        from racesim.ui.hud.training_charts import sum_up

        for line in sum_up(evolution):
            terminal.print_line(line)


def _read(config: Path | None) -> dict[str, Any]:
    if config is None:
        return {}
    with naming_file(config):
        settings = tidied(read_toml(config), Config)
        Config().changed(settings)
    return settings


def _of_tracks(where: TrackOptions) -> dict[str, Any]:
    """A length or a width takes the place of the range that training draws from."""
    where.settled()
    settings = where.given()
    for name in ("length", "width"):
        if name in settings and where.track is None:
            settings[f"{name}s"] = [settings.pop(name)] * 2
    return settings


def _may_overwrite(folder: Path | None) -> bool:
    if not (folder and holds_run(folder)):
        return False
    question = f"{folder} already holds a run. Overwrite it?"
    if terminal.confirm(question):
        return True
    raise InputError(f"{folder} already holds a run: add --resume, or --overwrite")


def _train_in_window(evolution: Evolution, pool: Executor) -> bool:
    from racesim.ui.platform.window import has_display, open_window
    from racesim.ui.screens.app import App

    if not has_display():
        terminal.say("There is no display, so training runs here in the terminal.")
        return False
    preferences = Preferences()
    with open_window(preferences) as window:
        App(window, preferences, terminal.print_results).train(evolution, pool)
    return True
