"""The speed, elevation and cover of a Tiled map, from the names and properties of its layers, tiles and objects."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import Any

import numpy as np

from sandbox.content.formats.tiled.level import Level, Sheet
from sandbox.content.formats.tiled.names import is_true
from sandbox.content.formats.tiled.shapes import cover
from sandbox.content.terrain import MAX_LEVEL, MAX_SPEED, MIN_SPEED, TILE_SPEEDS, Terrain, Tile, dressed
from sandbox.tactics.arrays import Mask

Traits = dict[str, float]
"""What one layer, tile or object says of the ground under it: any of "tile", "speed", "elevation" and "cover"."""

_KINDS = {
    Tile.ROAD: "road|path|street",
    Tile.BRIDGE: "bridge",
    Tile.SAND: "sand|dune",
    Tile.FORD: "ford|shallow",
    Tile.MARSH: "marsh|swamp|bog|mud",
    Tile.BRUSH: "brush|bush|cover",
}
_HIGH = "hill|elevation|height|high[ _-]?ground"
_NAMED = r"(?:{})(?:e?s)?[ _-]*(\d{{1,3}})?"
"""A word, perhaps in the plural, and perhaps with a number after it."""
_NUMBERS = {
    "speed": (lambda value: MIN_SPEED <= value <= MAX_SPEED, f"a share of full speed, {MIN_SPEED:g} to {MAX_SPEED:g}"),
    "elevation": (lambda value: abs(value) <= MAX_LEVEL and value.is_integer(), "a whole level"),
}


def terrain(level: Level, blocked: Mask) -> Terrain:
    """Where several things say what a cell is, the uppermost counts. Hidden layers count too."""
    shape, notices = blocked.shape, set[str]()
    grids: dict[str, Any] = {"tile": np.zeros(shape, np.uint8), "speed": np.ones(shape, np.float32)}
    grids |= {"elevation": np.zeros(shape, np.int16), "cover": np.zeros(shape, bool)}
    for sheet in level.sheets:
        for cells, traits in _marks(level, sheet, notices):
            for key, value in traits.items():
                grids[key][cells] = value
    for key, value in (("tile", Tile.WALL), ("speed", 1), ("cover", False)):
        grids[key][blocked] = value
    ground = dressed(Terrain(grids.pop("tile")).with_layers(**grids))
    return replace(ground, notices=tuple(sorted(notices)))


def _marks(level: Level, sheet: Sheet, notices: set[str]) -> Iterator[tuple[Mask, Traits]]:
    layer = sheet.layer
    of_layer = _traits(reversed(sheet.names), layer.properties, notices)
    if sheet.gids is not None:
        alike = defaultdict(list)
        for gid, patch in level.patches.items():
            if traits := _traits([patch.type], patch.properties, notices):
                alike[frozenset(traits.items())].append(gid)
        if (of_layer or alike) and (ids := sheet.ids) is not None:
            yield ids != 0, of_layer
            yield from ((np.isin(ids, gids), dict(traits)) for traits, gids in alike.items())
    for shape in layer.objects:
        patch = level.patch(shape.gid)
        words = (*reversed(sheet.names), patch.type, shape.type, shape.name)
        properties = level.properties(shape, layer)
        if shape.gid or not (shape.width or shape.polygon or shape.polyline):
            # A picture or a point with a speed is far more often a creature than a piece of ground.
            properties.pop("speed", None)
        if traits := _traits(words, properties, notices):
            if shape.polyline and not {"speed", "elevation", "cover"} & properties.keys():
                continue  # A line named "path" is the route of a patrol.
            cells = np.zeros((level.height, level.width), bool)
            cover(cells, shape, level.outline(shape, layer))
            yield cells, traits


def _traits(names: Iterable[str], properties: dict[str, str], notices: set[str]) -> Traits:
    """A later name outranks an earlier one, and a property outranks any name."""
    traits: Traits = {}
    for name in filter(None, names):
        if high := re.fullmatch(_NAMED.format(_HIGH), name.strip(), re.I):
            traits["elevation"] = int(high[1] or 1)
        for tile, words in _KINDS.items():
            if re.fullmatch(_NAMED.format(words), name.strip(), re.I):
                traits |= {"tile": tile, "speed": TILE_SPEEDS.get(tile, 1), "cover": tile == Tile.BRUSH}
    if "cover" in properties:
        traits["cover"] = is_true(properties["cover"])
    for key, (fits, wanted) in _NUMBERS.items():
        if key in properties:
            try:
                value = float(properties[key])
            except ValueError:
                value = np.nan
            if fits(value):
                traits[key] = value
            else:  # The map may be another game's, which means something else by the word.
                notices.add(f"A '{key}' property that is not {wanted} was left out")
    return traits
