"""`racesim track`."""

from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

import msgspec
from PIL import ImageOps

from racesim.cli import terminal
from racesim.cli.flags import TrackFlags
from racesim.game.preferences import Preferences
from racesim.support.errors import InputError, require_within
from racesim.track import pictures, plan
from racesim.track.formats.saving import save_picture
from racesim.track.model import Track
from racesim.track.options import TrackOptions
from racesim.track.pictures import Panel

GALLERY_SIZES = (1, 400)


def track(
    *,
    where: TrackFlags = TrackOptions(),
    out: Path | None = None,
    stages: bool = False,
    gallery: int | None = None,
    json: bool = False,
    overwrite: bool = False,
) -> None:
    """Show a track, or write it to a file.

    Parameters
    ----------
    out
        Write the track as .json, .csv, .svg or .png; or the stages or the gallery as .png.
    stages
        Show the generator at work, stage by stage.
    gallery
        Show this many tracks side by side, counting up from the seed.
    json
        Print the track's figures as JSON, without a window.
    overwrite
        Replace a file even if racesim did not write it, or wrote it for another purpose.
    """
    where = where.settled()
    has_panels = stages or gallery is not None
    if has_panels and (where.track is not None or (stages and gallery is not None)):
        raise InputError("choose one of --track, --stages and --gallery")
    if has_panels and out and out.suffix.lower() != ".png":
        raise InputError(
            f"cannot write {out}: stages and galleries are pictures, so end it in .png"
        )

    tracks = [where.build()] if gallery is None else _gallery(where, gallery)
    panels = []
    if has_panels and (out or not json):
        if stages:
            panels = pictures.stage_panels(*where.generate())
        else:
            panels = [pictures.track_panel(each) for each in tracks]
    if out and has_panels:
        save_picture(panels, out, overwrite)
    elif out:
        tracks[0].save(out, overwrite=overwrite)

    if json:
        terminal.print_json(_figures(tracks[0]) if gallery is None else [*map(_figures, tracks)])
        return
    for each in tracks:
        terminal.print_line(f"{each.name}: {plan.caption(each)}")
    if not out:
        _show(tracks[0], panels, one_by_one=stages)


def _gallery(where: TrackOptions, count: int) -> list[Track]:
    require_within("--gallery", count, GALLERY_SIZES)
    return [replace(where, seed=(where.seed or 0) + index).build() for index in range(count)]


def _figures(track: Track) -> dict[str, Any]:
    return {
        "name": track.name,
        "style": track.style,
        "length_m": round(track.length, 1),
        "width_m": round(float(track.widths.sum(axis=1).mean()), 2),
        "corners": track.corners,
        "tightest_radius_m": round(track.tightest_radius, 1),
        "bridges": len(track.bridges),
        "pit_lane": msgspec.to_builtins(track.pit_lane),
    }


def _show(track: Track, panels: list[Panel], one_by_one: bool) -> None:
    from racesim.ui.platform.window import has_display, open_window
    from racesim.ui.screens.tracks import show_slides, show_track

    if not has_display():
        terminal.say("There is no display. To get a picture, add --out FILE.png.")
        return
    with open_window(Preferences()) as window:
        window.set_title(track.name)
        if one_by_one:
            show_slides(window, [partial(pictures.draw_panel, panel) for panel in panels])
        elif panels:
            show_slides(window, [partial(ImageOps.contain, pictures.draw_panels(panels))])
        else:
            show_track(window, track)
