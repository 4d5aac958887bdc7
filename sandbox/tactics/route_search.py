"""One exact route, for work that grows with the route and not with the map.

The search is first tried in a box round the start and the nearest goal. Any route that leaves the box must walk to its
edge and back again, over cells that cost at least as much as the box's cheapest. So if the route that was found costs
no more than that walk, nothing outside can better it. Otherwise the box grows.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from sandbox.tactics.arrays import Floats, Integers
from sandbox.tactics.compiling import kernel
from sandbox.tactics.regions import Cell
from sandbox.tactics.search import as_costs, bad_costs, explore, follow
from sandbox.tactics.straightening import next_corner

_MIN_MARGIN = 4
"""Cells between the start or the goal and the edge of the first box."""
_MAX_SHARE = 0.4
"""Of the map. A larger box saves too little to be worth the risk of searching twice."""


@dataclass(frozen=True)
class Route:
    cells: list[Cell]
    """(x, y) from the start to the end, both included."""
    cost: float
    reached: bool
    """False if no goal can be reached, and the route ends as near to one as possible."""
    points: list[tuple[float, float]]
    """The route straightened: the middles of its first cell, of those at which it turns, and of its last."""


def cheapest_route(grid: NDArray[Any], start: Cell, goals: Integers) -> Route | None:
    """None if no goal can be reached. `grid` holds costs, or is true where passable."""
    (x, y), (height, width), several = start, grid.shape, len(goals) > 1
    to_x, to_y = goals[np.abs(goals - start).max(axis=1).argmin()].tolist() if several else goals.tolist()[0]
    west, east = (x, to_x) if x < to_x else (to_x, x)
    north, south = (y, to_y) if y < to_y else (to_y, y)
    # With several goals, a route that leaves the box may end out there, and need not come back.
    crossings = 1 if several else 2
    margin = _MIN_MARGIN + 5 * (east - west + south - north) // (2 * crossings)
    while True:
        left, top = west - margin if west > margin else 0, north - margin if north > margin else 0
        box = grid[top : south + margin + 1, left : east + margin + 1]
        if whole := box.size > _MAX_SHARE * width * height:
            box, left, top = grid, 0, 0
        cost, cheapest, path = _search_box(as_costs(box), left, top, x, y, goals)
        if cheapest < 0:
            raise bad_costs()
        if whole or cost <= cheapest * crossings * margin:
            break
        needed = cost / (cheapest * crossings) if cheapest else np.inf
        margin = int(needed) + 1 if needed < 16 * margin else 4 * margin
    if cost == np.inf:
        return None
    xs, ys, corners = path.tolist()
    points = [(xs[corner] + 0.5, ys[corner] + 0.5) for corner in corners[: corners.index(len(xs) - 1) + 1]]
    return Route(list(zip(xs, ys)), cost, True, points)  # noqa: B905


@kernel
def _search_box(cost: Floats, left: int, top: int, x: int, y: int, goals: Integers) -> tuple[float, float, Integers]:
    """Gives the route's cost; the box's least cost, or -1; and rows of x, of y, and of the corners' places in those."""
    ends, starts, count = np.empty((len(goals), 2), np.int64), np.empty((1, 2), np.int64), 0
    x, y = x - left, y - top
    starts[0, 0], starts[0, 1] = x, y
    for index in range(len(goals)):
        column, row = goals[index, 0] - left, goals[index, 1] - top
        if 0 <= column < cost.shape[1] and 0 <= row < cost.shape[0] and max(cost[row, column], cost[y, x]) != np.inf:
            ends[count, 0], ends[count, 1] = column, row
            count += 1
    remaining, step, _, cheapest = explore(cost, ends[:count], starts, 0.0, np.bool_(True))
    if cheapest < 0 or not 0 <= remaining[y + 1, x + 1] < np.inf:
        return np.inf, cheapest, starts
    cells = follow(step[1:-1, 1:-1], x, y)
    path, corner = np.empty((3, len(cells)), np.int64), 0
    for index in range(len(cells)):
        path[0, index], path[1, index], path[2, index] = cells[index, 0] + left, cells[index, 1] + top, corner
        if corner < len(cells) - 1:
            corner = next_corner(cells, cost, corner)
    return remaining[y + 1, x + 1], cheapest, path
