"""`racesim edit`."""

from dataclasses import replace
from pathlib import Path

from racesim.cli.flags import TrackFlags
from racesim.editor.files import Opened, open_track
from racesim.editor.fitting import blank_design
from racesim.game.preferences import Preferences
from racesim.jit.workshop import compile_expected
from racesim.support.errors import InputError
from racesim.track.formats.loading import PICTURES
from racesim.track.options import TrackOptions


def edit(file: str | None = None, /, *, where: TrackFlags = TrackOptions()) -> None:
    """Draw a circuit, or change one. Without a file or track options, it opens a plain loop.

    Parameters
    ----------
    file
        A track, as for --track; or a picture of a map to trace.
    """
    from racesim.ui.platform.window import has_display, open_window
    from racesim.ui.screens.editor.flow import EditorFlow

    picture = Path(file) if file and file.lower().endswith(PICTURES) else None
    if file and not picture:
        if where.track is not None:
            raise InputError("give the track as a file or with --track, and not both")
        where = replace(where, track=file)
    opened = open_track(where.settled()) if where.given() else Opened(blank_design())
    if not has_display():
        raise InputError("the editor needs a window, and there is no display")
    with open_window(Preferences()) as window:
        window.wait_for(compile_expected, "")
        EditorFlow(window, opened, picture).run()
