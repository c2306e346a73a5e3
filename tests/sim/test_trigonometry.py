import cmath
import math

import numpy as np
import pytest

from racesim.sim.trigonometry import atan2, direction, tan

ANGLES = np.r_[np.linspace(-3.1, 3.1, 2001), np.geomspace(1e-12, 1, 500)].tolist()
ROUNDING = {"rel": 1e-15, "abs": 0}


def test_tangents_and_directions_are_the_c_librarys_to_rounding():
    assert [*map(tan, ANGLES)] == pytest.approx([*map(math.tan, ANGLES)], **ROUNDING)
    expected = [cmath.rect(1, angle) for angle in ANGLES]
    assert [*map(direction, ANGLES)] == pytest.approx(expected, **ROUNDING)


def test_a_vectors_angle_is_the_c_librarys_to_rounding():
    for vector in [0j, *(cmath.rect(7, angle) for angle in ANGLES)]:
        assert atan2(vector.imag, vector.real) == pytest.approx(cmath.phase(vector), **ROUNDING)
