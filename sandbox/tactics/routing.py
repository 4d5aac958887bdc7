"""Cheapest routes over a grid of costs.

>>> import numpy as np
>>> cost = np.array([[1, 1, 1], [1, np.inf, 5], [1, 1, 1]])
>>> route = find_route(cost, (0, 0), (2, 2))
>>> route.cells, route.cost, route.reached
([(0, 0), (0, 1), (0, 2), (1, 2), (2, 2)], 4.0, True)
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from sandbox.tactics.arrays import Floats
from sandbox.tactics.errors import SandboxError
from sandbox.tactics.regions import Cell, label_regions, nearest_in_region
from sandbox.tactics.search import ARRIVED, STEP_X, STEP_Y, Search, search, trace


@dataclass(frozen=True)
class Route:
    cells: list[Cell]
    """(x, y) from the start to the end, both included."""
    cost: float
    reached: bool
    """False if the goal cannot be reached, and the route ends as near to it as possible."""


def find_route(cost: ArrayLike, start: Sequence[int], goal: Sequence[int]) -> Route:
    """The cheapest route from `start` to `goal`, both (x, y), over `cost` [y, x], where infinity is blocked.

    There are eight neighbours. A step costs its length times the entered cell's cost, and a diagonal step needs both
    side cells open. A blocked start goes nowhere.
    """
    grid = _grid(cost)
    start, goal = _cell("start", start, grid), _cell("goal", goal, grid)
    if grid[start[1], start[0]] == np.inf:
        return Route([start], 0.0, False)
    end = goal
    found = _search_if_connected(grid, start, end)
    if found is None:
        regions = label_regions(grid < np.inf)
        end = nearest_in_region(regions, regions[start[1], start[0]], goal)
        found = search(grid, np.array([end]), np.array([start]))
    xs, ys = trace(found, start).T.tolist()
    return Route(list(zip(xs, ys, strict=True)), float(found.remaining[start[1], start[0]]), end == goal)


def flow_field(cost: ArrayLike, goal: Sequence[int]) -> Floats:
    """For every cell [y, x], the direction (x, y) of the first step of its cheapest route to `goal`.

    It is (0, 0) at the goal and where there is no way. A blocked goal gives way to the nearest open cell.

    >>> flow_field([[1, 1], [np.inf, 1]], goal=(1, 1)).tolist()
    [[[1.0, 0.0], [0.0, 1.0]], [[0.0, 0.0], [0.0, 0.0]]]
    """
    grid = _grid(cost)
    goal, passable = _cell("goal", goal, grid), grid != np.inf
    if not passable.any():
        return np.zeros((*grid.shape, 2))
    end = np.array([nearest_in_region(passable, True, goal)])
    found = search(grid, end, end, slack=np.inf, directed=False)
    steps = np.column_stack([STEP_X, STEP_Y]) / np.hypot(STEP_X, STEP_Y)[:, None]
    return np.vstack([steps, (0, 0)])[np.where(found.reached, found.step, ARRIVED)]


def _grid(cost: ArrayLike) -> Floats:
    given = np.asarray(cost)
    # Read as costs, a map of what is passable would make its walls free.
    grid = np.where(given, 1.0, np.inf) if given.dtype == bool else np.asarray(given, np.float64)
    if grid.ndim != 2:
        raise SandboxError(f"cost must be a grid indexed [y, x], not an array of shape {grid.shape}")
    return grid


def _search_if_connected(grid: Floats, start: Cell, goal: Cell) -> Search | None:
    if grid[goal[1], goal[0]] == np.inf:
        return None
    found = search(grid, np.array([goal]), np.array([start]))
    return found if found.remaining[start[1], start[0]] < np.inf else None


def _cell(name: str, cell: Sequence[int], grid: Floats) -> Cell:
    height, width = grid.shape
    if len(cell) != 2 or not (0 <= cell[0] < width and 0 <= cell[1] < height):
        raise SandboxError(f"{name} {tuple(cell)} is not a cell (x, y) of the {width}x{height} grid")
    return int(cell[0]), int(cell[1])
