"""Cheapest routes over a grid of costs.

>>> import numpy as np
>>> cost = np.array([[1, 1, 1], [1, np.inf, 5], [1, 1, 1]])
>>> route = find_route(cost, (0, 0), (2, 2))
>>> route.cells, route.cost, route.reached
([(0, 0), (0, 1), (0, 2), (1, 2), (2, 2)], 4.0, True)
>>> route.points
[(0.5, 0.5), (0.5, 2.5), (2.5, 2.5)]
"""

import warnings
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from sandbox.tactics import arguments as check
from sandbox.tactics.arrays import Floats, Integers
from sandbox.tactics.errors import SandboxError
from sandbox.tactics.regions import Cell, label_regions, nearest_in_region, nearest_where
from sandbox.tactics.route_search import NO_OTHERS, Route, cheapest_route, nearest_first
from sandbox.tactics.search import ARRIVED, STEP_X, STEP_Y, Search, as_costs, search


def find_route(cost: ArrayLike, start: ArrayLike, goal: ArrayLike, *, nearest_open: bool = False) -> Route:
    """The cheapest route from `start` to `goal`, both (x, y), over `cost` [y, x], where infinity is blocked.

    `goal` may be several cells, or a mask: the route leads to the one that is cheapest to reach. There are eight
    neighbours. A step costs its length times the entered cell's cost, and a diagonal step needs both side cells open.
    A blocked start goes nowhere, or with `nearest_open` gives way to the nearest open cell.
    """
    grid = cost_grid(cost)
    first = _start(grid, start, nearest_open)
    if type(goal) is tuple and len(goal) == 2 and type(goal[0]) is int:
        last, others = check.cell("goal", goal, grid.shape), NO_OTHERS  # The usual case, spared numpy's overhead.
    elif len(goals := check.cells("goal", goal, grid.shape)):
        last, others = nearest_first(goals, first)
    else:
        raise SandboxError("goal must hold at least one cell")
    if route := cheapest_route(grid, first, last, others):
        return route
    if _is_open(grid[first[1], first[0]]):
        route = cheapest_route(grid, first, _nearest_within_reach(grid, first, np.vstack([last, others])))
        assert route is not None
        return Route(route.cells, route.cost, False, route.points)
    return Route([first], 0.0, False, [(first[0] + 0.5, first[1] + 0.5)])


def nearest_safe(
    cost: ArrayLike, zeta: ArrayLike, start: ArrayLike, limit: float, *, nearest_open: bool = False
) -> Cell | None:
    """The cheapest cell to reach from `start` whose ζ is at most `limit`, or None if there is none.

    >>> nearest_safe([[1, 9, 1, 1, 1]], zeta=[[0, 5, 5, 5, 0]], start=(2, 0), limit=1)
    (4, 0)
    """
    grid = cost_grid(cost)
    felt, first = check.grid("zeta", zeta, grid.shape), _start(grid, start, nearest_open)
    if np.isnan(felt).any():
        raise check.refusal("zeta", "numbers", np.nan)
    safe = felt <= np.float64(check.number("limit", limit))
    if safe[first[1], first[0]] and _is_open(grid[first[1], first[0]]):
        return first
    # The first safe cell on any way out is beside one that is not, and such cells are far fewer.
    unsafe = np.pad(~safe, 1)
    across = unsafe[:, :-2] | unsafe[:, 1:-1] | unsafe[:, 2:]
    goals = check.cells("zeta", safe & (across[:-2] | across[1:-1] | across[2:]), grid.shape)
    route = cheapest_route(grid, first, *nearest_first(goals, first)) if len(goals) else None
    return route.cells[-1] if route else None


def distance_field(cost: ArrayLike, goals: ArrayLike) -> Floats:
    """For every cell [y, x], the cost of its cheapest route to any of `goals`. It is infinite where there is none.

    A blocked goal gives way to the nearest open cell.

    >>> distance_field([[1, 1, 1, 1], [np.inf, 1, 1, 1]], goals=[(0, 0), (3, 0)]).round(1).tolist()
    [[0.0, 1.0, 1.0, 0.0], [inf, 2.0, 1.4, 1.0]]
    """
    grid = cost_grid(cost)
    found = _search_everywhere(grid, check.cells("goals", goals, grid.shape))
    return np.where(found.reached, found.remaining, np.inf)


def flow_field(cost: ArrayLike, goal: ArrayLike) -> Floats:
    """For every cell [y, x], the direction (x, y) of the first step of its cheapest route to `goal`, one or several.

    It is (0, 0) at a goal and where there is no way. A blocked goal gives way to the nearest open cell.

    >>> flow_field([[1, 1], [np.inf, 1]], goal=(1, 1)).tolist()
    [[[1.0, 0.0], [0.0, 1.0]], [[0.0, 0.0], [0.0, 0.0]]]
    """
    grid = cost_grid(cost)
    found = _search_everywhere(grid, check.cells("goal", goal, grid.shape))
    steps = np.column_stack([STEP_X, STEP_Y]) / np.hypot(STEP_X, STEP_Y)[:, None]
    return np.vstack([steps, (0, 0)])[np.where(found.reached, found.step, ARRIVED)]


def cost_grid(cost: ArrayLike, shape: tuple[int, ...] | None = None) -> NDArray[Any]:
    """A public function's `cost`, as it was given. The search checks each value that it reads."""
    grid = check.grid("cost", cost, shape)
    if grid.dtype.kind in "iu" and grid.max() <= 1 and grid.min() == 0:
        warnings.warn(
            "cost holds only 0 and 1, so its zeros are read as cells that cost nothing to cross. "
            "If they are walls, pass cost.astype(bool)",
            stacklevel=3,
        )
    return grid


def _is_open(costs: Any) -> Any:
    return costs if costs.dtype == bool else costs != np.inf


def _start(grid: NDArray[Any], start: ArrayLike, nearest_open: bool) -> Cell:
    cell = check.cell("start", start, grid.shape)
    if nearest_open is not False and check.switch("nearest_open", nearest_open):
        return nearest_where(grid, _is_open, cell) or cell
    return cell


def _nearest_within_reach(grid: NDArray[Any], start: Cell, goals: Integers) -> Cell:
    """Of the cells that can be walked to from `start`, the nearest to a goal as the crow flies."""
    regions = label_regions(_is_open(grid))
    region = regions[start[1], start[0]]
    goal = goals[0]
    if len(goals) > 1:
        from scipy.ndimage import distance_transform_edt

        goal = goals[distance_transform_edt(regions != region)[goals[:, 1], goals[:, 0]].argmin()]
    return nearest_in_region(regions, region, (int(goal[0]), int(goal[1])))


def _search_everywhere(grid: NDArray[Any], goals: Integers) -> Search:
    passable = _is_open(grid)
    if not passable.any():
        goals = goals[:0]
    for index in np.flatnonzero(~passable[goals[:, 1], goals[:, 0]]):
        goals[index] = nearest_in_region(passable, True, tuple(goals[index].tolist()))
    return search(as_costs(grid), goals, goals[:1], slack=np.inf, directed=False)
