"""Chokepoints: gaps that open out on both sides, and that are a long walk to go round.

Think of each cell's distance from the nearest wall as a height. Open ground is then a hill, and a gap is a saddle.

>>> import numpy as np
>>> passable = np.ones((15, 31), bool)
>>> passable[:6, 15] = passable[9:, 15] = False
>>> chokepoints(passable)
[Chokepoint(at=(15, 7), width=3.0, ends=((15, 5), (15, 9)))]
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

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
_MAX_BEND = 1.1
"""Gaps are in a row if the line from wall to wall along them is at most this many times the straight one."""


@dataclass(frozen=True)
class Chokepoint:
    at: Cell
    """The open cell (x, y) in the middle of the gap."""
    width: float
    """Cells from wall to wall."""
    ends: tuple[Cell, Cell]
    """The wall's cell on either hand. Where the map's edge is the wall, it lies just off the map."""


class _Gap(NamedTuple):
    """A saddle. Its walls' cells are on the grid with a border."""

    one: Cell
    other: Cell
    width: float
    room: float
    """The greatest distance from any wall, on the more cramped of its two sides."""


def chokepoints(passable: ArrayLike) -> list[Chokepoint]:
    """The gates, ramps, bridges and passes of a map, the narrowest first. `passable` is true or false, [y, x]."""
    from scipy import ndimage

    given = check.mask("passable", passable)
    ground = _without_rocks(np.pad(given, 1))
    clearance = ndimage.distance_transform_edt(ground)
    # Along a passage of even width every cell ties. The blurred clearance is least in its middle, and settles it.
    order = np.lexsort((ndimage.gaussian_filter(clearance, 6).ravel(), clearance.ravel()))[::-1]
    room = _room_beside(clearance.ravel(), np.ascontiguousarray(order[: ground.sum()]), ground.shape[1])
    room = room.reshape(ground.shape)
    least_detour, lone, bypassed = min(_DETOUR_CELLS, sum(given.shape) / 4), list[_Gap](), list[_Gap]()
    for y, x in np.argwhere(_opens_out(room, clearance)).tolist():
        one, other = _walls_beside(ground, x, y, clearance[y, x])
        width = math.sqrt(sum(max(abs(a - b) - 1, 0) ** 2 for a, b in zip(one, other, strict=True)))
        near_way = _can_walk_round(ground, one, other, max(_DETOUR_WIDTHS * width, least_detour))
        (bypassed if near_way else lone).append(_Gap(one, other, width, room[y, x]))
    found = set()
    for gap in (*lone, *_side_by_side(ground, bypassed, least_detour)):
        one, other = (gap.one[0] - 1, gap.one[1] - 1), (gap.other[0] - 1, gap.other[1] - 1)
        middle = (max((one[0] + other[0]) // 2, 0), max((one[1] + other[1]) // 2, 0))
        found.add(Chokepoint(nearest_in_region(given, True, middle), max(gap.width, 1.0), (one, other)))
    return sorted(found, key=lambda gap: (gap.width, gap.at, gap.ends))


def _opens_out(room: Floats | float, clearance: Floats | float) -> Mask:
    return room >= np.maximum(_OPENING_RATIO * clearance, clearance + _OPENING_CELLS)


def _side_by_side(ground: Mask, gaps: list[_Gap], least_detour: float) -> Iterator[_Gap]:
    """Those that stand in a row, as gates do with pillars between, where the row as a whole is a chokepoint."""
    from scipy.spatial import KDTree

    walls = np.array([(gap.one, gap.other) for gap in gaps]).reshape(-1, 2, 2)
    middles, (widths, rooms) = walls.mean(axis=1), np.array([(gap.width, gap.room) for gap in gaps]).reshape(-1, 2).T
    tree = KDTree(middles)
    pairs = tree.query_pairs(_DETOUR_CELLS / 2, output_type="ndarray")  # Further ones are no way round each other.
    pairs = pairs[_opens_out(rooms[pairs].min(axis=1), widths[pairs].mean(axis=1))]
    # The four walls of each pair, in order along the line through its two middles.
    four, along = walls[pairs].reshape(-1, 4, 2), np.diff(middles[pairs], axis=1)
    four = np.take_along_axis(four, (four * along).sum(axis=2).argsort(axis=1, kind="stable")[..., None], axis=1)
    spans = np.linalg.norm(four[:, 3] - four[:, 0], axis=1)
    in_row = np.linalg.norm(np.diff(four, axis=1), axis=2).sum(axis=1) < _MAX_BEND * spans
    for pair, (one, _, _, other), span in zip(pairs[in_row], four[in_row], spans[in_row], strict=True):
        posts = _posts(one, other)
        width = ground[posts[:, 1], posts[:, 0]].sum() * span / (len(posts) - 1)
        limit = max(_DETOUR_WIDTHS * width, least_detour)
        if _opens_out(rooms[pair].min(), width / 2) and not _can_walk_round(ground, one, other, limit):
            near = np.array(tree.query_ball_point((one + other) / 2, span / 2), np.int64)
            between = np.hypot(*(middles[near] - one).T) + np.hypot(*(middles[near] - other).T) < span + 0.25
            yield from (gaps[index] for index in (*pair, *near[between]))


def _posts(one: Cell, other: Cell) -> Integers:
    """The cells of a straight fence, as rows of (x, y)."""
    return np.rint(np.linspace(one, other, np.abs(np.subtract(other, one)).max() + 1)).astype(np.int64)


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
    posts = _posts(one, other) - corner
    fence = np.zeros_like(near)
    fence[posts[:, 1], posts[:, 0]] = True
    beside = np.argwhere(ndimage.binary_dilation(fence & near) & near & ~fence)[:, ::-1]
    on_left = (beside - first) @ (span[1], -span[0]) > 0
    if on_left.all() or not on_left.any():
        return True
    found = search(as_costs(near & ~fence), beside[on_left], beside[on_left][:1], slack=limit, directed=False)
    return bool((found.remaining[beside[~on_left, 1], beside[~on_left, 0]] < limit).any())
