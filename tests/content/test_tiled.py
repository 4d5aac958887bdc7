import base64
import gzip
import zlib

import numpy as np
import pytest
import zstandard
from PIL import Image

from sandbox import SandboxError, load_map, load_scenario
from sandbox.content import open_scenario
from sandbox.content.formats.text import to_text
from sandbox.content.scenario_file import save_scenario

GIDS = np.array([[1, 2, 0, 0], [0, 2 | 1 << 31, 0, 0], [0, 0, 0, 3]], "<u4")
CSV = f'<data encoding="csv">{",".join(map(str, GIDS.flat))}</data>'


@pytest.fixture
def level(tmp_path):
    def write(body, tiles=""):
        (tmp_path / "level.tmx").write_text(
            '<map width="4" height="3" tilewidth="8" tileheight="8">'
            f'<tileset firstgid="1" tilewidth="8" tileheight="8"><image source="tiles.png"/>{tiles}</tileset>'
            f"{body}</map>"
        )
        return tmp_path / "level.tmx"

    return write


def rows(path, blocked=""):
    return " ".join(to_text(load_map(path, blocked)).split()[-3:])


def packed(data, compression):
    return f'<data encoding="base64" compression="{compression}">\n {base64.b64encode(data).decode()}\n</data>'


def tile_property(tile, name, value):
    return f'<tile id="{tile}"><properties><property name="{name}" value="{value}"/></properties></tile>'


@pytest.mark.parametrize(
    "data",
    [
        CSV,
        packed(GIDS.tobytes(), ""),
        packed(zlib.compress(GIDS.tobytes()), "zlib"),
        packed(gzip.compress(GIDS.tobytes()), "gzip"),
        packed(zstandard.compress(GIDS.tobytes()), "zstd"),
        "<data>" + "".join(f'<tile gid="{gid}"/>' if gid else "<tile/>" for gid in GIDS.flat) + "</data>",
        CSV.replace('csv">', 'csv"><chunk x="-4" y="-9" width="4" height="3">').replace("</", "</chunk></"),
    ],
    ids=["csv", "base64", "zlib", "gzip", "zstd", "elements", "chunk"],
)
def test_a_hidden_collision_layer_is_found_in_every_encoding(level, data):
    path = level(f'<group name="logic"><layer name="collisions" visible="0">{data}</layer></group>')
    assert rows(path) == "##.. .#.. ...#"
    assert load_map(path).blocked_rule == "layer:collisions"


@pytest.mark.parametrize(
    ("tiles", "rule"),
    [
        (tile_property(0, "collides", "false") + tile_property(1, "collides", "true"), "property:collides"),
        (tile_property(0, "Walkable", "true") + tile_property(1, "Walkable", "false"), "property:walkable=false"),
        ('<tile id="1"><objectgroup><object width="8" height="8"/></objectgroup></tile>', "shapes"),
    ],
)
def test_collision_marked_on_tiles_is_found(level, tiles, rule):
    path = level(f'<layer name="Ground">{CSV}</layer>', tiles)
    assert (rows(path), load_map(path).blocked_rule) == (".#.. .#.. ....", rule)


@pytest.mark.parametrize(
    ("rule", "expected"),
    [
        ("", ".... .... ...."),
        ("ground", "##.. .#.. ...#"),
        ("tiles:2-3", ".#.. .#.. ...#"),
        ("property:kind=lava + tiles:3", "#... .... ...#"),
    ],
)
def test_the_user_chooses_what_blocks(level, rule, expected):
    tiles = tile_property(0, "kind", "lava") + tile_property(1, "kind", "grass")
    assert rows(level(f'<layer name="Ground">{CSV}</layer>', tiles), rule) == expected


@pytest.mark.parametrize(
    ("shape", "expected"),
    [
        ('<object x="8" y="0" width="16" height="16"/>', ".##. .##. ...."),
        ('<object x="8" y="0" width="24" height="8" rotation="90"/>', "#... #... #..."),
        ('<object x="0" y="8" width="24" height="1"/>', ".... ###. ...."),
        ('<object x="8" y="16" width="8" height="8" gid="1"/>', ".... .#.. ...."),
        ('<object x="8" y="0"><polygon points="0,0 25,0 0,25"/></object>', ".### .##. .#.."),
        ('<object x="4" y="4"><polyline points="0,0 16,0 16,16"/></object>', "###. ..#. ..#."),
        ('<object width="32" height="24"><ellipse/></object>', ".##. #### .##."),
    ],
)
def test_walls_drawn_as_objects_cover_their_cells(level, shape, expected):
    assert rows(level(f'<objectgroup name="walls">{shape}</objectgroup>')) == expected


def test_objects_named_after_unit_types_become_units_once(level, tmp_path):
    (tmp_path / "guard.tx").write_text('<template><object type="Defense Tower"/></template>')
    path = level(
        '<objectgroup><object name="Archer" x="9" y="17"/><object name="chest"/></objectgroup>'
        '<objectgroup><properties><property name="team" value="1"/></properties>'
        '<object template="guard.tx" x="25" y="1"/></objectgroup>'
    )
    scenario = open_scenario(path)
    assert [(group.team, group.at, group.units) for group in scenario.groups] == [
        (0, (1, 2), {"archer": 1}),
        (1, (3, 0), {"defense_tower": 1}),
    ]
    (tmp_path / "named.toml").write_text('map = "level.tmx"')
    save_scenario(scenario, tmp_path / "saved.toml")
    assert load_scenario(tmp_path / "named.toml").groups == scenario.groups
    assert load_scenario(tmp_path / "saved.toml").groups == scenario.groups


def test_the_art_follows_flips_and_is_absent_without_its_image(level, tmp_path):
    terrain = load_map(level(f'<layer name="Ground">{CSV}</layer>'))
    assert terrain.art() is None
    atlas = np.random.default_rng(0).integers(0, 255, (8, 24, 3), np.uint8)
    Image.fromarray(atlas).save(tmp_path / "tiles.png")
    picture = np.asarray(terrain.art())
    assert (picture[:8, :16] == atlas[:, :16]).all()
    assert (picture[8:16, 8:16] == atlas[:, 15:7:-1]).all()


@pytest.mark.parametrize(
    ("body", "rule", "message"),
    [
        (f'<tileset firstgid="9" source="gone.tsx"/><layer>{CSV}</layer>', "", "tileset gone.tsx: there is no file"),
        (f'<layer name="a">{packed(zlib.compress(bytes(10**7)), "zlib")}</layer>', "", "12 tiles and has more"),
        (f'<layer name="a">{packed(zstandard.compress(bytes(10**7)), "zstd")}</layer>', "", "12 tiles and has more"),
        ('<layer><data><chunk width="99999" height="1"/></data></layer>', "", "limit of 4096"),
        ('<layer><data><chunk width="4096" height="4096"/></data></layer>' * 5, "", "limit of 67,108,864"),
        ("<layer>", "", "not valid XML.*line 1"),
        (f'<layer name="Rocks">{CSV}</layer>', "layer:roks", "did you mean 'Rocks'"),
    ],
    ids=["tileset", "zlib", "zstd", "side", "layers", "cut", "rule"],
)
def test_a_bad_level_is_refused_with_its_cause(level, body, rule, message):
    with pytest.raises(SandboxError, match=message):
        load_map(level(body), rule)


def test_xml_entities_are_refused(level):
    path = level('<layer name="&a;"/>')
    path.write_text('<!DOCTYPE map [<!ENTITY a "aaaa">]>' + path.read_text())
    with pytest.raises(SandboxError, match="entities"):
        load_map(path)
