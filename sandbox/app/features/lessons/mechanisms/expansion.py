"""The order in which a finished search took its cells, so that it can be shown again one cell at a time.

A* takes cells in the order of their cost so far plus their guess, and the finished search holds both.
"""

import math

import numpy as np
from numpy.typing import NDArray

from sandbox.content.terrain import Cell
from sandbox.tactics.arrays import Floats, Integers
from sandbox.tactics.search import STEP_X, STEP_Y, search, trace

NEVER = np.iinfo(np.int32).max


class Expansion:
    """The router searches from the goal back to the start."""

    def __init__(self, cost: Floats, start: Cell, goal: Cell) -> None:
        self.cost, self.start, self.goal = cost, start, goal
        self.found = search(cost, np.array([goal]), np.array([start]))
        self.cheapest = float(cost.min())
        y, x = np.nonzero(self.found.reached)
        so_far = self.found.remaining[y, x]
        totals = (so_far + self.guess(x, y)).round(6)
        # Among equal totals, a cell comes after the one from which it was reached, which has cost less.
        order = np.lexsort((so_far, totals))
        order = order[: np.flatnonzero((x[order] == start[0]) & (y[order] == start[1]))[0] + 1]
        self.cells: Integers = np.column_stack((x[order], y[order]))
        """Rows of (x, y), in the order in which they are taken: the goal first, and the start last."""
        self.taken: NDArray[np.int32] = np.full(cost.shape, NEVER, np.int32)
        """[y, x]: the step at which each cell is taken."""
        self.taken[y[order], x[order]] = np.arange(len(order))
        self.met = self._first_met()
        """[y, x]: the step at which each cell joins the frontier."""

    def guess(self, x: Integers | int, y: Integers | int) -> Floats:
        """The heuristic: the shortest walk to the start if there were no walls, at the lowest price of any cell."""
        across, down = np.abs(x - self.start[0]), np.abs(y - self.start[1])
        return self.cheapest * (np.maximum(across, down) + (math.sqrt(2) - 1) * np.minimum(across, down))

    def _first_met(self) -> NDArray[np.int32]:
        met, is_open = np.full(np.add(self.cost.shape, 2), NEVER, np.int32), np.pad(self.cost < np.inf, 1)
        x, y = self.cells.T + 1
        for right, down in zip(STEP_X, STEP_Y, strict=True):
            steps = np.flatnonzero(is_open[y + down, x + right] & is_open[y, x + right] & is_open[y + down, x])
            beside = y[steps] + down, x[steps] + right
            met[beside] = np.minimum(met[beside], steps)
        return met[1:-1, 1:-1]

    def cost_so_far(self, x: int, y: int, step: int) -> float:
        """The cheapest way from the goal to an open cell that is known once `step` has been taken."""
        height, width = self.cost.shape
        ways = [0.0 if (x, y) == self.goal else math.inf]
        for right, down in zip(STEP_X, STEP_Y, strict=True):
            there = y + down, x + right
            if 0 <= there[0] < height and 0 <= there[1] < width and self.taken[there] <= step:
                corner = max(self.cost[y, x + right], self.cost[y + down, x])
                if corner < math.inf:
                    ways.append(self.found.remaining[there] + self.cost[there] * math.hypot(right, down))
        return float(min(ways))

    def way_from(self, step: int) -> Integers:
        """The cells from the one taken at this step back to the goal."""
        x, y = self.cells[step].tolist()
        return trace(self.found, (x, y))
