"""Rules for which cells of a Tiled map are blocked, as the format itself does not say.

A rule is `layer:NAME`, `property:NAME`, `property:NAME=VALUE`, `tiles:1,2,5-9`, `shapes` or `none`. `+` joins several.
"""

import re
from collections.abc import Callable, Iterable

import numpy as np

from sandbox.content.formats.tiled import names
from sandbox.content.formats.tiled.level import Level, Sheet
from sandbox.content.formats.tiled.model import ID_BITS, Object
from sandbox.content.formats.tiled.shapes import cover
from sandbox.tactics.arrays import Integers, Mask
from sandbox.tactics.errors import SandboxError, unknown

NO_WALLS = "none"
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
    return f"property:{name}=false" if names.OPEN.fullmatch(name) else f"property:{name}"


def choices(level: Level) -> tuple[str, ...]:
    """The rules that name something in this map."""
    layers = [f"layer:{name}" for name in _layer_names(level.sheets)]
    shapes = ["shapes"] if _shaped_tiles(level) else []
    return (*layers, *map(_property_rule, _property_names(level)), *shapes, NO_WALLS)


def usual_rule(level: Level) -> str:
    """The most explicit way in which the map's tiles mark collision, and any walls drawn as objects."""
    tile_layers = _layer_names(sheet for sheet in level.sheets if sheet.gids is not None)
    object_layers = _layer_names(sheet for sheet in level.sheets if sheet.layer.objects)
    telling = (names.COLLISION.search, names.WALL.fullmatch, names.OPEN.fullmatch)
    ways = (
        [f"layer:{name}" for name in tile_layers if names.COLLISION.search(name)],
        [_property_rule(name) for name in _property_names(level) if any(test(name) for test in telling)],
        ["shapes"] if _shaped_tiles(level) else [],
        [f"layer:{name}" for name in tile_layers if names.WALL.search(name)],
    )
    by_tiles = next((way for way in ways if way and blocked_cells(level, "+".join(way)).any()), [])
    by_objects = [f"layer:{name}" for name in object_layers if names.COLLISION.search(name) or names.WALL.search(name)]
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
            _mark_shapes(mask, level)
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
        return names.is_true(value) != (wanted == "false") if wanted in ("", "true", "false") else value == wanted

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


def _mark_shapes(mask: Mask, level: Level) -> None:
    """On an isometric map a shape is drawn on an upright picture, so its tile blocks just the cell that it is in."""
    shaped = _shaped_tiles(level)
    if level.isometric:
        _mark_tiles(mask, level, shaped)
        return
    for sheet in level.sheets:
        if sheet.gids is not None:
            rows, columns = np.nonzero(np.isin(sheet.gids & ID_BITS, shaped))
            gids = sheet.gids[rows, columns]
            cells = np.column_stack([columns, rows])
            for gid in np.unique(gids).tolist():
                _stamp(mask, cells[gids == gid], _covered_from_cell(level, sheet, gid))
        for shape in sheet.layer.objects:
            for part in level.patch(shape.gid).objectgroup.objects:
                cover(mask, part, level.outline(shape, sheet.layer, part))


def _covered_from_cell(level: Level, sheet: Sheet, gid: int) -> Integers:
    """The steps (x, y) from a tile's cell to each cell that its shapes cover."""
    corner, size = level.box_in_cell(gid)
    parts = level.patch(gid).objectgroup.objects
    outlines = [level.in_cells(corner + size * level.in_tile(gid, part)) + sheet.offset for part in parts]
    farthest = np.array((level.width, level.height))
    every = np.floor(np.vstack(outlines)).clip(-farthest, farthest).astype(int)
    first = every.min(axis=0)
    around = np.zeros((np.ptp(every, axis=0) + 1)[::-1], bool)
    for part, outline in zip(parts, outlines, strict=True):
        cover(around, part, outline - first)
    return np.argwhere(around)[:, ::-1] + first


def _stamp(mask: Mask, cells: Integers, steps: Integers) -> None:
    few, many = sorted((cells, steps), key=len)
    for each in few:
        reached = many + each
        x, y = reached[((reached >= 0) & (reached < mask.shape[::-1])).all(axis=1)].T
        mask[y, x] = True


def _listed_tiles(level: Level, argument: str) -> list[int]:
    spans = [re.fullmatch(r"\s*([0-9]{1,9})\s*(?:-\s*([0-9]{1,9})\s*)?", item) for item in argument.split(",")]
    if not all(spans):
        raise SandboxError(f"'tiles:{argument}' should list tile numbers, such as tiles:1,2,5-9")
    used = {int(gid) for sheet in level.sheets if (ids := sheet.ids) is not None for gid in np.unique(ids)}
    used |= {shape.gid & ID_BITS for sheet in level.sheets for shape in sheet.layer.objects if shape.gid}
    return [gid for gid in used if any(span and int(span[1]) <= gid <= int(span[2] or span[1]) for span in spans)]
