"""What a stroke paints: a tile, a height, a speed, or cover. The right button paints plain, level ground."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from sandbox.content.placement import Mask
from sandbox.content.terrain import Terrain, Tile, dressed

LAYERS = {"tiles": "Tile", "elevation": "Height", "speed": "Speed", "cover": "Cover"}
"""A terrain's grids, and their names in the window."""
PLAIN = {"tiles": Tile.GROUND, "elevation": 0, "speed": 1.0, "cover": False}


@dataclass(frozen=True)
class Ink:
    layer: str
    value: Any
    """For every cell, or a grid with one for each."""

    @property
    def needs_terrain_effects(self) -> bool:
        return self.layer != "tiles" or self.value in (Tile.MARSH, Tile.BRUSH)

    def grid(self, terrain: Terrain) -> NDArray[Any]:
        return getattr(terrain, self.layer)

    def on(self, terrain: Terrain, cells: Mask) -> Terrain:
        """The same terrain if nothing changes. Otherwise one that is no longer its file's, nor has that file's art."""
        if self.layer in ("speed", "cover"):
            cells = cells & terrain.passable
        grid = self.grid(terrain)
        cells = cells & (grid != grid.dtype.type(self.value))
        if not cells.any():
            return terrain
        if self.layer == "tiles":
            return terrain.painted(cells, self.value)
        layers = {"speed": terrain.speed, "cover": terrain.cover, self.layer: np.where(cells, self.value, grid)}
        if self.layer == "elevation":
            return terrain.painted(np.zeros_like(cells), Tile.GROUND).with_layers(**layers)
        # The cells take the tile that looks like their new speed and cover, unless they are a way over water.
        land = cells & ~np.isin(terrain.tiles, (Tile.BRIDGE, Tile.FORD))
        return dressed(terrain.painted(land, Tile.GROUND).with_layers(**layers))
