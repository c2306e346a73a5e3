"""`ace` on made-up files with hairpins, S-bends and square corners."""

import tempfile
import warnings
from pathlib import Path

import racesim
from benchmarks.sweep import main
from tests.support import oracles
from tests.support.tight_tracks import KINDS

FILES = 25  # of each kind


def laps(seed):
    """Races of three laps from the grid, and how far `best_lap` is from the best of them."""
    warnings.simplefilter("ignore", racesim.TrackWarning)
    for make in KINDS:
        with tempfile.TemporaryDirectory() as folder:
            tracks = [racesim.load_track(make(Path(folder), seed + each)) for each in range(FILES)]
        clean, ratios = 0, []
        for track in tracks:
            for physics in ("kinematic", "dynamic"):
                car = oracles.solo(track, "ace", laps=3, physics=physics)
                clean += (car.status, car.contacts, car.off_track_s) == ("finished", 0, 0)
                if car.best_lap_s:
                    ratios.append(racesim.best_lap(track, physics=physics).time / car.best_lap_s)
        print(
            f"{make.__name__}: {clean} of {2 * FILES} clean, {len(ratios)} with a time; "
            f"best_lap is {min(ratios):.3f} to {max(ratios):.3f} times that"
        )


if __name__ == "__main__":
    main(laps)
