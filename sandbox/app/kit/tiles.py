"""A grid of small pictures, each with a badge and a tooltip: a selection's make-up, or a palette."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import pygame
from pygame import Rect, Surface

from sandbox.app.kit import shapes, theme
from sandbox.app.kit.theme import px
from sandbox.app.kit.widgets import Canvas, Position

GAP = 4
MIN_SIDE = 22


@dataclass(frozen=True)
class Tile:
    picture: Surface
    tip: str
    badge: str = ""
    chosen: bool = False


@dataclass(eq=False)
class Tiles(Canvas):
    tiles: Callable[[], Sequence[Tile]]
    click: Callable[[int, int], object] | None
    """Hears the tile's index and the mouse button."""
    side: float
    one_line: bool = False
    """Whether tiles shrink, as far as they stay legible, rather than go on to another line."""

    def prepare(self) -> None:
        self._tiles = list(self.tiles())

    def height(self, width: int) -> int:
        return self._rect(len(self._tiles) - 1, width).bottom if self._tiles else 0

    def state(self) -> object:
        return self._tiles

    def paint(self, surface: Surface) -> None:
        for index, tile in enumerate(self._tiles):
            rect = self._rect(index, surface.width)
            shapes.rounded(surface, theme.ACCENT if tile.chosen else theme.RAISED, rect)
            shapes.rounded(surface, theme.HOVER if tile.chosen else theme.RAISED, rect.inflate(-px(4), -px(4)), px(3))
            picture = tile.picture
            if rect.width < px(self.side):
                picture = pygame.transform.smoothscale_by(picture, rect.width / px(self.side))
            surface.blit(picture, picture.get_rect(center=rect.center))
            if tile.badge:
                badge = theme.text(tile.badge, "tiny")
                back = badge.get_rect().inflate(px(6), 0).move_to(bottomright=rect.bottomright)
                shapes.rounded(surface, theme.VOID, back, px(4))
                surface.blit(badge, badge.get_rect(center=back.center))

    def press(self, position: Position, button: int) -> None:
        if self.click and (index := self._index_at(position)) is not None:
            self.click(index, button)

    def tip_at(self, position: Position) -> str:
        index = self._index_at(position)
        return "" if index is None else self._tiles[index].tip

    def _rect(self, index: int, width: int) -> Rect:
        side = px(self.side)
        if self.one_line:
            side = max(min(side, (width + px(GAP)) // len(self._tiles) - px(GAP)), px(MIN_SIDE))
        pitch = side + px(GAP)
        row, column = divmod(index, max(1, (width + px(GAP)) // pitch))
        return Rect(column * pitch, row * pitch, side, side)

    def _index_at(self, position: Position) -> int | None:
        width = self.element.rect.width
        return next((i for i in range(len(self._tiles)) if self._rect(i, width).collidepoint(position)), None)
