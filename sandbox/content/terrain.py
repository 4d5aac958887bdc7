"""Terrain: a grid of tiles."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from enum import IntEnum
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from sandbox.tactics.errors import SandboxError

if TYPE_CHECKING:
    from PIL.Image import Image

Cell = tuple[int, int]

MAX_SIDE = 4096
"""Cells along either side of a map."""


def check_size(width: int, height: int) -> None:
    """Every reader calls this before it allocates a grid."""
    if not (1 <= width <= MAX_SIDE and 1 <= height <= MAX_SIDE):
        raise SandboxError(f"the map is {width}x{height} cells; each side must be from 1 to the limit of {MAX_SIDE}")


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


@dataclass(frozen=True)
class Marker:
    """An object that the map's author placed. One named after a unit type becomes such a unit."""

    names: tuple[str, ...]
    """Those that it has of its name, its class and its tile's class."""
    at: Cell
    properties: Mapping[str, str]

    @property
    def name(self) -> str:
        return self.names[0]


@dataclass(frozen=True, eq=False)
class Terrain:
    tiles: NDArray[np.uint8]
    """A `Tile` for each cell, indexed [y, x]. Never changed in place."""
    title: str = ""
    starts: tuple[Cell, ...] = ()
    """Where the map's author meant players to begin, if the format says."""
    source: Path | None = None
    """The map file that this was read from."""
    markers: tuple[Marker, ...] = ()
    blocked_rule: str = ""
    """For a Tiled map, the rule that decided which cells are walls."""
    blocked_choices: tuple[str, ...] = ()
    """For a Tiled map, rules that would work on it."""
    art: Callable[[], "Image | None"] | None = None
    """Composes the map's own picture, a whole number of pixels to a cell each way, or gives None if it cannot."""

    @property
    def width(self) -> int:
        return int(self.tiles.shape[1])

    @property
    def height(self) -> int:
        return int(self.tiles.shape[0])

    @property
    def name(self) -> str:
        """What to call the map."""
        return self.title or (self.source.stem if self.source else "")

    def contains(self, cell: Cell) -> bool:
        return 0 <= cell[0] < self.width and 0 <= cell[1] < self.height

    @cached_property
    def passable(self) -> NDArray[np.bool_]:
        """Where land units may stand, [y, x]."""
        return (self.tiles == Tile.GROUND) | (self.tiles > Tile.WATER)

    @cached_property
    def opaque(self) -> NDArray[np.bool_]:
        """What blocks sight under the `line_of_sight` rule, [y, x]."""
        return (self.tiles == Tile.WALL) | (self.tiles == Tile.TREES)
