"""The `.map` files of the Moving AI pathfinding benchmarks."""

import re

from sandbox.content.formats.text import numbered_lines, parse_rows
from sandbox.content.terrain import Terrain, Tile, check_size
from sandbox.tactics.errors import SandboxError

CHARACTERS = {
    ".": Tile.GROUND,
    "G": Tile.GROUND,
    "S": Tile.MARSH,
    "@": Tile.WALL,
    "O": Tile.WALL,
    "T": Tile.TREES,
    "W": Tile.WATER,
}


def parse(text: str) -> Terrain:
    lines = numbered_lines(text)
    header = dict(re.findall(r"^(\w+)[ \t]*(.*)$", "\n".join(line.lower() for _, line in lines[:4]), re.MULTILINE))
    if header.get("type", "octile") != "octile":
        raise SandboxError(f"maps of type '{header['type']:.40}' are another format; only type octile is read")
    if set(header) != {"type", "height", "width", "map"}:
        raise SandboxError("a Moving AI map starts with four lines: type octile, height N, width N, map")
    for key in ("height", "width"):
        if not re.fullmatch(r"[0-9]{1,18}", header[key]):
            raise SandboxError(f"{key} should be a whole number, not '{header[key]:.40}'")
    width, height, rows = int(header["width"]), int(header["height"]), lines[4:]
    check_size(width, height)
    if len(rows) != height:
        raise SandboxError(f"the header says height {height}, but there are {len(rows)} rows; is the file cut short?")
    return Terrain(parse_rows(rows, CHARACTERS, width))
