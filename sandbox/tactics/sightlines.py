"""Straight lines over a grid, for walking and for seeing."""

import numpy as np
from numpy.typing import NDArray

from sandbox.tactics.compiling import inner, step

Clearance = NDArray[np.uint8]
"""For each cell [y, x], how many king's moves away the nearest obstacle is: 0 is an obstacle."""


def clearance_of(free: NDArray[np.bool_]) -> Clearance:
    """It equals scipy's chessboard distance transform, and is written out for the same reason as `label_regions`."""
    padded = np.zeros((free.shape[0] + 2, free.shape[1] + 2), np.uint8)
    padded[1:-1, 1:-1] = free * np.uint8(255)
    _sweep(padded, 1, padded.shape[0] - 1, 1, padded.shape[1] - 1, 1)
    _sweep(padded, padded.shape[0] - 2, 0, padded.shape[1] - 2, 0, -1)
    return padded[1:-1, 1:-1].copy()


@step
def _sweep(cells: Clearance, top: int, bottom: int, left: int, right: int, on: int) -> None:
    """Make each cell at most one more than the four neighbours that come before it, going `on` in each direction."""
    for y in range(top, bottom, on):
        for x in range(left, right, on):
            before = min(min(cells[y - on, x - 1], cells[y - on, x]), min(cells[y - on, x + 1], cells[y, x - on]))
            cells[y, x] = min(cells[y, x], before + 1)


@inner
def line_is_clear(clearance: Clearance, x: float, y: float, to_x: float, to_y: float) -> bool:
    """Whether the line from a point on the grid touches no obstacle, the cell it starts in aside."""
    if not (0 <= to_x < clearance.shape[1] and 0 <= to_y < clearance.shape[0]):
        return False
    column, row, last_column, last_row = int(x), int(y), int(to_x), int(to_y)
    across, down = abs(last_column - column), abs(last_row - row)
    if max(across, down) < max(clearance[row, column], clearance[last_row, last_column]):
        return True
    step_x, step_y = (1 if to_x > x else -1), (1 if to_y > y else -1)
    width, height = abs(to_x - x), abs(to_y - y)
    # Positive while the line meets the next row's edge before the next column's.
    lead = abs(column + (step_x > 0) - x) * height - abs(row + (step_y > 0) - y) * width
    while across + down > 0:
        if across == 0 or (down > 0 and lead > 0):
            row, down, lead = row + step_y, down - 1, lead - width
        else:
            if lead == 0 and down > 0 and clearance[row + step_y, column] == 0:
                return False
            column, across, lead = column + step_x, across - 1, lead + height
        if clearance[row, column] == 0:
            return False
    return True
