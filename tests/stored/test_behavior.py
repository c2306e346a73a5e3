"""Seeds keep their tracks, environments their episodes, and a clean lap alone its time."""

import json

import numpy as np
import pytest

from tests.stored import episodes, scenes

RELEASED = json.loads((scenes.STORED / "behavior.json").read_bytes())


@pytest.mark.parametrize("name", scenes.SCENES)
def test_a_scene_plays_as_it_did_in_the_first_release(name):
    np.testing.assert_allclose(scenes.play(name), RELEASED[name], rtol=0, atol=2e-3)


@pytest.mark.parametrize("name", episodes.EPISODES)
def test_an_episode_of_version_1_plays_as_it_did_in_the_second_release(name):
    released = json.loads(episodes.STORED.read_bytes())[name]
    np.testing.assert_allclose(episodes.play(name), released, rtol=1e-6, atol=2e-3)
