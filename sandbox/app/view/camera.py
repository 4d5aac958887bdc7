"""Which part of the map a rectangle of the window shows."""

import math

import numpy as np
from numpy.typing import NDArray
from pygame import Rect
from pygame.typing import Point

MAX_ZOOM = 96.0
ZOOM_STEP = 2 ** (1 / 4)


class Camera:
    def __init__(self, size: tuple[int, int], rect: Rect) -> None:
        self.size = size
        """The map's width and height in cells."""
        self.rect = rect
        self.zoom = 1.0
        """Pixels a cell."""
        self.centre = (0.0, 0.0)
        self.fit()

    @property
    def origin(self) -> tuple[int, int]:
        """The window position of the map's top left corner. Whole pixels keep the ground and units in step."""
        return round(self.rect.centerx - self.centre[0] * self.zoom), round(
            self.rect.centery - self.centre[1] * self.zoom
        )

    @property
    def state(self) -> tuple[object, ...]:
        """Changes whenever a picture drawn through this camera would."""
        return self.zoom, self.origin, tuple(self.rect)

    @property
    def whole_zoom(self) -> float:
        return min(self.rect.width / self.size[0], self.rect.height / self.size[1], MAX_ZOOM)

    def to_screen(self, point: Point) -> tuple[float, float]:
        left, top = self.origin
        return float(left + point[0] * self.zoom), float(top + point[1] * self.zoom)

    def all_to_screen(self, points: NDArray[np.floating]) -> NDArray[np.floating]:
        places, (left, top) = points * self.zoom, self.origin
        # Adding a pair to every row would take several times as long.
        places[..., 0] += left
        places[..., 1] += top
        return places

    def to_map(self, position: Point) -> tuple[float, float]:
        left, top = self.origin
        return (position[0] - left) / self.zoom, (position[1] - top) / self.zoom

    def cell_at(self, position: Point) -> tuple[int, int]:
        """The cell under a window position, or the nearest one."""
        x, y = self.to_map(position)
        return min(max(int(x), 0), self.size[0] - 1), min(max(int(y), 0), self.size[1] - 1)

    def area(self, cells: Rect) -> Rect:
        """Where a rectangle of cells is in the window."""
        left, top = map(round, self.to_screen(cells.topleft))
        right, bottom = map(round, self.to_screen(cells.bottomright))
        return Rect(left, top, right - left, bottom - top)

    def visible_cells(self) -> Rect:
        left, top = map(math.floor, self.to_map(self.rect.topleft))
        right, bottom = map(math.ceil, self.to_map(self.rect.bottomright))
        return Rect(left, top, right - left, bottom - top).clip((0, 0), self.size)

    def fit(self) -> None:
        self.zoom = self.whole_zoom
        self.look_at((self.size[0] / 2, self.size[1] / 2))

    def look_at(self, point: Point) -> None:
        self.centre = (float(min(max(point[0], 0), self.size[0])), float(min(max(point[1], 0), self.size[1])))

    def pan(self, right: float, down: float) -> None:
        self.look_at((self.centre[0] + right / self.zoom, self.centre[1] + down / self.zoom))

    def zoom_about(self, position: Point, steps: float) -> None:
        """Zoom in, or out for negative steps, keeping the point under `position` where it is."""
        x, y = self.to_map(position)
        self.zoom = min(max(self.zoom * ZOOM_STEP**steps, self.whole_zoom / ZOOM_STEP), MAX_ZOOM)
        self.look_at(
            (x - (position[0] - self.rect.centerx) / self.zoom, y - (position[1] - self.rect.centery) / self.zoom)
        )

    def move_to(self, rect: Rect) -> None:
        """Take another rectangle. A camera that showed the whole map still does."""
        if rect != self.rect:
            whole = self.zoom == self.whole_zoom
            self.rect = rect.copy()
            if whole:
                self.fit()
