"""Drawing a grid as the router has it: square cells with hard edges, and figures written in them."""

import math
from collections.abc import Callable
from itertools import product

import numpy as np
import pygame
from numpy.typing import ArrayLike, NDArray
from pygame import Rect, Surface
from pygame.typing import Point

from sandbox.app.kit import shapes, theme
from sandbox.app.kit.theme import Colour, px
from sandbox.app.view.camera import MAX_ZOOM, Camera
from sandbox.content.terrain import Cell

Part = tuple[slice, slice]
"""Some rows and columns of a grid [y, x]."""
MIN_RULED = 9
"""Pixels a cell, from which lines are drawn between the cells."""
MIN_PIXELS = 2


class Cells:
    """Keeps its picture until the camera or `state` changes."""

    _made_for: object = None

    def draw(self, surface: Surface, camera: Camera, state: object, colours: Callable[[Part], ArrayLike]) -> None:
        """`colours` gives RGBA for the part of the map that is in view."""
        seen = camera.visible_cells()
        if not seen:
            return
        area = camera.area(seen)
        if self._made_for != (state, camera.state):
            self._made_for, skip = (state, camera.state), math.ceil(MIN_PIXELS / camera.zoom)
            part = np.s_[seen.top : seen.bottom : skip, seen.left : seen.right : skip]
            rgba = np.ascontiguousarray(colours(part), np.uint8)
            small = pygame.image.frombuffer(rgba.data, rgba.shape[1::-1], "RGBA").convert_alpha()
            self._picture = pygame.transform.scale(small, area.size)
            if camera.zoom >= MIN_RULED:
                across = [(round(x * camera.zoom), 0, 1, area.height) for x in range(seen.width)]
                down = [(0, round(y * camera.zoom), area.width, 1) for y in range(seen.height)]
                for line in across + down:
                    self._picture.fill((195, 195, 195, 255), line, pygame.BLEND_RGBA_MULT)
        surface.blit(self._picture, area)


def middle(camera: Camera, cell: Point) -> tuple[float, float]:
    return camera.to_screen((cell[0] + 0.5, cell[1] + 0.5))


def outline(surface: Surface, camera: Camera, cell: Cell, colour: Colour) -> None:
    area = camera.area(Rect(cell, (1, 1)))
    pygame.draw.rect(surface, shapes.SHADE, area.inflate(px(6), px(6)), px(4))
    pygame.draw.rect(surface, colour, area.inflate(px(4), px(4)), px(2))


def write_figures(
    surface: Surface, camera: Camera, words: Callable[[int, int], str], room: float, units: NDArray[np.floating]
) -> None:
    """Write in every cell or, if cells are narrower than `room`, in every second or third; but not behind units."""
    whole, places = camera.rect.inflate(-px(40), -px(14)), camera.all_to_screen(units) - (0, camera.zoom)
    seen, skip = camera.visible_cells(), math.ceil(px(room) / camera.zoom)
    columns, rows = (
        range(start - start % skip, end, skip) for start, end in ((seen.left, seen.right), (seen.top, seen.bottom))
    )
    for x, y in product(columns, rows):
        place = middle(camera, (x, y))
        if not whole.collidepoint(place) or not (said := words(x, y)):
            continue
        if not (np.abs(places - place) < np.add((px(14), px(4)), 1.2 * camera.zoom)).all(axis=1).any():
            theme.write(surface, said, "tiny", theme.TEXT, center=place)


def frame(camera: Camera, points: NDArray[np.number], margin: float) -> None:
    """Zoom in on these rows of (x, y), with so many cells round them."""
    low, high = (points.min(axis=0) - margin).clip(0), np.minimum(points.max(axis=0) + 1 + margin, camera.size)
    camera.zoom = float(np.clip(np.divide(camera.rect.size, high - low).min(), camera.whole_zoom, MAX_ZOOM))
    look_within(camera, (low + high) / 2)


def look_within(camera: Camera, point: ArrayLike) -> None:
    """Look at a point, or as near to it as keeps the view on the map."""
    half = np.minimum(np.divide(camera.rect.size, camera.zoom), camera.size) / 2
    camera.look_at(np.clip(point, half, camera.size - half).tolist())
