import pickle

import numpy as np
import pytest

from racesim.track.formats.loading import from_survey
from racesim.track.geometry import to_xy
from racesim.track.repair.survey import Survey

CIRCLE = np.exp(1j * np.linspace(0, 2 * np.pi, 200, endpoint=False))
RINGS = to_xy(9 * CIRCLE), to_xy(7 * CIRCLE[::-2])


def test_a_track_keeps_its_walls_however_it_is_turned_or_resized():
    survey = Survey("ring", 8 * CIRCLE, np.ones((200, 2)), is_exact=True, walls=RINGS)
    track = from_survey(survey)
    for each, scale in (
        (track, 1),
        (track.reversed(), 1),
        (pickle.loads(pickle.dumps(track)), 1),
        (track.full_size, 1 / track.size),
        (from_survey(survey, scale=3), 3),
    ):
        for ring, given in zip(each.walls, RINGS, strict=True):
            assert ring == pytest.approx(scale * given)
