"""Solving for unknowns that stand round a loop, each tied only to its near neighbors."""

import numpy as np
import scipy  # its parts load when they are first used

from racesim.track.geometry import Floats, Indices


class Ring:
    """Each of N terms involves K unknowns, whose numbers are a column of `members`.

    Folded flat, so that its two ends lie side by side, the loop makes a banded matrix.
    """

    def __init__(self, members: Indices) -> None:
        self._members, self._count = members, int(members.max()) + 1
        unknowns = np.arange(self._count)
        self._place = np.minimum(2 * unknowns, 2 * (self._count - unknowns) - 1)
        self._order = self._place.argsort()
        self._pairs = np.triu_indices(len(members))
        rows, columns = (self._place[members[each]] for each in self._pairs)
        self._breadth = int(abs(rows - columns).max()) + 1
        self._cells = (np.minimum(rows, columns) * self._breadth + abs(rows - columns)).ravel()

    def total(self, slopes: Floats) -> Floats:
        """From K × N slopes of the terms to the gradient of their sum."""
        return np.bincount(self._members.ravel(), slopes.ravel(), self._count).astype(float)

    def solve(self, slopes: Floats, diagonal: Floats, right_side: Floats) -> Floats:
        """Solve (JᵀJ + diagonal) x = right side. `slopes`, M × K × N, has M rows of J a term."""
        products = np.einsum("min,mjn->ijn", slopes, slopes)[self._pairs]
        cells = np.bincount(self._cells, products.ravel(), self._breadth * self._count)
        band = cells.reshape(self._count, self._breadth).T
        band[0] += diagonal[self._order]
        # As `solveh_banded`, whose checks take longer than a small ring's solving.
        _, folded, fault = scipy.linalg.lapack.dpbsv(
            band, right_side[self._order], lower=True, overwrite_ab=True
        )
        if fault:
            raise np.linalg.LinAlgError("the ring's equations have no single solution")
        return np.asarray(folded[self._place])


def step_share(positive: Floats, step: Floats, most: float) -> float:
    """How much of a step takes no value more than `most` of its way to zero."""
    return most / max(most, (-step / positive).max())
