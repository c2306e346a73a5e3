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
from racesim.options import Physics
from racesim.support.errors import InputError, require_within
from racesim.support.text import clock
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
    best_lap: bool = False,
    car: str | None = None,
    physics: Physics | None = None,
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
    best_lap
        Give the time of the lap that ace plans. --out then writes its line and speeds as .csv.
    car
        The class or TOML file for --best-lap; the track's own if not given.
    physics
        For --best-lap; kinematic if not given.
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
    if has_panels:
        _check_panels(where, out, stages + (gallery is not None) + best_lap)
    if (car or physics) and not best_lap:
        raise InputError("--car and --physics are for --best-lap")
    if best_lap:
        _give_best_lap(where.build(), car, physics or "kinematic", out, overwrite, json)
        return

    tracks = [where.build()] if gallery is None else _gallery(where, gallery)
    panels = _panels(where, tracks, stages) if has_panels and (out or not json) else []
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


def _check_panels(where: TrackOptions, out: Path | None, kinds: int) -> None:
    if where.track is not None or kinds > 1:
        raise InputError(
            "choose one of --track, --stages and --gallery; --best-lap is for one track"
        )
    if out and out.suffix.lower() != ".png":
        raise InputError(
            f"cannot write {out}: stages and galleries are pictures, so end it in .png"
        )


def _give_best_lap(
    track: Track, car: str | None, physics: Physics, out: Path | None, overwrite: bool, json: bool
) -> None:
    from racesim.race.best_lap import best_lap  # only now, as it needs the compiler

    lap = best_lap(track, car, physics=physics)
    if out:
        lap.save(out, overwrite=overwrite)
    if json:
        terminal.print_json(_figures(track) | {"best_lap_s": round(lap.time, 3)})
    else:
        terminal.print_line(f"{track.name}: {plan.caption(track)}; best lap {clock(lap.time)}")


def _panels(where: TrackOptions, tracks: list[Track], stages: bool) -> list[Panel]:
    return (
        pictures.stage_panels(*where.generate()) if stages else [*map(pictures.track_panel, tracks)]
    )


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
