"""Rain: how wet the road is at each moment, from 0 to 1. It is the same all round the lap."""

import numpy as np

from racesim.jit.compiled import kernel
from racesim.options import Weather
from racesim.sim.maths import blend
from racesim.track.geometry import Floats

INTERVAL = 5.0  # s between two entries of a forecast
SPELLS = 20  # of dry and of rain, after which changing weather repeats itself
FIRST_DRY_SPELL, DRY_SPELL, SHOWER = (20.0, 200.0), (150.0, 400.0), (130.0, 330.0)  # s
SOAKING, DRYING = (30.0, 60.0), (50.0, 90.0)  # s
SHOWER_WETNESS = (0.75, 1.0)
WEATHER_STREAM = 1000  # beside the seed; the drivers' streams are their places on the grid


def forecast(weather: Weather, seed: int) -> Floats:
    """The wetness at every `INTERVAL`, over and over. No driver gets to see it."""
    if weather != "changing":
        return np.array([float(weather == "rain")])
    rng = np.random.default_rng([seed, WEATHER_STREAM])
    phases = np.array([DRY_SPELL, SOAKING, SHOWER, DRYING])
    lengths = rng.uniform(phases[:, 0], phases[:, 1], (SPELLS, len(phases)))
    lengths[0, 0] = rng.uniform(*FIRST_DRY_SPELL)
    wetness = rng.uniform(*SHOWER_WETNESS, lengths.shape) * [0, 1, 1, 0]
    times = np.arange(0, lengths.sum() + INTERVAL, INTERVAL)
    return np.interp(times, lengths.cumsum(), wetness.flat)


@kernel
def wetness_at(forecast: Floats, time: float) -> float:
    if len(forecast) == 1:
        return forecast[0]
    place = max(0.0, time) / INTERVAL
    entry = int(place)
    before, after = forecast[entry % len(forecast)], forecast[(entry + 1) % len(forecast)]
    return blend(before, after, place - entry)
