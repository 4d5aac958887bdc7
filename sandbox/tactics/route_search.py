"""One exact route, for work that grows with the route and not with the map.

The search is first tried in a box round the start and the nearest goal. Any route that leaves the box must walk to its
edge and back again, over cells that cost at least as much as the box's cheapest. So if the route that was found costs
no more than that walk, nothing outside can better it. Otherwise the box grows.

In a box whose ground costs the same everywhere, jump point search takes the place of A*.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from sandbox.tactics.arrays import Floats, Integers
from sandbox.tactics.compiling import kernel
from sandbox.tactics.jump_points import jump_route
from sandbox.tactics.regions import Cell
from sandbox.tactics.search import as_costs, bad_costs, explore, follow
from sandbox.tactics.straightening import next_corner

_MIN_MARGIN = 4
"""Cells between the start or the goal and the edge of the first box."""
_MAX_SHARE = 0.4
"""Of the map. A larger box saves too little to be worth the risk of searching twice."""
NO_OTHERS = np.empty((0, 2), np.int64)


@dataclass(frozen=True)
class Route:
    cells: list[Cell]
    """(x, y) from the start to the end, both included."""
    cost: float
    reached: bool
    """False if no goal can be reached, and the route ends as near to one as possible."""
    points: list[tuple[float, float]]
    """The route straightened: the middles of its first cell, of those at which it turns, and of its last."""


def cheapest_route(grid: NDArray[Any], start: Cell, goal: Cell, others: Integers = NO_OTHERS) -> Route | None:
    """The route to `goal`, or to one of `others` if that is cheaper. None if none of them can be reached.

    `grid` holds costs, or is true where passable.
    """
    (x, y), (to_x, to_y) = start, goal
    west, east = (x, to_x) if x < to_x else (to_x, x)
    north, south = (y, to_y) if y < to_y else (to_y, y)
    # With several goals, a route that leaves the box may end out there, and need not come back.
    crossings = 1 if len(others) else 2
    margin = _MIN_MARGIN + 5 * (east - west + south - north) // (2 * crossings)
    while True:
        left, top = west - margin if west > margin else 0, north - margin if north > margin else 0
        box = grid[top : south + margin + 1, left : east + margin + 1]
        if whole := box.size > _MAX_SHARE * grid.size:
            box, left, top = grid, 0, 0
        cost, cheapest, cells, points = _search_box(as_costs(box), left, top, x, y, to_x, to_y, others)
        if cheapest < 0:
            raise bad_costs()
        if whole or cost <= cheapest * crossings * margin:
            break
        needed = cost / (cheapest * crossings) if cheapest else np.inf
        margin = int(needed) + 1 if needed < 16 * margin else 4 * margin
    return Route(cells, cost, True, points) if cells else None


def nearest_first(goals: Integers, start: Cell) -> tuple[Cell, Integers]:
    """The goal to build the box about, and the others."""
    if len(goals) == 1:
        return tuple(goals[0].tolist()), NO_OTHERS
    nearest = int(np.abs(goals - start).max(axis=1).argmin())
    return tuple(goals[nearest].tolist()), np.delete(goals, nearest, axis=0)


@kernel
def _search_box(
    cost: Floats, left: int, top: int, x: int, y: int, to_x: int, to_y: int, others: Integers
) -> tuple[float, float, list[Cell], list[tuple[float, float]]]:
    """Gives the route's cost; the box's least cost, or -1; and the route's cells and points, if there is one."""
    ends, count = np.empty((len(others) + 1, 2), np.int64), 0
    x, y = x - left, y - top
    for index in range(-1, len(others)):
        column, row = (to_x, to_y) if index < 0 else (others[index, 0], others[index, 1])
        column, row = column - left, row - top
        if 0 <= column < cost.shape[1] and 0 <= row < cost.shape[0] and max(cost[row, column], cost[y, x]) != np.inf:
            ends[count, 0], ends[count, 1] = column, row
            count += 1
    length, path = jump_route(cost, x, y, ends[0, 0], ends[0, 1]) if count == 1 else (-1.0, ends[:0])
    if length >= 0:
        total, cheapest = length * cost[y, x] if len(path) else np.inf, cost[y, x]
    else:
        starts = np.empty((1, 2), np.int64)
        starts[0, 0], starts[0, 1] = x, y
        remaining, step, _, cheapest = explore(cost, ends[:count], starts, 0.0, np.bool_(True))  # type: ignore[arg-type]
        total = np.inf
        if cheapest >= 0 and 0 <= remaining[y + 1, x + 1] < np.inf:
            total, path = remaining[y + 1, x + 1], follow(step[1:-1, 1:-1], x, y)
    cells, points, corner = [(path[at, 0] + left, path[at, 1] + top) for at in range(len(path))], [], 0
    while corner < len(path):
        points.append((cells[corner][0] + 0.5, cells[corner][1] + 0.5))
        corner = next_corner(path, cost, corner)
    return total, cheapest, cells, points
