"""One of a player's own files. No trouble with it stops the game, or loses what it holds."""

import logging
from pathlib import Path
from typing import Generic, TypeVar

import msgspec

from racesim.support.documents import load_document, save_document
from racesim.support.errors import InputError, NewerFormatError
from racesim.support.files import is_file
from racesim.support.writing import make_folder, new_file

Content = TypeVar("Content", bound=msgspec.Struct)

log = logging.getLogger(__name__)


class KeptFile(Generic[Content]):
    def __init__(self, path: Path, name: str, version: int, kind: type[Content]) -> None:
        self.path, self._format, self._kind = path, (name, version), kind
        self.trouble = ""
        """The last, in words for the player."""
        self._content: Content | None = None
        self._is_writable, self._is_unsaved = True, False

    def load(self) -> Content | None:
        """Call this before each change too, as another window may have made one."""
        try:
            if self._is_writable and not self._is_unsaved and is_file(self.path):
                self._content = load_document(self.path, *self._format, self._kind)
        except InputError as error:
            if isinstance(error, NewerFormatError) or isinstance(error.__cause__, OSError):
                self._leave_alone(error)  # it may be sound
            else:
                self._set_aside(error)
        return self._content

    def save(self, content: Content) -> bool:
        """Returns whether that worked. If not, this object's `load` still gives it."""
        self._content, self._is_unsaved = content, True
        try:
            if self._is_writable:
                make_folder(self.path.parent)
                save_document(self.path, *self._format, content)
                self._is_unsaved, self.trouble = False, ""
        except InputError as error:
            self._tell(f"It was not saved: {error}")
        return not self._is_unsaved

    def _set_aside(self, cause: InputError) -> None:
        try:
            with new_file(self.path.parent, f"{self.path.name}.damaged") as spare:
                self.path.replace(spare)
            self._tell(f"{cause}. It has been set aside as {spare.name}.")
        except (OSError, InputError):
            self._leave_alone(cause)

    def _leave_alone(self, cause: InputError) -> None:
        self._is_writable = False
        self._tell(f"{cause}. It is left as it is, and nothing new is saved in it.")

    def _tell(self, trouble: str) -> None:
        self.trouble = trouble
        log.warning("%s", trouble)
