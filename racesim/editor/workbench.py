"""One design being worked on: its history, what is selected, and where it is kept."""

import logging
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

from racesim.editor.building import Layout
from racesim.editor.design import Design
from racesim.editor.files import Draft, Opened, save_design, save_draft
from racesim.support.errors import InputError
from racesim.track.themes import ThemeName, theme_for

log = logging.getLogger(__name__)


@dataclass
class _File:
    """Where a track is kept, and what that holds."""

    path: Path | None = None
    saved: Design | None = None


class Workbench:
    def __init__(self, opened: Opened, draft_path: Path | None = None) -> None:
        """With a `draft_path`, the design comes from that draft, and so is not saved."""
        self.layout = Layout(opened.design)
        self.selection: list[int] = []
        """Points in a row, in driving order."""
        self._file = _File(opened.path, None if draft_path else opened.design)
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
            self.layout = Layout(design)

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
        path = save_design(self.layout, self.path)
        self._file.path, self._file.saved = path, self.design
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
            draft = Draft(self.design, str(self.path) if self.path else None)
            self._draft_path = save_draft(draft, self._draft_path)
        except InputError as error:
            log.warning("No draft is kept of this work: %s", error)
