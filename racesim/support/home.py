"""Where a user's own files are. RACESIM_HOME puts them all in one folder."""

import os
from collections.abc import Callable
from pathlib import Path
from typing import Literal

import platformdirs

from racesim.support.errors import InputError


def settings_path() -> Path:
    return _home(platformdirs.user_config_path) / "settings.toml"


def data_folder(name: str) -> Path:
    return _home(platformdirs.user_data_path) / name


def newest_first(name: str, suffix: str) -> list[Path]:
    """The files of one kind in a data folder; none, if there is no such folder."""
    try:
        files = (file for file in data_folder(name).glob(f"*{suffix}") if file.stat().st_size)
        return sorted(files, key=lambda file: file.stat().st_mtime_ns, reverse=True)
    except (InputError, OSError):
        return []


def _home(usual: Callable[[str, Literal[False]], Path]) -> Path:
    try:
        return Path(os.environ.get("RACESIM_HOME") or usual("racesim", False))
    except RuntimeError as error:
        raise InputError("there is no home folder: name one with RACESIM_HOME") from error
