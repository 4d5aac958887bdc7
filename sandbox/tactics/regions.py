"""Stretches of connected ground. Nothing here is compiled, so reading a map does not load numba."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from sandbox.tactics.arrays import Mask
from sandbox.tactics.portable import length

Cell = tuple[int, int]


def label_regions(passable: NDArray[np.bool_]) -> NDArray[np.int32]:
    """A number for each stretch of connected ground, and 0 where blocked."""
    from scipy import ndimage

    # A diagonal step needs both side cells open, so four neighbours connect as much as eight.
    return ndimage.label(passable)[0]


def nearest_in_region(regions: NDArray[np.int32 | np.bool_], region: int, cell: Cell) -> Cell:
    """The cell of a region, which must exist, that is nearest to `cell` as the crow flies."""
    if regions[cell[1], cell[0]] == region:
        return cell
    found = nearest_where(regions, lambda part: part == region, cell)
    assert found is not None
    return found


def nearest_where(grid: NDArray[Any], wanted: Callable[[NDArray[Any]], Mask], cell: Cell) -> Cell | None:
    """The cell nearest to `cell`, as the crow flies, that `wanted` picks. It is shown ever larger parts of the grid."""
    (x, y), reach = cell, 8
    while True:
        left, top, everywhere = max(x - reach, 0), max(y - reach, 0), reach >= max(grid.shape)
        ys, xs = np.nonzero(wanted(grid[top : y + reach + 1, left : x + reach + 1]))
        distances = length(xs + left - x, ys + top - y)
        if len(xs) and (distances.min() <= reach or everywhere):
            best = distances.argmin()
            return int(xs[best] + left), int(ys[best] + top)
        if everywhere:
            return None
        reach *= 2
