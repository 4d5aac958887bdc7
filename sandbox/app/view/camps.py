"""Tents, stores and standards round each base, so that it looks like one. They are scenery, and block nobody."""

import math
from collections.abc import Iterator
from functools import lru_cache

import numpy as np
import pygame
from pygame import Surface

from sandbox.app.session.session import Session
from sandbox.app.view import sprites
from sandbox.app.view.camera import Camera
from sandbox.app.view.casting import names_a_base
from sandbox.app.view.fog import Fog
from sandbox.world.victory import base

PROPS = (
    ("tent", 90, 3.8),
    ("tent", 45, 3.2),
    ("tent", 135, 3.2),
    ("stores", 10, 2.8),
    ("stores", 170, 2.8),
    ("standard", -35, 3.6),
    ("standard", -145, 3.6),
    ("tent", -90, 3.0),
)
"""From the back to the front: a picture, its degrees anticlockwise from east, and its side in cells."""
RADII = (4.4, 3.4, 5.4)
"""Cells from the base's middle. A prop stands at the first that is open ground, if any is."""
MIN_ZOOM = 3


def homes(session: Session) -> Iterator[tuple[int, tuple[float, float]]]:
    """The team and the middle of each base: where a flag is kept, recruits appear, or a group is named as one."""
    world = session.world
    for flag in world.flags:
        yield int(flag["team"]), (float(flag["home_x"]), float(flag["home_y"]))
    groups = session.scenario.groups
    paid = [base(world, team) for team in {group.team for group in groups}] if world.rules.income else []
    named = [group for group in groups if names_a_base(group.name)]
    for team, (x, y) in dict.fromkeys((group.team, group.at) for group in (*paid, *named) if group):
        yield team, (x + 0.5, y + 0.5)


@lru_cache(maxsize=64)
def _picture(name: str, team: int, side: int) -> Surface:
    return pygame.transform.smoothscale(sprites.in_team_colour(sprites.shipped_picture(name), team), (side, side))


class Camps:
    def __init__(self, session: Session) -> None:
        self._props: list[tuple[str, int, float, tuple[float, float]]] = []
        passable = session.terrain.passable
        for team, (x, y) in homes(session):
            for name, degrees, side in PROPS:
                across, down = math.cos(math.radians(degrees)), -math.sin(math.radians(degrees))
                for at in ((x + across * radius, y + down * radius) for radius in RADII):
                    column, row = map(math.floor, at)
                    room = passable[max(row - 1, 0) : row + 1, max(column - 1, 0) : column + 2]
                    if room.size == 6 and min(column, row) > 0 and room.all():
                        self._props.append((name, team, side, at))
                        break

    def draw(self, surface: Surface, camera: Camera, fog: Fog) -> None:
        if camera.zoom < MIN_ZOOM or not self._props:
            return
        found = fog.explored(np.array([prop[-1] for prop in self._props]))
        for (name, team, cells, at), shown in zip(self._props, found, strict=True):
            side, (x, y) = round(cells * camera.zoom), camera.to_screen(at)
            if shown and camera.rect.inflate(2 * side, 2 * side).collidepoint(x, y):
                surface.blit(_picture(name, team, side), (x - side / 2, y - side * 0.75))
