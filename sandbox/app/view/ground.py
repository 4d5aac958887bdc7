"""The ground under a camera, from painted squares that are kept, and painted only a few to a frame."""

import math
import time
from collections import OrderedDict
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from weakref import WeakKeyDictionary

import numpy as np
import pygame
from PIL.Image import Image
from pygame import Rect, Surface

from sandbox.app.kit import theme
from sandbox.app.view import painter, relief
from sandbox.app.view.camera import Camera
from sandbox.content.terrain import Terrain

SQUARE = 160
VIEWS_KEPT = 3
"""Squares are kept until they would fill the view this many times."""
PLAIN_BELOW = 1.7
"""Pixels a cell under which the map is drawn in flat colours."""
Key = tuple[float, int, int]
_ARTIST = ThreadPoolExecutor(1)
"""Composes a map's own picture; our terrain stands in until it is ready, or if it cannot be had."""


def stretch(surface: Surface, picture: Surface, area: Rect) -> None:
    """Draw `picture` so that it fills `area`, scaling only the part that shows."""
    shown = area.clip(surface.get_clip())
    if shown:
        across, down = picture.width / area.width, picture.height / area.height
        left, top = int((shown.left - area.left) * across), int((shown.top - area.top) * down)
        part = Rect(left, top, shown.width * across + 2, shown.height * down + 2).clip(picture.get_rect())
        size = (round(part.width / across), round(part.height / down))
        scale = pygame.transform.smoothscale if across > 1 else pygame.transform.scale
        surface.blit(scale(picture.subsurface(part), size), (area.left + left / across, area.top + top / down))


def _area_of(key: Key) -> Rect:
    return Rect(key[1] * SQUARE, key[2] * SQUARE, SQUARE, SQUARE)


class Ground:
    def __init__(self, terrain: Terrain) -> None:
        self.terrain = terrain
        self.overview = painter.overview(terrain)
        self.picture = Surface((1, 1), depth=32)
        self.version = 0
        """Goes up whenever `picture` changes."""
        self._art: Image | None = None
        self._coming_art = _ARTIST.submit(terrain.art) if terrain.art else None
        self._squares: OrderedDict[Key, Surface] = OrderedDict()
        self._inks: WeakKeyDictionary[Surface, Surface | None] = WeakKeyDictionary()
        """By painted square, so that each is forgotten with its square."""
        self._shown: list[Key] = []
        self._missing: list[Key] = []
        self._state: object = None
        self._map_area: Rect | None = None

    def suits(self, terrain: Terrain) -> bool:
        return terrain.tiles.shape == self.terrain.tiles.shape and terrain.art is self.terrain.art

    def change_terrain(self, terrain: Terrain) -> None:
        """Take a terrain that `suits`, and paint again only where it differs."""
        before, self.terrain = self.terrain, terrain
        changed = (painter.looks(before) != painter.looks(terrain)) | (before.elevation != terrain.elevation)
        rows, columns = np.nonzero(changed)
        if relief.datum(before) != relief.datum(terrain):
            self._squares.clear()
        if len(rows):
            self.overview, self._state = painter.overview(terrain), None
            edit = Rect(columns.min(), rows.min(), int(np.ptp(columns)) + 1, int(np.ptp(rows)) + 1)
            edit.inflate_ip(2 * painter.REACH, 2 * painter.REACH)
            for zoom, column, row in list(self._squares):
                if edit.colliderect([value * SQUARE / zoom for value in (column, row, 1, 1)]):
                    del self._squares[zoom, column, row]

    def update(self, camera: Camera, seconds: float) -> None:
        """Bring `picture` up to date, painting for about `seconds` at most."""
        if self._coming_art and (self._coming_art.done() or seconds == math.inf):
            self._art = None if self._coming_art.exception() else self._coming_art.result()
            self._coming_art, self._state = None, None
            self._squares.clear()
        if camera.state != self._state:
            self._state = camera.state
            self._compose(camera)
        deadline = time.perf_counter() + seconds
        while self._missing and time.perf_counter() < deadline:
            key = self._missing.pop()
            paint = partial(painter.cut, self._art) if self._art else painter.paint
            self._squares[key] = paint(self.terrain, key[0], _area_of(key))
            self._lay(key)
            if len(self._squares) > VIEWS_KEPT * (camera.rect.width // SQUARE + 2) * (camera.rect.height // SQUARE + 2):
                self._squares.popitem(last=False)

    def draw_ink(self, surface: Surface, camera: Camera, seconds: float) -> None:
        """Bring out the ground that counts, over a heat layer. New squares are inked for about `seconds` at most."""
        deadline, clip = time.perf_counter() + seconds, surface.get_clip()
        surface.set_clip(clip.clip(camera.area(Rect((0, 0), camera.size))))
        for key in self._shown:
            if (square := self._squares.get(key)) is None:
                continue
            if square not in self._inks and not self._missing and time.perf_counter() < deadline:
                self._inks[square] = painter.ink(self.terrain, key[0], _area_of(key))
            if ink := self._inks.get(square):
                surface.blit(ink, self._place(key) + camera.rect.topleft, special_flags=pygame.BLEND_RGB_MULT)
        surface.set_clip(clip)

    def _compose(self, camera: Camera) -> None:
        """Until its square is painted, a place shows the last picture stretched, or else flat colours."""
        before, area_before = self.picture, self._map_area
        self.picture = Surface(camera.rect.size, depth=32)
        self.picture.fill(theme.VOID)
        self._map_area = area = camera.area(Rect((0, 0), camera.size)).move(-camera.rect.left, -camera.rect.top)
        shown = area.clip(self.picture.get_rect())
        self.picture.set_clip(shown)
        self.version += 1
        columns = range((shown.left - area.left) // SQUARE, (shown.right - 1 - area.left) // SQUARE + 1)
        rows = range((shown.top - area.top) // SQUARE, (shown.bottom - 1 - area.top) // SQUARE + 1)
        plain = camera.zoom < PLAIN_BELOW
        keys = [] if plain else [(camera.zoom, column, row) for row in rows for column in columns]
        self._shown = keys
        self._missing = [key for key in keys if key not in self._squares]
        self._missing.sort(key=lambda key: -self._place(key).distance_to(shown.center))
        if plain or self._missing:
            stretch(self.picture, self.overview, area)
        if self._missing and area_before and (old := area_before.clip(before.get_rect())):
            ratio = area.width / area_before.width
            corner = area.topleft + (pygame.Vector2(old.topleft) - area_before.topleft) * ratio
            stretch(self.picture, before.subsurface(old), Rect(corner, pygame.Vector2(old.size) * ratio))
        for key in keys:
            if key in self._squares:
                self._squares.move_to_end(key)
                self._lay(key)

    def _place(self, key: Key) -> pygame.Vector2:
        assert self._map_area is not None
        return pygame.Vector2(key[1:]) * SQUARE + self._map_area.topleft

    def _lay(self, key: Key) -> None:
        self.picture.blit(self._squares[key], self._place(key))
        self.version += 1
