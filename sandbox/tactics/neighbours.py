"""A uniform grid that finds the bodies near a point.

Fill `grid.loose`, call `sort_bodies`, and then read each row's span:

    for row in range(*rows_near(grid, y, reach)):
        for slot in range(*span_near(grid, plane, row, x, reach)):
            body = grid.bodies[slot]

Rows wrap round, so the grid's size follows the number of bodies and not the map. Callers check distances.

The processor cannot guess which bodies pass such a check, and each wrong guess is slow. So the busiest loops check
`grid.figures` in lanes, list the bodies that pass in `grid.found` with no branch, and then work through the list.
"""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from sandbox.tactics.arrays import Records
from sandbox.tactics.compiling import as_int64, inner
from sandbox.tactics.lanes import LANES

BODY = np.dtype(
    [
        ("x", "f8"),
        ("y", "f8"),
        ("heading_x", "f4"),
        ("heading_y", "f4"),
        ("radius", "f4"),
        ("place", "f4"),  # in its group's queue, the lowest first; NaN if it is in none
        ("id", "i4"),
        ("group", "i4"),
        ("bucket", "i4"),
    ]
)
X, Y, RADIUS, GROUP, ID = range(5)
"""The rows of `Grid.figures`."""


class Grid(NamedTuple):
    loose: Records
    bodies: Records
    figures: NDArray[np.float32]
    """[figure, slot]: the sorted bodies again, for loading in lanes. `list_figures` fills it."""
    starts: NDArray[np.uint32]
    found: NDArray[np.uint64]
    """Room for twice as many numbers as there are bodies."""
    rows: int
    columns: int
    rows_per_cell: float
    columns_per_cell: float


def make_grid(count: int, width: float, spacing: float, planes: int) -> Grid:
    """A grid for `count` bodies with x from 0 to `width`. Bodies in different planes are never mixed.

    Rows are `spacing` tall. Columns are narrower where they can be, since a row is read as one span anyway.
    """
    rows = 1 << max(5, math.ceil(math.log2(math.sqrt(count + 1))))
    columns = min(math.ceil(2 * width / spacing), 2 * rows)
    starts = np.zeros(planes * rows * columns + 2, np.uint32)
    loose, bodies, found = np.zeros(count, BODY), np.zeros(count, BODY), np.zeros(2 * count + LANES, np.uint64)
    figures = np.zeros((ID + 1, count + LANES), np.float32)
    return Grid(loose, bodies, figures, starts, found, rows, columns, 1 / spacing, columns / width)


@inner
def bucket_at(grid: Grid, plane: int, x: float, y: float) -> int:
    row = int(y * grid.rows_per_cell) & (grid.rows - 1)
    return (plane * grid.rows + row) * grid.columns + min(max(int(x * grid.columns_per_cell), 0), grid.columns - 1)


@inner
def sort_bodies(grid: Grid, count: int) -> None:
    """Sort the first `count` loose bodies by their `bucket`."""
    starts = grid.starts
    for bucket in range(len(starts)):
        starts[bucket] = 0
    for index in range(count):
        starts[grid.loose[index]["bucket"] + 2] += 1
    total = 0
    for bucket in range(len(starts)):
        total += starts[bucket]
        starts[bucket] = total
    for index in range(count):
        bucket = grid.loose[index]["bucket"] + 1
        grid.bodies[starts[bucket]] = grid.loose[index]
        starts[bucket] += 1


@inner
def list_figures(grid: Grid, count: int) -> None:
    figures = grid.figures
    for slot in range(count):
        body = grid.bodies[slot]
        figures[X, slot], figures[Y, slot], figures[RADIUS, slot] = body["x"], body["y"], body["radius"]
        figures[GROUP, slot], figures[ID, slot] = body["group"], body["id"]


@inner
def rows_near(grid: Grid, y: float, reach: float) -> tuple[int, int]:
    first = int(max(y - reach, 0.0) * grid.rows_per_cell)
    return first, min(int((y + reach) * grid.rows_per_cell) + 1, first + grid.rows)


@inner
def span_near(grid: Grid, plane: int, row: int, x: float, reach: float) -> tuple[int, int]:
    base = (plane * grid.rows + (row & (grid.rows - 1))) * grid.columns
    first = min(max(int((x - reach) * grid.columns_per_cell), 0), grid.columns - 1)
    last = min(max(int((x + reach) * grid.columns_per_cell), 0), grid.columns - 1)
    return as_int64(grid.starts[np.uint64(base + first)]), as_int64(grid.starts[np.uint64(base + last + 1)])
