"""Stretches of connected ground. Nothing here is compiled, so reading a map does not load numba."""

import numpy as np
from numpy.typing import NDArray

from sandbox.tactics.portable import length

Cell = tuple[int, int]


def label_regions(passable: NDArray[np.bool_]) -> NDArray[np.int32]:
    """A number for each stretch of connected ground, and 0 where blocked."""
    from scipy import ndimage

    # A diagonal step needs both side cells open, so four neighbours connect as much as eight.
    return ndimage.label(passable)[0]


def nearest_in_region(regions: NDArray[np.int32 | np.bool_], region: int, cell: Cell) -> Cell:
    """The cell of a region, which must exist, that is nearest to `cell` as the crow flies."""
    x, y = cell
    if regions[y, x] == region:
        return cell
    reach = 8
    while True:
        left, top = max(x - reach, 0), max(y - reach, 0)
        ys, xs = np.nonzero(regions[top : y + reach + 1, left : x + reach + 1] == region)
        distances = length(xs + left - x, ys + top - y)
        if len(xs) and distances.min() <= reach:
            best = distances.argmin()
            return int(xs[best] + left), int(ys[best] + top)
        reach *= 2
