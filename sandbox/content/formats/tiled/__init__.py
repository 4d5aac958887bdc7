"""Maps from the Tiled editor (`.tmx`, `.tmj`, `.json`).

Read here because neither pytmx nor pytiled-parser opens both infinite maps and older files as they are.
"""

from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np

from sandbox.content.formats.tiled import art, ground, names, walls
from sandbox.content.formats.tiled.level import Level
from sandbox.content.terrain import Marker, Terrain

_NO_ART = "This map is isometric, so its own art is not drawn; it is shown from above"


def read(path: Path, blocked: str = "") -> Terrain:
    level = Level(path)
    rule = blocked.strip() or walls.usual_rule(level)
    markers = _markers(level)
    starts = [marker.at for marker in markers if any(map(names.START.fullmatch, marker.names))]
    terrain = ground.terrain(level, walls.blocked_cells(level, rule))
    return replace(
        terrain,
        title=level.map.properties.get("title", level.map.properties.get("name", "")),
        starts=tuple((x, y) for x, y in starts if 0 <= x < level.width and 0 <= y < level.height),
        markers=markers,
        blocked_rule=rule,
        blocked_choices=walls.choices(level),
        art=None if level.isometric else partial(art.compose, path),
        notices=(_NO_ART,) * level.isometric + terrain.notices,
    )


def _markers(level: Level) -> tuple[Marker, ...]:
    markers = []
    for sheet in level.sheets:
        for shape in sheet.layer.objects:
            if words := tuple(filter(None, (shape.name, shape.type, level.patch(shape.gid).type))):
                x, y = np.floor(level.outline(shape, sheet.layer).mean(axis=0))
                markers.append(Marker(words, (int(x), int(y)), level.properties(shape, sheet.layer)))
    return tuple(markers)
