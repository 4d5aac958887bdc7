"""Finds room beside a crowd for a small diagram about each of its members."""

import numpy as np
from numpy.typing import NDArray
from pygame import Rect

from sandbox.app.view.units import within
from sandbox.tactics.arrays import Floats, Integers

SPAN = 6
"""Rows and columns of places on each side of the crowd's middle."""
_COLUMNS, _ROWS = np.mgrid[-SPAN : SPAN + 1, -SPAN : SPAN + 1].reshape(2, -1)
_LATTICE = np.column_stack((_COLUMNS + _ROWS % 2 / 2, _ROWS * 3**0.5 / 2))
LOYALTY = 3.0
"""Square pitches off the cost of the place that a member has, so that diagrams seldom swap."""
CLEARANCE, KEPT_CLEARANCE = 0.8, 0.55
"""Pitches from a new place, and from one in use, to the nearest member."""


class Callouts:
    def __init__(self) -> None:
        self._slots: dict[int, int] = {}
        """By unit id: its row of the lattice."""

    def place(self, ids: Integers, points: NDArray[np.floating], pitch: float, room: Rect) -> tuple[Integers, Floats]:
        """The rows of `points` that have a place, and those places: `pitch` apart, and clear of every point."""
        from scipy.optimize import linear_sum_assignment  # It is slow to import, and few games need it.

        places = points.mean(axis=0) + _LATTICE * pitch
        costs = (((points[:, None] - places) / pitch) ** 2).sum(axis=2)
        held = np.array([self._slots.get(unit, -1) for unit in ids.tolist()])[:, None] == np.arange(len(places))
        clear = costs.min(axis=0) >= np.where(held.any(axis=0), KEPT_CLEARANCE, CLEARANCE) ** 2
        free = np.flatnonzero(clear & within(places, room.inflate(-pitch, -pitch)))
        rows, columns = linear_sum_assignment((costs - LOYALTY * held)[:, free])
        self._slots = dict(zip(ids[rows].tolist(), free[columns].tolist(), strict=True))
        return rows, places[free[columns]]
