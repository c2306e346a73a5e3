"""Pictures of a race, still or moving, with no need of a display."""

import io
import math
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

SCREENSHOT_SIZE = (1920, 1080)
CLIP_SIZE, SMALLEST_CLIP = (720, 405), 0.55  # and the least share of that width
CLIP_BYTES = 640_000  # for each s: so a clip of six is under 4 MB, and small enough to send
CLIP_TIME, CLIP_TIMES = 6.0, (0.1, 30)  # s
STEPS_PER_FRAME = 3  # a GIF counts in hundredths of a second, so this is exact
RUN_UP = 3.0  # s played unseen before a clip, for the dust and the camera to settle
CLIP_COLORS = 96
SHRINKING = 0.96  # times the width at which a clip would just fit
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
    """A GIF, from the director's camera or a broadcast's. A busy scene gets a smaller picture."""
    require_within("the clip's length", seconds, CLIP_TIMES, " s")
    options = {"save_all": True, "duration": round(1000 * STEP * STEPS_PER_FRAME), "loop": 0}
    share, most = 1.0, CLIP_BYTES * max(seconds, CLIP_TIME)
    while True:
        size = round(share * CLIP_SIZE[0]), round(share * CLIP_SIZE[1])
        frames = list(_film(playback, start, seconds, like, size))
        palette = _palette(frames)
        first, *rest = (each.quantize(palette=palette, dither=Image.Dither.NONE) for each in frames)
        first.save(trial := io.BytesIO(), "GIF", append_images=rest, **options)
        if trial.tell() <= most or share == SMALLEST_CLIP:
            break
        share = max(SMALLEST_CLIP, share * SHRINKING * math.sqrt(most / trial.tell()))
    write_picture(path, first, "clip", append_images=rest, **options)


def _film(
    playback: Playback, start: float, seconds: float, like: Broadcast | None, size: tuple[int, int]
) -> Iterator[Image.Image]:
    playback.seek(playback.step_at(start - RUN_UP))
    broadcast = Broadcast(playback, copy(like.camera) if like else None, playback.gaps)
    broadcast.follow((like or broadcast).followed)
    surface, first = pygame.Surface(size, depth=32), playback.step_at(start)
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
    width, height = frames[0].size
    sample = Image.new("RGB", (width, height * PALETTE_FRAMES))
    for row in range(PALETTE_FRAMES):
        sample.paste(frames[row * len(frames) // PALETTE_FRAMES], (0, row * height))
    return sample.quantize(CLIP_COLORS, Image.Quantize.FASTOCTREE)
