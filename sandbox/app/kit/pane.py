"""A rectangle of the window that holds a column, and scrolls if the column is too tall."""

import pygame
from pygame import Rect, Surface
from pygame_gui.core import UIContainer

from sandbox.app.kit import shapes, theme
from sandbox.app.kit.layout import Column
from sandbox.app.kit.theme import px
from sandbox.app.kit.widgets import Gui, Position, Widget

WHEEL_STEP = 48


class Pane:
    def __init__(self, gui: Gui, margin: tuple[float, float] = (12, 8)) -> None:
        self.column = Column()
        self.rect = Rect(0, 0, 1, 1)
        self.scroll = 0
        self._margin = (px(margin[0]), px(margin[1]))
        self._container = UIContainer(self.rect.copy(), gui)
        self._height = 0
        self._sliding = False
        self.keeps_to_end = False
        """Whether it stays scrolled to its foot, where something is appearing. Scrolling by hand ends that."""

    def measure(self, width: int) -> int:
        """The height that it wants at this width. Call it once a frame, before `show`."""
        self.column.prepare()
        inner = self.column.height(width - 2 * self._margin[0])
        self._height = inner and inner + 2 * self._margin[1]
        return self._height

    def show(self, rect: Rect) -> None:
        if rect != self.rect:
            self.rect = rect
            self._container.set_dimensions(rect.size)
            self._container.set_position(rect.topleft)
        self.scroll = max(0, min(self._height if self.keeps_to_end else self.scroll, self._height - rect.height))
        across, down = self._margin
        inner = Rect(across, down - self.scroll, rect.width - 2 * across, self._height - 2 * down)
        self.column.place(inner, self._container)
        for widget in self.widgets():
            widget.refresh()

    def widgets(self) -> list[Widget]:
        return [widget for widget in self.column.leaves() if widget.element is not None]

    def handle(self, event: pygame.Event, pointer: Position) -> None:
        """Scroll by the wheel, or by dragging in the right margin."""
        if event.type in (pygame.MOUSEWHEEL, pygame.MOUSEBUTTONDOWN) and self.rect.collidepoint(pointer):
            self.keeps_to_end = False
        if event.type == pygame.MOUSEWHEEL and self.rect.collidepoint(pointer):
            self.scroll -= event.y * px(WHEEL_STEP)
        elif event.type == pygame.MOUSEBUTTONDOWN and event.button == pygame.BUTTON_LEFT:
            self._sliding = self.rect.collidepoint(pointer) and pointer[0] >= self.rect.right - self._margin[0]
        elif event.type == pygame.MOUSEBUTTONUP:
            self._sliding = False
        if self._sliding and self.rect.height:
            self.scroll = (pointer[1] - self.rect.top) * self._height // self.rect.height - self.rect.height // 2

    def draw_scroll_bar(self, surface: Surface) -> None:
        if self._height > self.rect.height:
            share = self.rect.height / self._height
            bar = Rect(self.rect.right - px(8), self.rect.top + self.scroll * share, px(5), self.rect.height * share)
            shapes.rounded(surface, theme.FAINT, bar.inflate(0, -px(4)))

    def tip_at(self, pointer: Position) -> str:
        for widget in self.widgets() if self.rect.collidepoint(pointer) else ():
            if (rect := widget.element.rect).collidepoint(pointer):
                return widget.tip_at((pointer[0] - rect.x, pointer[1] - rect.y))
        return ""

    def kill(self) -> None:
        self.column.kill()
        self._container.kill()
