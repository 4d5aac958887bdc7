"""Cards that float over the map: tooltips, notices and small tables."""

from collections.abc import Sequence

import pygame
from pygame import Surface

from sandbox.app.kit import shapes, theme
from sandbox.app.kit.theme import Colour, px
from sandbox.app.kit.widgets import Position

PADDING = 9
TIP_WIDTH = 280


def blank(width: int, height: int) -> Surface:
    """A card with room for this much inside its padding."""
    card = Surface((width + 2 * px(PADDING), height + px(PADDING) + px(2)), pygame.SRCALPHA)
    shapes.card(card, card.get_rect())
    return card


def inside() -> Position:
    return px(PADDING), (px(PADDING) + px(2)) // 2


@theme.cached
def notice(words: str, style: str, colour: Colour, widest: int) -> Surface:
    picture = theme.text(words, style, colour, max(widest, px(60)))
    picture = picture.subsurface(0, 0, picture.get_bounding_rect().right, picture.height)
    card = blank(*picture.size)
    card.blit(picture, inside())
    return card


@theme.cached
def table(title: str, rows: Sequence[tuple[str, str]], least_width: int = 0) -> Surface:
    """Names on the left and values on the right."""
    face, line = theme.font("small"), px(17)
    widths = [face.size(name)[0] + face.size(value)[0] + px(16) for name, value in rows]
    width = max(least_width, theme.font("bold").size(title)[0], *widths)
    card = blank(width, line * (len(rows) + 1) + px(2))
    left, top = inside()
    theme.write(card, title, "bold", topleft=(left, top))
    for index, (name, value) in enumerate(rows, 1):
        theme.write(card, name, "small", theme.MUTED, topleft=(left, top + px(2) + index * line))
        theme.write(card, value, "small", topright=(left + width, top + px(2) + index * line))
    return card


def draw_tooltip(surface: Surface, words: str, pointer: Position) -> None:
    card = notice(words, "small", theme.TEXT, px(TIP_WIDTH))
    rect = card.get_rect(midtop=(pointer[0], pointer[1] + px(24)))
    if rect.bottom > surface.height:
        rect.bottom = pointer[1] - px(12)
    rect.clamp_ip(surface.get_rect().inflate(-px(8), -px(8)))
    shapes.rounded(surface, theme.FAINT, rect.inflate(2, 2), px(8))
    surface.blit(card, rect)
