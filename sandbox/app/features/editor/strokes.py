"""The cells that each painting tool covers, as a mask [y, x]."""

import numpy as np
from numpy.typing import NDArray

from sandbox.content.placement import Mask
from sandbox.content.terrain import Cell
from sandbox.tactics.regions import label_regions


def line(shape: tuple[int, ...], start: Cell, end: Cell, width: int) -> Mask:
    """A round brush drawn from one cell to another.

    >>> line((2, 3), (0, 0), (2, 0), 1).astype(int).tolist()
    [[1, 1, 1], [0, 0, 0]]
    """
    mask = np.zeros(shape, bool)
    offsets = np.argwhere(np.hypot(*(np.indices((width, width)) - (width - 1) / 2)) <= width / 2)
    centres = np.linspace(start, end, max(abs(end[0] - start[0]), abs(end[1] - start[1])) + 1).round().astype(int)
    # Units cannot cut corners, so a slanted bridge or road needs a cell at each of its steps.
    centres = np.vstack([centres, np.column_stack([centres[1:, 0], centres[:-1, 1]])])
    cells = (centres[:, None] + offsets - (width - 1) // 2).reshape(-1, 2)
    x, y = cells[((cells >= 0) & (cells < shape[::-1])).all(axis=1)].T
    mask[y, x] = True
    return mask


def rectangle(shape: tuple[int, ...], corner: Cell, opposite: Cell) -> Mask:
    mask = np.zeros(shape, bool)
    (left, right), (top, bottom) = sorted((corner[0], opposite[0])), sorted((corner[1], opposite[1]))
    mask[top : bottom + 1, left : right + 1] = True
    return mask


def flood(grid: NDArray[np.generic], at: Cell) -> Mask:
    """The connected cells that have the same value as this one."""
    labels = label_regions(grid == grid[at[1], at[0]])
    return labels == labels[at[1], at[0]]
