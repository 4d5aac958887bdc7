import csv
import struct
import zlib

import numpy as np
import pytest
from PIL import Image

from sandbox import SandboxError, load_map
from sandbox.content.terrain import Tile


def test_glest_maps_match_the_expected_counts(shared):
    folder = shared / "maps" / "glest"
    rows = list(csv.DictReader((folder / "expected.csv").read_text().splitlines()))
    assert rows
    for row in rows:
        terrain = load_map(folder / row["file"])
        assert (terrain.width, terrain.height) == (int(row["width_cells"]), int(row["height_cells"]))
        assert (~terrain.passable).sum() == int(row["blocked_cells"])
        assert ";".join(f"{x // 2}:{y // 2}" for x, y in terrain.starts) == row["start_tiles"]


def test_moving_ai_problems_start_and_end_on_open_cells(shared):
    for path in (shared / "maps" / "movingai").glob("*.map"):
        problems = np.loadtxt(f"{path}.scen", int, skiprows=1, usecols=range(2, 8))
        terrain = load_map(path)
        assert (terrain.width, terrain.height) == tuple(problems[0, :2])
        assert terrain.passable[problems[:, [3, 5]], problems[:, [2, 4]]].all()


def test_every_tiled_map_opens_but_the_hexagonal_one(shared):
    folder = shared / "maps" / "tiled"
    paths = [path for path in folder.rglob("*") if path.suffix in (".tmx", ".json") and path.stem != "tileset"]
    maps = {path.name: load_map(path) for path in paths if "hexagonal" not in path.name}
    blocked = {name: (terrain.blocked_rule, (~terrain.passable).sum()) for name, terrain in maps.items()}
    assert blocked["011-3.tmx"] == ("layer:Collision", 3215)
    assert blocked["tuxemon-town.tmx"] == blocked["tuxemon-town.json"] == ("property:collides", 691)
    assert blocked["desert.tmx"] == ("none", 0)
    assert maps["tiled_base64_zlib_infinite.tmx"].tiles.shape == (64, 64)
    assert maps["isometric_grass_and_water.tmx"].art is None
    assert maps["tuxemon-town.tmx"].art().tobytes() == maps["tuxemon-town.json"].art().tobytes()
    with pytest.raises(SandboxError, match="hexagonal maps"):
        load_map(folder / "tiled-examples" / "hexagonal-mini.tmx")


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.map", b"type octile-corner\nheight 1\nwidth 1\nmap\n.", "octile-corner"),
        ("a.map", b"type octile\nheight 3\nwidth 1\nmap\n.\n.", "cut short"),
        ("a.map", b"type octile\nheight 99999\nwidth 99999\nmap\n.", "limit of 4096"),
        ("a.gbm", struct.pack("<6i512x", 1, 0, 16, 16, 3, 4), "cut short"),
        ("a.gbm", struct.pack("<6i512x", 1, 0, 10**9, 10**9, 3, 4), "limit of 4096"),
        ("a.png", b"GIF89a", "not a whole PNG"),
        ("a.docx", b"", "not a map format"),
        ("a.txt", b"", "no rows"),
    ],
)
def test_a_bad_map_is_refused_with_its_cause(tmp_path, name, content, message):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(SandboxError, match=f"{name}.*{message}"):
        load_map(tmp_path / name)


@pytest.mark.parametrize("mode", ["RGBA", "P"])
def test_a_painted_map_is_read_by_colour(tmp_path, mode):
    colours = {
        (255, 255, 255, 255): Tile.GROUND,
        (0, 0, 0, 0): Tile.GROUND,
        (255, 0, 0, 255): Tile.GROUND,
        (0, 0, 0, 255): Tile.WALL,
        (90, 90, 100, 255): Tile.WALL,
        (0, 0, 255, 255): Tile.WATER,
        (0, 162, 232, 255): Tile.WATER,
        (0, 128, 0, 255): Tile.TREES,
        (34, 177, 76, 255): Tile.TREES,
    }
    Image.fromarray(np.array([list(colours)], np.uint8)).convert(mode).save(tmp_path / "map.png")
    assert load_map(tmp_path / "map.png").tiles.tolist() == [list(colours.values())]


def test_sixteen_bit_grey_is_scaled(tmp_path):
    Image.fromarray(np.array([[5000, 60000]], np.uint16)).save(tmp_path / "map.png")
    assert load_map(tmp_path / "map.png").passable.tolist() == [[False, True]]


def test_a_huge_picture_is_refused_from_its_header(tmp_path):
    Image.new("L", (1, 1)).save(tmp_path / "map.png")
    data = bytearray((tmp_path / "map.png").read_bytes())
    data[16:24] = struct.pack(">2I", 60000, 60000)
    data[29:33] = struct.pack(">I", zlib.crc32(data[12:29]))
    (tmp_path / "map.png").write_bytes(data)
    with pytest.raises(SandboxError, match="60000x60000"):
        load_map(tmp_path / "map.png")
