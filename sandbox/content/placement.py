"""Finding room for units on a grid."""

import math
from collections.abc import Iterator
from heapq import heappop, heappush
from itertools import islice

import numpy as np
from numpy.typing import NDArray

from sandbox.content.terrain import Cell
from sandbox.tactics.arrays import Mask
from sandbox.tactics.regions import nearest_in_region


def nearest_open_cell(passable: Mask, at: Cell) -> Cell | None:
    """The open cell nearest to `at`, which may be off the map, or None if there is none."""
    height, width = passable.shape
    x, y = min(max(int(at[0]), 0), width - 1), min(max(int(at[1]), 0), height - 1)
    return nearest_in_region(passable, True, (x, y)) if passable.any() else None


def walk_from(passable: Mask, at: Cell) -> Iterator[tuple[Cell, float]]:
    """Every cell that can be walked to, nearest first, with its distance. The work done is only what is consumed."""
    start = nearest_open_cell(passable, at)
    if start is None:
        return
    height, width = passable.shape
    is_open = np.ascontiguousarray(passable).ravel().data
    first = start[1] * width + start[0]
    frontier, best, diagonal = [(0.0, first)], {first: 0.0}, math.sqrt(2)
    while frontier:
        distance, cell = heappop(frontier)
        if distance > best[cell]:
            continue
        y, x = divmod(cell, width)
        yield (x, y), distance
        across = [step for step, inside in ((-1, x > 0), (1, x < width - 1)) if inside and is_open[cell + step]]
        along = [step for step, inside in ((-width, y > 0), (width, y < height - 1)) if inside and is_open[cell + step]]
        corners = [one + other for one in across for other in along if is_open[cell + one + other]]
        for steps, further in ((across + along, distance + 1), (corners, distance + diagonal)):
            for step in steps:
                if further < best.get(cell + step, math.inf):
                    best[cell + step] = further
                    heappush(frontier, (further, cell + step))


def free_cells_near(passable: Mask, occupied: Mask | None, at: Cell, count: int) -> NDArray[np.int64]:
    """The `count` free cells nearest to `at` by walking, as rows of (x, y); fewer if that is all there is.

    If `at` is blocked, the walk starts at the nearest open cell. It may pass through occupied cells.

    >>> free_cells_near(np.array([[True, True, False, True]]), None, (1, 0), 3).tolist()
    [[1, 0], [0, 0]]
    """
    free = ((x, y) for (x, y), _ in walk_from(passable, at) if occupied is None or not occupied[y, x])
    return np.array(list(islice(free, count)), np.int64).reshape(-1, 2)
