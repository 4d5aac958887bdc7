"""The lines of a formation: tough and short-ranged units in front."""

import numpy as np

from sandbox.tactics.arrays import Floats, Integers, Mask
from sandbox.world.figures import Figures
from sandbox.world.rules import MELEE_RANGE

_LONGER, _FRAILER = 1.5, 0.6
"""A type starts a new line if its range is this many cells longer than the line's, or it has this share of its HP."""
_OPEN_END = 99.0


def ranks_of(figures: Figures, kinds: Integers) -> Integers:
    """Each unit's line, from 0 at the front. The unarmed are last. Fliers are over the lines, and count as 0."""
    present = sorted(set(kinds.tolist()))
    lines = np.zeros(len(figures.types), np.int64)
    if len(present) > 1:
        types = figures.types
        reach = np.where(types["damage"] > 0, np.maximum(types["main_range"], MELEE_RANGE), 1e9).tolist()
        hp = (types["hp"] + types["shield"]).tolist()
        walkers = sorted((kind for kind in present if not types["flying"][kind]), key=lambda k: (reach[k], -hp[k]))
        line, first = 0, walkers[0] if walkers else 0
        for kind in walkers:
            if reach[kind] > reach[first] + _LONGER or hp[kind] < _FRAILER * hp[first]:
                line, first = min(line + 1, 100), kind
            lines[kind] = line
    return lines[kinds]


def bands_of(ranks: Integers, flying: Mask) -> tuple[Floats, Floats]:
    """For each unit, the front and the rear of its line's band: 1 is the flock's front, and -1 its rear."""
    counts = np.bincount(ranks[~flying])
    edges = 1 - 2 * np.concatenate([[0], np.cumsum(counts)]) / counts.sum()
    edges[0], edges[-1] = _OPEN_END, -_OPEN_END
    return np.where(flying, _OPEN_END, edges[ranks]), np.where(flying, -_OPEN_END, edges[ranks + 1])
