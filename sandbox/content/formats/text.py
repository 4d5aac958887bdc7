"""Our own map format: optional `key = value` lines, then a row of characters a line.

>>> terrain = parse('''format = 1
... .#
... ~T''')
>>> terrain.passable.tolist()
[[True, False], [False, False]]
"""

import json
import re
import statistics
from collections.abc import Mapping, Sequence

import numpy as np
import tomli_w
from numpy.typing import NDArray

from sandbox.content.terrain import Cell, Terrain, Tile, check_size
from sandbox.content.validation import check_format, checked, known_keys, parse_toml
from sandbox.tactics.errors import SandboxError

FORMAT = 1
CHARACTERS = {
    ".": Tile.GROUND,
    "#": Tile.WALL,
    "T": Tile.TREES,
    "~": Tile.WATER,
    "+": Tile.ROAD,
    ":": Tile.SAND,
    "=": Tile.BRIDGE,
    "-": Tile.FORD,
}
_HEADER_LINE = re.compile(r"\w+\s*=\s*[\d\"'\[]")


def numbered_lines(text: str) -> list[tuple[int, str]]:
    """The lines that are not blank, trimmed, with their numbers."""
    return [(number, line.strip()) for number, line in enumerate(re.split(r"\r\n?|\n", text), 1) if line.strip()]


def parse_rows(rows: Sequence[tuple[int, str]], characters: Mapping[str, Tile], width: int) -> NDArray[np.uint8]:
    """Tiles from numbered lines of characters in either letter case."""
    check_size(width, len(rows))
    codes = {ord(spelling): tile for key, tile in characters.items() for spelling in (key, key.lower())}
    stranger = re.compile(f"[^{re.escape(''.join(map(chr, codes)))}]")
    for number, row in rows:
        if found := stranger.search(row):
            raise SandboxError(
                f"line {number}, column {found.start() + 1}: {found[0]!r} is no terrain; use {' '.join(characters)}"
            )
        if len(row) != width:
            raise SandboxError(f"line {number} has {len(row)} cells, not {width}; make every row the same length")
    cells = "".join(row for _, row in rows).translate(codes).encode()
    return np.frombuffer(cells, np.uint8).reshape(len(rows), width).copy()


def parse(text: str) -> Terrain:
    lines = numbered_lines(text)
    first_row = next((index for index, (_, line) in enumerate(lines) if not _HEADER_LINE.match(line)), len(lines))
    above = dict(lines[:first_row])
    header = parse_toml("\n".join(above.get(number, "") for number in range(1, max(above, default=0) + 1)))
    check_format(header, FORMAT)
    header = known_keys(header, ("title", "starts"))
    rows = lines[first_row:]
    if not rows:
        raise SandboxError("the map has no rows; write one a line, such as ..##..")
    usual_width = statistics.mode(len(row) for _, row in rows)
    terrain = Terrain(
        parse_rows(rows, CHARACTERS, usual_width),
        title=checked(str, header.get("title", ""), "title"),
        starts=checked(tuple[Cell, ...], header.get("starts", ()), "starts"),
    )
    for start in terrain.starts:
        if not terrain.contains(start):
            raise SandboxError(f"starts: {list(start)} is outside the {terrain.width}x{terrain.height} map")
    return terrain


def to_text(terrain: Terrain) -> str:
    header = tomli_w.dumps({"format": FORMAT} | ({"title": terrain.title} if terrain.title else {}))
    if terrain.starts:
        header += f"starts = {json.dumps([[int(x), int(y)] for x, y in terrain.starts])}\n"
    letters = np.array([ord(key) for key in sorted(CHARACTERS, key=CHARACTERS.__getitem__)], np.uint8)
    return header + "".join(row.tobytes().decode() + "\n" for row in letters[terrain.tiles])
