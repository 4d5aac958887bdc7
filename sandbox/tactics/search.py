"""The one grid search: exact A* from the goal backwards, so that every cell it reaches knows its next step.

Eight neighbours; a step costs its length times the entered cell's cost; a diagonal needs both side cells open.
"""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from sandbox.tactics.arrays import Floats, Integers
from sandbox.tactics.compiling import as_int64, inner, kernel
from sandbox.tactics.errors import SandboxError

STEP_X = (1, -1, 0, 0, 1, -1, 1, -1)
STEP_Y = (0, 0, 1, -1, 1, 1, -1, -1)
ARRIVED = 8
"""In place of a step: this cell is a goal."""

_DIAGONAL = math.sqrt(2.0)
_BUCKETS = 1024
_BLOCKED = -1.0
_BAR = np.array([0.0, np.inf])
"""By whether a side cell is blocked: what is added to a diagonal step's cost."""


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
        np.full(_BUCKETS, -1, np.int32),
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


@inner
def _offer(remaining: Floats, cell: int, way: int, value: float, improved: NDArray[np.uint32], gained: int) -> int:
    before = remaining[np.uint64(cell)]
    remaining[np.uint64(cell)] = min(value, before)
    improved[np.uint64(gained)] = 8 * cell + way
    return gained + (value < before)


@inner
def _relax(
    cost: Floats, remaining: Floats, stride: int, batch: NDArray[np.uint32], count: int, improved: NDArray[np.uint32]
) -> int:
    """Offer a way on to each neighbour of a batch of cells, and list those that gain, as 8 * cell + step.

    There are no branches, since they would be mispredicted: that is what makes it fast.
    """
    gained = 0
    for index in range(count):
        cell = batch[index]
        row = as_int64(cell // np.uint32(stride))
        here, entering = remaining[cell], cost[np.uint64(cell - 2 * row - stride + 1)]
        straight, slanted = here + entering, here + entering * _DIAGONAL
        west, east = _BAR[np.uint8(remaining[cell - 1] < 0)], _BAR[np.uint8(remaining[cell + 1] < 0)]
        north, south = _BAR[np.uint8(remaining[cell - stride] < 0)], _BAR[np.uint8(remaining[cell + stride] < 0)]
        gained = _offer(remaining, cell - 1, 0, straight, improved, gained)
        gained = _offer(remaining, cell + 1, 1, straight, improved, gained)
        gained = _offer(remaining, cell - stride, 2, straight, improved, gained)
        gained = _offer(remaining, cell + stride, 3, straight, improved, gained)
        gained = _offer(remaining, cell - stride - 1, 4, slanted + north + west, improved, gained)
        gained = _offer(remaining, cell - stride + 1, 5, slanted + north + east, improved, gained)
        gained = _offer(remaining, cell + stride - 1, 6, slanted + south + west, improved, gained)
        gained = _offer(remaining, cell + stride + 1, 7, slanted + south + east, improved, gained)
    return gained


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
    heads: NDArray[np.int32],
    expanded: NDArray[np.bool_],
) -> int:
    """A*, a bucket at a time. A cell that improves is expanded again, which keeps it exact.

    The queue is a ring of buckets by estimated cost, each a linked list that starts at its place in `heads`. Further
    entries for a cell that is `expanded` are out of date. A directed search has one goal.
    """
    # Room for the worst case; the system lends memory only as it is written to. numpy would ask for huge pages, and
    # hold up the other threads while they are cleared.
    room = 8 * len(cost) + len(goals)
    entries = np.empty((room, 2), np.int32)  # Rows of (cell, next entry).
    batch, improved = np.empty(len(cost) + 1, np.uint32), np.empty(room + 1, np.uint32)
    left, top, right, bottom = stride, len(remaining), 0, 0
    for index in range(len(starts)):
        left, right = min(left, starts[index, 0] + 1), max(right, starts[index, 0] + 1)
        top, bottom = min(top, starts[index, 1] + 1), max(bottom, starts[index, 1] + 1)
    box = (left, top, right, bottom)
    for index in range(len(goals)):
        goal = (goals[index, 1] + 1) * stride + goals[index, 0] + 1
        remaining[goal], step[goal] = 0.0, ARRIVED
        entries[index, 0], entries[index, 1] = goal, index - 1
    used = waiting = len(goals)
    heads[0] = used - 1
    origin, per_cost = cheapest * _octile(goals[0, 0] + 1, goals[0, 1] + 1, box), 1.0 / bucket
    current, free, effort, settled, farthest = 0, -1, 0, 0, origin
    while waiting > 0:
        entry, count = as_int64(heads[current & (_BUCKETS - 1)]), 0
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
        heads[current & (_BUCKETS - 1)] = -1
        while entry >= 0:
            cell, following = np.uint32(entries[np.uint64(entry), 0]), entries[np.uint64(entry), 1]
            batch[np.uint64(count)] = cell
            count += not expanded[cell]
            expanded[cell] = True
            entries[np.uint64(entry), 1], free, entry, waiting = free, entry, following, waiting - 1
        effort += count
        gained = _relax(cost, remaining, stride, batch, count, improved)
        waiting += gained
        if waiting > len(entries):
            raise MemoryError("the search queue is full")
        for index in range(gained):
            cell = np.uint32(improved[index] >> 3)
            step[cell], expanded[cell] = improved[index] & 7, False
            y = as_int64(cell // np.uint32(stride))
            estimate = remaining[cell] + cheapest * _octile(as_int64(cell) - y * stride, y, box)
            slot = max(current, int((estimate - origin) * per_cost)) & (_BUCKETS - 1)
            if free >= 0:
                entry, free = free, entries[np.uint64(free), 1]
            else:
                entry, used = used, used + 1
            entries[np.uint64(entry), 0], entries[np.uint64(entry), 1], heads[slot] = cell, heads[slot], entry
    return effort


@kernel
def _trace(step: NDArray[np.uint8], x: int, y: int, cells: Integers) -> int:
    for count in range(len(cells)):
        cells[count, 0], cells[count, 1] = x, y
        way = step[y, x]
        if way == ARRIVED:
            return count + 1
        x, y = x + STEP_X[way], y + STEP_Y[way]
    return len(cells)
