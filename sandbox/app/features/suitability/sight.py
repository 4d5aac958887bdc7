"""In games where walls block sight: view cones, and what the team knows apart from what is true."""

import math

import numpy as np
import pygame
from pygame import Rect, Surface, Vector2

from sandbox.app.kit import shapes, theme
from sandbox.app.kit.theme import px
from sandbox.app.shell.parts import Part
from sandbox.tactics.arrays import Floats, Integers
from sandbox.world.records import RESTING
from sandbox.world.world import World

MAX_DRAWN = 60
RAYS, RAY_STEPS = 15, 40
CONE_OPACITY, EDGE_OPACITY = 36, 130


def cone_edges(world: World, ids: Integers, points: Floats) -> Floats:
    """[unit, ray, (x, y)]: where each ray of a view cone meets a wall, or goes out of weapon range."""
    units, terrain = world.units[ids], world.terrain
    kinds = world.figures.types[units["kind"]]
    half = np.arccos(np.where(units["mode"] == RESTING, kinds["standing_cosine"], kinds["moving_cosine"]))
    angles = np.arctan2(units["heading_y"], units["heading_x"])[:, None] + half[:, None] * np.linspace(-1, 1, RAYS)
    rays = np.stack([np.cos(angles), np.sin(angles)], axis=2) * kinds["reach"][:, None, None]
    x, y = np.floor(points[:, None] + rays * np.linspace(0, 1, RAY_STEPS + 1)[1:, None, None, None]).astype(int).T
    inside = (x >= 0) & (x < terrain.width) & (y >= 0) & (y < terrain.height)
    clear = inside & ~terrain.opaque[y * inside, x * inside]
    return points[:, None] + rays * clear.cumprod(axis=2).mean(axis=2).T[..., None]


class Sight(Part):
    def begin(self) -> None:
        self.cones = len(self.session.world.flags) > 0

    def draw_on_map(self, surface: Surface) -> None:
        if self.session.world.rules.line_of_sight and self.cones and len(self.app.view.crowd.ids):
            self._draw_cones(surface)
            self._draw_memories(surface)

    def _draw_cones(self, surface: Surface) -> None:
        world, crowd, camera = self.session.world, self.app.view.crowd, self.app.view.camera
        ids, points = crowd.ids[:MAX_DRAWN], crowd.points[:MAX_DRAWN]
        outlines = camera.all_to_screen(np.concatenate([points[:, None], cone_edges(world, ids, points)], axis=1))
        corners = outlines.reshape(-1, 2)
        box = Rect(corners.min(axis=0), np.ptp(corners, axis=0) + 2).clip(camera.rect)
        # On one sheet, so that where cones overlap the colour does not pile up and hide the ground.
        sheet, cones = Surface(box.size, pygame.SRCALPHA), (outlines - box.topleft).tolist()
        for opacity, width in ((CONE_OPACITY, 0), (EDGE_OPACITY, 1)):
            for cone, team in zip(cones, crowd.teams.tolist(), strict=False):
                pygame.draw.polygon(sheet, (*theme.TEAM_COLOURS[team][:3], opacity), cone, width)
        surface.blit(sheet, box)

    def _draw_memories(self, surface: Surface) -> None:
        """How long ago each ghost was seen and, if the truth is on show, a line to where it is now."""
        session, view, world = self.session, self.app.view, self.session.world
        known = world.view(session.team)
        lost = known.only(known.hostile & ~known.visible)
        side, truth = max(view.units.side, px(16)), session.positions()
        rows = zip(lost.ids, lost.teams, lost.positions, world.seconds - lost.last_seen, strict=True)
        for unit, team, point, age in list(rows)[:MAX_DRAWN]:
            at, colour = Vector2(view.camera.to_screen(point)), theme.TEAM_COLOURS[team]
            if not session.fog:
                shapes.line(surface, colour, at, view.camera.to_screen(truth[unit]), 0)
            shapes.tag(surface, f"? {math.ceil(age)} s", at - (0, side * 0.7), colour, "tiny")
