"""What stands in for scipy gives just what that does, since a seed must keep its track."""

from functools import partial

import numpy as np
import pytest
from scipy import ndimage
from scipy.spatial import KDTree

from racesim.track import filters
from racesim.track.geometry import to_xy
from racesim.track.nearness import pairs_within


@pytest.mark.parametrize("shape", [(300,), (300, 2), (5,)])
@pytest.mark.parametrize("size", [1, 4, 11])
@pytest.mark.parametrize(
    ("own", "scipys", "mode"),
    [
        (filters.running_max, ndimage.maximum_filter1d, "wrap"),
        (filters.running_min, ndimage.minimum_filter1d, "wrap"),
        (filters.running_mean, ndimage.uniform_filter1d, "wrap"),
        (filters.blurred, ndimage.gaussian_filter1d, "wrap"),
        (partial(filters.blurred, ends="clip"), ndimage.gaussian_filter1d, "nearest"),
    ],
)
def test_a_filter_is_scipys(own, scipys, mode, size, shape):
    values = np.random.default_rng(size).normal(size=shape)
    # On some processors, scipy rounds a product and a sum only once.
    assert own(values, size) == pytest.approx(scipys(values, size, axis=0, mode=mode), abs=1e-14)


@pytest.mark.parametrize("count", [3, 64, 501])
def test_the_pairs_within_a_reach_are_those_that_a_tree_finds(count):
    line = (np.random.default_rng(count).normal(size=(count, 2)) @ [1, 1j]).cumsum()
    pairs = np.transpose(pairs_within(line, 4.0)).tolist()
    assert sorted(map(tuple, pairs)) == sorted(KDTree(to_xy(line)).query_pairs(4.0))
