"""Maps from the Tiled editor (`.tmx`, `.tmj`, `.json`).

Read here because neither pytmx nor pytiled-parser opens both infinite maps and older files as they are.
"""

import re
from functools import partial
from pathlib import Path

import numpy as np

from sandbox.content.formats.tiled import art, walls
from sandbox.content.formats.tiled.level import Level
from sandbox.content.formats.tiled.model import ID_BITS
from sandbox.content.terrain import Marker, Terrain, Tile

_START_NAME = re.compile(r"(player[ _-]?)?(start|spawn)([ _-]?(point|\d+))?", re.IGNORECASE)


def read(path: Path, blocked: str = "") -> Terrain:
    level = Level(path)
    rule = blocked.strip() or walls.usual_rule(level)
    markers = _markers(level)
    starts = [marker.at for marker in markers if any(map(_START_NAME.fullmatch, marker.names))]
    return Terrain(
        walls.blocked_cells(level, rule).astype(np.uint8) * np.uint8(Tile.WALL),
        title=level.map.properties.get("title", level.map.properties.get("name", "")),
        starts=tuple((x, y) for x, y in starts if 0 <= x < level.width and 0 <= y < level.height),
        markers=markers,
        blocked_rule=rule,
        blocked_choices=walls.choices(level),
        art=partial(art.compose, path) if level.map.orientation == "orthogonal" else None,
    )


def _markers(level: Level) -> tuple[Marker, ...]:
    markers = []
    for sheet in level.sheets:
        for shape in sheet.layer.objects:
            patch = level.patches.get(shape.gid & ID_BITS)
            if names := tuple(filter(None, (shape.name, shape.type, patch.type if patch else ""))):
                x, y = np.floor(level.outline(shape, sheet.layer).mean(axis=0))
                markers.append(Marker(names, (int(x), int(y)), level.properties(shape, sheet.layer)))
    return tuple(markers)
