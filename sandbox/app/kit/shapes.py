"""Smooth shapes that pygame does not draw by itself."""

from collections.abc import Sequence
from functools import lru_cache
from itertools import pairwise

import numpy as np
import pygame
from numpy.typing import NDArray
from pygame import Surface, Vector2

from sandbox.app.kit import theme
from sandbox.app.kit.theme import Colour, px

Point = pygame.typing.Point
CARD_OPACITY = 232
MAX_SMOOTH_STRETCHES = 700
SHADE = (8, 10, 14)


@lru_cache(maxsize=128)
def _rounded(size: tuple[int, int], colour: tuple[int, ...], radius: int) -> Surface:
    radius = min(radius, size[0] // 2, size[1] // 2)
    picture = Surface(size, pygame.SRCALPHA)
    picture.fill(colour)
    large = Surface((radius * 8, radius * 8), pygame.SRCALPHA)
    large.fill((255, 255, 255, 0))
    pygame.draw.circle(large, "white", (radius * 4, radius * 4), radius * 4)
    disc = pygame.transform.smoothscale(large, (radius * 2, radius * 2))
    for right in (0, 1):
        for low in (0, 1):
            corner = (right * (size[0] - radius), low * (size[1] - radius))
            picture.blit(disc, corner, (right * radius, low * radius, radius, radius), pygame.BLEND_RGBA_MIN)
    return picture


def rounded(surface: Surface, colour: Colour, rect: pygame.typing.RectLike, radius: int | None = None) -> None:
    """A filled rectangle with smooth corners. The colour may be translucent."""
    rect = pygame.Rect(rect)
    if rect.width > 0 and rect.height > 0:
        surface.blit(_rounded(rect.size, tuple(pygame.Color(colour)), px(5) if radius is None else radius), rect)


def card(surface: Surface, rect: pygame.Rect) -> None:
    """The dark backing of anything written over the map."""
    rounded(surface, (*theme.PANEL[:3], CARD_OPACITY), rect, px(7))


def tag(surface: Surface, words: str, at: Point, colour: Colour = theme.TEXT, style: str = "small") -> pygame.Rect:
    """A short label on a card, standing on the point `at` and kept inside the surface's clip."""
    picture = theme.text(words, style, colour)
    rect = picture.get_rect().inflate(px(12), px(4)).move_to(midbottom=at).clamp(surface.get_clip())
    card(surface, rect)
    surface.blit(picture, picture.get_rect(center=rect.center))
    return rect


def line(surface: Surface, colour: Colour, start: Point, end: Point, width: int) -> None:
    """A smooth line. Only its visible part is drawn, since pygame's cost grows with the whole length."""
    if ends := surface.get_clip().inflate(4 * width, 4 * width).clipline(start, end):
        pygame.draw.aaline(surface, colour, *ends, width + 1)  # Its outermost pixels are only half covered.


def path(surface: Surface, colours: Sequence[Colour], points: Sequence[Point], width: int) -> None:
    """A line through `points` with a dark rim; each stretch takes the colour of the point that ends it."""
    for start, end in pairwise(points):
        line(surface, SHADE, start, end, width + 2)
    for start, end, colour in zip(points, points[1:], colours[1:], strict=False):
        line(surface, colour, start, end, width)


def arrow(surface: Surface, colour: Colour, start: Point, end: Point, width: int = 2) -> None:
    along = Vector2(end) - start
    if along.length() < 3:
        return
    back = along.normalize() * min(4 + 2.5 * width, along.length())
    head = [Vector2(end), end - back + back.rotate(90) / 2, end - back - back.rotate(90) / 2]
    line(surface, SHADE, start, end - back / 2, width + 1)
    pygame.draw.polygon(surface, SHADE, head, 2)
    line(surface, colour, start, end - back / 2, width)
    pygame.draw.polygon(surface, colour, head)
    pygame.draw.aalines(surface, colour, True, head)


def ramp(surface: Surface, colours: Sequence[Colour], rect: pygame.Rect) -> None:
    """A bar that runs through `colours` from left to right."""
    strip = Surface((len(colours), 1), pygame.SRCALPHA)
    for x, colour in enumerate(colours):
        strip.set_at((x, 0), colour)
    picture = pygame.transform.smoothscale(strip, rect.size)
    picture.blit(_rounded(rect.size, (255, 255, 255, 255), px(3)), (0, 0), special_flags=pygame.BLEND_RGBA_MIN)
    surface.blit(picture, rect)


def progress(surface: Surface, rect: pygame.Rect, share: float) -> None:
    rounded(surface, theme.RAISED, rect)
    rounded(surface, theme.ACCENT, rect.move_to(width=max(rect.height, rect.width * min(share, 1))))


def ring(surface: Surface, colour: Colour, centre: Point, radius: float) -> None:
    """A circle with a dark rim."""
    if surface.get_clip().inflate(2 * radius, 2 * radius).collidepoint(centre):
        pygame.draw.aacircle(surface, SHADE, centre, radius + 1, px(2) + 2)
        pygame.draw.aacircle(surface, colour, centre, radius, px(2))


def stretches(surface: Surface, colour: Colour, ends: NDArray[np.floating], width: int) -> None:
    """Separate short lines, such as a contour's, from an (n, 2, 2) array. Very many are drawn without smoothing."""
    draw = pygame.draw.aaline if len(ends) <= MAX_SMOOTH_STRETCHES else pygame.draw.line
    for x, y, next_x, next_y in zip(*ends.reshape(-1, 4).T.tolist(), strict=True):
        draw(surface, colour, (x, y), (next_x, next_y), width)
