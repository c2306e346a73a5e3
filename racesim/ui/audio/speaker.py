"""Playing the synthesizer through the audio device, if there is one."""

import os
from functools import cached_property

import numpy as np
import pygame

from racesim.game.settings import Player
from racesim.support.streams import STDERR, diverted
from racesim.track.geometry import Floats
from racesim.ui.audio import synth
from racesim.ui.world.figures import Figure
from racesim.ui.world.gantry import lit_lights

LOUDEST_HIT, QUIETEST_HIT = 12.0, 0.5  # m/s
LIGHT_NOTE, START_NOTE = 660.0, 1320.0  # Hz
DEVICE_BUFFER = 512  # samples
FULL_SCALE = 32_767


class Speaker:
    def __init__(self, player: Player) -> None:
        self._player = player
        self._channel: pygame.mixer.Channel | None = None
        self._time = 0.0

    def sound(self, cars: list[Figure], followed: int, hit: float) -> None:
        """Call this every frame. When the calls stop, so does the sound."""
        before, self._time = self._time, cars[0].view.time
        if not (self._player.sound and self._synth and self._channel):
            return
        if self._channel.get_queue() is None:
            self._channel.queue(self._clip(self._synth.block(cars, followed)))
        if hit > QUIETEST_HIT:
            self._clip(self._hit * min(1.0, hit / LOUDEST_HIT) ** 0.5).play()
        if before < 0 <= self._time:
            self._clip(synth.beep(START_NOTE)).play()
        elif lit_lights(before) < lit_lights(self._time):
            self._clip(synth.beep(LIGHT_NOTE)).play()

    def hush(self) -> None:
        if self._channel:
            self._channel.stop()

    def close(self) -> None:
        if self._channel:
            pygame.mixer.quit()

    @cached_property
    def _synth(self) -> synth.Synth | None:
        """The device is opened at the first sound. ALSA would complain of a missing one itself."""
        try:
            with open(os.devnull, "w") as nowhere, diverted(STDERR, nowhere.fileno()):  # noqa: PTH123
                pygame.mixer.init(synth.RATE, -16, 1, DEVICE_BUFFER, allowedchanges=0)
        except (pygame.error, NotImplementedError):
            return None
        pygame.mixer.set_reserved(1)
        self._channel, self._hit = pygame.mixer.Channel(0), synth.hit()
        return synth.Synth()

    def _clip(self, samples: Floats) -> pygame.mixer.Sound:
        levels = (samples * self._player.volume * FULL_SCALE).astype(np.int16)
        return pygame.mixer.Sound(buffer=levels.tobytes())
