"""Straightening a route: its cells are joined by straight lines wherever those cost no more."""

import math

import numpy as np

from sandbox.tactics.arrays import Floats, Integers
from sandbox.tactics.compiling import inner, kernel
from sandbox.tactics.search import as_costs


def straighten(cells: Integers, cost: Floats) -> Floats:
    """A route's cells as points about a cell apart, along its straight lines."""
    return _points_along(cells, as_costs(cost))


@inner
def _line_cost(cost: Floats, cells: Integers, first: int, last: int) -> float:
    """The cost along the line between two of a route's cells; infinite if it comes close to a blocked one."""
    across, down = cells[last, 0] - cells[first, 0], cells[last, 1] - cells[first, 1]
    steps = max(abs(across), abs(down))
    x, y, total = cells[first, 0], cells[first, 1], 0.0
    for step in range(1, 2 * steps + 1):
        next_x = int(cells[first, 0] + 0.5 + across * step / (2 * steps))
        next_y = int(cells[first, 1] + 0.5 + down * step / (2 * steps))
        if cost[y, next_x] == np.inf or cost[next_y, x] == np.inf:
            return np.inf
        x, y = next_x, next_y
        total += cost[y, x]
    return total * math.sqrt(across * across + down * down) / (2 * steps)


@inner
def next_corner(cells: Integers, cost: Floats, first: int) -> int:
    """The number of a cell far along the route that can be walked to in a straight line from cell `first`."""
    last, spent = first + 1, 0.0
    for trial in range(first + 1, len(cells)):
        slanted = cells[trial, 0] != cells[trial - 1, 0] and cells[trial, 1] != cells[trial - 1, 1]
        spent += cost[cells[trial, 1], cells[trial, 0]] * (math.sqrt(2.0) if slanted else 1.0)
        # Long lines are tried at ever wider intervals, which keeps the work near linear.
        if trial == len(cells) - 1 or trial > last + (last - first) // 8:
            if _line_cost(cost, cells, first, trial) <= spent * 1.001:
                last = trial
            elif trial > last + 4 + (last - first) // 2:
                break
    return last


@kernel
def _points_along(cells: Integers, cost: Floats) -> Floats:
    points = np.empty((2 * len(cells), 2))
    first = count = 0
    while first < len(cells) - 1:
        last = next_corner(cells, cost, first)
        across, down = cells[last, 0] - cells[first, 0], cells[last, 1] - cells[first, 1]
        steps = math.ceil(math.sqrt(across * across + down * down))
        for step in range(steps):
            points[count, 0] = cells[first, 0] + 0.5 + across * step / steps
            points[count, 1] = cells[first, 1] + 0.5 + down * step / steps
            count += 1
        first = last
    points[count, 0], points[count, 1] = cells[first, 0] + 0.5, cells[first, 1] + 0.5
    return points[: count + 1]
