"""Where a user's own files are. RACESIM_HOME puts them all in one folder."""

import os
from pathlib import Path

import platformdirs


def settings_path() -> Path:
    home = os.environ.get("RACESIM_HOME") or platformdirs.user_config_path("racesim", False)
    return Path(home, "settings.toml")


def data_folder(name: str) -> Path:
    home = os.environ.get("RACESIM_HOME") or platformdirs.user_data_path("racesim", False)
    return Path(home, name)
