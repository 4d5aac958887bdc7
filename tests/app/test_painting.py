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
    """Patches of every tile, on hills. A window must be open to paint."""
    pygame.display.init()
    pygame.display.set_mode((1, 1))
    patches = np.random.default_rng(1).integers(len(Tile), size=(8, 8), dtype=np.uint8)
    return Terrain(patches.repeat(4, 0).repeat(4, 1)).with_layers(elevation=patches.T.repeat(4, 0).repeat(4, 1) // 3)


def pixels(surface):
    return pygame.surfarray.array3d(surface).astype(int)


def test_squares_join_without_a_seam_and_follow_an_edit(terrain):
    camera, ground = Camera((32, 32), Rect(0, 0, 384, 384)), Ground(terrain)
    ground.update(camera, math.inf)
    tiles = terrain.tiles.copy()
    tiles[range(10, 16), range(10, 16)] = Tile.WALL
    heights = terrain.elevation.copy()
    heights[24:27, 24:27] += 1
    ground.change_terrain(edited := replace(terrain, tiles=tiles, own_elevation=heights))
    ground.update(camera, math.inf)
    assert np.abs(pixels(ground.picture) - pixels(painter.paint(edited, 12, camera.rect))).max() < 5


def test_a_straight_wall_is_masonry_and_a_ragged_one_rock():
    y, x = np.mgrid[:20, :20]
    looks = painter.looks(Terrain(((x == 1) | (np.hypot(x - 11, y - 10) < 5)).astype(np.uint8)))
    assert (looks[10, 1], looks[10, 11], looks[0, 0]) == (Tile.WALL, painter.ROCK, Tile.GROUND)


@pytest.mark.parametrize("zoom", [1, 3, 20])
def test_a_hill_is_lit_from_the_upper_left_at_any_zoom(terrain, zoom):
    flat = Terrain(np.zeros((20, 20), np.uint8))
    hill = flat.with_layers(elevation=np.pad(np.full((10, 10), 2), 5))
    area = Rect(0, 0, 20 * zoom, 20 * zoom)
    high, low = (
        pixels(painter.paint(each, zoom, area) if zoom > 1 else painter.overview(each)) for each in (hill, flat)
    )
    light = (high.sum(axis=2) / low.sum(axis=2))[:, 10 * zoom].reshape(20, zoom).mean(axis=1)
    assert light[5] > light[10] > 1.1 and light[15] < 0.85 and light[0] == pytest.approx(1, abs=0.02)
