"""The pictures of missiles, and of the sparks and blasts where they land."""

from functools import lru_cache

import numpy as np
import pygame
from pygame import Color, Surface, Vector2
from pygame.typing import Point

from sandbox.app.view.casting import Style
from sandbox.app.view.stamps import centred

DIRECTIONS, STAGES = 32, 6
GLOWS = {Style.FIRE: "#ff9a3c", Style.SHELL: "#ffb347", Style.STONE: "#eadcbc", Style.BULLET: "#ffe873"}
PALE, INK = "#fff6d8", "#20180f"
MAX_BLAST = 400
"""Pixels of radius. A wider ring would take long to draw, and lie mostly outside the window."""
_HALF = 64
"""A picture is drawn twice this wide, and then reduced."""
_CENTRE = Vector2(_HALF, _HALF)


def _sheet(colour: str) -> Surface:
    sheet = Surface(2 * _CENTRE, pygame.SRCALPHA)
    sheet.fill((*Color(colour)[:3], 0))
    return sheet


def _reduced(sheet: Surface, side: float) -> tuple[Surface, Point]:
    return centred(pygame.transform.smoothscale(sheet, (max(2, round(side)),) * 2))


def in_flight(scale: int, style: int, heading: int) -> tuple[Surface, Point]:
    """At `scale` pixels to a figure's length."""
    glow = GLOWS.get(Style(style), PALE)
    sheet, ahead = _sheet(glow), Vector2(_HALF, 0).rotate(heading * 360 / DIRECTIONS)
    if style in (Style.ARROW, Style.BOLT):
        # Small arrows are drawn stouter, or they would vanish.
        girth, across = (6 if style == Style.ARROW else 9) + 60 // scale, ahead.rotate(90)
        for colour, width in ((INK, girth + 6), ("#f0d9a0", girth)):
            pygame.draw.line(sheet, colour, _CENTRE - ahead * 0.8, _CENTRE + ahead * 0.5, width)
        for colour, tip, wide in (("white", -0.45, 0.15), ("#dfe6ee", 0.92, 0.17)):
            back = _CENTRE + ahead * (tip - 0.42)
            pygame.draw.polygon(sheet, colour, [_CENTRE + ahead * tip, back + across * wide, back - across * wide])
        return _reduced(sheet, scale * (0.9 if style == Style.ARROW else 1.15))
    radius, head = _HALF * (0.07 if style == Style.BULLET else 0.24), _CENTRE + ahead * 0.6
    for along in np.linspace(0, 1, 40):
        trail = (*Color(glow)[:3], int((110 if style == Style.STONE else 255) * along))
        pygame.draw.circle(sheet, trail, head - ahead * 1.5 * (1 - along), radius * (0.3 + 0.7 * along))
    if style in (Style.STONE, Style.SHELL):
        pygame.draw.circle(sheet, INK, head, radius * 1.1)
        pygame.draw.circle(sheet, "#b5ad9e" if style == Style.STONE else "#4a505c", head - (1, 2), radius * 0.8)
    else:
        pygame.draw.circle(sheet, PALE, head, radius * 0.65)
    return _reduced(sheet, scale * 1.4)


def spark(scale: int, style: int, stage: int) -> tuple[Surface, Point]:
    """Thin rays that fly apart as they fade."""
    glow, spent = GLOWS.get(Style(style), PALE), (stage + 0.5) / STAGES
    sheet, colour = _sheet(glow), (*Color(glow)[:3], int(255 * (1 - spent**2)))
    for ray in range(7):
        out = Vector2(_HALF * (1 - 0.25 * (ray % 2)), 0).rotate(ray * 360 / 7 + 20)
        pygame.draw.line(sheet, colour, _CENTRE + out * spent * 0.7, _CENTRE + out * (0.45 + 0.55 * spent), 10)
    return _reduced(sheet, scale * (1.1 if style in (Style.STONE, Style.SHELL, Style.FIRE) else 0.6))


@lru_cache(maxsize=64)
def blast(style: Style, radius: int, stage: int) -> Surface:
    """A wave that spreads to `radius` pixels and fades."""
    spent, glow = (stage + 1) / STAGES, GLOWS.get(style, PALE)
    across = np.linspace(-1, 1, 2 * _HALF)
    out = np.hypot(across, across[:, None])
    sheet = _sheet(glow)
    opacity = (0.22 + 0.78 * out**8) * ((1 - out) * 25).clip(0, 1) * (1.12 - spent)
    pygame.surfarray.pixels_alpha(sheet)[:] = 255 * opacity
    return _reduced(sheet, 2 * min(radius, MAX_BLAST) * spent**0.4)[0]
