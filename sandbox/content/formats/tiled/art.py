"""An orthogonal Tiled map drawn with its own tilesets."""

import math
from functools import cache
from pathlib import Path

import numpy as np
from PIL import Image, ImageColor

from sandbox.content.formats.tiled import names
from sandbox.content.formats.tiled.level import Level, Sheet
from sandbox.content.formats.tiled.model import ID_BITS, MIRRORED, TRANSPOSED, UPENDED, Layer, Object
from sandbox.content.formats.tiled.shapes import Points
from sandbox.tactics.errors import SandboxError

MAX_PIXELS = 2**25
_MIN_CELL_PIXELS = 6
_BACKGROUND = (24, 26, 30)
_FLIPS = (
    (TRANSPOSED, Image.Transpose.TRANSPOSE),
    (MIRRORED, Image.Transpose.FLIP_LEFT_RIGHT),
    (UPENDED, Image.Transpose.FLIP_TOP_BOTTOM),
)


def compose(path: Path) -> Image.Image | None:
    """The map's picture, with square cells. None if an image is missing or damaged, or the map is too large to draw."""
    try:
        return _Painter(Level(path)).picture()
    except (OSError, ValueError, SyntaxError, Image.DecompressionBombError):
        return None


def _opened(path: Path, transparent: str = "") -> Image.Image:
    if not path.is_file():
        raise FileNotFoundError(path)
    with Image.open(path) as file:
        _check_area(*file.size)
        image = file.convert("RGBA")
    if not transparent:
        return image
    pixels = np.array(image)
    pixels[(pixels[..., :3] == ImageColor.getrgb(f"#{transparent[-6:]}")).all(axis=2)] = 0
    return Image.fromarray(pixels)


def _check_area(width: float, height: float) -> None:
    if width * height > MAX_PIXELS:
        raise SandboxError("the picture is too large")


class _Painter:
    def __init__(self, level: Level) -> None:
        self.level = level
        own = max(level.map.tilewidth, level.map.tileheight)
        self.cell = min(own, math.isqrt(MAX_PIXELS // (level.width * level.height)))
        if self.cell < min(own, _MIN_CELL_PIXELS):
            raise SandboxError("the map is too large for its tiles to be made out")
        self.scale_x, self.scale_y = self.cell / level.map.tilewidth, self.cell / level.map.tileheight
        self.canvas = Image.new("RGB", (level.width * self.cell, level.height * self.cell), _BACKGROUND)
        self.opened = cache(_opened)

    def picture(self) -> Image.Image | None:
        blank = True
        for sheet in self.level.sheets:
            layer = sheet.layer
            if not layer.visible or any(map(names.COLLISION.search, sheet.names)):
                continue
            if sheet.gids is not None and sheet.gids.any():
                self._paint_tiles(sheet, sheet.gids)
                blank = False
            if layer.image:
                image = self._fitted(self.opened(self.level.folder / layer.image), layer)
                x, y = layer.offsetx * self.scale_x, layer.offsety * self.scale_y
                self._paste(image, x - self.level.left * self.cell, y - self.level.top * self.cell)
                blank = False
            for shape in sorted(layer.objects, key=lambda shape: shape.y * (layer.draworder == "topdown")):
                if shape.gid and shape.visible:
                    self._paint_object(shape, sheet)
                    blank = False
        return None if blank else self.canvas

    def _paste(self, image: Image.Image, x: float, y: float) -> None:
        if -image.width < x < self.canvas.width and -image.height < y < self.canvas.height:
            self.canvas.paste(image, (round(x), round(y)), image)

    def _fitted(self, image: Image.Image, layer: Layer, size: Points | None = None) -> Image.Image:
        width, height = image.size if size is None else size
        scaled = max(round(width * self.scale_x), 1), max(round(height * self.scale_y), 1)
        _check_area(*scaled)
        image = image.resize(scaled, Image.Resampling.BOX)
        shares = np.multiply(layer.tintcolor, (1, 1, 1, layer.opacity))
        return image if (shares == 1).all() else image.point(np.outer(shares, range(256)).round().ravel().tolist())

    def _tile(self, gid: int) -> Image.Image:
        number, tileset, patch = gid & ID_BITS, self.level.tileset(gid), self.level.patch(gid)
        if patch.image:
            image = self.opened(tileset.folder / patch.image)
            right, bottom = patch.x + (patch.width or image.width), patch.y + (patch.height or image.height)
            image = image.crop((patch.x, patch.y, min(right, image.width), min(bottom, image.height)))
        else:
            atlas = self.opened(tileset.folder / tileset.image, tileset.transparentcolor)
            across, down = tileset.tilewidth + tileset.spacing, tileset.tileheight + tileset.spacing
            columns = max((atlas.width - tileset.margin + tileset.spacing) // across, 1)
            row, column = divmod(number - tileset.firstgid, columns)
            x, y = tileset.margin + column * across, tileset.margin + row * down
            if x >= atlas.width or y >= atlas.height:
                raise SandboxError(f"tile {number} is outside its tileset's image")
            image = atlas.crop((x, y, x + tileset.tilewidth, y + tileset.tileheight))
        for bit, flip in _FLIPS:
            if gid & bit:
                image = image.transpose(flip)
        return image

    def _paint_tiles(self, sheet: Sheet, gids: np.ndarray) -> None:
        layer, stamps = sheet.layer, {}
        for gid in np.unique(gids[gids & ID_BITS != 0]).tolist():
            corner, size = self.level.box_in_cell(gid)
            shift_x, shift_y = np.add(corner, (layer.offsetx, layer.offsety)) * (self.scale_x, self.scale_y)
            stamps[gid] = self._fitted(self._tile(gid), layer, size), float(shift_x), float(shift_y)
        for y, row in enumerate(gids):
            for x, gid in enumerate(row.tolist()):
                if gid in stamps:
                    image, shift_x, shift_y = stamps[gid]
                    self._paste(image, x * self.cell + shift_x, y * self.cell + shift_y)

    def _paint_object(self, shape: Object, sheet: Sheet) -> None:
        image = self._fitted(self._tile(shape.gid), sheet.layer, self.level.box_of_object(shape)[1])
        x, y = self.level.outline(shape, sheet.layer).min(axis=0) * self.cell
        self._paste(image.rotate(-shape.rotation, expand=True), x, y)
