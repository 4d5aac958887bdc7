"""Terrain: a grid of tiles, with the speed, height and cover of each cell."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from enum import IntEnum
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

from sandbox.tactics import arguments as check
from sandbox.tactics.errors import SandboxError

if TYPE_CHECKING:
    from PIL.Image import Image

Cell = tuple[int, int]
Grid = TypeVar("Grid", bound=NDArray[Any])

MAX_SIDE = 4096
"""Cells along either side of a map."""
MIN_SPEED, MAX_SPEED = 0.01, 10.0
"""Shares of a unit's full speed that ground may allow."""
MAX_LEVEL = 1000
"""Levels of elevation, above or below 0."""


def check_size(width: int, height: int) -> None:
    """Every reader calls this before it allocates a grid."""
    if not (1 <= width <= MAX_SIDE and 1 <= height <= MAX_SIDE):
        raise SandboxError(f"the map is {width}x{height} cells; each side must be from 1 to the limit of {MAX_SIDE}")


class Tile(IntEnum):
    """Wall, trees and deep water stop land units. The rest differ in speed, and brush is cover."""

    GROUND = 0
    WALL = 1
    TREES = 2
    WATER = 3
    ROAD = 4
    SAND = 5
    BRIDGE = 6
    FORD = 7
    MARSH = 8
    BRUSH = 9


TILE_SPEEDS = {Tile.ROAD: 1.3, Tile.BRIDGE: 1.3, Tile.SAND: 0.75, Tile.FORD: 0.6, Tile.MARSH: 0.4}
"""Shares of a unit's full speed. Any other tile has 1."""
_SPEED_BY_TILE = np.array([TILE_SPEEDS.get(tile, 1.0) for tile in Tile], np.float32)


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
    """A map. Read `passable`, `speed`, `elevation` and `cover`, which are indexed [y, x] and cannot be written to."""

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
    own_speed: NDArray[np.float32] | None = None
    """The speeds that the map gives, if they are not those of its tiles. Set these three with `with_layers`."""
    own_elevation: NDArray[np.int16] | None = None
    own_cover: NDArray[np.bool_] | None = None
    notices: tuple[str, ...] = ()
    """What the user should be told about how the file was read."""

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
        return _read_only((self.tiles == Tile.GROUND) | (self.tiles > Tile.WATER))

    @cached_property
    def speed(self) -> NDArray[np.float32]:
        """The share of its full speed that a land unit makes on each cell. It is above 0 on blocked cells too."""
        return _read_only(_SPEED_BY_TILE[self.tiles] if self.own_speed is None else self.own_speed)

    @cached_property
    def elevation(self) -> NDArray[np.int16]:
        """The height of each cell, in whole levels."""
        return _read_only(np.zeros(self.tiles.shape, np.int16) if self.own_elevation is None else self.own_elevation)

    @cached_property
    def cover(self) -> NDArray[np.bool_]:
        """Where a land unit takes less from ranged hits."""
        return _read_only(self.tiles == Tile.BRUSH if self.own_cover is None else self.own_cover)

    @cached_property
    def opaque(self) -> NDArray[np.bool_]:
        """What blocks sight under the `line_of_sight` rule, [y, x]."""
        return (self.tiles == Tile.WALL) | (self.tiles == Tile.TREES)

    def with_layers(
        self, speed: ArrayLike | None = None, elevation: ArrayLike | None = None, cover: ArrayLike | None = None
    ) -> "Terrain":
        """A copy with these layers, checked, in place of its own. One that only repeats the tiles is not stored."""
        layers: dict[str, Any] = {}
        if speed is not None:
            shares = check.grid("speed", speed, self.tiles.shape)
            shares = np.where(self.passable | ((shares >= MIN_SPEED) & (shares <= MAX_SPEED)), shares, 1)
            shares = shares.clip(-1e9, 1e9).astype(np.float32)
            wanted = f"a share of full speed from {MIN_SPEED:g} to {MAX_SPEED:g}, or the cell should be blocked"
            _check_cells("speed", shares, (shares >= MIN_SPEED) & (shares <= MAX_SPEED), wanted)
            layers["own_speed"] = None if np.array_equal(shares, _SPEED_BY_TILE[self.tiles]) else shares
        if elevation is not None:
            levels = check.grid("elevation", elevation, self.tiles.shape).astype(float)
            whole = (levels == np.round(levels)) & (np.abs(levels) <= MAX_LEVEL)
            _check_cells("elevation", levels, whole, f"a whole level from {-MAX_LEVEL} to {MAX_LEVEL}")
            layers["own_elevation"] = levels.astype(np.int16, order="C") if levels.any() else None
        if cover is not None:
            covered = check.mask("cover", cover, self.tiles.shape)
            layers["own_cover"] = None if np.array_equal(covered, self.tiles == Tile.BRUSH) else covered
        return replace(self, **layers)

    def painted(self, cells: NDArray[np.bool_], tile: Tile) -> "Terrain":
        """A map with this tile, and its speed and cover, on these cells. It no longer has a file or art of its own."""
        tiles = np.where(cells, np.uint8(tile), self.tiles)
        return Terrain(tiles, self.title, self.starts, own_elevation=self.own_elevation).with_layers(
            speed=None if self.own_speed is None else np.where(cells, _SPEED_BY_TILE[tile], self.own_speed),
            cover=None if self.own_cover is None else np.where(cells, tile == Tile.BRUSH, self.own_cover),
        )

    def transformed(self, change: Callable[[NDArray[Any]], NDArray[Any]]) -> "Terrain":
        """The ground alone, with every grid cut, flipped or turned in the same way, such as by `np.fliplr`."""
        own = (self.own_speed, self.own_elevation, self.own_cover)
        return Terrain(change(self.tiles).copy()).with_layers(*(grid if grid is None else change(grid) for grid in own))


def make_map(
    passable: ArrayLike,
    speed: ArrayLike | None = None,
    elevation: ArrayLike | None = None,
    cover: ArrayLike | None = None,
) -> Terrain:
    """A map from arrays of one shape, indexed [y, x]. They are copied.

    `passable` is true where land units may stand, `speed` is the share of their full speed that they make there,
    `elevation` is in whole levels, and `cover` is true where they take less from ranged hits.

    >>> ground = make_map([[True, True, False]], speed=[[1, 0.5, 1]], elevation=[[0, 2, 0]])
    >>> ground.speed.tolist(), ground.elevation.tolist(), ground.cover.tolist()
    ([[1.0, 0.5, 1.0]], [[0, 2, 0]], [[False, False, False]])
    """
    is_open = check.mask("passable", passable)
    check_size(*is_open.shape[::-1])
    tiles = np.where(is_open, np.uint8(Tile.GROUND), np.uint8(Tile.WALL))
    return dressed(Terrain(tiles).with_layers(speed, elevation, cover))


def dressed(terrain: Terrain) -> Terrain:
    """The same ground, with its plain cells given the tiles that look most like their speed and cover."""
    speed, tiles = terrain.speed, terrain.tiles.copy()
    plain = tiles == Tile.GROUND
    tiles[plain & (speed > 1)] = Tile.ROAD
    tiles[plain & (speed < 1)] = Tile.SAND
    tiles[plain & (speed <= TILE_SPEEDS[Tile.FORD])] = Tile.MARSH
    tiles[plain & terrain.cover] = Tile.BRUSH
    return replace(terrain, tiles=tiles).with_layers(speed, None, terrain.cover)


def _read_only(grid: Grid) -> Grid:
    shared = np.ascontiguousarray(grid).view()
    shared.flags.writeable = False
    return shared  # type: ignore[return-value]


def _check_cells(name: str, grid: NDArray[Any], good: NDArray[np.bool_], wanted: str) -> None:
    if not good.all():
        y, x = np.unravel_index(good.argmin(), good.shape)
        raise SandboxError(f"{name} is {grid[y, x]:g} at [{x}, {y}]; it should be {wanted}")
