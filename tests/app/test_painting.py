"""The ground, which is painted in squares and kept."""

import math
from dataclasses import replace

import numpy as np
import pygame
import pytest
from pygame import Rect

from sandbox.app.view import painter
from sandbox.app.view.camera import Camera
from sandbox.app.view.ground import Ground
from sandbox.content.terrain import Terrain, Tile


@pytest.fixture
def terrain():
    """Patches of every tile. A window must be open to paint."""
    pygame.display.init()
    pygame.display.set_mode((1, 1))
    patches = np.random.default_rng(1).integers(len(Tile), size=(8, 8), dtype=np.uint8)
    return Terrain(patches.repeat(4, 0).repeat(4, 1))


def pixels(surface):
    return pygame.surfarray.array3d(surface).astype(int)


def test_squares_join_without_a_seam_and_follow_an_edit(terrain):
    camera, ground = Camera((32, 32), Rect(0, 0, 384, 384)), Ground(terrain)
    ground.update(camera, math.inf)
    tiles = terrain.tiles.copy()
    tiles[range(10, 16), range(10, 16)] = Tile.WALL
    ground.change_terrain(edited := replace(terrain, tiles=tiles))
    ground.update(camera, math.inf)
    assert np.abs(pixels(ground.picture) - pixels(painter.paint(edited, 12, camera.rect))).max() < 5


def test_a_straight_wall_is_masonry_and_a_ragged_one_rock():
    y, x = np.mgrid[:20, :20]
    looks = painter.looks(Terrain(((x == 1) | (np.hypot(x - 11, y - 10) < 5)).astype(np.uint8)))
    assert (looks[10, 1], looks[10, 11], looks[0, 0]) == (Tile.WALL, painter.ROCK, Tile.GROUND)
