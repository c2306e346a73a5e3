"""The part of the settings that the window uses and changes."""

import logging
from pathlib import Path

import msgspec
import tomlkit

from racesim.game.players import part_keys
from racesim.game.settings import Settings, load_settings
from racesim.support.errors import InputError
from racesim.support.files import ASSETS, is_file, naming_file, read_text
from racesim.support.home import settings_path
from racesim.support.validation import spelling
from racesim.support.writing import make_folder, write_file

TABLES = ("player", "first_player", "second_player", "race")

log = logging.getLogger(__name__)


class Preferences:
    def __init__(self, passed: Settings | None = None) -> None:
        """A file that was `passed`, or that has a fault, is never written to."""
        self._path: Path | None = None
        settings = passed or Settings()
        try:
            if not passed:
                path = settings_path()
                if is_file(path):
                    settings = load_settings(path)
                self._path = path
        except InputError as error:
            log.warning("%s. The defaults are used until that is mended.", error)
        self.player, self.choices = settings.player, settings.race
        self.profiles = settings.first_player, settings.second_player
        for change in part_keys(self.profiles):
            log.warning("In the settings, %s.", change)
        self._settings = settings
        self._saved = self._tables()
        if self._path and not is_file(self._path):
            self._save_to(self._path)

    def save(self) -> None:
        """Quick enough for every frame, as it touches the file only after a change."""
        if self._path and self._tables() != self._saved:
            self._save_to(self._path)

    def _save_to(self, path: Path) -> None:
        try:
            with naming_file(path):
                self._write(path)
        except (InputError, tomlkit.exceptions.TOMLKitError) as error:
            log.warning("The settings were not saved: %s", error)
        self._saved = self._tables()

    def _tables(self) -> dict[str, dict[str, object]]:
        return msgspec.to_builtins({name: getattr(self._settings, name) for name in TABLES})

    def _write(self, path: Path) -> None:
        """Only what has changed, so that comments stay, and edits made in the meantime."""
        source = path if is_file(path) else ASSETS / "settings.toml"
        document = tomlkit.parse(read_text(source))
        for name, values in self._tables().items():
            table = document.setdefault(_as_typed(name, list(document)), tomlkit.table())
            for key, value in values.items():
                if value != self._saved[name][key] and value is not None:
                    table[_as_typed(key, list(table))] = value
        make_folder(path.parent)
        write_file(path, tomlkit.dumps(document).encode())


def _as_typed(name: str, typed: list[str]) -> str:
    return next((each for each in typed if spelling(each) == name), name)
