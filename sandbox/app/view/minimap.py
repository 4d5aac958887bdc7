"""The whole map in small, with every unit and the camera's frame."""

from typing import TYPE_CHECKING

import numpy as np
import pygame
from pygame import Rect, Surface

from sandbox.app.kit import shapes, theme
from sandbox.app.kit.theme import px
from sandbox.app.kit.widgets import Position
from sandbox.app.view.camera import Camera

if TYPE_CHECKING:
    from sandbox.app.view.map_view import MapView

ROOM = (132, 104)
TICKS_BETWEEN = 4


class Minimap:
    def __init__(self) -> None:
        self.rect = Rect()
        self._camera = Camera((1, 1), Rect(0, 0, 1, 1))
        self._land = self._picture = Surface((1, 1))
        self._land_of: object = None
        self._picture_of: object = None

    def to_map(self, position: Position) -> tuple[float, float]:
        return self._camera.to_map(position)

    @staticmethod
    def place(view: "MapView", bottom_left: Position) -> Rect:
        fitted = Rect((0, 0), view.camera.size).fit(0, 0, min(px(ROOM[0]), view.rect.width // 6), px(ROOM[1]))
        rect = Rect(0, 0, max(fitted.width, 2), max(fitted.height, 2))
        return rect.move_to(bottomleft=(bottom_left[0] + px(3), bottom_left[1] - px(3)))

    def draw(self, surface: Surface, view: "MapView", bottom_left: Position) -> None:
        self.rect = self.place(view, bottom_left)
        self._camera = Camera(view.camera.size, self.rect)
        if self._land_of != (land_of := (view.ground.overview, self.rect.size)):
            self._land_of, self._land = land_of, pygame.transform.smoothscale(*land_of)
            self._land.fill((190, 190, 190), special_flags=pygame.BLEND_RGB_MULT)
        session = view.session
        if self._picture_of != (picture_of := (self._land, session.world.tick // TICKS_BETWEEN, session.recasts)):
            self._picture_of, self._picture = picture_of, self._with_units(view)
        shapes.card(surface, self.rect.inflate(2 * px(3), 2 * px(3)))
        surface.blit(self._picture, self.rect)
        pygame.draw.rect(surface, theme.TEXT, self._camera.area(view.camera.visible_cells()).clip(self.rect), px(1))

    def _with_units(self, view: "MapView") -> Surface:
        picture, crowd = self._land.copy(), view.crowd
        if view.fog.lit is not None:
            step = max(1, int(1 / self._camera.zoom))
            shades = view.fog.colours(np.s_[::step, ::step])
            fog = pygame.image.frombuffer(shades.data, shades.shape[1::-1], "RGBA")
            picture.blit(pygame.transform.smoothscale(fog, picture.size))
        colours = np.array([picture.map_rgb(colour) for colour in theme.TEAM_COLOURS]).astype(np.uint32)[crowd.teams]
        xs, ys = (crowd.points * self._camera.zoom - px(1)).astype(int).T
        pixels = pygame.surfarray.pixels2d(picture)
        for right in range(px(2)):
            for down in range(px(2)):
                pixels[(xs + right).clip(0, picture.width - 1), (ys + down).clip(0, picture.height - 1)] = colours
        return picture
