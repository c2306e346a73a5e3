"""One design being worked on: its history, what is selected, and where it is kept."""

import logging
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

from racesim.editor.building import BuiltDesign
from racesim.editor.design import Design
from racesim.editor.files import Draft, Opened, delete_file, file_stem, save_design, save_draft
from racesim.support.errors import InputError
from racesim.support.files import digest_of
from racesim.track.themes import ThemeName, theme_for

log = logging.getLogger(__name__)


@dataclass
class _File:
    """Where a track is kept, and what that holds."""

    path: Path | None = None
    saved: Design | None = None
    digest: str = ""


class Workbench:
    def __init__(self, opened: Opened, draft_path: Path | None = None) -> None:
        """With a `draft_path`, the design comes from that draft, and so is not saved."""
        self.layout = BuiltDesign(opened.design)
        self.selection: list[int] = []
        """Points in a row, in driving order."""
        self._file = _File(opened.path, None if draft_path else opened.design)
        self._file.digest = digest_of(opened.path) if opened.path else ""
        self._history, self._place = [(opened.design, self._file)], 0
        self._draft_path = draft_path
        self._first_theme = opened.design.theme or theme_for(self.layout.road.name)

    @property
    def design(self) -> Design:
        return self.layout.design

    @property
    def path(self) -> Path | None:
        return self._file.path

    @property
    def theme(self) -> ThemeName:
        """That which it opened with, unless another is chosen: a new name does not change it."""
        return self.design.theme or self._first_theme

    @property
    def is_saved(self) -> bool:
        return self.design == self._file.saved

    def preview(self, design: Design) -> None:
        """Show a change, as during a drag. It is no step of the history until it is committed."""
        if design is not self.design:
            if len(design.points) != len(self.design.points):
                self.selection = []
            self.layout = BuiltDesign(design)

    def commit(self, design: Design | None = None) -> None:
        self.preview(design or self.design)
        if (step := (self.design, self._file)) != self._history[self._place]:
            self._place += 1
            self._history[self._place :] = [step]
            self._keep_draft()

    def begin_another(self, design: Design) -> None:
        """A step that can be undone, to a new track: saving it leaves the last one's file alone."""
        self._file, self.selection = _File(), []
        self.commit(replace(design, name=""))

    def undo(self) -> None:
        self._go_to(max(0, self._place - 1))

    def redo(self) -> None:
        self._go_to(min(len(self._history) - 1, self._place + 1))

    def select(self, index: int, extends: bool = False) -> None:
        """If it `extends` the selection, it does so the shorter way round."""
        count, distances = len(self.design.points), self.design.line.distances
        first = self.selection[0] if extends and self.selection else index
        last = index
        if (distances[last] - distances[first]) % distances[-1] > distances[-1] / 2:
            first, last = last, self.selection[-1]
        self.selection = [(first + step) % count for step in range((last - first) % count + 1)]

    def save(self) -> Path:
        return self._save(self.design.name, self.path)

    def save_as(self, name: str) -> Path:
        return self._save(name, None)

    def rename(self, name: str) -> Path:
        """Save it under another name, in place of its file."""
        old, digest = self.path, self._file.digest
        path = self._save(name, old if file_stem(name) == file_stem(self.design.name) else None)
        if old and old != path and digest_of(old) == digest:
            delete_file(old)
        return path

    def delete(self) -> None:
        """Its file. The design stays on the bench, as work that is not saved."""
        if self.path and digest_of(self.path) not in (self._file.digest, ""):
            raise InputError(f"{self.path.name} is not deleted, since it has newer work in it")
        if self.path:
            delete_file(self.path)
        self._file.path = self._file.saved = None
        self._keep_draft()

    def _save(self, name: str, path: Path | None) -> Path:
        """In a new file, if there is no `path` or that holds work which was saved elsewhere.

        It keeps the theme that it is shown in. Neither that nor the name is a step to undo.
        """
        file, design = self._file, replace(self.design, name=name, theme=self.theme)
        is_untouched = path and digest_of(path) in (file.digest, "")
        path = save_design(BuiltDesign(design), path if is_untouched else None)
        file.path, file.saved, file.digest = path, design, digest_of(path)
        self._history = [
            (replace(step, name=design.name, theme=step.theme or self._first_theme), file)
            if its_file is file
            else (step, its_file)
            for step, its_file in self._history
        ]
        self.preview(design)
        self.discard_draft()
        return path

    def discard_draft(self) -> None:
        if self._draft_path:
            with suppress(OSError):
                self._draft_path.unlink()
        self._draft_path = None

    def _go_to(self, place: int) -> None:
        self._place = place
        design, self._file = self._history[place]
        self.preview(design)
        self._keep_draft()

    def _keep_draft(self) -> None:
        """After every step, so that a crash loses nothing."""
        if self.is_saved:
            self.discard_draft()
            return
        try:
            draft = Draft(self.design, str(self.path) if self.path else None, self._file.digest)
            self._draft_path = save_draft(draft, self._draft_path)
        except InputError as error:
            log.warning("No draft is kept of this work: %s", error)
