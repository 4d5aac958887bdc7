"""Lays a grid of colours smoothly over the map, and finds the line where a field crosses a level."""

import numpy as np
import pygame
from numpy.typing import NDArray
from pygame import Rect, Surface
from pygame.typing import Point

from sandbox.app.view.camera import Camera

COARSE_PIXELS = 3
"""A wash is smoothed at this fraction of the window's resolution and then enlarged plainly, which is far quicker."""


class Window:
    """The part of a grid that a camera sees, thinned so that no entry is smaller than a few pixels."""

    def __init__(self, camera: Camera, shape: tuple[int, ...], cell: float = 1, corner: Point = (0, 0)) -> None:
        """An entry of the grid covers `cell` by `cell` cells of the map, and the first begins at `corner`."""
        self.camera, self.cell, self.corner = camera, cell, np.asarray(corner)
        self.step = step = max(1, round(2 * COARSE_PIXELS / (camera.zoom * cell)))
        seen = camera.visible_cells()
        self.left, self.top = (max(0, int(edge / cell) // step - 1) * step for edge in seen.topleft - self.corner)
        right, bottom = (int(edge / cell) + 2 * step for edge in seen.bottomright - self.corner)
        self.slices = np.s_[self.top : min(bottom, shape[0]) : step, self.left : min(right, shape[1]) : step]

    def to_screen(self, points: NDArray[np.floating]) -> NDArray[np.floating]:
        """Where (column, row) positions in the thinned part are; whole numbers are the entries' centres."""
        entries = points * self.step + (self.left + 0.5, self.top + 0.5)
        return self.camera.all_to_screen(entries * self.cell + self.corner)

    def wash(self, colours: NDArray[np.uint8], spare: Surface | None = None) -> tuple[Surface, Rect]:
        """A picture of RGBA `colours`, one for each entry of `grid[self.slices]`, and where it goes.

        It is painted over the `spare` picture if that fits, since fresh memory of this size is slow to get.
        """
        # A rim of copies carries the colour out to the map's edge.
        colours = np.pad(colours, ((1, 1), (1, 1), (0, 0)), "edge")
        height, width = colours.shape[:2]
        small = pygame.image.frombuffer(colours.data, (width, height), "RGBA").convert_alpha()
        first, last = np.rint(self.to_screen(np.array([(-1, -1), (width - 2, height - 2)])))
        area = Rect(first, last - first)
        coarse = pygame.transform.smoothscale(
            small, (area.width // COARSE_PIXELS + 1, area.height // COARSE_PIXELS + 1)
        )
        picture = spare if spare and spare.size == area.size else Surface(area.size, pygame.SRCALPHA)
        return pygame.transform.scale(coarse, area.size, picture), area

    def contour(self, values: NDArray[np.floating], level: float) -> NDArray[np.floating]:
        """Marching squares over `grid[self.slices]`: pairs of window positions, as an (n, 2, 2) array.

        The line ends where the values are NaN, so that it does not run round every wall.
        """
        above = values > level
        count = above[:-1, :-1].astype(np.int8) + above[:-1, 1:] + above[1:, 1:] + above[1:, :-1]
        known = ~np.isnan(values[:-1, :-1] + values[:-1, 1:] + values[1:, 1:] + values[1:, :-1])
        rows, columns = np.nonzero((count > 0) & (count < 4) & known)
        corners = np.stack((columns, rows), axis=1)[:, None] + np.array([(0, 0), (1, 0), (1, 1), (0, 1)])
        here = values[corners[..., 1], corners[..., 0]] - level
        there, onward = np.roll(here, -1, axis=1), np.roll(corners, -1, axis=1) - corners
        crossed = (here > 0) != (there > 0)
        share = here[crossed] / (here[crossed] - there[crossed])
        return self.to_screen(corners[crossed] + onward[crossed] * share[:, None]).reshape(-1, 2, 2)


def lay(surface: Surface, camera: Camera, picture: Surface, area: Rect) -> None:
    """Draw a wash, within the map's edges."""
    shown = area.clip(camera.area(Rect((0, 0), camera.size)))
    surface.blit(picture, shown, shown.move(-area.left, -area.top))
