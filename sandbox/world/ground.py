"""A terrain as the grids that moving and planning read."""

from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np
from numpy.typing import NDArray

from sandbox.content.terrain import Terrain
from sandbox.tactics.arrays import Floats
from sandbox.tactics.regions import label_regions
from sandbox.tactics.search import STEP_X, STEP_Y
from sandbox.tactics.sightlines import Clearance, clearance_of

_WALL_SHYNESS = np.array([np.inf, 1.4, 1.1] + [1.0] * 253)
"""By clearance: the factor on a cell's cost that keeps a flock from scraping along walls."""


@dataclass(frozen=True, eq=False)
class Ground:
    """Arrays are [y, x], and never change. It can be the key of a cache."""

    terrain: Terrain
    regions: NDArray[np.int32]
    """A number for each stretch of connected ground, and 0 where blocked."""
    clearance: Clearance
    walls: NDArray[np.uint8]
    """A bit for each blocked neighbour, in the order of `search.STEP_X`."""
    sight_clearance: Clearance
    """The clearance from what blocks sight."""

    @cached_property
    def cost(self) -> Floats:
        """What it costs to walk into each cell where there is no danger."""
        return _WALL_SHYNESS[self.clearance]


@lru_cache(maxsize=4)
def ground_of(terrain: Terrain) -> Ground:
    passable = terrain.passable
    blocked = np.pad(~passable, 1, constant_values=True).astype(np.uint8)
    walls = np.zeros(passable.shape, np.uint8)
    for bit, (x, y) in enumerate(zip(STEP_X, STEP_Y, strict=True)):
        walls |= blocked[1 + y : 1 + y + terrain.height, 1 + x : 1 + x + terrain.width] << bit
    return Ground(terrain, label_regions(passable), clearance_of(passable), walls, clearance_of(~terrain.opaque))
