"""Stretches of connected ground. Nothing here is compiled, so reading a map does not load numba."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from sandbox.tactics.arrays import Mask
from sandbox.tactics.portable import length

Cell = tuple[int, int]


def label_regions(passable: NDArray[np.bool_]) -> NDArray[np.int32]:
    """A number for each stretch of connected ground, in reading order, and 0 where blocked.

    It equals `scipy.ndimage.label`, whose import would be a seventh of the window's launch.
    """
    starts = passable.copy()
    starts[:, 1:] &= ~passable[:, :-1]
    runs = np.cumsum(starts, dtype=np.int32).reshape(passable.shape) * passable
    # A diagonal step needs both side cells open, so four neighbours connect as much as eight.
    meeting = passable[1:] & passable[:-1] & (starts[1:] | starts[:-1])
    upper, lower = runs[:-1][meeting], runs[1:][meeting]
    first = np.arange(np.count_nonzero(starts) + 1, dtype=np.int32)  # For each run, the first that it is joined to.
    while (apart := upper != lower).any():
        upper, lower = upper[apart], lower[apart]
        np.minimum.at(first, np.maximum(upper, lower), np.minimum(upper, lower))
        while not np.array_equal(further := first[first], first):
            first = further
        upper, lower = first[upper], first[lower]
    return (np.cumsum(first == np.arange(len(first)), dtype=np.int32) - 1)[first][runs]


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
