"""The fog of war: ground in sight is clear, explored ground is dim, and the rest is dark."""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray
from pygame import Rect, Surface

from sandbox.app.session.session import Session
from sandbox.app.view import heat
from sandbox.app.view.camera import Camera
from sandbox.content.terrain import Terrain
from sandbox.tactics.arrays import Floats, Mask
from sandbox.tactics.compiling import kernel
from sandbox.tactics.sightlines import Clearance, clearance_of, line_is_clear
from sandbox.world.records import RESTING

SHADES = np.array([(10, 14, 26, opacity) for opacity in (185, 105, 0)], np.uint8)
"""RGBA of ground that is unexplored, explored, and in sight. The first lets enough through to give orders by."""
TICKS_BETWEEN = 3
FACE_DEPTH = 2.0
"""Cells. Woods and walls are lit this far in, on the side that is looked at."""
_UNSEEN = np.iinfo(np.uint16).max


@kernel
def _light(lit: Mask, clearance: Clearance, watchers: Floats) -> None:
    """Mark the cells that are seen. A watcher is a row of x, y, sight, heading x and y, and its cone's cosine."""
    for index in range(len(watchers)):
        x, y, sight = watchers[index, 0], watchers[index, 1], watchers[index, 2]
        for row in range(max(int(y - sight), 0), min(int(y + sight) + 1, lit.shape[0])):
            for column in range(max(int(x - sight), 0), min(int(x + sight) + 1, lit.shape[1])):
                if lit[row, column]:
                    continue
                across, down = column + 0.5 - x, row + 0.5 - y
                distance = math.sqrt(across * across + down * down)
                ahead = across * watchers[index, 3] + down * watchers[index, 4]
                if distance < 1:
                    lit[row, column] = True
                elif distance <= sight and ahead >= distance * watchers[index, 5]:
                    share = 1.0 if clearance[row, column] else max(1 - FACE_DEPTH / distance, 0.0)
                    lit[row, column] = line_is_clear(clearance, x, y, x + across * share, y + down * share)


def _at(grid: NDArray[Any], points: Floats) -> NDArray[Any]:
    x, y = points.astype(int).clip(0, np.subtract(grid.shape[::-1], 1)).T
    return grid[y, x]


class Fog:
    def __init__(self) -> None:
        self.lit: Mask | None = None
        """[y, x]: the ground in sight. None while everything is on show."""
        self.version = 0
        """Goes up whenever the fog changes."""
        self._terrain: Terrain | None = None
        self._first_seen: dict[int, NDArray[np.uint16]] = {}
        """By team, the second at which each cell was first seen, so that a rewind takes exploring back too."""
        self._made_for: object = None
        self._washed_for: object = None
        self._wash: tuple[Surface, Rect] | None = None

    def update(self, session: Session) -> None:
        world, terrain = session.world, session.terrain
        if self._made_for == (made_for := (world.tick // TICKS_BETWEEN, session.recasts, session.fog)):
            return
        self._made_for, self.lit = made_for, None
        if not (session.fog and world.rules.line_of_sight):
            return
        if self._terrain is not terrain:
            if not self._terrain or self._terrain.tiles.shape != terrain.tiles.shape:
                self._first_seen.clear()
            self._terrain, self._clearance = terrain, clearance_of(~terrain.opaque)
        units = world.units[world.living(session.team)]
        types = world.figures.types[units["kind"]]
        cosines = np.where(units["mode"] == RESTING, types["standing_cosine"], types["moving_cosine"])
        cosines = np.where(cosines > -1, cosines, -2)
        watchers = np.column_stack(
            (units["x"], units["y"], types["sight"], units["heading_x"], units["heading_y"], cosines)
        )
        self.lit = np.zeros(terrain.tiles.shape, bool)
        _light(self.lit, self._clearance, watchers)
        if session.team not in self._first_seen:
            self._first_seen[session.team] = np.full(terrain.tiles.shape, _UNSEEN, np.uint16)
        self._first, self._second = self._first_seen[session.team], min(int(world.seconds), _UNSEEN - 1)
        cells = np.flatnonzero(self.lit)
        self._first.put(cells, np.minimum(self._first.take(cells), self._second))
        self.version += 1

    def shows(self, points: Floats) -> Mask:
        """For rows of (x, y), whether what happens there can be seen."""
        return np.ones(len(points), bool) if self.lit is None else _at(self.lit, points)

    def explored(self, points: Floats) -> Mask:
        return np.ones(len(points), bool) if self.lit is None else _at(self._first, points) <= self._second

    def colours(self, part: tuple[slice, slice]) -> NDArray[np.uint8]:
        """RGBA for a part of the map's grid."""
        assert self.lit is not None
        return SHADES.take((self._first[part] <= self._second).astype(np.uint8) + self.lit[part], axis=0)

    def draw(self, surface: Surface, camera: Camera) -> None:
        if self.lit is None:
            return
        if not self._wash or self._washed_for != (self.version, camera.state):
            window = heat.Window(camera, self.lit.shape)
            self._washed_for = self.version, camera.state
            colours = self.colours(window.slices)
            # Blurring rounds off the corners of the cells.
            opacity = np.pad(colours[..., 3], 1, "edge").astype(np.uint16)
            opacity = opacity[2:] + 2 * opacity[1:-1] + opacity[:-2]
            colours[..., 3] = (opacity[:, 2:] + 2 * opacity[:, 1:-1] + opacity[:, :-2]) // 16
            self._wash = window.wash(colours, self._wash[0] if self._wash else None)
        heat.lay(surface, camera, *self._wash)
