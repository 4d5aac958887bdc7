"""Tiled's XML and JSON files, with the tilesets and templates that they name, as one `Map`."""

import json
from collections.abc import Callable
from functools import cache
from pathlib import Path
from xml.etree.ElementTree import Element, ParseError

from defusedxml import DefusedXmlException, ElementTree

from sandbox.content.files import read_bytes, read_text, within
from sandbox.content.formats.tiled.model import ID_BITS, Gid, Map, Tileset
from sandbox.content.validation import Table, checked
from sandbox.tactics.errors import SandboxError

_XML_SUFFIXES = (".tmx", ".tsx", ".tx", ".xml")
_LAYER_TYPES = {"layer": "tilelayer", "objectgroup": "objectgroup", "imagelayer": "imagelayer", "group": "group"}
_ROOM_FOR_TILES = 2**20
"""Tile numbers left to a map's last tileset, when a template brings one that the map does not list."""
_LISTS = {"tileset": "tilesets", "tile": "tiles", "object": "objects"}


def read_map(path: Path) -> Map:
    try:
        document = _document(path)
        if "tilewidth" not in document or "layers" not in document:
            raise SandboxError("this is not a Tiled map: it has no layers or no tile size")
        orientation = document.get("orientation", "orthogonal")
        if orientation not in ("orthogonal", "isometric"):
            raise SandboxError(f"{orientation} maps have no square neighbours; use an orthogonal or isometric map")
        tilesets = [_tileset(entry, path.parent) for entry in _entries(document, "tilesets")]
        _apply_templates(document, cache(lambda source: _template(source, path.parent, tilesets)))
        return checked(Map, document | {"tilesets": sorted(tilesets, key=lambda tileset: tileset.firstgid)})
    except RecursionError:
        raise SandboxError("its groups are nested too deeply") from None


def _entries(table: Table, key: str) -> list[Table]:
    entries = table.get(key, [])
    checked(list[Table], entries, key)
    return entries


def _document(path: Path) -> Table:
    if path.suffix.lower() not in _XML_SUFFIXES:
        text = read_text(path)
        try:
            document = json.loads(text)
        except ValueError as error:
            raise SandboxError(f"this is not valid JSON ({error}); is the file cut short?") from None
        return checked(Table, document, "the file")
    data = read_bytes(path)
    try:
        root = ElementTree.fromstring(data)
    except DefusedXmlException:
        raise SandboxError("XML entities are not read; save the map again from Tiled") from None
    except (ParseError, LookupError, ValueError) as error:
        raise SandboxError(f"this is not valid XML ({error}); is the file cut short?") from None
    return _as_json(root)


def _named_file(what: str, source: str, folder: Path) -> Table:
    with within(f"{what} {source}"):
        if not (folder / source).is_file():
            raise SandboxError(f"there is no file {folder / source}; copy it there, or embed the {what} in the map")
        return _document(folder / source)


def _tileset(entry: Table, folder: Path) -> Tileset:
    source = checked(str, entry.get("source", ""), "tileset source")
    if source:
        entry = _named_file("tileset", source, folder) | {"firstgid": entry.get("firstgid", 1)}
    with within(f"tileset {source or entry.get('name', '')}"):
        if not isinstance(entry.get("tiles"), list):  # before Tiled 1.2, tables by id
            tiles, properties = (
                checked(dict[str, Table], entry.get(key, {}), key) for key in ("tiles", "tileproperties")
            )
            by_id = {key: tiles.get(key, {}) | {"properties": properties.get(key, {})} for key in tiles | properties}
            entry = entry | {"tiles": [tile | {"id": key} for key, tile in by_id.items()]}
        file = (folder / source).resolve() if source else None
        return checked(Tileset, entry | {"folder": (folder / source).parent if source else folder, "file": file})


def _template(source: str, folder: Path, tilesets: list[Tileset]) -> Table:
    """A template's object. Its tile is numbered within the template's own tileset, and gets the map's number."""
    template = _named_file("template", source, folder)
    with within(f"template {source}"):
        base: Table = checked(Table, template.get("object") or next(iter(_entries(template, "objects")), {}))
        entry = template.get("tileset") or next(iter(_entries(template, "tilesets")), None)
        if entry and (gid := checked(Gid, base.get("gid", 0), "gid")):
            own = _tileset(checked(Table, entry, "tileset"), (folder / source).parent)
            same = next((each for each in tilesets if own.file and each.file == own.file), None)
            if same is None:
                last = max((each.firstgid for each in tilesets), default=0)
                tilesets.append(same := own.model_copy(update={"firstgid": last + _ROOM_FOR_TILES}))
            base["gid"] = gid & ~ID_BITS | (gid & ID_BITS) - own.firstgid + same.firstgid
    return base


def _apply_templates(layer: Table, read_template: Callable[[str], Table]) -> None:
    for inner in _entries(layer, "layers"):
        _apply_templates(inner, read_template)
    for instance in _entries(layer, "objects"):
        if "template" in instance:
            base = read_template(checked(str, instance["template"], "template"))
            properties = _entries(base, "properties") + _entries(instance, "properties")
            instance.update(base | instance | {"properties": properties})


def _as_json(element: Element) -> Table:
    """An XML element in the shape of Tiled's JSON format. Numbers stay text, for the model to parse."""
    table: Table = dict(element.attrib)
    for child in element:
        if child.tag == "objectgroup" and element.tag == "tile":
            table["objectgroup"] = _as_json(child)
        elif child.tag in _LAYER_TYPES:
            _append(table, "layers", _as_json(child) | {"type": _LAYER_TYPES[child.tag]})
        elif child.tag in _LISTS:
            _append(table, _LISTS[child.tag], _as_json(child))
        elif child.tag == "properties":
            table["properties"] = [{"name": name, "value": value} for name, value in _properties(child).items()]
        elif child.tag == "image":
            table |= {"image": child.get("source", ""), "transparentcolor": child.get("trans", "")}
            table |= {f"image{side}": child.get(side, 0) for side in ("width", "height")}
        elif child.tag == "tileoffset":
            table["tileoffset"] = child.attrib
        elif child.tag in ("ellipse", "text"):
            table[child.tag] = True
        elif child.tag in ("polygon", "polyline"):
            points = (point.partition(",") for point in child.get("points", "").split())
            table[child.tag] = [{"x": x, "y": y} for x, _, y in points]
        elif child.tag == "data":
            chunks = [chunk.attrib | {"data": _cells(chunk)} for chunk in child.findall("chunk")]
            table |= child.attrib | ({"chunks": chunks} if chunks else {"data": _cells(child)})
    return table


def _properties(element: Element) -> Table:
    """A class property's value is the table of its members."""
    return {
        each.get("name", ""): each.get("value", each.text or "")
        if (members := each.find("properties")) is None
        else _properties(members)
        for each in element
    }


def _append(table: Table, key: str, entry: Table) -> None:
    if not isinstance(table.get(key), list):
        table[key] = []
    table[key].append(entry)


def _cells(element: Element) -> str:
    return ",".join(tile.get("gid", "0") for tile in element.findall("tile")) or element.text or ""
