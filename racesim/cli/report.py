"""`racesim report`."""

from pathlib import Path

from racesim.cli import terminal
from racesim.race.replay.playback import open_replay
from racesim.report.laps import write_lap_report
from racesim.report.page import require_replaceable
from racesim.support.writing import require_suffix


def report(
    file: Path,
    /,
    *,
    out: Path | None = None,
    compare: list[str] | None = None,
    overwrite: bool = False,
) -> None:
    """Compare any two laps of a recorded race, on a page for a browser.

    Parameters
    ----------
    file
        What --record wrote, or the K key.
    out
        The HTML file to write. If not given, the replay's name with .html in place of its suffix.
    compare
        The laps that the page opens with: a car's name for its best lap, or such as "ace 1:2".
    overwrite
        Replace a file even if racesim did not write it, or wrote it for another purpose.
    """
    with open_replay(file) as playback:
        out = out or file.with_suffix(".html")
        require_suffix(out, ".html")
        require_replaceable(out, "lap report", overwrite)
        write_lap_report(out, playback, compare or ())
    terminal.say(f"Wrote {out}")
