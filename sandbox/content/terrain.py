"""Terrain: a grid of tiles."""

from dataclasses import dataclass
from enum import IntEnum
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

Cell = tuple[int, int]


class Tile(IntEnum):
    """Wall, trees and deep water stop land units. The rest differ from ground only in looks."""

    GROUND = 0
    WALL = 1
    TREES = 2
    WATER = 3
    ROAD = 4
    SAND = 5
    BRIDGE = 6
    FORD = 7


@dataclass(frozen=True, eq=False)
class Terrain:
    tiles: NDArray[np.uint8]
    """A `Tile` for each cell, indexed [y, x]. Never changed in place."""
    title: str = ""
    starts: tuple[Cell, ...] = ()
    """Where the map's author meant players to begin, if the format says."""

    @property
    def width(self) -> int:
        return int(self.tiles.shape[1])

    @property
    def height(self) -> int:
        return int(self.tiles.shape[0])

    @cached_property
    def passable(self) -> NDArray[np.bool_]:
        """Where land units may stand, [y, x]."""
        return (self.tiles == Tile.GROUND) | (self.tiles > Tile.WATER)

    @cached_property
    def opaque(self) -> NDArray[np.bool_]:
        """What blocks sight under the `line_of_sight` rule, [y, x]."""
        return (self.tiles == Tile.WALL) | (self.tiles == Tile.TREES)
