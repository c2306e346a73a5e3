"""Seeds keep their tracks, Race-v0 its trajectories, and a clean lap alone its time."""

import json

import numpy as np
import pytest

from tests.stored import scenes

RELEASED = json.loads((scenes.STORED / "behavior.json").read_bytes())


@pytest.mark.parametrize("name", RELEASED)
def test_a_scene_plays_as_it_did_in_the_first_release(name):
    np.testing.assert_allclose(scenes.play(name), RELEASED[name], rtol=0, atol=2e-3)
