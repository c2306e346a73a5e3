"""The editor, with the questions and the races that lead back to it."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from functools import partial
from itertools import islice
from pathlib import Path

import pygame

from racesim.editor import edits
from racesim.editor.building import UNNAMED
from racesim.editor.design import Design
from racesim.editor.files import Draft, Opened, drafts, open_copy, open_draft, open_track
from racesim.editor.fitting import blank_design
from racesim.editor.workbench import Workbench
from racesim.game.championship.saves import follow_track, seasons_on
from racesim.game.request import RaceRequest, Role
from racesim.options import Difficulty
from racesim.support.errors import InputError
from racesim.support.files import SHIPPED_TRACKS, shipped_files
from racesim.support.home import newest_first
from racesim.support.text import tidy_name
from racesim.track.formats.loading import OWN_TRACKS, PICTURES, READERS
from racesim.track.options import TrackOptions
from racesim.ui.broadcast.live import LiveBroadcast
from racesim.ui.draw import palette
from racesim.ui.platform.window import Window, WindowClosed
from racesim.ui.screens.editor.screen import EditorScreen, Wish
from racesim.ui.screens.exits import Exit
from racesim.ui.screens.menu.library import folder_page
from racesim.ui.screens.menu.rows import BACK, Button, Page, Row, Typed, leads_to, second_thoughts
from racesim.ui.screens.menu.screen import MenuScreen
from racesim.ui.screens.race import RaceScreen
from racesim.ui.screens.run_race import run_race
from racesim.ui.screens.screen import Result

TRACING_HINT = "Draw along the road in the picture, and then set the lap's length with M"
WITHOUT_WALLS = "This copy has the road without the map's own walls and boxes. Its file keeps them"
LONGEST_NAME, MOST_DRAFTS = 24, 6
LENGTHS, SMALL_LENGTHS = range(500, 50_001, 100), range(20, 25_001, 10)  # m


@dataclass
class _Answer:
    value: str | int


class _TestRace(LiveBroadcast):
    footer = "Enter goes back to the editor · R races again · B plays it back"
    invitation = "F2 goes back to the editor · H keys"


class EditorFlow:
    def __init__(
        self, window: Window, opened: Opened, picture: Path | None = None, is_raced_on: bool = False
    ) -> None:
        """A file that `is_raced_on` cannot be renamed or deleted, since a restart needs it."""
        self._window, self._is_raced_on = window, is_raced_on
        self._screen = self._screen_for(opened)
        if picture:
            self._trace(picture)

    def run(self) -> None:
        """Until someone leaves. If they close the window, that is raised afterward."""
        try:
            self._offer_drafts()
            while not self._edit():
                pass
        finally:
            self._screen.board.close()

    def _edit(self) -> bool:
        """Until the screen is left. Returns whether that is for good."""
        self._window.set_title("editor")
        try:
            wish = self._screen.run()
        except WindowClosed:
            if self._may_leave():
                raise
            return False
        if wish:
            self._carry_out(wish)
        return not wish and self._may_leave()

    @property
    def _bench(self) -> Workbench:
        return self._screen.bench

    def _screen_for(self, opened: Opened, draft: Path | None = None) -> EditorScreen:
        screen = EditorScreen(self._window, Workbench(opened, draft))
        if opened.loses_walls:
            screen.note = WITHOUT_WALLS, palette.BAD
        if opened.trouble:
            screen.note = f"This is no lap yet: {opened.trouble}", palette.BAD
        if opened.trouble_place is not None:
            screen.trouble = opened.design, opened.trouble_place
        return screen

    def _replace(self, opened: Opened, draft: Path | None = None) -> None:
        self._screen.board.close()
        self._screen = self._screen_for(opened, draft)

    def _carry_out(self, wish: Wish | Path) -> None:
        try:
            match wish:
                case Path():
                    self._open(wish)
                case "race" | "watch":
                    self._race(wish)
                case "save":
                    self._save()
                case "file":
                    self._manage_file()
                case "length":
                    self._set_length()
                case "open":
                    self._choose_track()
        except InputError as error:
            self._screen.note = str(error), palette.BAD

    def _ask(self, page: Page[Result]) -> Result | None:
        """What the page ends with, or `None` if it is left."""

        def draw_track(surface: pygame.Surface, _: float) -> None:
            board = self._screen.board
            board.draw(surface, board.whole_track(surface.size))

        menu = MenuScreen(self._window, draw_track, page)
        menu.select(next((row.label for row in page.rows() if isinstance(row, Typed)), ""))
        return menu.run()

    def _offer_drafts(self) -> None:
        def offer(path: Path, draft: Draft) -> Button:
            when = f"{datetime.fromtimestamp(path.stat().st_mtime):%Y-%m-%d %H:%M}"
            name = draft.design.name or UNNAMED
            return Button(name, "Go on with it", leads_to((path, draft)), when)

        if offers := [offer(*each) for each in islice(drafts(), MOST_DRAFTS)]:
            rows = [*offers, Button("Not now", "It will be offered again", leads_to(BACK))]
            if chosen := self._ask(Page[tuple[Path, Draft]]("Unsaved work", lambda: rows)):
                path, draft = chosen
                self._replace(opened := open_draft(draft, path), path)
                if draft.path and not opened.path:
                    news = f"{Path(draft.path).name} has newer work, so this is saved as a copy"
                    self._screen.note = news, palette.ACCENT

    def _may_leave(self) -> bool:
        if self._bench.is_saved:
            return True
        rows = [
            Button("Save", "Among your tracks", leads_to("save")),
            Button("Keep it as a draft", "The editor offers it back next time", leads_to("keep")),
            Button("Throw it away", "", leads_to("discard")),
            Button("Go on editing", "", leads_to(BACK)),
        ]
        answer = self._ask(Page[str]("Unsaved work", lambda: rows))
        if answer == "save":
            self._carry_out("save")
        elif answer == "discard":
            self._bench.discard_draft()
        return self._bench.is_saved or answer in ("keep", "discard")

    def _save(self) -> None:
        before = self._bench.path
        if before is None:
            self._save_as("Save", self._bench.save_as)
        elif (path := self._bench.save()) == before:
            self._tell_saved(path)
        else:
            news = f"{before.name} has newer work in it, so this is saved beside it as {path.name}"
            self._screen.note = news, palette.ACCENT

    def _save_as(self, title: str, save: Callable[[str], Path]) -> None:
        track = self._bench.layout.track  # one with faults is refused before any question
        name = _Answer(track.name if self._bench.design.name else "")
        row = Typed(
            "Name", "Type one", name, "value", [name.value], {"": UNNAMED}, longest=LONGEST_NAME
        )
        if self._ask(Page[bool](title, lambda: [row], Button("Save", "", leads_to(True)))):
            self._tell_saved(save(tidy_name(str(name.value))))

    def _tell_saved(self, path: Path) -> None:
        self._screen.note = f"Saved as {path}. It is in the menu, among the tracks", palette.GOOD

    def _manage_file(self) -> None:
        path = self._bench.path
        rows = [Button("Save as…", "A copy under a new name. The original stays", leads_to("copy"))]
        if path and not self._is_raced_on:
            loss = f"{path.name} is gone for good"
            question = second_thoughts("Yes, delete it", loss, leads_to("delete"))
            rows += [
                Button(
                    "Rename…", "Saves it under a new name, and drops the old", leads_to("rename")
                ),
                Button("Delete…", "From your tracks", leads_to(question)),
            ]
        match self._ask(Page[str](self._bench.layout.road.name, lambda: rows)), path:
            case "copy", _:
                self._save_as("Save as", self._bench.save_as)
            case "rename", Path() as old:
                self._save_as("Rename", partial(self._rename, old))
            case "delete", Path() as old:
                self._delete(old)

    def _rename(self, old: Path, name: str) -> Path:
        new = self._bench.rename(name)
        if not old.exists():
            follow_track(old.absolute(), new.absolute(), self._bench.layout.road.name)
        return new

    def _delete(self, path: Path) -> None:
        if seasons := seasons_on(path.absolute()):
            raise InputError(
                f"It is not deleted, since season {seasons[0].season.seed} races on it"
            )
        self._bench.delete()
        self._screen.note = (
            f"{path.name} is deleted. What you see is no longer saved",
            palette.ACCENT,
        )

    def _set_length(self) -> None:
        design, board = self._bench.design, self._screen.board
        length = _Answer(round(design.true_length))
        hint = "Type the length. The road keeps its width"
        steps = LENGTHS if design.size == 1 else SMALL_LENGTHS
        row = Typed("Meters", hint, length, "value", steps, longest=5)
        resize = Button("Set", "", lambda: edits.set_length(design, int(length.value)))
        if resized := self._ask(Page[Design]("Lap length", lambda: [row], resize)):
            self._bench.commit(resized)
            if board.tracing:
                board.tracing = board.tracing.scaled(resized.line.length / design.line.length)
            self._screen.show_all()

    def _choose_track(self) -> None:
        tracks = [*newest_first(OWN_TRACKS, ".json"), *shipped_files(SHIPPED_TRACKS).values()]
        rows: list[Row] = [
            Button("A blank loop", "", leads_to("blank")),
            Button("A generated track", "From a new seed", leads_to("seed")),
            Button(
                "A file…",
                "A track, or a picture of a map to trace",
                lambda: folder_page(Path.cwd(), Path, (*READERS, *PICTURES)),
            ),
        ]
        if self._screen.board.tracing:
            rows.append(Button("Put the picture away", "", leads_to("no picture")))
        rows += [Button(path.stem, "", leads_to(path)) for path in tracks]
        match self._ask(Page[Path | str]("Open", lambda: rows, on_drop=Path)):
            case Path() as path:
                self._open(path)
            case "no picture":
                self._screen.board.tracing = None
            case "blank" if self._may_leave():
                self._replace(Opened(blank_design()))
            case "seed" if self._may_leave():
                self._replace(open_track(TrackOptions(style=self._bench.design.style).settled()))

    def _open(self, path: Path) -> None:
        if path.suffix.lower() not in READERS:
            self._trace(path)
            return
        opened = self._window.wait_for(lambda: open_track(TrackOptions(track=str(path))), "Opening")
        if self._may_leave():
            self._replace(opened)

    def _trace(self, picture: Path) -> None:
        screen = self._screen
        screen.board.trace(picture, self._window.surface.size, screen.clear)
        screen.mouse.draws = True
        screen.note = TRACING_HINT, palette.TEXT

    def _race(self, role: Role) -> None:
        window, track = self._window, self._bench.layout.track
        theme = self._bench.theme
        difficulty: Difficulty = "matched" if role == "race" else "expert"
        request = RaceRequest(
            TrackOptions(), is_default_field=True, role=role, theme=theme, difficulty=difficulty
        )
        way = Exit.RESTART
        while way is Exit.RESTART:
            live = window.wait_for(
                lambda: _TestRace(request.prepare(window.profiles, track)), "Forming the grid"
            )
            way = run_race(window, live, (Exit.RESTART, Exit.EDITOR))


def edit_track(screen: RaceScreen) -> None:
    """Edit a race's track. One that came from a file opens as that file would."""
    window, track = screen.window, screen.broadcast.feed.track
    recipe = dict(track.recipe)
    is_as_filed = recipe.get("scale") == 1 and not recipe.keys() & {"width", "reverse"}

    def open_it() -> Opened:
        with suppress(InputError):
            if is_as_filed:
                return open_track(TrackOptions(track=recipe["track"]))
        return open_copy(track)

    EditorFlow(window, window.wait_for(open_it, "Opening"), is_raced_on=True).run()
