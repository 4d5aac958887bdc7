"""Maps painted as a PNG, a pixel to a cell. Dark, strong blue and strong green block; other colours are ground."""

import io
from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np
from numpy.typing import NDArray

from sandbox.content.terrain import Terrain, Tile, check_size
from sandbox.tactics.errors import SandboxError

_BLOCKING_HUES = {Tile.TREES: (75, 165), Tile.WATER: (175, 265)}
"""Degrees."""
_OPEN_HUES = {
    Tile.ROAD: (15, 42),
    Tile.SAND: (42, 70),
    Tile.BRUSH: (70, 170),
    Tile.FORD: (170, 266),
    Tile.MARSH: (266, 330),
}
"""The reds that are left are hills."""
_TINTED, _VIVID, _FULL = 40, 120, 200
"""Saturations, of 255: the least at which a hue counts, at which it may block, and at which a red is highest."""
_BLACK = 64
_DARK = 128


@contextmanager
def _damage_reported() -> Iterator[None]:
    try:
        yield
    except (OSError, SyntaxError, ValueError, EOFError, IndexError) as error:
        raise SandboxError(f"this is not a whole PNG picture ({error}); export it again") from None


def parse(data: bytes) -> Terrain:
    from PIL import Image, PngImagePlugin  # Here, so that reading a roster does not load it.

    with _damage_reported():
        image: Image.Image = PngImagePlugin.PngImageFile(io.BytesIO(data))
    check_size(*image.size)
    with _damage_reported():
        if image.mode.startswith("I"):  # Pillow would clip sixteen-bit grey instead of scaling it
            grey = np.asarray(image)
            image = Image.fromarray(np.where(grey == image.info.get("transparency"), 255, grey >> 8).astype(np.uint8))
        on_white = Image.alpha_composite(Image.new("RGBA", image.size, "white"), image.convert("RGBA"))
    hue, saturation, value = (np.asarray(band) for band in on_white.convert("RGB").convert("HSV").split())

    def has_hue(low: int, high: int) -> NDArray[np.bool_]:
        return (hue >= low * 255 // 360) & (hue <= high * 255 // 360)

    tiles = np.full(hue.shape, Tile.GROUND, np.uint8)
    for tile, hues in _OPEN_HUES.items():
        tiles[(saturation >= _TINTED) & has_hue(*hues)] = tile
    tiles[value < _DARK] = Tile.WALL
    for tile, hues in _BLOCKING_HUES.items():
        tiles[(saturation >= _VIVID) & (value >= _BLACK) & has_hue(*hues)] = tile
    levels = np.where(tiles == Tile.GROUND, np.digitize(saturation, (_TINTED, _VIVID, _FULL)).astype(np.uint8), 0)
    counts = np.bincount(tiles.ravel(), minlength=len(Tile))
    if not counts[Tile.GROUND]:  # With no white, the commonest open colour is the paper that the map was drawn on.
        tiles[tiles == max(_OPEN_HUES, key=lambda tile: counts[tile])] = Tile.GROUND
    return Terrain(tiles).with_layers(elevation=levels)
