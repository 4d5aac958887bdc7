"""Maps painted as a PNG, a pixel to a cell: dark is wall, blue is water, green is trees, and the rest is ground."""

import io
from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np
from PIL import Image, PngImagePlugin

from sandbox.content.terrain import Terrain, Tile, check_size
from sandbox.tactics.errors import SandboxError

_HUES = {Tile.TREES: (75, 165), Tile.WATER: (175, 265)}
"""Degrees."""
_VIVID = 120
"""The least saturation, of 255, at which a hue counts. Pale green and pale blue are ground."""
_BLACK = 64
_DARK = 128


@contextmanager
def _damage_reported() -> Iterator[None]:
    try:
        yield
    except (OSError, SyntaxError, ValueError, EOFError, IndexError) as error:
        raise SandboxError(f"this is not a whole PNG picture ({error}); export it again") from None


def parse(data: bytes) -> Terrain:
    with _damage_reported():
        image: Image.Image = PngImagePlugin.PngImageFile(io.BytesIO(data))
    check_size(*image.size)
    with _damage_reported():
        if image.mode.startswith("I"):  # Pillow would clip sixteen-bit grey instead of scaling it
            image = Image.fromarray((np.asarray(image) >> 8).astype(np.uint8))
        on_white = Image.alpha_composite(Image.new("RGBA", image.size, "white"), image.convert("RGBA"))
    hue, saturation, value = (np.asarray(band) for band in on_white.convert("RGB").convert("HSV").split())
    tiles = np.full(hue.shape, Tile.GROUND, np.uint8)
    tiles[value < _DARK] = Tile.WALL
    coloured = (saturation >= _VIVID) & (value >= _BLACK)
    for tile, (low, high) in _HUES.items():
        tiles[coloured & (hue >= low * 255 // 360) & (hue <= high * 255 // 360)] = tile
    return Terrain(tiles)
