"""A Tiled map laid out on one grid: groups flattened, chunks joined, and layer data decoded."""

import base64
import io
import math
import zlib
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import zstandard
from numpy.typing import NDArray

from sandbox.content.files import within
from sandbox.content.formats.tiled.documents import read_map
from sandbox.content.formats.tiled.model import ID_BITS, Chunk, Layer, Map, Object, Patch
from sandbox.content.terrain import check_size
from sandbox.tactics.errors import SandboxError

MAX_LAYER_CELLS = 2**26
"""Over all tile layers: sixteen of them at 2048x2048."""
_ELLIPSE_CORNERS = 32
_ZLIB_OR_GZIP = zlib.MAX_WBITS | 32


@dataclass(frozen=True)
class Sheet:
    """A layer that is no group, with what it inherits from its groups."""

    layer: Layer
    names: tuple[str, ...]
    """Its own name, then those of its groups."""
    gids: NDArray[np.uint32] | None
    """For a tile layer, each cell's tile with its flips."""

    @property
    def ids(self) -> NDArray[np.uint32] | None:
        return None if self.gids is None else self.gids & np.uint32(ID_BITS)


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
        self.sheets = [Sheet(layer, names, self._grid(layer, bool(chunks))) for layer, names in layers]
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

    def outline(self, shape: Object, layer: Layer) -> NDArray[np.float64]:
        """An object's corners, as rows of (x, y) in cells."""
        if points := shape.polygon or shape.polyline:
            corners = np.array([(point.x, point.y) for point in points])
        elif shape.ellipse:
            turn = np.linspace(0, math.tau, _ELLIPSE_CORNERS, endpoint=False)
            corners = (np.column_stack([np.cos(turn), np.sin(turn)]) + 1) / 2 * (shape.width, shape.height)
        else:
            corners = np.array([(0.0, 0), (1, 0), (1, 1), (0, 1)]) * (shape.width, shape.height)
        isometric = self.map.orientation == "isometric"
        if shape.gid and isometric:  # it stands upright on its position
            corners = np.zeros((4, 2))
        elif shape.gid:  # it hangs from its bottom left
            corners -= (0, shape.height)
        cosine, sine = math.cos(math.radians(shape.rotation)), math.sin(math.radians(shape.rotation))
        pixels = corners @ [[cosine, sine], [-sine, cosine]] + (shape.x + layer.offsetx, shape.y + layer.offsety)
        cell_size = (self.map.tileheight if isometric else self.map.tilewidth, self.map.tileheight)
        return (pixels / cell_size - (self.left, self.top)).round(6)

    def properties(self, shape: Object, layer: Layer) -> dict[str, str]:
        """An object's properties over those of its tile and its layer."""
        patch = self.patches.get(shape.gid & ID_BITS)
        return layer.properties | (patch.properties if patch else {}) | shape.properties


def _flattened(layers: list[Layer], group: Layer, names: tuple[str, ...]) -> Iterator[tuple[Layer, tuple[str, ...]]]:
    for own in layers:
        inherited = {
            "visible": own.visible and group.visible,
            "opacity": own.opacity * group.opacity,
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
