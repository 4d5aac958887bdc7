"""Features of Tiled's format that public maps use. The right results follow its TMX reference."""

import json
import shutil
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from sandbox import load_map
from sandbox.content import open_scenario
from sandbox.content.terrain import Tile

CASES = Path(__file__).parent / "tiled_cases"
SQUARE = {(3, 3), (3, 4), (4, 3), (4, 4)}
HOUSE = '<object id="1" x="0" y="0" width="32" height="32"/>'


@pytest.fixture
def changed(tmp_path):
    """A case with some of its text replaced."""

    def write(name, *pairs):
        path = shutil.copytree(CASES, tmp_path, dirs_exist_ok=True) / f"{name}.tmx"
        text = path.read_text()
        for old, new in zip(pairs[::2], pairs[1::2], strict=True):
            assert old in text
            text = text.replace(old, new)
        path.write_text(text)
        return path

    return write


def blocked(path):
    return {(x, y) for y, x in np.argwhere(~load_map(path).passable).tolist()}


def picture(path):
    return np.asarray(load_map(path).art())


@pytest.mark.parametrize(
    ("name", "cells"),
    [
        ("template_tile.tmx", {(3, 2)}),
        ("objectalignment_topleft.tmx", SQUARE),
        ("big_tile_shape.tmx", SQUARE),
        ("layer_offset.tmx", {(3, 3)}),
        ("class_property.tmx", {(3, 4)}),
        ("text_in_walls.tmx", set()),
        ("grey16_trns.png", set()),
    ],
)
def test_the_right_cells_are_blocked(name, cells):
    assert blocked(CASES / name) == cells


@pytest.mark.parametrize(
    ("case", "cells"),
    [
        (("template_tile", 'x="48"', 'width="32" height="32" x="48"'), {(3, 1), (3, 2), (4, 1), (4, 2)}),
        (("template_tile", '<tileset firstgid="1"', '<tileset firstgid="7"'), {(3, 2)}),
        (("template_tile", '<tileset firstgid="1" source="units.tsx"/>', ""), {(3, 2)}),
        (("template_tile_control", 'width="16" height="16" x', "x"), {(3, 2)}),
        (("objectalignment_topleft", "topleft", "center"), {(2, 2), (2, 3), (3, 2), (3, 3)}),
        (("big_tile_shape", HOUSE, '<object x="20" y="2" width="5" height="5"/>'), {(4, 3)}),
        (("big_tile_shape", HOUSE, '<object x="20" y="2" width="5" height="5"/>', ",3,", f",{3 | 1 << 31},"), {(3, 3)}),
        (("big_tile_shape", HOUSE, '<object x="20" y="2" width="5" height="5"/>', ",3,", f",{3 | 1 << 29},"), {(3, 4)}),
        (("big_tile_shape", HOUSE, '<object y="32"><polyline points="0,0 32,0"/></object>'), {(3, 4), (4, 4)}),
        (("big_tile_shape", 'columns="0"', 'tilerendersize="grid"'), {(3, 4)}),
        (
            (
                *("big_tile_shape", HOUSE, '<object x="16" y="16" width="16" height="16"/>', ",3,", ",0,", "</map>"),
                '<objectgroup><object gid="3" x="0" y="64" width="64" height="64"/></objectgroup></map>',
            ),
            {(2, 2), (2, 3), (3, 2), (3, 3)},
        ),
        (("layer_offset", 'offsetx="32"', 'offsetx="-16"'), {(0, 3)}),
        (("layer_offset", 'offsetx="32"', 'offsetx="-32"'), set()),
        (("class_property", 'value="true"', 'value="false"'), set()),
        (("class_property", 'name="solid"', 'name="enabled"'), {(3, 4)}),
        (("class_property", 'name="solid"', 'name="bouncy"'), set()),
    ],
)
def test_so_are_they_in_other_layouts(changed, case, cells):
    assert blocked(changed(*case)) == cells


@pytest.mark.parametrize("solid", [True, False])
def test_members_of_class_properties_count_in_json(tmp_path, solid):
    body = {"name": "collision", "type": "class", "value": {"solid": solid, "friction": 0.5}}
    size = {"tilewidth": 8, "tileheight": 8}
    level = size | {"width": 2, "height": 1, "layers": [{"type": "tilelayer", "data": [1, 2]}]}
    level["tilesets"] = [size | {"tiles": [{"id": 1, "properties": [body]}]}]
    (tmp_path / "level.tmj").write_text(json.dumps(level))
    assert load_map(tmp_path / "level.tmj").passable.tolist() == [[True, not solid]]


def test_an_instance_of_a_tile_template_is_that_tile():
    instance, control = CASES / "template_tile.tmx", CASES / "template_tile_control.tmx"
    assert [(group.team, group.at, group.units) for group in open_scenario(instance).groups] == [
        (1, (3, 2), {"archer": 1})
    ]
    assert np.array_equal(picture(instance), picture(control))


def test_an_isometric_map_follows_layer_offsets_and_says_that_its_art_is_not_drawn():
    terrain = load_map(CASES / "iso_layer_offset.tmx")
    assert [marker.at for marker in terrain.markers] == [(4, 4)]
    assert "art is not drawn" in terrain.notices[0]
    assert not load_map(CASES / "tint.tmx").notices


@pytest.mark.parametrize(
    ("name", "source", "at"),
    [("collection_subrect", "tiles.png", (24, 8)), ("tilerendersize_grid", "house.png", (8, 8)), ("tint", "", None)],
)
def test_a_tile_is_cropped_scaled_and_tinted(name, source, at):
    expected = np.tile(np.asarray(Image.open(CASES / "tiles.png").convert("RGB"))[:, :16], (8, 8, 1))
    expected[64:80, 48:64] = Image.open(CASES / source).convert("RGB").getpixel(at) if source else 0
    assert np.array_equal(picture(CASES / f"{name}.tmx"), expected)


def test_a_map_of_tile_objects_alone_has_art(changed):
    art = picture(changed("template_tile_control", 'name="Ground"', 'name="Ground" visible="0"'))
    assert np.array_equal(art[32:48, 48:64], picture(CASES / "template_tile_control.tmx")[32:48, 48:64])


def properties(**values):
    listed = "".join(f'<property name="{name}" value="{value}"/>' for name, value in values.items())
    return f"<properties>{listed}</properties>"


def test_ground_comes_from_layers_tiles_and_objects_and_the_uppermost_counts(tmp_path):
    def layer(name, tiles, more=""):
        return f'<layer name="{name}">{more}<data encoding="csv">{",".join(tiles)}</data></layer>'

    (tmp_path / "level.tmx").write_text(
        '<map width="6" height="1" tilewidth="8" tileheight="8"><tileset firstgid="1" tilewidth="8" tileheight="8">'
        f'<tile id="1">{properties(Speed=0.5, elevation=-1)}</tile><tile id="2" class="Bush"/></tileset>'
        + layer("Ground", "111231")
        + layer("Swamp", "110000")
        + f'<group name="Roads">{layer("main", "010000")}</group>'
        + layer("Hill 2", "001000")
        + layer("clouds", "111111", properties(speed=300))
        + f'<objectgroup><object x="40" width="8" height="8">{properties(elevation=3, cover="true")}</object>'
        f'<object name="bat" x="20" y="4">{properties(speed=4)}</object></objectgroup></map>'
    )
    terrain = load_map(tmp_path / "level.tmx")
    assert terrain.speed[0] == pytest.approx([0.4, 1.3, 1, 0.5, 1, 1])
    assert terrain.elevation[0].tolist() == [0, 0, 2, -1, 0, 3]
    assert terrain.cover[0].tolist() == [False] * 4 + [True] * 2
    assert terrain.tiles[0, :3].tolist() == [Tile.MARSH, Tile.ROAD, Tile.GROUND]
    assert "'speed' property" in terrain.notices[0]
