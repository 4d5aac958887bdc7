"""Regions and clearance, against scipy's."""

import numpy as np
import pytest
from scipy import ndimage

from sandbox.tactics.regions import label_regions
from sandbox.tactics.sightlines import clearance_of


def grids():
    random = np.random.default_rng(0)
    for share in (0, 0.3, 0.55, 0.6, 0.9, 0.999, 1):
        for shape in ((1, 1), (1, 30), (30, 1), (41, 67)):
            yield random.random(shape) < share
    comb = np.indices((40, 61))[1] % 2 == 0
    comb[-1] = True
    yield from (comb, comb.T, comb[::-1], np.ones((530, 520), bool))


@pytest.mark.parametrize("grid", list(grids()))
def test_regions_and_clearance_equal_scipys(grid):
    assert np.array_equal(label_regions(grid), ndimage.label(grid)[0])
    distances = ndimage.distance_transform_cdt(np.pad(grid, 1), metric="chessboard")[1:-1, 1:-1]
    assert np.array_equal(clearance_of(grid), np.minimum(distances, 255))
