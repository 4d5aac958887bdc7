"""Rules for which cells of a Tiled map are blocked, as the format itself does not say.

A rule is `layer:NAME`, `property:NAME`, `property:NAME=VALUE`, `tiles:1,2,5-9`, `shapes` or `none`. `+` joins several.
"""

import re
from collections.abc import Callable, Iterable

import numpy as np

from sandbox.content.formats.tiled.level import Level, Sheet
from sandbox.content.formats.tiled.model import ID_BITS, Object
from sandbox.content.formats.tiled.shapes import cover
from sandbox.tactics.arrays import Mask
from sandbox.tactics.errors import SandboxError, unknown

NO_WALLS = "none"
COLLISION_NAME = re.compile(
    r"(?<!no.)(?<!no)(?<!non.)(colli[ds]|(?<![a-z])(blocked|blocking|blockers?|impassable|unwalkable))", re.I
)
"""A layer or property that is there to mark collision and nothing else."""
_WALL_NAME = re.compile(r"(?<![a-z])(is)?(walls?|obstacles?|solids?|blocks?)(?![a-z])", re.I)
_OPEN_NAME = re.compile(r"(is_?)?(walkable|passable)", re.I)
_FALSE = ("", "false", "0", "no", "none")
_JOIN = re.compile(r"\s*\+\s*(?=(?:layer:|property:|tiles:|shapes\b))", re.I)


def _layer_names(sheets: Iterable[Sheet]) -> list[str]:
    return list(dict.fromkeys(name for s in sheets if s.layer.type != "imagelayer" for name in s.names if name))


def _property_names(level: Level) -> list[str]:
    layers = [sheet.layer for sheet in level.sheets]
    tables = [patch.properties for patch in level.patches.values()] + [layer.properties for layer in layers]
    tables += [shape.properties for layer in layers for shape in layer.objects]
    return list(dict.fromkeys(name for table in tables for name in table))


def _shaped_tiles(level: Level) -> list[int]:
    return [gid for gid, patch in level.patches.items() if patch.objectgroup.objects]


def _property_rule(name: str) -> str:
    return f"property:{name}=false" if _OPEN_NAME.fullmatch(name) else f"property:{name}"


def choices(level: Level) -> tuple[str, ...]:
    """The rules that name something in this map."""
    layers = [f"layer:{name}" for name in _layer_names(level.sheets)]
    shapes = ["shapes"] if _shaped_tiles(level) else []
    return (*layers, *map(_property_rule, _property_names(level)), *shapes, NO_WALLS)


def usual_rule(level: Level) -> str:
    """The most explicit way in which the map's tiles mark collision, and any walls drawn as objects."""
    tile_layers = _layer_names(sheet for sheet in level.sheets if sheet.gids is not None)
    object_layers = _layer_names(sheet for sheet in level.sheets if sheet.layer.objects)
    telling = (COLLISION_NAME.search, _WALL_NAME.fullmatch, _OPEN_NAME.fullmatch)
    ways = (
        [f"layer:{name}" for name in tile_layers if COLLISION_NAME.search(name)],
        [_property_rule(name) for name in _property_names(level) if any(test(name) for test in telling)],
        ["shapes"] if _shaped_tiles(level) else [],
        [f"layer:{name}" for name in tile_layers if _WALL_NAME.search(name)],
    )
    by_tiles = next((way for way in ways if way and blocked_cells(level, "+".join(way)).any()), [])
    by_objects = [f"layer:{name}" for name in object_layers if COLLISION_NAME.search(name) or _WALL_NAME.search(name)]
    return "+".join(dict.fromkeys(by_tiles + by_objects)) or NO_WALLS


def rule_parts(rule: str) -> list[str]:
    return _JOIN.split(rule.strip())


def blocked_cells(level: Level, rule: str) -> Mask:
    mask = np.zeros((level.height, level.width), bool)
    for part in rule_parts(rule):
        kind, colon, argument = (word.strip().casefold() for word in part.partition(":"))
        if not colon and kind not in ("shapes", NO_WALLS):
            kind, argument = "property" if kind.partition("=")[0] in _property_names(level) else "layer", kind
        if kind == "layer":
            _mark_layer(mask, level, argument)
        elif kind == "property":
            _mark_property(mask, level, argument)
        elif kind == "tiles":
            _mark_tiles(mask, level, _listed_tiles(level, argument))
        elif kind == "shapes":
            _mark_tiles(mask, level, _shaped_tiles(level))
        elif kind != NO_WALLS:
            raise unknown("blocked rule", kind, ("layer", "property", "tiles", "shapes", NO_WALLS))
    return mask


def _mark_objects(mask: Mask, level: Level, sheet: Sheet, blocks: Callable[[Object], bool]) -> None:
    for shape in filter(blocks, sheet.layer.objects):
        cover(mask, shape, level.outline(shape, sheet.layer))


def _mark_layer(mask: Mask, level: Level, name: str) -> None:
    sheets = [sheet for sheet in level.sheets if name in (each.strip().casefold() for each in sheet.names)]
    if not sheets:
        raise unknown("layer", name, _layer_names(level.sheets))
    for sheet in sheets:
        if sheet.gids is not None:
            mask |= sheet.ids != 0
        _mark_objects(mask, level, sheet, lambda _: True)


def _mark_property(mask: Mask, level: Level, argument: str) -> None:
    name, _, wanted = (word.strip() for word in argument.partition("="))
    if name not in _property_names(level):
        raise unknown("property", name, _property_names(level))

    def holds(properties: dict[str, str]) -> bool:
        if name not in properties:
            return False
        value = properties[name].casefold()
        return (value in _FALSE) == (wanted == "false") if wanted in ("", "true", "false") else value == wanted

    marked = [gid for gid, patch in level.patches.items() if holds(patch.properties)]
    for sheet in level.sheets:
        if (ids := sheet.ids) is not None:
            mask |= ids != 0 if holds(sheet.layer.properties) else np.isin(ids, marked)
        for shape in sheet.layer.objects:
            if holds(level.properties(shape, sheet.layer)):
                cover(mask, shape, level.outline(shape, sheet.layer))


def _mark_tiles(mask: Mask, level: Level, tiles: list[int]) -> None:
    """Tile 0 stands for the cells that show no tile at all."""
    wanted = set(tiles) - {0}
    if 0 in tiles:
        mask |= level.top_tiles() == 0
    for sheet in level.sheets:
        if (ids := sheet.ids) is not None:
            mask |= np.isin(ids, list(wanted))
        _mark_objects(mask, level, sheet, lambda shape: shape.gid & ID_BITS in wanted)


def _listed_tiles(level: Level, argument: str) -> list[int]:
    spans = [re.fullmatch(r"\s*([0-9]{1,9})\s*(?:-\s*([0-9]{1,9})\s*)?", item) for item in argument.split(",")]
    if not all(spans):
        raise SandboxError(f"'tiles:{argument}' should list tile numbers, such as tiles:1,2,5-9")
    used = {int(gid) for sheet in level.sheets if (ids := sheet.ids) is not None for gid in np.unique(ids)}
    used |= {shape.gid & ID_BITS for sheet in level.sheets for shape in sheet.layer.objects if shape.gid}
    return [gid for gid in used if any(span and int(span[1]) <= gid <= int(span[2] or span[1]) for span in spans)]
