"""Pictures of a race, still or moving, with no need of a display."""

from collections.abc import Iterator
from copy import copy
from pathlib import Path

import pygame
from PIL import Image

from racesim.race.replay.playback import Playback
from racesim.sim.state import STEP
from racesim.support.errors import require_within
from racesim.support.picture_files import write_picture
from racesim.ui.broadcast.broadcast import Broadcast
from racesim.ui.draw.canvas import as_image

SCREENSHOT_SIZE, CLIP_SIZE = (1920, 1080), (960, 540)
CLIP_TIME, CLIP_TIMES = 6.0, (0.1, 30)  # s
STEPS_PER_FRAME = 2  # a GIF counts in hundredths of a second, so 25 frames a second is exact
RUN_UP = 3.0  # s played unseen before a clip, for the dust and the camera to settle
CLIP_COLORS = 128
PALETTE_FRAMES = 6


def save_screenshot(broadcast: Broadcast, path: Path) -> None:
    surface = pygame.Surface(SCREENSHOT_SIZE, depth=32)
    broadcast.draw(surface)
    write_picture(path, as_image(surface), "screenshot")


def save_clip(
    playback: Playback,
    path: Path,
    start: float,
    seconds: float = CLIP_TIME,
    like: Broadcast | None = None,
) -> None:
    """A GIF, from the director's camera or from that of a broadcast."""
    require_within("the clip's length", seconds, CLIP_TIMES, " s")
    frames = list(_film(playback, start, seconds, like))
    palette = _palette(frames)
    first, *rest = (frame.quantize(palette=palette, dither=Image.Dither.NONE) for frame in frames)
    milliseconds = round(1000 * STEP * STEPS_PER_FRAME)
    write_picture(
        path, first, "clip", save_all=True, append_images=rest, duration=milliseconds, loop=0
    )


def _film(
    playback: Playback, start: float, seconds: float, like: Broadcast | None
) -> Iterator[Image.Image]:
    playback.seek(playback.step_at(start - RUN_UP))
    broadcast = Broadcast(playback, copy(like.camera) if like else None, playback.gaps)
    broadcast.follow((like or broadcast).followed)
    surface, first = pygame.Surface(CLIP_SIZE, depth=32), playback.step_at(start)
    for step in range(
        playback.place, min(playback.step_at(start + seconds), playback.last_step + 1)
    ):
        playback.seek(step)
        broadcast.observe()
        if step >= first and (step - first) % STEPS_PER_FRAME == 0:
            broadcast.draw(surface, 1.0, STEP * STEPS_PER_FRAME)
            yield as_image(surface)


def _palette(frames: list[Image.Image]) -> Image.Image:
    """One for all the frames, so that colors do not flicker. An octree keeps the rare ones."""
    width, height = CLIP_SIZE
    sample = Image.new("RGB", (width, height * PALETTE_FRAMES))
    for row in range(PALETTE_FRAMES):
        sample.paste(frames[row * len(frames) // PALETTE_FRAMES], (0, row * height))
    return sample.quantize(CLIP_COLORS, Image.Quantize.FASTOCTREE)
