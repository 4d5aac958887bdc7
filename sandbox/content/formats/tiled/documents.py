"""Tiled's XML and JSON files, with the tilesets and templates that they name, as one `Map`."""

import json
from functools import cache
from pathlib import Path
from typing import Any
from xml.etree.ElementTree import Element, ParseError

from defusedxml import DefusedXmlException, ElementTree

from sandbox.content.files import read_bytes, read_text, within
from sandbox.content.formats.tiled.model import Map, Tileset
from sandbox.content.validation import Table, checked
from sandbox.tactics.errors import SandboxError

_XML_SUFFIXES = (".tmx", ".tsx", ".tx", ".xml")
_LAYER_TYPES = {"layer": "tilelayer", "objectgroup": "objectgroup", "imagelayer": "imagelayer", "group": "group"}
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
        _apply_templates(document, cache(lambda source: _named_file("template", source, path.parent)))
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
        return checked(Tileset, entry | {"folder": (folder / source).parent if source else folder})


def _apply_templates(layer: Table, read_template: Any) -> None:
    for inner in _entries(layer, "layers"):
        _apply_templates(inner, read_template)
    for instance in _entries(layer, "objects"):
        if "template" in instance:
            template = read_template(checked(str, instance["template"], "template"))
            base = checked(Table, template.get("object") or next(iter(_entries(template, "objects")), {}), "template")
            properties = _entries(base, "properties") + _entries(instance, "properties")
            # A template's gid counts in its own tileset, not in the map's.
            instance.update(base | {"gid": 0} | instance | {"properties": properties})
            if "gid" in base and not instance["gid"]:
                instance["y"] = checked(float, instance.get("y", 0), "y") - checked(
                    float, base.get("height", 0), "height"
                )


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
            table["properties"] = [{"value": each.text or ""} | each.attrib for each in child]
        elif child.tag == "image":
            table |= {"image": child.get("source", ""), "transparentcolor": child.get("trans", "")}
        elif child.tag == "tileoffset":
            table["tileoffset"] = child.attrib
        elif child.tag == "ellipse":
            table["ellipse"] = True
        elif child.tag in ("polygon", "polyline"):
            points = (point.partition(",") for point in child.get("points", "").split())
            table[child.tag] = [{"x": x, "y": y} for x, _, y in points]
        elif child.tag == "data":
            chunks = [chunk.attrib | {"data": _cells(chunk)} for chunk in child.findall("chunk")]
            table |= child.attrib | ({"chunks": chunks} if chunks else {"data": _cells(child)})
    return table


def _append(table: Table, key: str, entry: Table) -> None:
    if not isinstance(table.get(key), list):
        table[key] = []
    table[key].append(entry)


def _cells(element: Element) -> str:
    return ",".join(tile.get("gid", "0") for tile in element.findall("tile")) or element.text or ""
