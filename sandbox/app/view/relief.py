"""Light and shade for high ground: the sun stands to the upper left, and higher ground is paler and warmer."""

from functools import lru_cache

import numpy as np
import pygame
from numpy.typing import NDArray
from pygame import Surface

from sandbox.content.terrain import Terrain

Field = NDArray[np.floating]
WARMTH = np.array([0.34, 0.24, 0.16], np.float32)
"""The share by which red, green and blue grow on the highest ground, and shrink in the lowest."""
SUN, SHADE = 0.24, 0.45
MIN_SPAN = 3.0
BAND = 128
"""Rows of a map that are shaded at once, so that a huge one needs little memory."""


@lru_cache(maxsize=2)
def datum(terrain: Terrain) -> tuple[float, float]:
    """The map's usual level, and the levels above or below it at which the tint is strong."""
    if terrain.own_elevation is None:
        return 0, MIN_SPAN
    step = max(terrain.tiles.shape) // 256 + 1
    low, usual, high = np.percentile(terrain.elevation[::step, ::step], (2, 40, 98), method="nearest").tolist()
    return usual, max(MIN_SPAN, high - usual, usual - low)


def light(terrain: Terrain, heights: Field, rise: Field) -> Field:
    """[channel, ...]: what colours are multiplied by. `rise` is the levels gained in a step away from the sun."""
    usual, span = datum(terrain)
    slope = np.tanh(rise)
    tint = 1 + WARMTH[:, None, None] * np.tanh((heights - usual) * (1.3 / span))
    return tint * (1 + slope * np.where(slope > 0, np.float32(SUN), np.float32(SHADE)))


def multiply(pixels: NDArray[np.uint8], factors: Field) -> None:
    """`pixels` is [x, y, channel], as pygame has it, and `factors` [channel, y, x]."""
    pixels[:] = (pixels * factors.T).clip(0, 255)


def shade_overview(picture: Surface, terrain: Terrain) -> None:
    """For a picture of the whole map at a pixel a cell. A larger map is seen from further, so its slopes are wider."""
    if terrain.own_elevation is None:
        return
    pixels, step = pygame.surfarray.pixels3d(picture), max(terrain.tiles.shape) // 512 + 1
    for top in range(0, terrain.height, BAND):
        rows, columns = np.arange(top, min(top + BAND, terrain.height)), np.arange(terrain.width)
        near, here, far = (
            terrain.elevation.take(rows + way, 0, mode="clip").take(columns + way, 1, mode="clip").astype(np.float32)
            for way in (-step, 0, step)
        )
        multiply(pixels[:, top : top + BAND], light(terrain, here, 0.6 * (far - near)))
