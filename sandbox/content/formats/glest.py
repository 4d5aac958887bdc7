"""Glest and MegaGlest maps (`.gbm`, `.mgm`): heights, surfaces and objects on tiles of 2x2 cells."""

import struct

import numpy as np
from numpy.typing import NDArray

from sandbox.content.terrain import MAX_LEVEL, Terrain, Tile, check_size
from sandbox.tactics.errors import SandboxError

_HEADER = struct.Struct("<6i128s260xi120x")
_MAX_PLAYERS = 64
_WADING_DEPTH = 1.51
_SURFACES = {3: Tile.ROAD, 4: Tile.SAND}
_TREE_OBJECTS = (1, 2, 6)
_PLANT_OBJECTS = (4, 5)
_LEVEL_HEIGHT = 2.0
"""Stored height to a level. Glest's editor has heights of 0 to 20, and flat ground at 10."""


def parse(data: bytes) -> Terrain:
    if len(data) < _HEADER.size:
        raise SandboxError(f"the file is cut short: {len(data)} bytes, and a Glest header alone has {_HEADER.size}")
    version, players, width, height, factor, water_level, title, cliff_level = _HEADER.unpack_from(data)
    if version not in (1, 2):
        raise SandboxError(f"this is not a Glest map of version 1 or 2 (it says {version})")
    if not 0 <= players <= _MAX_PLAYERS or factor <= 0:
        raise SandboxError(f"the header is damaged: {players} players, height factor {factor}")
    check_size(2 * width, 2 * height)
    area, body = width * height, _HEADER.size + 8 * players
    if len(data) != body + 6 * area:
        raise SandboxError(f"the file is cut short or damaged: it has {len(data)} bytes, not {body + 6 * area}")

    starts = np.frombuffer(data, "<i4", 2 * players, _HEADER.size).reshape(-1, 2)
    heights = np.frombuffer(data, "<f4", area, body).reshape(height, width)
    surfaces, objects = np.frombuffer(data, np.int8, 2 * area, body + 4 * area).reshape(2, height, width)
    if not np.isfinite(heights).all():
        raise SandboxError("the file is damaged: a height is not a number")
    cliff_step = cliff_level - 0.01
    has_cliffs = (
        version == 2 and 0 < cliff_level < 5000 and cliff_step / (factor / 100 if factor > 100 else factor) > 0.1
    )
    smooth, cliffs = _smoothed(heights.astype(float), cliff_step if has_cliffs else np.inf)
    cell_heights = _cell_heights(smooth)
    depth = water_level - cell_heights

    tiles = np.full(depth.shape, Tile.GROUND, np.uint8)
    for surface, tile in _SURFACES.items():
        tiles[_doubled(surfaces == surface)] = tile
    tiles[_doubled(np.isin(objects, _PLANT_OBJECTS))] = Tile.BRUSH
    tiles[depth > 0] = Tile.FORD
    tiles[_doubled(cliffs | ((objects > 0) & ~np.isin(objects, _PLANT_OBJECTS)))] = Tile.WALL
    tiles[_doubled(np.isin(objects, _TREE_OBJECTS))] = Tile.TREES
    tiles[depth > _WADING_DEPTH] = Tile.WATER
    return Terrain(
        tiles,
        title=title.split(b"\0")[0].decode("latin-1").strip(),
        starts=tuple((2 * x, 2 * y) for x, y in starts.tolist() if 0 <= x < width and 0 <= y < height),
    ).with_layers(elevation=_levels(np.maximum(cell_heights, water_level)))


def _levels(heights: NDArray) -> NDArray:
    """Counted from the middle height, so that the small bumps of a plain do not straddle two levels."""
    levels = np.round((heights - np.median(heights)) / _LEVEL_HEIGHT)
    return np.minimum(levels - levels.min(), MAX_LEVEL)


def _doubled(tiles: NDArray) -> NDArray:
    return tiles.repeat(2, axis=0).repeat(2, axis=1)


def _smoothed(heights: NDArray, cliff_step: float) -> tuple[NDArray, NDArray]:
    """Each inner tile's mean with its neighbours on the same side of any cliff, and which tiles are cliffs."""
    smooth, cliffs = heights.copy(), np.zeros(heights.shape, bool)
    rows, columns = heights.shape
    centre = heights[1:-1, 1:-1]
    total, count = np.zeros_like(centre), np.zeros(centre.shape, np.uint8)
    if centre.size:
        for y, x in np.ndindex(3, 3):
            neighbour = heights[y : rows - 2 + y, x : columns - 2 + x]
            level = np.abs(neighbour - centre) < cliff_step
            total += neighbour * level
            count += level
    smooth[1:-1, 1:-1], cliffs[1:-1, 1:-1] = total / count, count < 9
    return smooth, cliffs


def _cell_heights(tiles: NDArray) -> NDArray:
    cells = _doubled(tiles)
    here, right, below, across = tiles[1:-1, 1:-1], tiles[1:-1, 2:], tiles[2:, 1:-1], tiles[2:, 2:]
    cells[2:-2:2, 3:-2:2] = (here + right) / 2
    cells[3:-2:2, 2:-2:2] = (here + below) / 2
    cells[3:-2:2, 3:-2:2] = (here + right + below + across) / 4
    return cells
