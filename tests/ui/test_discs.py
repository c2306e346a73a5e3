"""The search that keeps scenery off the road, against trying every disc."""

import numpy as np
import pytest

from racesim.ui.world.discs import Discs


@pytest.mark.parametrize("count", [1, 300])
def test_the_nearest_rim_is_found(count):
    rng = np.random.default_rng(count)
    centers, places = (rng.normal(0, 100, (each, 2)) @ [1, 1j] for each in (count, 500))
    radii = rng.uniform(0, 30, count)
    all_gaps = abs(places[:, None] - centers) - radii
    gaps, found = Discs(centers, radii).nearest(places)
    assert gaps == pytest.approx(all_gaps.min(axis=1))
    assert found.tolist() == all_gaps.argmin(axis=1).tolist()
    assert Discs(centers, radii).nearest(places, 20)[0] == pytest.approx(gaps.clip(max=20))
