"""Chokepoints: gaps that open out on both sides, and that are a long walk to go round.

Think of each cell's distance from the nearest wall as a height. Open ground is then a hill, and a gap is a saddle.

>>> import numpy as np
>>> passable = np.ones((15, 31), bool)
>>> passable[:6, 15] = passable[9:, 15] = False
>>> chokepoints(passable)
[Chokepoint(at=(15, 7), width=3.0, ends=((15, 5), (15, 9)))]
"""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from sandbox.tactics import arguments as check
from sandbox.tactics.arrays import Floats, Integers, Mask
from sandbox.tactics.compiling import inner, kernel
from sandbox.tactics.regions import Cell, nearest_in_region
from sandbox.tactics.search import as_costs, search

_MAX_ROCK = 3
"""Cells across. A lone obstacle no larger, such as a tree, narrows nothing."""
_OPENING_RATIO, _OPENING_CELLS = 1.5, 1.5
"""On both sides, the ground must get this many times as far from any wall, and this many cells further."""
_DETOUR_WIDTHS, _DETOUR_CELLS = 3, 32
"""The walk round a gap must be this many times its width, and this many cells, or half the side of a small map."""


@dataclass(frozen=True)
class Chokepoint:
    at: Cell
    """The open cell (x, y) in the middle of the gap."""
    width: float
    """Cells from wall to wall."""
    ends: tuple[Cell, Cell]
    """The wall's cell on either hand. Where the map's edge is the wall, it lies just off the map."""


def chokepoints(passable: ArrayLike) -> list[Chokepoint]:
    """The gates, ramps, bridges and passes of a map, the narrowest first. `passable` is true or false, [y, x]."""
    from scipy import ndimage

    given = check.mask("passable", passable)
    ground = _without_rocks(np.pad(given, 1))
    clearance = ndimage.distance_transform_edt(ground)
    # Along a passage of even width every cell ties. The blurred clearance is least in its middle, and settles it.
    order = np.lexsort((ndimage.gaussian_filter(clearance, 6).ravel(), clearance.ravel()))[::-1]
    room = _room_beside(clearance.ravel(), np.ascontiguousarray(order[: ground.sum()]), ground.shape[1])
    opens_out = room.reshape(ground.shape) >= np.maximum(_OPENING_RATIO * clearance, clearance + _OPENING_CELLS)
    least_detour, found = min(_DETOUR_CELLS, sum(given.shape) / 4), []
    for y, x in np.argwhere(opens_out).tolist():
        one, other = _walls_beside(ground, x, y, clearance[y, x])
        width = math.sqrt(sum(max(abs(a - b) - 1, 0) ** 2 for a, b in zip(one, other, strict=True)))
        if not _can_walk_round(ground, one, other, max(_DETOUR_WIDTHS * width, least_detour)):
            one, other = (one[0] - 1, one[1] - 1), (other[0] - 1, other[1] - 1)
            middle = (max((one[0] + other[0]) // 2, 0), max((one[1] + other[1]) // 2, 0))
            found.append(Chokepoint(nearest_in_region(given, True, middle), max(width, 1.0), (one, other)))
    return sorted(set(found), key=lambda gap: (gap.width, gap.at, gap.ends))


def _without_rocks(ground: Mask) -> Mask:
    from scipy import ndimage

    obstacles = ndimage.label(~ground, np.ones((3, 3)))[0]
    small = [max(obstacles[box].shape) <= _MAX_ROCK for box in ndimage.find_objects(obstacles)]
    small[0] = False  # The first is the border.
    return np.array([True, *small])[obstacles]


@inner
def _root(parents: Integers, cell: int) -> int:
    while parents[cell] != cell:
        parents[cell] = parents[parents[cell]]
        cell = parents[cell]
    return cell


@kernel
def _room_beside(clearance: Floats, order: Integers, stride: int) -> Floats:
    """For each saddle, the top of the lower of the two hills that it joins; elsewhere 0.

    Cells are added from the highest down, and joined into hills, each of which is known by its highest cell.
    """
    parents, room = np.full(len(clearance), -1, np.int64), np.zeros(len(clearance))
    sides = (1, stride, -1, -stride)
    for cell in order:
        parents[cell] = cell
        highest = second = 0.0
        for turn in range(4):
            side, before = sides[turn], sides[turn - 1]
            # Neighbours that already touch round the corner are one slope, and count once.
            if parents[cell + side] >= 0 and (parents[cell + before] < 0 or parents[cell + before + side] < 0):
                top = clearance[_root(parents, cell + side)]
                highest, second = max(highest, top), max(second, min(highest, top))
        room[cell] = second
        for side in sides:
            if parents[cell + side] >= 0:
                own, other = _root(parents, cell), _root(parents, cell + side)
                parents[own] = parents[other] = own if clearance[own] > clearance[other] else other
    return room


def _walls_beside(ground: Mask, x: int, y: int, clearance: float) -> tuple[Cell, Cell]:
    """The wall nearest to a saddle, and the wall across the gap from that one."""
    reach = int(clearance) + 3
    left, top = max(x - reach, 0), max(y - reach, 0)
    walls = np.argwhere(~ground[top : y + reach + 1, left : x + reach + 1])[:, ::-1] + (left - x, top - y)
    squares = (walls**2).sum(axis=1)
    nearest = walls[squares.argmin()]
    facing = walls @ nearest
    across = np.flatnonzero(facing < 0) if facing.min() < 0 else np.array([facing.argmin()])
    opposite = walls[across[squares[across].argmin()]]
    one, other = sorted((int(wall[0]) + x, int(wall[1]) + y) for wall in (nearest, opposite))
    return one, other


def _can_walk_round(ground: Mask, one: Cell, other: Cell, limit: float) -> bool:
    """With a fence between two walls, whether its two sides are still within a walk of `limit` cells."""
    from scipy import ndimage

    margin = int(limit / 2) + 2
    corner = np.maximum(np.minimum(one, other) - margin, 0)
    right, bottom = np.maximum(one, other) + margin + 1
    near = ground[corner[1] : bottom, corner[0] : right]
    first, span = one - corner, np.subtract(other, one)
    posts = np.rint(np.linspace(first, first + span, np.abs(span).max() + 1)).astype(np.int64)
    fence = np.zeros_like(near)
    fence[posts[:, 1], posts[:, 0]] = True
    beside = np.argwhere(ndimage.binary_dilation(fence & near) & near & ~fence)[:, ::-1]
    on_left = (beside - first) @ (span[1], -span[0]) > 0
    if on_left.all() or not on_left.any():
        return True
    found = search(as_costs(near & ~fence), beside[on_left], beside[on_left][:1], slack=limit, directed=False)
    return bool((found.remaining[beside[~on_left, 1], beside[~on_left, 0]] < limit).any())
