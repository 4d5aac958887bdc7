"""Fields: a route together with a way on from every cell near it, packed into one array that kernels can read.

A field is a header, the route's points from the goal back to the start, and a box of cells. Each cell holds its next
step, whether it is more exposed than the route beside it, and a mark. With a route, the mark is the number of the
route point that the steps lead to; without one, it is the cost that remains, in tenths.
"""

import numpy as np
from numpy.typing import NDArray

from sandbox.tactics.arrays import Floats, Integers
from sandbox.tactics.compiling import inner, kernel
from sandbox.tactics.influence import Map
from sandbox.tactics.search import ARRIVED, STEP_X, STEP_Y, Search, search

Packed = NDArray[np.int32]

SIZE, _LEFT, _TOP, _WIDTH, _HEIGHT, POINTS, _HEADER = range(7)
OFF_FIELD = -1
STEP_BITS, EXPOSED, MARK_SHIFT = 15, 16, 5
MARKS_PER_COST = 10
_PARTS_PER_CELL = 256
_EXPOSED_DANGER = 0.7


def field_to_goal(found: Search, left: int = 0, top: int = 0, limit: float = np.inf) -> Packed:
    """Every cell's own cheapest way, from a search whose corner was at (left, top), as far as a cost of `limit`."""
    inside = (found.remaining >= 0) & (found.remaining < limit)
    box = _bounding_box(inside)
    marks = np.where(inside[box], np.minimum(found.remaining[box] * MARKS_PER_COST, 1 << 25), 0).astype(np.int32)
    cells = np.where(inside[box], marks << MARK_SHIFT | found.step[box], OFF_FIELD)
    return _pack(left + box[1].start, top + box[0].start, np.empty((0, 2)), cells)


def field_along(
    points: Floats, cost: Floats, exponent: Map, members: Integers, band: float, origin: Integers
) -> tuple[Packed, int]:
    """The field that gathers `members` and all within `band` cells onto a route. Also gives the search's effort.

    `origin` is the cell at which the grids begin.
    """
    seeds, members = points[::-1].astype(np.int64) - origin, members - origin
    both = np.concatenate([seeds, members])
    near = np.maximum(both.min(axis=0) - int(band), 0), both.max(axis=0) + int(band) + 1
    # The box round the route nearly always holds a way for every member; the whole map always does.
    for corner, end in (near, (np.zeros(2, np.int64), cost.shape[::-1])):
        box = slice(corner[1], end[1]), slice(corner[0], end[0])
        slack = band * float(np.median(cost[seeds[:, 1], seeds[:, 0]]))
        found = search(cost[box], seeds - corner, members - corner, slack, directed=False)
        if (found.remaining[members[:, 1] - corner[1], members[:, 0] - corner[0]] < np.inf).all():
            break
    cells = np.full(found.step.shape, OFF_FIELD, np.int32)
    _mark_by_route(found.remaining, found.step, np.ascontiguousarray(exponent[box]), seeds - corner, cells)
    return _pack(int(corner[0] + origin[0]), int(corner[1] + origin[1]), points[::-1], cells), found.effort


def route_of(store: Packed, field: int) -> Floats:
    """A field's route, from its start to its goal."""
    first = field + _HEADER
    return store[first : first + 2 * store[field + POINTS]].reshape(-1, 2)[::-1] / _PARTS_PER_CELL


def way_from(store: Packed, field: int, x: float, y: float) -> Floats:
    """The centres of the cells that a field's steps lead through from a point. There are none from off the field."""
    left, top, width, height, points = store[field + _LEFT : field + _HEADER].tolist()
    cells = store[field + _HEADER + 2 * points :][: width * height].reshape(height, width)
    column, row, way = int(x) - left, int(y) - top, []
    while 0 <= column < width and 0 <= row < height and (cell := cells.item(row, column)) != OFF_FIELD:
        way.append((left + column + 0.5, top + row + 0.5))
        if (step := cell & STEP_BITS) >= ARRIVED:
            break
        column, row = column + STEP_X[step], row + STEP_Y[step]
    return np.array(way).reshape(-1, 2)


def _bounding_box(inside: NDArray[np.bool_]) -> tuple[slice, slice]:
    rows, columns = np.flatnonzero(inside.any(axis=1)), np.flatnonzero(inside.any(axis=0))
    return slice(rows[0], rows[-1] + 1), slice(columns[0], columns[-1] + 1)


def _pack(left: int, top: int, points: Floats, cells: Packed) -> Packed:
    header = [_HEADER + points.size + cells.size, left, top, cells.shape[1], cells.shape[0], len(points)]
    return np.concatenate([header, (points * _PARTS_PER_CELL).ravel(), cells.ravel()], dtype=np.int32, casting="unsafe")


@kernel
def _mark_by_route(remaining: Floats, step: NDArray[np.uint8], exponent: Map, seeds: Integers, cells: Packed) -> None:
    for index in range(len(seeds) - 1, -1, -1):
        cells[seeds[index, 1], seeds[index, 0]] = index << MARK_SHIFT | ARRIVED
    for row in range(cells.shape[0]):
        for column in range(cells.shape[1]):
            if not 0 <= remaining[row, column] < np.inf:
                continue
            x, y = column, row
            while cells[y, x] == OFF_FIELD:
                x, y = x + STEP_X[step[y, x]], y + STEP_Y[step[y, x]]
            mark = cells[y, x] >> MARK_SHIFT
            tolerated = max(exponent[seeds[mark, 1], seeds[mark, 0]], _EXPOSED_DANGER)
            x, y = column, row
            while cells[y, x] == OFF_FIELD:
                cells[y, x] = mark << MARK_SHIFT | (EXPOSED if exponent[y, x] > tolerated else 0) | step[y, x]
                x, y = x + STEP_X[step[y, x]], y + STEP_Y[step[y, x]]


@inner
def field_at(store: Packed, field: int, x: float, y: float) -> int:
    """The packed cell under a point, or `OFF_FIELD`. `field` is where the field starts in `store`, or negative."""
    if field < 0 or x < 0 or y < 0:
        return OFF_FIELD
    column, row = int(x) - store[field + _LEFT], int(y) - store[field + _TOP]
    if not (0 <= column < store[field + _WIDTH] and 0 <= row < store[field + _HEIGHT]):
        return OFF_FIELD
    return store[field + _HEADER + 2 * store[field + POINTS] + row * store[field + _WIDTH] + column]


@inner
def route_point(store: Packed, field: int, number: int) -> tuple[float, float]:
    """Point 0 is the goal. A number past either end gives that end."""
    at = field + _HEADER + 2 * min(max(number, 0), store[field + POINTS] - 1)
    return store[at] / _PARTS_PER_CELL, store[at + 1] / _PARTS_PER_CELL
