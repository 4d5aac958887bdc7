"""Straight lines over a grid, for walking and for seeing."""

import numpy as np
from numpy.typing import NDArray

from sandbox.tactics.compiling import inner

Clearance = NDArray[np.uint8]
"""For each cell [y, x], how many king's moves away the nearest obstacle is: 0 is an obstacle."""


def clearance_of(free: NDArray[np.bool_]) -> Clearance:
    from scipy import ndimage

    distances = ndimage.distance_transform_cdt(np.pad(free, 1), metric="chessboard")[1:-1, 1:-1]
    return np.minimum(distances, 255).astype(np.uint8)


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
