"""The one grid search: exact A* from the goal backwards, so that every cell it reaches knows its next step.

Eight neighbours; a step costs its length times the entered cell's cost; a diagonal needs both side cells open.
"""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from sandbox.tactics.compiling import inner, kernel
from sandbox.tactics.errors import SandboxError

Floats = NDArray[np.float64]
Integers = NDArray[np.int64]

STEP_X = (1, -1, 0, 0, 1, -1, 1, -1)
STEP_Y = (0, 0, 1, -1, 1, 1, -1, -1)
ARRIVED = 8
"""In place of a step: this cell is a goal."""

_DIAGONAL = math.sqrt(2.0)
_BUCKETS = 1024
_BLOCKED = -1.0


class Search(NamedTuple):
    """Arrays are [y, x]."""

    remaining: Floats
    """Cost from each cell to a goal: negative where blocked, infinite where the search did not go."""
    step: NDArray[np.uint8]
    """An index into `STEP_X` and `STEP_Y`. Meaningless where the search did not go."""
    effort: int
    """Cells expanded."""

    @property
    def reached(self) -> NDArray[np.bool_]:
        return (self.remaining >= 0) & (self.remaining < np.inf)


def search(cost: Floats, goals: Integers, starts: Integers, slack: float = 0.0, directed: bool = True) -> Search:
    """Search until each of `starts` has its cheapest way to one of `goals`, and then for `slack` more cost.

    Cells are rows of (x, y). An undirected search spreads evenly about the goals instead of heading for the starts.
    """
    height, width = cost.shape
    cost = np.ascontiguousarray(cost, np.float64)
    # A blocked border spares the loop every bounds check.
    remaining = np.empty((height + 2, width + 2))
    step = np.empty(remaining.shape, np.uint8)
    cheapest, dearest = _prepare(cost, remaining)
    if not cheapest >= 0:
        raise SandboxError("costs must be zero or more, or infinite where blocked")
    # One step may not carry a cell further than the ring of buckets is long.
    bucket = max(cheapest / 2, 3 * dearest / (_BUCKETS - 2)) or 1.0
    effort = _expand(
        cost.ravel(),
        remaining.ravel(),
        step.ravel(),
        width + 2,
        np.ascontiguousarray(goals, np.int64),
        np.ascontiguousarray(starts, np.int64),
        cheapest if directed else 0.0,
        bucket,
        float(slack),
        np.empty((8 * cost.size + len(goals) + 16, 2), np.int32),
        np.full((_BUCKETS, 2), -1, np.int32),
        np.zeros(remaining.size, np.bool_),
    )
    return Search(remaining[1:-1, 1:-1], step[1:-1, 1:-1], effort)


def trace(found: Search, start: tuple[int, int]) -> Integers:
    """The cells from `start`, which the search must have reached, to its goal."""
    cells = np.empty((found.effort + 1, 2), np.int64)
    return cells[: _trace(found.step, int(start[0]), int(start[1]), cells)].copy()


@kernel
def _prepare(cost: Floats, remaining: Floats) -> tuple[float, float]:
    """Mark blocked and unvisited cells. Returns the least and greatest finite cost; the least is -1 after a NaN."""
    height, width = cost.shape
    cheapest, dearest = np.inf, 0.0
    for x in range(width + 2):
        remaining[0, x] = remaining[height + 1, x] = _BLOCKED
    for y in range(height):
        remaining[y + 1, 0] = remaining[y + 1, width + 1] = _BLOCKED
        for x in range(width):
            value = cost[y, x] if cost[y, x] >= 0 else -1.0
            blocked = value == np.inf
            remaining[y + 1, x + 1] = _BLOCKED if blocked else np.inf
            cheapest = min(cheapest, value)
            dearest = max(dearest, 0.0 if blocked else value)
    return min(cheapest, dearest), dearest


@inner
def _octile(x: int, y: int, box: tuple[int, int, int, int]) -> float:
    across = max(box[0] - x, x - box[2], 0)
    down = max(box[1] - y, y - box[3], 0)
    return max(across, down) + (_DIAGONAL - 1) * min(across, down)


@kernel
def _expand(
    cost: Floats,
    remaining: Floats,
    step: NDArray[np.uint8],
    stride: int,
    goals: Integers,
    starts: Integers,
    cheapest: float,
    bucket: float,
    slack: float,
    entries: NDArray[np.int32],
    queues: NDArray[np.int32],
    expanded: NDArray[np.bool_],
) -> int:
    """A* on a ring of first-in first-out buckets. A cell that improves is expanded again, which keeps it exact.

    `entries` holds linked (cell, next) pairs and `queues` each bucket's (first, last). A directed search has one goal.
    """
    left, top, right, bottom = stride, len(remaining), 0, 0
    for index in range(len(starts)):
        left, right = min(left, starts[index, 0] + 1), max(right, starts[index, 0] + 1)
        top, bottom = min(top, starts[index, 1] + 1), max(bottom, starts[index, 1] + 1)
    box = (left, top, right, bottom)
    for index in range(len(goals)):
        cell = (goals[index, 1] + 1) * stride + goals[index, 0] + 1
        remaining[cell], step[cell] = 0.0, ARRIVED
        entries[index, 0], entries[index, 1] = cell, index + 1
    used = waiting = len(goals)
    entries[used - 1, 1] = -1
    origin = cheapest * _octile(goals[0, 0] + 1, goals[0, 1] + 1, box)
    queues[0, 0], queues[0, 1] = 0, used - 1
    per_cost = 1.0 / bucket
    current, free, effort, settled, farthest = 0, -1, 0, 0, origin
    while waiting > 0:
        entry = queues[current & (_BUCKETS - 1), 0]
        if entry < 0:
            current += 1
            floor = origin + current * bucket
            while settled < len(starts):
                value = remaining[(starts[settled, 1] + 1) * stride + starts[settled, 0] + 1]
                if value >= floor:
                    break
                settled, farthest = settled + 1, max(farthest, value)
            if settled == len(starts) and floor > farthest + slack:
                break
            continue
        cell = entries[entry, 0]
        queues[current & (_BUCKETS - 1), 0] = entries[entry, 1]
        entries[entry, 1], free = free, entry
        waiting -= 1
        if expanded[cell]:
            continue
        expanded[cell] = True
        effort += 1
        y = np.int64(np.uint32(cell) // np.uint32(stride))
        x = cell - y * stride
        entering = cost[(y - 1) * (stride - 2) + x - 1]
        straight, slanted = remaining[cell] + entering, remaining[cell] + entering * _DIAGONAL
        west, east = remaining[cell - 1], remaining[cell + 1]
        north, south = remaining[cell - stride], remaining[cell + stride]
        # A bit for each neighbour that improves, found without branches, since they would be mispredicted.
        better = (straight < west) | (straight < east) << 1 | (straight < north) << 2 | (straight < south) << 3
        better |= ((slanted < remaining[cell - stride - 1]) & (west >= 0) & (north >= 0)) << 4
        better |= ((slanted < remaining[cell - stride + 1]) & (east >= 0) & (north >= 0)) << 5
        better |= ((slanted < remaining[cell + stride - 1]) & (west >= 0) & (south >= 0)) << 6
        better |= ((slanted < remaining[cell + stride + 1]) & (east >= 0) & (south >= 0)) << 7
        while better:
            way = _LOWEST_BIT[better]
            better &= better - 1
            other = cell - _STEPS[way, 1] * stride - _STEPS[way, 0]
            value = straight if way < 4 else slanted
            remaining[other], step[other], expanded[other] = value, way, False
            estimate = value + cheapest * _octile(x - _STEPS[way, 0], y - _STEPS[way, 1], box)
            slot = max(current, int((estimate - origin) * per_cost)) & (_BUCKETS - 1)
            if free >= 0:
                entry, free = free, entries[free, 1]
            elif used < len(entries):
                entry, used = used, used + 1
            else:
                raise MemoryError("the search queue is full")
            entries[entry, 0], entries[entry, 1] = other, -1
            if queues[slot, 0] < 0:
                queues[slot, 0] = entry
            else:
                entries[queues[slot, 1], 1] = entry
            queues[slot, 1] = entry
            waiting += 1
    return effort


_STEPS = np.array([STEP_X, STEP_Y]).T.copy()
_LOWEST_BIT = np.array([(bits & -bits).bit_length() - 1 for bits in range(256)], np.int8)


@kernel
def _trace(step: NDArray[np.uint8], x: int, y: int, cells: Integers) -> int:
    for count in range(len(cells)):
        cells[count, 0], cells[count, 1] = x, y
        way = step[y, x]
        if way == ARRIVED:
            return count + 1
        x, y = x + STEP_X[way], y + STEP_Y[way]
    return len(cells)
