"""Jump point search (Harabor and Grastien, 2011): the shortest route over ground that costs the same everywhere.

On such ground very many routes tie, and A* looks at them all. This search looks only at those that take their diagonal
steps first. Such a route turns only at the corner of a wall, so the cells in between never enter the queue.

Cells are numbered row by row, on a grid with a blocked border. A way is the difference between two neighbours' numbers.
"""

from heapq import heappop, heappush

import numpy as np
from numpy.typing import NDArray

from sandbox.tactics.arrays import Floats, Integers
from sandbox.tactics.compiling import inner, kernel
from sandbox.tactics.search import MAX_COST, STEP_X, STEP_Y

Cells = NDArray[np.uint8]

_OPEN, _EXPANDED = 1, 3
_NOWHERE = 0
"""The border's first cell."""
_DIAGONAL = float(np.sqrt(2.0))
_MIN_RUN = 8
"""Cells between one edge of a wall and the next, on average. With fewer, jumps are too short to beat A*."""


@kernel
def jump_route(cost: Floats, x: int, y: int, to_x: int, to_y: int) -> tuple[float, Integers]:
    """The route's length and its cells, given that both ends are open. The length is infinite if there is no way.

    It is -1 if this search does not suit the ground: open cells differ in cost, or it is strewn with small obstacles.
    """
    stride = cost.shape[1] + 2
    ground = np.zeros((cost.shape[0] + 2) * stride, np.uint8)
    if not _mark_open(cost, cost[y, x], ground):
        return -1.0, np.empty((0, 2), np.int64)
    start, goal = (y + 1) * stride + x + 1, (to_y + 1) * stride + to_x + 1
    came_from = np.empty(len(ground), np.int32)
    turn = _clear_turn(ground, start, goal, stride)
    if turn != _NOWHERE:
        came_from[goal], came_from[turn], came_from[start] = turn, start, start
        return _octile(start, goal, stride), _cells_to(came_from, goal, stride)
    if _edges(ground) > cost.size // _MIN_RUN + 2 * len(cost):
        return -1.0, np.empty((0, 2), np.int64)
    queue = [(0.0, 0.0, start, start)]  # The estimate; the length so far, negated, so that ties go deepest first.
    while queue:
        _, behind, cell, before = heappop(queue)
        if ground[cell] == _EXPANDED:
            continue
        ground[cell], came_from[cell] = _EXPANDED, before
        if cell == goal:
            return abs(behind), _cells_to(came_from, goal, stride)
        across, down = _heading(before, cell, stride)
        for way in range(8):
            if _may_turn(ground, cell, stride, across, down, STEP_X[way], STEP_Y[way]):
                landing = _jump(ground, cell, STEP_X[way], STEP_Y[way] * stride, stride, goal)
                if ground[landing] == _OPEN:
                    walked = _octile(cell, landing, stride) - behind
                    heappush(queue, (walked + _octile(landing, goal, stride), -walked, landing, cell))
    return np.inf, np.empty((0, 2), np.int64)


@inner
def _mark_open(cost: Floats, price: float, ground: Cells) -> bool:
    """False as soon as a row has an open cell of another price."""
    height, width = cost.shape
    for y in range(height):
        first, others = (y + 1) * (width + 2) + 1, 0
        for x in range(width):
            value = cost[np.uint64(y), np.uint64(x)]
            ground[np.uint64(first + x)] = value == price
            others += (value != price) & (value != np.inf)
        if others:
            return False
    return 0 <= price <= MAX_COST


@inner
def _edges(ground: Cells) -> int:
    count = 0
    for cell in range(len(ground) - 1):
        count += ground[np.uint64(cell)] != ground[np.uint64(cell + 1)]
    return count


@inner
def _can_step(ground: Cells, cell: int, across: int, down: int) -> bool:
    return ground[cell + across] > 0 and ground[cell + down] > 0 and ground[cell + across + down] > 0


@inner
def _clear_turn(ground: Cells, start: int, goal: int, stride: int) -> int:
    """If heading for the goal at every step meets no wall, the cell at which that route stops going diagonally."""
    cell = turn = start
    while cell != goal:
        across, down = _heading(cell, goal, stride)
        if not _can_step(ground, cell, across, down * stride):
            return _NOWHERE
        cell += across + down * stride
        turn = cell if across and down else turn
    return turn


@inner
def _heading(one: int, other: int, stride: int) -> tuple[int, int]:
    across, down = other % stride - one % stride, other // stride - one // stride
    return max(-1, min(across, 1)), max(-1, min(down, 1))


@inner
def _octile(one: int, other: int, stride: int) -> float:
    across, down = abs(other % stride - one % stride), abs(other // stride - one // stride)
    return abs(across - down) + _DIAGONAL * min(across, down)


@inner
def _past_corner(ground: Cells, cell: int, way: int, side: int) -> bool:
    """Whether a wall on that side has just ended, for one who came to the cell along `way`."""
    return (ground[np.uint64(cell + side)] > 0) & (ground[np.uint64(cell + side - way)] == 0)


@inner
def _may_turn(ground: Cells, cell: int, stride: int, across: int, down: int, next_across: int, next_down: int) -> bool:
    """Whether a route that came to the cell by (across, down) might be the shortest if it left by the next."""
    if across * next_across < 0 or down * next_down < 0:
        return False
    if (across == 0) == (down == 0):
        return True
    side = next_down * stride if across else next_across
    return side == 0 or _past_corner(ground, cell, across + down * stride, side)


@inner
def _jump_straight(ground: Cells, cell: int, way: int, side: int, goal: int) -> int:
    while ground[np.uint64(cell + way)]:
        cell += way
        if (cell == goal) | _past_corner(ground, cell, way, side) | _past_corner(ground, cell, way, -side):
            return cell
    return _NOWHERE


@inner
def _jump(ground: Cells, cell: int, across: int, down: int, stride: int, goal: int) -> int:
    """The first cell along a way at which a shortest route might turn or end."""
    if across == 0 or down == 0:
        return _jump_straight(ground, cell, across + down, stride if across else 1, goal)
    while _can_step(ground, cell, across, down):
        cell += across + down
        if cell == goal or _jump_straight(ground, cell, across, down, goal):
            return cell
        if _jump_straight(ground, cell, down, across, goal):
            return cell
    return _NOWHERE


@kernel
def _cells_to(came_from: NDArray[np.int32], goal: int, stride: int) -> Integers:
    """Rows of (x, y), from the start to the goal."""
    count, cell = 1, goal
    while came_from[cell] != cell:
        before = came_from[cell]
        count, cell = count + max(abs(before % stride - cell % stride), abs(before // stride - cell // stride)), before
    cells, cell = np.empty((count, 2), np.int64), goal
    x, y, across, down = goal % stride - 1, goal // stride - 1, 0, 0
    for index in range(count - 1, -1, -1):
        cells[index, 0], cells[index, 1] = x, y
        if (y + 1) * stride + x + 1 == cell:
            (across, down), cell = _heading(cell, came_from[cell], stride), came_from[cell]
        x, y = x + across, y + down
    return cells
