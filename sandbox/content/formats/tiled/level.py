"""A Tiled map laid out on one grid: groups flattened, chunks joined, and layer data decoded."""

import base64
import io
import zlib
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import zstandard
from numpy.typing import ArrayLike, NDArray

from sandbox.content.files import within
from sandbox.content.formats.tiled.documents import read_map
from sandbox.content.formats.tiled.model import ID_BITS, TRANSPOSED, Chunk, Layer, Map, Object, Patch, Tileset
from sandbox.content.formats.tiled.shapes import Points, corners_of, flipped, placed
from sandbox.content.terrain import check_size
from sandbox.tactics.errors import SandboxError

MAX_LAYER_CELLS = 2**26
"""Over all tile layers: sixteen of them at 2048x2048."""
_PLAIN_TILE = Patch(id=0)
_ZLIB_OR_GZIP = zlib.MAX_WBITS | 32


@dataclass(frozen=True)
class Sheet:
    """A layer that is no group, with what it inherits from its groups."""

    layer: Layer
    names: tuple[str, ...]
    """Its own name, then those of its groups."""
    gids: NDArray[np.uint32] | None
    """For a tile layer, each cell's tile with its flips, as stored."""
    offset: Points
    """How far the layer is drawn from where it is stored, as (x, y) in cells."""

    @property
    def ids(self) -> NDArray[np.uint32] | None:
        """For a tile layer, the tile that is drawn over each cell's centre."""
        if self.gids is None:
            return None
        ids = self.gids & np.uint32(ID_BITS)
        right, down = np.ceil(self.offset - 0.5).astype(int).tolist()
        if right or down:
            ids = np.roll(ids, (down, right), (0, 1))
            ids[slice(down) if down >= 0 else slice(down, None)] = 0
            ids[:, slice(right) if right >= 0 else slice(right, None)] = 0
        return ids


class Level:
    def __init__(self, path: Path) -> None:
        self.folder = path.parent
        self.map: Map = read_map(path)
        layers = list(_flattened(self.map.layers, Layer(), ()))
        chunks = [chunk for layer, _ in layers for chunk in layer.chunks]
        self.left, self.top = min((c.x for c in chunks), default=0), min((c.y for c in chunks), default=0)
        self.width = max((chunk.x + chunk.width for chunk in chunks), default=self.map.width) - self.left
        self.height = max((chunk.y + chunk.height for chunk in chunks), default=self.map.height) - self.top
        check_size(self.width, self.height)
        cells = self.width * self.height * sum(layer.type == "tilelayer" for layer, _ in layers)
        if max(cells, sum(chunk.width * chunk.height for chunk in chunks)) > MAX_LAYER_CELLS:
            raise SandboxError(f"its tile layers pass the limit of {MAX_LAYER_CELLS:,} cells in all; merge some")
        self.isometric = self.map.orientation == "isometric"
        self.sheets = [
            Sheet(layer, names, self._grid(layer, bool(chunks)), self.in_cells((layer.offsetx, layer.offsety)))
            for layer, names in layers
        ]
        self.patches: dict[int, Patch] = {
            tileset.firstgid + patch.id: patch for tileset in self.map.tilesets for patch in tileset.tiles
        }

    def _grid(self, layer: Layer, infinite: bool) -> NDArray[np.uint32] | None:
        if layer.type != "tilelayer":
            return None
        grid = np.zeros((self.height, self.width), np.uint32)
        whole = (
            [] if infinite else [Chunk(width=self.width, height=self.height).model_copy(update={"data": layer.data})]
        )
        with within(f"layer '{layer.name}'"):
            for chunk in layer.chunks + whole:
                x, y = chunk.x - self.left, chunk.y - self.top
                grid[y : y + chunk.height, x : x + chunk.width] = _decoded(chunk, layer)
        return grid

    def top_tiles(self) -> NDArray[np.uint32]:
        """The number of the uppermost visible tile in each cell, as a `tiles:` rule names it; 0 where there is none."""
        top = np.zeros((self.height, self.width), np.uint32)
        for sheet in self.sheets:
            if sheet.layer.visible and (ids := sheet.ids) is not None:
                np.copyto(top, ids, where=ids != 0)
        return top

    def patch(self, gid: int) -> Patch:
        return self.patches.get(gid & ID_BITS, _PLAIN_TILE)

    def tileset(self, gid: int) -> Tileset:
        """A tile that is in no tileset has one without a picture, with tiles of the map's size."""
        found = next((each for each in reversed(self.map.tilesets) if each.firstgid <= gid & ID_BITS), None)
        return found or Tileset(tilewidth=self.map.tilewidth, tileheight=self.map.tileheight, folder=self.folder)

    def properties(self, shape: Object, layer: Layer) -> dict[str, str]:
        """An object's properties over those of its tile and its layer."""
        return layer.properties | self.patch(shape.gid).properties | shape.properties

    def in_cells(self, pixels: ArrayLike) -> Points:
        """Steps across the screen as steps across the grid."""
        steps = np.divide(pixels, (self.map.tilewidth, self.map.tileheight))
        return steps @ [[1, -1], [1, 1]] if self.isometric else steps

    def tile_size(self, gid: int) -> Points:
        """The width and height of a tile's own picture, in pixels."""
        patch, tileset = self.patch(gid), self.tileset(gid)
        width, height = patch.width or patch.imagewidth, patch.height or patch.imageheight
        return np.array((width or tileset.tilewidth, height or tileset.tileheight), float)

    def box_in_cell(self, gid: int) -> tuple[Points, Points]:
        """The top left and the size of a layer's tile as it is drawn, in pixels from its cell's top left."""
        cell, size = np.array((self.map.tilewidth, self.map.tileheight), float), self.tile_size(gid)
        frame = cell if self.tileset(gid).tilerendersize == "grid" else size
        corner, size = self._fitted(gid, frame)
        if gid & TRANSPOSED:
            frame, size = frame[::-1], size[::-1]
        return np.add(corner, (0, cell[1] - frame[1])), size  # A tall tile stands on its cell's bottom edge.

    def box_of_object(self, shape: Object) -> tuple[Points, Points]:
        """The top left and the size of a tile object as it is drawn, in pixels from its position, before rotation."""
        own = self.tile_size(shape.gid)
        frame = np.array((shape.width or own[0], shape.height or own[1]))
        alignment = self.tileset(shape.gid).objectalignment
        if alignment == "unspecified":
            alignment = "bottom" if self.isometric else "bottomleft"
        across = 0 if "left" in alignment else 1 if "right" in alignment else 0.5
        down = 0 if "top" in alignment else 1 if "bottom" in alignment else 0.5
        corner, size = self._fitted(shape.gid, frame)
        return corner - frame * (across, down), size

    def _fitted(self, gid: int, frame: Points) -> tuple[Points, Points]:
        """Where a tile lies in a frame that it is scaled to, with its tileset's offset."""
        tileset, own = self.tileset(gid), self.tile_size(gid)
        size = own * (frame / own).min() if tileset.fillmode == "preserve-aspect-fit" else frame
        return (frame - size) / 2 + (tileset.tileoffset.x, tileset.tileoffset.y) * size / own, size

    def outline(self, shape: Object, layer: Layer, part: Object | None = None) -> Points:
        """The corners of an object, or of one collision shape of its tile, as rows of (x, y) in cells."""
        shift, corners = np.array((layer.offsetx, layer.offsety)), corners_of(shape)
        if shape.gid:
            corner, size = self.box_of_object(shape)
            if self.isometric:  # It stands upright, on the middle of its bottom edge.
                shift, corners = shift + corner + size * (0.5, 1), np.zeros((4, 2))
            else:
                corners = corner + size * self.in_tile(shape.gid, part)
        # An isometric map measures both axes of its objects in tile heights.
        cell = (self.map.tileheight if self.isometric else self.map.tilewidth, self.map.tileheight)
        return (placed(shape, corners) / cell + self.in_cells(shift) - (self.left, self.top)).round(6)

    def in_tile(self, gid: int, part: Object | None) -> Points:
        """The corners of a tile's collision shape, or else of the whole tile, as shares of its width and height."""
        if part is None:
            return corners_of(Object(width=1, height=1))
        shares = flipped(placed(part, corners_of(part)) / self.tile_size(gid), gid)
        return 0.5 + (shares - 0.5) * (1 - 1e-4)  # A line along the tile's edge stays out of the next cell.


def _flattened(layers: list[Layer], group: Layer, names: tuple[str, ...]) -> Iterator[tuple[Layer, tuple[str, ...]]]:
    for own in layers:
        inherited = {
            "visible": own.visible and group.visible,
            "opacity": own.opacity * group.opacity,
            "tintcolor": tuple(np.multiply(own.tintcolor, group.tintcolor)),
            "offsetx": own.offsetx + group.offsetx,
            "offsety": own.offsety + group.offsety,
            "properties": group.properties | own.properties,
        }
        layer = own.model_copy(update=inherited)
        if layer.type == "group":
            yield from _flattened(layer.layers, layer, (layer.name, *names))
        else:
            yield layer, (layer.name, *names)


def _decoded(chunk: Chunk, layer: Layer) -> NDArray[np.uint32]:
    count = chunk.width * chunk.height
    try:
        if not isinstance(chunk.data, str):
            gids = np.array(chunk.data or [], np.uint32)
        elif layer.encoding == "base64":
            gids = np.frombuffer(_inflated(base64.b64decode(chunk.data), layer.compression, 4 * count + 4), "<u4")
        else:
            gids = np.array(chunk.data.strip().rstrip(",").split(",", count + 1)[: count + 1], np.uint32)
    except (ValueError, OverflowError, zlib.error, zstandard.ZstdError) as error:
        raise SandboxError(f"its data is damaged ({error!s:.80}); save the map again from Tiled") from None
    if gids.size != count:
        found = "more" if gids.size > count else gids.size
        raise SandboxError(f"it should have {count} tiles and has {found}; save the map again from Tiled")
    return gids.reshape(chunk.height, chunk.width)


def _inflated(data: bytes, compression: str, most_bytes: int) -> bytes:
    if compression in ("zlib", "gzip"):
        return zlib.decompressobj(_ZLIB_OR_GZIP).decompress(data, most_bytes)
    if compression == "zstd":
        return zstandard.ZstdDecompressor().stream_reader(io.BytesIO(data)).read(most_bytes)
    if compression:
        raise ValueError(f"unknown compression '{compression}'")
    return data
