"""Each team's strength over the course of a game."""

import numpy as np
import pygame
from pygame import Rect, Surface

from sandbox.app.features.lab.timeline import clock
from sandbox.app.features.results.record import Record
from sandbox.app.kit import shapes, theme
from sandbox.app.kit.theme import px
from sandbox.world.game import ticks_in

FILL_OPACITY = 38


def line_colour(team: int) -> pygame.Color:
    """Light enough for a dark panel, even if the team is Black."""
    return theme.TEAM_COLOURS[team].lerp("white", 0.3)


def draw(record: Record, surface: Surface) -> None:
    shapes.rounded(surface, theme.WELL, surface.get_rect())
    area = Rect(px(56), px(12), surface.width - px(72), surface.height - px(34))
    top = max((float(hp.max()) for hp in record.hp.values()), default=0) or 1
    start, end = record.seconds[[0, -1]].tolist()
    for share in (0, 0.5, 1):
        y, x = round(area.bottom - share * area.height), round(area.left + share * area.width)
        surface.fill(theme.LINE, (area.left, y, area.width, 1))
        theme.write(surface, theme.figure(share * top), "tiny", theme.MUTED, midright=(area.left - px(6), y))
        moment = clock(ticks_in(start + share * (end - start)))
        theme.write(surface, moment, "tiny", theme.MUTED, midtop=(x, area.bottom + px(4)))
    xs = area.left + (record.seconds - start) / ((end - start) or 1) * area.width
    for team, hp in record.hp.items():
        points = np.column_stack((xs, area.bottom - hp / top * area.height)).tolist()
        fill = Surface(surface.size, pygame.SRCALPHA)
        pygame.draw.polygon(fill, (*line_colour(team)[:3], FILL_OPACITY), [area.bottomleft, *points, area.bottomright])
        surface.blit(fill)
        shapes.path(surface, [line_colour(team)] * len(points), points, px(2))
