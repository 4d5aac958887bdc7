"""Our own map format: optional `key = value` lines, a row of characters a line, then optional layers of numbers.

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
from typing import Any

import numpy as np
import tomli_w
from numpy.typing import NDArray

from sandbox.content.files import within
from sandbox.content.terrain import Cell, Terrain, Tile, check_size
from sandbox.content.validation import check_format, checked, known_keys, parse_toml
from sandbox.tactics.errors import SandboxError, unknown

Lines = list[tuple[int, str]]
"""Lines of a file, each with its number."""

FORMAT = 2
CHARACTERS = {
    ".": Tile.GROUND,
    "#": Tile.WALL,
    "T": Tile.TREES,
    "~": Tile.WATER,
    "+": Tile.ROAD,
    ":": Tile.SAND,
    "=": Tile.BRIDGE,
    "-": Tile.FORD,
    "%": Tile.MARSH,
    "*": Tile.BRUSH,
}
LAYERS = ("elevation", "speed", "cover")
_LAYER_HEADING = re.compile(r"\[\s*(\w+)\s*\]")
_HEADER_LINE = re.compile(r"\w+\s*=\s*[\d\"'\[]")


def numbered_lines(text: str) -> Lines:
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
    rows, layers = _sections(lines[first_row:])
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
    grids = {}
    for name, layer_rows in layers.items():
        with within(f"[{name}]"):
            grids[name] = _parse_layer(layer_rows, terrain.width, terrain.height)
    return terrain.with_layers(**grids)


def _sections(lines: Lines) -> tuple[Lines, dict[str, Lines]]:
    """The rows of tiles, and the rows under each heading such as `[elevation]`."""
    rows: Lines = []
    layers: dict[str, Lines] = {}
    section = rows
    for number, line in lines:
        if heading := _LAYER_HEADING.fullmatch(line):
            name = heading[1].casefold()
            with within(f"line {number}"):
                if name not in LAYERS:
                    raise unknown("layer", heading[1], LAYERS)
                if name in layers:
                    raise SandboxError(f"[{name}] is given twice; remove one")
            section = layers[name] = []
        else:
            section.append((number, line))
    return rows, layers


def _parse_layer(rows: Lines, width: int, height: int) -> NDArray[np.float64]:
    """Each row is a digit for each cell, with `.` for 0, or else numbers with spaces between them."""
    if len(rows) != height:
        raise SandboxError(f"there are {len(rows)} rows, not {height}; write one for each row of the map")
    grid = np.empty((height, width))
    for y, (number, row) in enumerate(rows):
        if len(row) == width and re.fullmatch(r"[0-9.]+", row):
            grid[y] = np.frombuffer(row.replace(".", "0").encode(), np.uint8) - ord("0")
            continue
        try:
            grid[y] = np.array(row.split(), float).reshape(width)
        except ValueError:
            raise SandboxError(
                f"line {number} should be {width} digits, or {width} numbers with spaces between them"
            ) from None
    return grid


def _layer_text(grid: NDArray[Any]) -> str:
    if ((grid >= 0) & (grid <= 9) & (grid % 1 == 0)).all():
        return _rows_text(grid.astype(np.uint8), ".123456789")
    values, places = np.unique(grid, return_inverse=True)
    words = np.array([str(value).removesuffix(".0") for value in values], object)
    return "".join(" ".join(row) + "\n" for row in words[places.reshape(grid.shape)])


def _rows_text(grid: NDArray[np.uint8], alphabet: str) -> str:
    return "".join(row.tobytes().decode() + "\n" for row in np.frombuffer(alphabet.encode(), np.uint8)[grid])


def to_text(terrain: Terrain) -> str:
    header = tomli_w.dumps({"format": FORMAT} | ({"title": terrain.title} if terrain.title else {}))
    if terrain.starts:
        header += f"starts = {json.dumps([[int(x), int(y)] for x, y in terrain.starts])}\n"
    parts = [header + _rows_text(terrain.tiles, "".join(sorted(CHARACTERS, key=CHARACTERS.__getitem__)))]
    for name in LAYERS:
        if (grid := getattr(terrain, f"own_{name}")) is not None:
            parts.append(f"[{name}]\n{_layer_text(grid)}")
    return "\n".join(parts)
