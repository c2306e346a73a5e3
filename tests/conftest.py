import importlib.util
import logging
import os
import sys
from unittest.mock import Mock

import pytest

import racesim
from tests.support.commands import HINDRANCE

os.environ["SDL_VIDEODRIVER"] = os.environ["SDL_AUDIODRIVER"] = "dummy"


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """No test sees the settings and records of whoever runs it, or another test's."""
    monkeypatch.setenv("RACESIM_HOME", str(tmp_path / "home"))
    return tmp_path / "home"


@pytest.fixture(autouse=not importlib.util.find_spec("pettingzoo"))
def _without_pettingzoo(monkeypatch):
    """It does not install on Python 3.15, where a test ends at the line that needs it."""
    module = Mock(ParallelRaceEnv=lambda *_, **__: pytest.skip("there is no PettingZoo"))
    monkeypatch.setitem(sys.modules, "racesim.envs.parallel", module)


@pytest.fixture(scope="session", autouse=bool(HINDRANCE))
def _trusting_the_tests_own_bots():
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("racesim.cli.heats._agrees", lambda _: True)
        yield


@pytest.fixture(scope="session")
def oval():
    """400 m straights, with the start line halfway along one, and 16 m of road."""
    return racesim.load_track("oval")


@pytest.fixture(scope="session")
def short_track():
    return racesim.generate_track(3, length=1200)


@pytest.fixture(autouse=True)
def _fresh_logging():
    """A command takes over racesim's logger for good, as it may in a process of its own."""
    yield
    log = logging.getLogger("racesim")
    while log.handlers:
        log.handlers.pop().close()
    log.propagate, log.level = True, logging.NOTSET
