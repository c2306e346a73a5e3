"""`--screenshot`: a picture of a race, without a window."""

from dataclasses import dataclass
from pathlib import Path

from racesim.race.race import Race
from racesim.sim.state import STEP
from racesim.support.errors import require_within
from racesim.support.picture_files import require_picture_of_kind
from racesim.support.writing import require_suffix
from racesim.ui.broadcast.clips import save_screenshot
from racesim.ui.broadcast.live import LiveBroadcast

SCREENSHOT_TIMES = (-3, 100_000)  # s


@dataclass(frozen=True)
class Screenshot:
    path: Path
    time: float
    overwrite: bool

    def __post_init__(self) -> None:
        require_within("--at", self.time, SCREENSHOT_TIMES, " s")
        require_suffix(self.path, ".png")
        require_picture_of_kind(self.path, "screenshot", self.overwrite)

    def take(self, race: Race) -> None:
        broadcast = LiveBroadcast(race)
        while race.time < self.time - STEP / 2 and not race.finished:
            race.step()
            broadcast.observe()
        save_screenshot(broadcast, self.path)
