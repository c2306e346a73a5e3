"""`racesim replay`."""

from pathlib import Path

from racesim.cli import terminal
from racesim.game.preferences import Preferences
from racesim.race.replay.playback import Playback, open_replay
from racesim.support.errors import InputError
from racesim.support.picture_files import require_picture_of_kind


def replay(
    file: Path,
    /,
    *,
    headless: bool = False,
    json: bool = False,
    export: Path | None = None,
    at: float | None = None,
    seconds: float | None = None,
    overwrite: bool = False,
) -> None:
    """Play a recorded race.

    Parameters
    ----------
    file
        What --record wrote, or the K key.
    headless
        No window: print the results.
    json
        The same, as JSON.
    export
        Without a window, write a clip as .gif, or the whole race as .html, for a browser.
    at
        When the clip or the window begins, in seconds of race time.
    seconds
        How long the clip is: up to 30, and 6 if not given.
    overwrite
        Replace a file even if racesim did not write it, or wrote it for another purpose.
    """
    suffix = export.suffix.lower() if export else ""
    if seconds is not None and suffix != ".gif":
        raise InputError("--seconds is the length of a clip: give --export FILE.gif too")
    if export:
        _require_exportable(export, overwrite)
    with open_replay(file) as playback:
        if at is not None:
            playback.go_to(at)
        if export:
            _export(playback, export, 0.0 if at is None else at, seconds)
        if json:
            terminal.print_json(playback.results().to_dict())
        elif headless or not (export or _show(playback)):
            terminal.print_results(playback.results())


def _require_exportable(path: Path, overwrite: bool) -> None:
    from racesim.report.page import require_replaceable

    if path.suffix.lower() == ".html":
        require_replaceable(path, "race page", overwrite)
    elif path.suffix.lower() == ".gif":
        require_picture_of_kind(path, "clip", overwrite)
    else:
        raise InputError(f"cannot write {path}: the name must end in .gif or .html")


def _export(playback: Playback, path: Path, start: float, seconds: float | None) -> None:
    from racesim.report.race import write_race_page
    from racesim.ui.broadcast.clips import CLIP_TIME, save_clip

    start = min(start, playback.time_at(playback.last_step))
    if path.suffix.lower() == ".html":
        write_race_page(path, playback, start)
    else:
        save_clip(playback, path, start, CLIP_TIME if seconds is None else seconds)
    terminal.say(f"Wrote {path}")


def _show(playback: Playback) -> bool:
    from racesim.ui.platform.window import has_display, open_window
    from racesim.ui.screens.replay import show_replay

    if not has_display():
        terminal.say("There is no display, so here are the results.")
        return False
    with open_window(Preferences()) as window:
        show_replay(window, playback)
    return True
