"""What is slow to import stays out of a bot's process and a plain race, until it is needed."""

import pytest

from racesim import Race
from racesim.drivers.outside.process.drivers import HostedBot, Patience
from racesim.drivers.outside.process.program import prepare
from racesim.support.files import ASSETS
from tests.support.commands import SHORT, launch

STARTER = (ASSETS / "starters/python/my_bot.py").read_text("utf-8")


def hosted(folder, source, patience=Patience()):
    (file := folder / "bot.py").write_text(source, "utf-8")
    return HostedBot(prepare(file), patience, echoes=False)


def test_the_starters_process_imports_nothing_slow(tmp_path, oval):
    listing = "    def shutdown(self):\n        import sys; print(*sys.modules)"
    bot = hosted(tmp_path, f"{STARTER}\n{listing}")
    with Race(oval, [bot, "torcs"]) as race:
        race.step(200)
    modules = set(bot.prints.split())
    assert "racesim.drivers.view" in modules
    assert not modules & {"numba", "scipy.linalg", "scipy.ndimage", "PIL", "racesim.race.race"}


def test_a_plain_race_imports_nothing_that_it_does_not_use():
    arguments = ["--headless", "--drivers", "torcs", *SHORT]
    done = launch(
        "-c", f"import sys; from racesim.cli import main; main({arguments}); print(*sys.modules)"
    )
    assert "torcs 1" in done.stdout
    assert not {*done.stdout.split()} & {"scipy.ndimage", "scipy.spatial", "bs4", "PIL", "pygame"}


@pytest.mark.parametrize("late", ["view.rays", "import scipy.signal"])
def test_a_library_that_is_loaded_late_is_not_on_a_bots_time(tmp_path, oval, late):
    assert Race(oval, ["torcs"]).views[0].rays.size  # so that the kernel is on the disk
    source = STARTER.replace("        # Steer along", f"        {late}\n        # Steer along")
    bot = hosted(tmp_path, source)
    with Race(oval, [bot]) as race:
        race.step()
    assert (bot.steps, race.results().cars[0].error) == (1, None)
    assert bot.seconds < bot._excused
