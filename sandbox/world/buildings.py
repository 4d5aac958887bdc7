"""The cells that buildings block."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from sandbox.tactics.arrays import Floats, Integers, Records
from sandbox.tactics.portable import length
from sandbox.tactics.sightlines import Clearance
from sandbox.world.ground import Ground

_MAX_CLEARANCE = 16
"""With buildings, clearance is counted only so far, so that a change to one is felt only near it."""
_ALONE, _BY_A_WALL, _BETWEEN_TWO = 0.1, 0.25, 0.45
"""A cell is blocked if its centre is nearer than this to a building's edge, since no unit could then pass."""


@dataclass(frozen=True, eq=False)
class Buildings:
    ground: Ground
    cells: Integers
    """Rows of (x, y)."""
    owners: Integers
    """The building that blocks each."""

    @cached_property
    def clearance(self) -> Clearance:
        """[y, x]: from walls and buildings."""
        if not len(self.cells):
            return self.ground.clearance
        clearance = np.minimum(self.ground.clearance, _MAX_CLEARANCE)
        offsets = np.abs(np.arange(-_MAX_CLEARANCE, _MAX_CLEARANCE + 1))
        stamp = np.maximum(offsets, offsets[:, None]).astype(np.uint8)
        for x, y in self.cells.tolist():
            left, top = max(x - _MAX_CLEARANCE, 0), max(y - _MAX_CLEARANCE, 0)
            near = clearance[top : y + _MAX_CLEARANCE + 1, left : x + _MAX_CLEARANCE + 1]
            part = stamp[top - y + _MAX_CLEARANCE :, left - x + _MAX_CLEARANCE :]
            np.minimum(near, part[: len(near), : near.shape[1]], out=near)
        return clearance


def cells_within(x: Integers, y: Integers, radii: Floats, shape: tuple[int, ...]) -> tuple[Integers, Integers, Floats]:
    """The cells whose centres are within a radius of each cell, whose each is, and how far inside it lies."""
    reach = int(radii.max(initial=0))
    across, down = (np.mgrid[-reach : reach + 1, -reach : reach + 1]).reshape(2, -1)
    depth = radii[:, None] - length(across, down)
    columns, rows = x[:, None] + across, y[:, None] + down
    inside = (depth >= 0) & (columns >= 0) & (columns < shape[1]) & (rows >= 0) & (rows < shape[0])
    return np.column_stack([columns[inside], rows[inside]]), np.nonzero(inside)[0], depth[inside]


def buildings_of(ground: Ground, units: Records) -> Buildings:
    ids = np.flatnonzero(units["alive"] & ~units["mobile"] & ~units["flying"])
    if not len(ids):
        return Buildings(ground, np.zeros((0, 2), np.int64), ids)
    x, y, width = units["x"][ids].astype(np.int64), units["y"][ids].astype(np.int64), ground.terrain.width
    cells, whose, depth = cells_within(x, y, units["radius"][ids] + _BETWEEN_TWO + 1e-4, ground.regions.shape)
    _, which, counts = np.unique(cells[:, 1] * width + cells[:, 0], return_inverse=True, return_counts=True)
    margin = np.where(ground.clearance[cells[:, 1], cells[:, 0]] == 1, _BY_A_WALL, _ALONE)
    blocked = (counts[which] > 1) | (depth >= _BETWEEN_TWO - margin)
    owners = dict(zip(map(tuple, cells[blocked].tolist()), ids[whose[blocked]].tolist(), strict=True))
    _close_diagonals(owners, ground)
    return Buildings(ground, np.array(list(owners), np.int64), np.array(list(owners.values()), np.int64))


def _close_diagonals(owners: dict[tuple[int, int], int], ground: Ground) -> None:
    """A building's cells are dear to a search, not shut, so it would slip between two that touch at a corner."""
    closed, passable = {}, ground.terrain.passable
    for (x, y), owner in owners.items():
        for other_x, other_y in ((x - 1, y - 1), (x + 1, y - 1), (x - 1, y + 1), (x + 1, y + 1)):
            if ground.terrain.contains((other_x, other_y)):
                first, second = (x, other_y), (other_x, y)
                shut = (other_x, other_y) in owners or not passable[other_y, other_x]
                if shut and all(cell not in owners and passable[cell[1], cell[0]] for cell in (first, second)):
                    closed[first] = closed[second] = owner
    owners |= closed
