"""The sounds of a race, made from sines and noise. Samples run from −1 to 1."""

import math

import numpy as np

from racesim.track.geometry import Floats
from racesim.ui.world.figures import Figure
from racesim.ui.world.tires import skid

RATE = 44_100  # samples a second
BLOCK = 2048  # samples made at a time: about three frames' worth
# The strength of each overtone of one turn of the camshaft. The sixth is the note of six cylinders.
COASTING = {3: 0.3, 6: 1.0, 9: 0.15, 12: 0.3, 18: 0.08}
PULLING = {1: 0.12, 3: 0.45, 5: 0.15, 6: 1.0, 7: 0.15, 9: 0.35, 12: 0.7, 15: 0.2, 18: 0.4, 24: 0.22}
COASTING_LEVEL, PULLING_LEVEL = 0.07, 0.12  # of the engine: off the throttle and on it
MOTOR_LEVEL = 0.4  # times that, for an electric motor at its red line
RIVAL_REACH = 12.0  # m at which the nearest other car is at half its level
SQUEAL, RUMBLE, WIND = (1050, 70), (90, 70), (500, 500)  # Hz: middle and spread
SQUEAL_LEVEL, RUMBLE_LEVEL, WIND_LEVEL = 0.12, 0.16, 0.035
LOUD_SPEED = 60.0  # m/s
THUD, CRUNCH = (70, 50), (1800, 1500)  # Hz: middle and spread
HIT_DECAY = 0.07  # s
BEEP_TIME = 0.16  # s


class Voice:
    """A repeating wave whose pitch and level glide from block to block, so that it never clicks."""

    def __init__(self, wave: Floats) -> None:
        self._wave = wave
        self._phase = self._frequency = self._level = 0.0

    def block(self, frequency: float, level: float) -> Floats:
        """`frequency` is how often the whole wave plays each second."""
        phases = self._phase + np.linspace(self._frequency, frequency, BLOCK).cumsum() / RATE
        levels = np.linspace(self._level, level, BLOCK)
        self._phase, self._frequency, self._level = phases[-1] % 1, frequency, level
        return levels * self._wave.take((phases * len(self._wave)).astype(int), mode="wrap")


class Synth:
    def __init__(self) -> None:
        self._coasting = Voice(_tone(COASTING))
        self._pulling = Voice(_tone(PULLING))
        self._rival = Voice(_tone(PULLING))
        self._squeal = Voice(_noise(*SQUEAL))
        self._rumble = Voice(_noise(*RUMBLE))
        self._wind = Voice(_noise(*WIND))

    def block(self, cars: list[Figure], followed: int) -> Floats:
        star = cars[followed]
        view, rival, rival_level = star.view, star, 0.0
        if others := [each for each in cars if each is not star]:
            rival = min(others, key=lambda each: _distance(star, each))
            rival_level = COASTING_LEVEL / (1 + _distance(star, rival) / RIVAL_REACH)
        speed = min(1.0, abs(view.speed) / LOUD_SPEED)
        grass = max(view.wheels_off / 4, view.looseness)
        engine = 1.0 if view.car.tank else MOTOR_LEVEL * view.rpm / view.car.redline_rpm
        return np.tanh(
            self._coasting.block(_cam_turns(star), engine * COASTING_LEVEL * (1 - view.throttle))
            + self._pulling.block(_cam_turns(star), engine * PULLING_LEVEL * view.throttle)
            + self._rival.block(_cam_turns(rival), engine * rival_level)
            + self._squeal.block(1, SQUEAL_LEVEL * skid(view) * (1 - grass))
            + self._rumble.block(1, RUMBLE_LEVEL * grass * math.sqrt(speed))
            + self._wind.block(1, WIND_LEVEL * speed**2)
        )


def hit() -> Floats:
    times = np.arange(round(6 * HIT_DECAY * RATE)) / RATE
    clatter = (_noise(*THUD) + 0.4 * _noise(*CRUNCH))[: len(times)]
    return np.tanh(0.6 * clatter * np.exp(-times / HIT_DECAY))


def beep(frequency: float) -> Floats:
    times = np.arange(round(BEEP_TIME * RATE)) / RATE
    return 0.2 * np.sin(math.tau * frequency * times) * np.sin(math.pi * times / BEEP_TIME) ** 0.5


def _cam_turns(car: Figure) -> float:
    return car.true_view.rpm / 60 / 2


def _distance(car: Figure, other: Figure) -> float:
    return abs(car.pose[0] - other.pose[0])


def _tone(overtones: dict[int, float]) -> Floats:
    angles = np.linspace(0, math.tau, 8192, endpoint=False)
    # Phases that differ keep the overtones from all peaking at once.
    waves = [level * np.sin(order * angles + order**2) for order, level in overtones.items()]
    return np.sum(waves, axis=0)


def _noise(middle: float, spread: float) -> Floats:
    """One second of it, which joins up with itself."""
    hertz = np.arange(RATE // 2 + 1)
    phases = np.random.default_rng(0).uniform(0, math.tau, len(hertz))
    wave = np.fft.irfft(np.exp(-(((hertz - middle) / spread) ** 2) + 1j * phases))
    return wave / wave.std()
