"""A terrain as the grids that moving, fighting and planning read."""

from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np
from numpy.typing import NDArray

from sandbox.content.scenario import Rules
from sandbox.content.terrain import Terrain
from sandbox.tactics.arrays import Floats
from sandbox.tactics.regions import label_regions
from sandbox.tactics.search import STEP_X, STEP_Y
from sandbox.tactics.sightlines import Clearance, clearance_of

BESIDE_WALLS = np.ones(256)
BESIDE_WALLS[:3] = np.inf, 1.4, 1.1
"""By clearance: the factor on a cell's cost, which keeps routes a little way from walls."""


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
    speed: NDArray[np.float32]
    """This and the next two are as the rules make them count: plain, level and open where terrain effects are off."""
    elevation: NDArray[np.int16]
    cover: NDArray[np.bool_]
    uneven: bool
    """Whether any of those three differs from cell to cell, or from plain ground."""
    top_speed: float
    """The greatest of `speed`."""

    @cached_property
    def cost(self) -> Floats:
        """What a route pays to enter each cell, danger and speed aside."""
        return BESIDE_WALLS[self.clearance]


def ground_of(terrain: Terrain, rules: Rules | None = None) -> Ground:
    """With no rules, terrain effects are off."""
    return _ground(terrain, rules.ground_speed if rules and rules.terrain_effects else None)


@lru_cache(maxsize=4)
def _ground(terrain: Terrain, ground_speed: float | None) -> Ground:
    passable = terrain.passable
    blocked = np.pad(~passable, 1, constant_values=True).astype(np.uint8)
    walls = np.zeros(passable.shape, np.uint8)
    for bit, (x, y) in enumerate(zip(STEP_X, STEP_Y, strict=True)):
        walls |= blocked[1 + y : 1 + y + terrain.height, 1 + x : 1 + x + terrain.width] << bit
    clearance = clearance_of(passable)
    sight_clearance = clearance if np.array_equal(terrain.opaque, ~passable) else clearance_of(~terrain.opaque)

    speed, elevation, cover = (np.broadcast_to(plain, passable.shape) for plain in (np.float32(1), np.int16(0), False))
    uneven = ground_speed is not None and bool(
        (terrain.speed != 1).any() or terrain.elevation.any() or terrain.cover.any()
    )
    if ground_speed is not None and uneven:
        speed = terrain.speed if ground_speed == 1 else 1 + np.float32(ground_speed) * (terrain.speed - 1)
        elevation, cover, speed.flags.writeable = terrain.elevation, terrain.cover, False
    top_speed = float(speed.max()) if uneven else 1.0
    return Ground(
        terrain, label_regions(passable), clearance, walls, sight_clearance, speed, elevation, cover, uneven, top_speed
    )
