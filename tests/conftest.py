import os

import pytest

import racesim

os.environ["SDL_VIDEODRIVER"] = "dummy"


@pytest.fixture(scope="session")
def oval():
    """400 m straights, with the start line halfway along one, and 16 m of road."""
    return racesim.load_track("oval")


@pytest.fixture(scope="session")
def short_track():
    return racesim.generate_track(3, length=1200)
