"""Cards that float over the map: tooltips, notices and small tables."""

import math
from collections.abc import Sequence

import pygame
from pygame import Rect, Surface

from sandbox.app.kit import shapes, theme
from sandbox.app.kit.theme import Colour, px
from sandbox.app.kit.widgets import Position

PADDING = 9
TIP_WIDTH = 280


def backed(picture: Surface, above: float = 5) -> Surface:
    """`picture` on a card, with so much room above and below."""
    card = Surface((picture.width + 2 * px(PADDING), picture.height + 2 * px(above)), pygame.SRCALPHA)
    shapes.card(card, card.get_rect())
    card.blit(picture, (px(PADDING), px(above)))
    return card


def places_for(pieces: Sequence[Surface], gap: int, widest: float = math.inf) -> list[Rect]:
    """Where pictures go if set side by side, going on to further lines as words do."""
    line, places, x, y = max((piece.height for piece in pieces), default=0), [], 0, 0
    for piece in pieces:
        if x and x + piece.width > widest:
            x, y = 0, y + line
        places.append(piece.get_rect(topleft=(x, y + (line - piece.height) // 2)))
        x += piece.width + gap
    return places


def flow(pieces: Sequence[Surface], gap: int, widest: float = math.inf) -> Surface:
    places = places_for(pieces, gap, widest)
    picture = Surface(places[0].unionall(places).bottomright, pygame.SRCALPHA)
    picture.fblits(zip(pieces, places, strict=True))
    return picture


@theme.cached
def lines(coloured: Sequence[tuple[str, Colour]], widest: int) -> Surface:
    """A card with one line for each pair of words and colour, the first in bold."""
    styles = ["bold", *["small"] * len(coloured)]
    pieces = [
        theme.text(theme.shortened(words, style, widest), style, colour)
        for (words, colour), style in zip(coloured, styles, strict=False)
    ]
    return backed(flow(pieces, 0, 0))


@theme.cached
def notice(words: str, style: str, colour: Colour, widest: int, above: float = 5) -> Surface:
    picture = theme.text(words, style, colour, max(widest, px(60)))
    return backed(picture.subsurface(0, 0, picture.get_bounding_rect().right, picture.height), above)


@theme.cached
def table(title: str, rows: Sequence[tuple[str, str]], least_width: int = 0) -> Surface:
    """Names on the left and values on the right."""
    line = px(17)
    pairs = [(theme.text(name, "small", theme.MUTED), theme.text(value, "small")) for name, value in rows]
    width = max([least_width, theme.text(title, "bold").width, *(a.width + b.width + px(16) for a, b in pairs)])
    picture = Surface((width, line * (len(rows) + 1) + px(2)), pygame.SRCALPHA)
    theme.write(picture, title, "bold")
    for index, (name, value) in enumerate(pairs, 1):
        picture.blit(name, (0, px(2) + index * line))
        picture.blit(value, (width - value.width, px(2) + index * line))
    return backed(picture)


def draw_tooltip(surface: Surface, words: str, pointer: Position) -> None:
    card = notice(words, "small", theme.TEXT, px(TIP_WIDTH))
    rect = card.get_rect(midtop=(pointer[0], pointer[1] + px(24)))
    if rect.bottom > surface.height:
        rect.bottom = pointer[1] - px(12)
    rect.clamp_ip(surface.get_rect().inflate(-px(8), -px(8)))
    shapes.rounded(surface, theme.FAINT, rect.inflate(2, 2), px(8))
    surface.blit(card, rect)
