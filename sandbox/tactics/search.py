"""The one grid search: exact A* from the goal backwards, so that every cell it reaches knows its next step.

Eight neighbours; a step costs its length times the entered cell's cost; a diagonal needs both side cells open.
"""

import math
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from sandbox.tactics.arrays import Floats, Integers
from sandbox.tactics.compiling import as_float64, as_int64, inner, kernel
from sandbox.tactics.errors import SandboxError

STEP_X = (1, -1, 0, 0, 1, -1, 1, -1)
STEP_Y = (0, 0, 1, -1, 1, 1, -1, -1)
ARRIVED = 8
"""In place of a step: this cell is a goal."""

MAX_COST = 1e290
"""The dearest cell that is not blocked. Above it, the sum along a route could overflow."""

_DIAGONAL = math.sqrt(2.0)
_BUCKETS = 1024
_BLOCKED = -1.0
_BAR = np.array([0.0, np.inf])
"""By whether a side cell is blocked: what is added to a diagonal step's cost."""
_INFINITE_BITS = int(np.float64(np.inf).view(np.int64))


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


class _Queue(NamedTuple):
    """The cells that wait to be expanded, by the estimated cost of a route through them."""

    heads: NDArray[np.int32]
    """A ring of buckets. Each is a linked list, and this is its first entry, or -1."""
    entries: NDArray[np.int32]
    """Rows of (cell, next entry)."""
    far_estimates: Floats
    """A binary heap of the estimates that lie beyond the ring."""
    far_cells: NDArray[np.uint32]
    bucket: float
    """The span of cost that one bucket holds."""


def search(cost: Floats, goals: Integers, starts: Integers, slack: float = 0.0, directed: bool = True) -> Search:
    """Search until each of `starts` has its cheapest way to one of `goals`, and then for `slack` more cost.

    Cells are rows of (x, y). An undirected search spreads evenly about the goals instead of heading for the starts.
    """
    remaining, step, effort, cheapest = explore(
        as_costs(cost),
        np.array(goals, np.int64, order="C"),
        np.array(starts, np.int64, order="C"),
        float(slack),
        directed,
    )
    if cheapest < 0:
        raise bad_costs()
    return Search(remaining[1:-1, 1:-1], step[1:-1, 1:-1], effort)


def as_costs(cost: NDArray[Any]) -> Floats:
    """The one kind of array that the kernels take. numba would compile them again for another, even a read-only one.

    Booleans say what is passable: read as numbers, they would make the walls free.
    """
    if cost.dtype.kind == "b":
        return np.ascontiguousarray(np.where(cost, 1.0, np.inf))
    return np.ascontiguousarray(cost, np.float64) if cost.flags.writeable else np.array(cost, np.float64, order="C")


def bad_costs() -> SandboxError:
    return SandboxError(f"cost must be zero or more and at most {MAX_COST:g} in each cell, or infinite where blocked")


def trace(found: Search, start: tuple[int, int]) -> Integers:
    """The cells from `start` to its goal. A start that the search did not reach goes nowhere."""
    x, y = int(start[0]), int(start[1])
    if not 0 <= found.remaining[y, x] < np.inf:
        return np.array([(x, y)], np.int64)
    return follow(found.step, x, y)


@kernel
def explore(
    cost: Floats, goals: Integers, starts: Integers, slack: float, directed: bool
) -> tuple[Floats, NDArray[np.uint8], int, float]:
    """`search`, for kernels too: `remaining`, `step`, the effort, and the least cost, which is -1 if any is not valid.

    The arrays have a blocked border one cell wide, which spares the search every bounds check.
    """
    remaining = np.empty((cost.shape[0] + 2, cost.shape[1] + 2))
    step = np.empty(remaining.shape, np.uint8)
    cheapest, cheapest_paid, dearest = _prepare(cost, remaining)
    if cheapest < 0 or len(goals) == 0:
        return remaining, step, 0, cheapest
    # The ring of buckets should be as long as the dearest step. But buckets much wider than the cheapest step would
    # have cells expanded over and over, so they are kept narrow, and what lies beyond the ring waits in a heap.
    spanning = 3 * dearest / (_BUCKETS - 2)
    bucket = max(cheapest / 2, min(spanning, cheapest_paid / 2), 1e-300)
    # Room for the worst case; the system lends memory only as it is written to.
    room = 8 * cost.size + len(goals)
    far = room if bucket < spanning or (directed and len(goals) > 1) else 1
    queue = _Queue(
        np.empty(_BUCKETS, np.int32), np.empty((room, 2), np.int32), np.empty(far), np.empty(far, np.uint32), bucket
    )
    effort = _expand(
        cost.reshape(-1),
        remaining.reshape(-1),
        step.reshape(-1),
        remaining.shape[1],
        goals,
        starts,
        cheapest if directed else 0.0,
        slack,
        queue,
        np.empty(remaining.size, np.bool_),
        np.empty(cost.size + 1, np.uint32),
        np.empty(room + 1, np.uint32),
    )
    return remaining, step, effort, cheapest


@inner
def _prepare(cost: Floats, remaining: Floats) -> tuple[float, float, float]:
    """Mark blocked and unvisited cells. Gives the least cost, or -1; the least above 0; and the greatest finite one.

    Costs are compared by their bits, as integers. These sort in the same order, and let the loop be vectorised.
    """
    height, width = cost.shape
    for x in range(width + 2):
        remaining[0, x] = remaining[height + 1, x] = _BLOCKED
    least, least_paid, greatest = _INFINITE_BITS, _INFINITE_BITS, 0
    for y in range(height):
        remaining[y + 1, 0] = remaining[y + 1, width + 1] = _BLOCKED
        for x in range(width):
            # Adding 0 turns -0 into 0.
            value: Any = np.float64(cost[np.uint64(y), np.uint64(x)] + 0.0).view(np.int64)
            blocked = value == _INFINITE_BITS
            remaining[np.uint64(y + 1), np.uint64(x + 1)] = _BLOCKED if blocked else np.inf
            least = min(least, value)
            least_paid = min(least_paid, value if value > 0 else _INFINITE_BITS)
            greatest = max(greatest, 0 if blocked else value)
    dearest = as_float64(np.int64(greatest).view(np.float64))
    if least < 0 or not dearest <= MAX_COST:
        return -1.0, 0.0, 0.0
    cheapest = as_float64(np.int64(min(least, greatest)).view(np.float64))
    return cheapest, as_float64(np.int64(least_paid).view(np.float64)), dearest


@inner
def _octile(x: int, y: int, box: tuple[int, int, int, int]) -> float:
    """The shortest walk over open ground from a cell to a box (left, top, right, bottom)."""
    across = max(box[0] - x, x - box[2], 0)
    down = max(box[1] - y, y - box[3], 0)
    return max(across, down) + (_DIAGONAL - 1) * min(across, down)


@inner
def _offer(remaining: Floats, cell: int, way: int, value: float, improved: NDArray[np.uint32], gained: int) -> int:
    """The cell is always written to `improved`, but the count of those moves on only if `value` is a gain."""
    before = remaining[np.uint64(cell)]
    remaining[np.uint64(cell)] = min(value, before)
    improved[np.uint64(gained)] = 8 * cell + way
    return gained + (value < before)


@inner
def _relax(
    cost: Floats, remaining: Floats, stride: int, batch: NDArray[np.uint32], count: int, improved: NDArray[np.uint32]
) -> int:
    """Offer a way on to each neighbour of a batch of cells, and list those that gain, as 8 * cell + step.

    `remaining` has a border and `cost` has none, so a cell's place in the two differs by its row. There are no
    branches, since the processor would often guess them wrongly: that is what makes this fast.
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


@inner
def _push_far(queue: _Queue, size: int, estimate: float, cell: int) -> None:
    if size >= len(queue.far_cells):
        raise MemoryError("the search queue is full")
    at = size
    while at > 0 and queue.far_estimates[(at - 1) >> 1] > estimate:
        parent = (at - 1) >> 1
        queue.far_estimates[at], queue.far_cells[at] = queue.far_estimates[parent], queue.far_cells[parent]
        at = parent
    queue.far_estimates[at], queue.far_cells[at] = estimate, cell


@inner
def _pop_far(queue: _Queue, size: int) -> int:
    """Take the cell with the least estimate from the heap, which leaves `size` in it."""
    estimates, cells = queue.far_estimates, queue.far_cells
    first, at = cells[0], 0
    while 2 * at + 1 < size:
        child = 2 * at + 1
        child += child + 1 < size and estimates[child + 1] < estimates[child]
        if estimates[child] >= estimates[size]:
            break
        estimates[at], cells[at] = estimates[child], cells[child]
        at = child
    estimates[at], cells[at] = estimates[size], cells[size]
    return first


@inner
def _expand(
    cost: Floats,
    remaining: Floats,
    step: NDArray[np.uint8],
    stride: int,
    goals: Integers,
    starts: Integers,
    cheapest: float,
    slack: float,
    queue: _Queue,
    expanded: NDArray[np.bool_],
    batch: NDArray[np.uint32],
    improved: NDArray[np.uint32],
) -> int:
    """A*, a bucket at a time. A cell that improves is expanded again, which keeps it exact.

    A cell may be in the queue several times. Once it is `expanded`, its other entries are out of date.
    """
    heads, entries = queue.heads, queue.entries
    for slot in range(_BUCKETS):
        heads[slot] = -1
    left, top, right, bottom = stride, len(remaining), 0, 0
    for index in range(len(starts)):
        left, right = min(left, starts[index, 0] + 1), max(right, starts[index, 0] + 1)
        top, bottom = min(top, starts[index, 1] + 1), max(bottom, starts[index, 1] + 1)
    box = (left, top, right, bottom)
    origin, per_cost = np.inf, 1.0 / queue.bucket  # `origin` is the estimate at which bucket 0 begins.
    for index in range(len(goals)):
        goal = (goals[index, 1] + 1) * stride + goals[index, 0] + 1
        remaining[goal], step[goal], expanded[goal] = 0.0, ARRIVED, False
        entries[index, 0], entries[index, 1] = goal, index - 1
        origin = min(origin, cheapest * _octile(goals[index, 0] + 1, goals[index, 1] + 1, box))
    used = waiting = len(goals)
    heads[0] = used - 1
    current, free, far, effort, settled, farthest = 0, -1, 0, 0, 0, origin
    while waiting + far > 0:
        entry, count = as_int64(heads[current & (_BUCKETS - 1)]), 0
        heads[current & (_BUCKETS - 1)] = -1
        while entry >= 0:
            cell, following = np.uint32(entries[np.uint64(entry), 0]), entries[np.uint64(entry), 1]
            batch[np.uint64(count)] = cell
            count += not expanded[cell]
            expanded[cell] = True
            entries[np.uint64(entry), 1], free, entry, waiting = free, entry, following, waiting - 1
        while far > 0 and (queue.far_estimates[0] - origin) * per_cost < current + 1:
            far -= 1
            batch[count] = cell = np.uint32(_pop_far(queue, far))
            count += not expanded[cell]
            expanded[cell] = True
        if count == 0:
            current += 1
            if waiting == 0 and far > 0:
                origin, current = queue.far_estimates[0], 0
            floor = origin + current * queue.bucket
            while settled < len(starts):
                value = remaining[(starts[settled, 1] + 1) * stride + starts[settled, 0] + 1]
                if value >= floor:
                    break
                settled, farthest = settled + 1, max(farthest, value)
            if settled == len(starts) and floor > farthest + slack:
                break
            continue
        effort += count
        gained = _relax(cost, remaining, stride, batch, count, improved)
        if waiting + gained > len(entries):
            raise MemoryError("the search queue is full")
        waiting += gained
        horizon = float(current + _BUCKETS)
        for index in range(gained):
            cell = np.uint32(improved[index] >> 3)
            step[cell], expanded[cell] = improved[index] & 7, False
            y = as_int64(cell // np.uint32(stride))
            estimate = remaining[cell] + cheapest * _octile(as_int64(cell) - y * stride, y, box)
            place = (estimate - origin) * per_cost
            if place >= horizon:
                _push_far(queue, far, estimate, as_int64(cell))
                far, waiting = far + 1, waiting - 1
                continue
            slot = max(current, int(max(place, 0.0))) & (_BUCKETS - 1)
            if free >= 0:
                entry, free = free, entries[np.uint64(free), 1]
            else:
                entry, used = used, used + 1
            entries[np.uint64(entry), 0], entries[np.uint64(entry), 1], heads[slot] = cell, heads[slot], entry
    return effort


@kernel
def follow(step: NDArray[np.uint8], x: int, y: int) -> Integers:
    """The cells from (x, y) to the goal that its steps lead to."""
    count, at_x, at_y = 1, x, y
    while step[at_y, at_x] != ARRIVED:
        way = step[at_y, at_x]
        count, at_x, at_y = count + 1, at_x + STEP_X[way], at_y + STEP_Y[way]
    cells = np.empty((count, 2), np.int64)
    cells[0, 0], cells[0, 1] = x, y
    for index in range(1, count):
        way = step[cells[index - 1, 1], cells[index - 1, 0]]
        cells[index, 0], cells[index, 1] = cells[index - 1, 0] + STEP_X[way], cells[index - 1, 1] + STEP_Y[way]
    return cells
