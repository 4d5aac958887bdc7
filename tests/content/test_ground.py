"""Speed, elevation and cover in each kind of map file but Tiled's."""

import pickle
import struct

import numpy as np
import pytest
from PIL import Image, ImageColor

from sandbox import SandboxError, load_map
from sandbox.content.formats import glest, text
from sandbox.content.terrain import Tile


def test_a_text_map_has_tiles_with_effects_and_layers_of_its_own():
    terrain = text.parse(".+%*\n:-=#\n\n[Elevation]\n.12.\n0 -1 12 0\n")
    assert terrain.speed == pytest.approx(np.array([[1, 1.3, 0.4, 1], [0.75, 0.6, 1.3, 1]]))
    assert terrain.elevation.tolist() == [[0, 1, 2, 0], [0, -1, 12, 0]]
    assert np.argwhere(terrain.cover).tolist() == [[0, 3]]
    own = text.parse("..*\n[speed]\n1 0.5 2\n[cover]\n1..")
    assert (own.speed.tolist(), own.cover.tolist()) == ([[1, 0.5, 2]], [[True, False, False]])


@pytest.mark.parametrize(
    ("layers", "message"),
    [
        ("[elevaton]\n00", "line 2: unknown layer 'elevaton'; did you mean 'elevation'"),
        ("[elevation]\n00\n00", "2 rows, not 1"),
        ("[elevation]\n000", "line 3 should be 2 digits"),
        ("[speed]\n1 0", r"speed is 0 at \[1, 0\]"),
        ("[cover]\n..\n[cover]\n..", "given twice"),
    ],
)
def test_a_wrong_layer_of_a_text_map_is_refused(layers, message):
    with pytest.raises(SandboxError, match=message):
        text.parse(f"..\n{layers}")


def painted(tmp_path, colours):
    pixels = np.array([[ImageColor.getrgb(colour) for colour in colours]], np.uint8)
    Image.fromarray(pixels).save(tmp_path / "map.png")
    return load_map(tmp_path / "map.png")


def test_a_picture_has_a_colour_for_each_kind_of_ground(tmp_path):
    kinds = {"#ffffff": Tile.GROUND, "#c3c3c3": Tile.GROUND, "#ff7f27": Tile.ROAD, "#b97a57": Tile.ROAD}
    kinds |= {"#fff200": Tile.SAND, "#a0e0a0": Tile.BRUSH, "#99d9ea": Tile.FORD, "#a349a4": Tile.MARSH}
    terrain = painted(tmp_path, [*kinds, "#ffc0c0", "#ff7070", "#ff0000"])
    assert terrain.tiles[0].tolist() == [*kinds.values()] + [Tile.GROUND] * 3
    assert terrain.elevation[0].tolist() == [0] * len(kinds) + [1, 2, 3]


def test_a_picture_on_coloured_paper_is_not_all_brush(tmp_path):
    terrain = painted(tmp_path, ["#a0e0a0", "#a0e0a0", "#000000", "#ff7f27"])
    assert terrain.tiles[0].tolist() == [Tile.GROUND, Tile.GROUND, Tile.WALL, Tile.ROAD]


def test_a_glest_map_has_its_hills_roads_and_bushes_but_not_its_bumps():
    heights = np.random.default_rng(0).uniform(10.6, 11.4, (16, 16)).astype("<f4")
    heights[2:7, 2:7] += 4
    surfaces, objects = np.ones((2, 16, 16), np.int8) * [[[1]], [[0]]]
    surfaces[12], objects[10, 10] = 3, 4
    header = struct.pack("<6i512x", 1, 0, 16, 16, 3, 4)
    terrain = glest.parse(header + heights.tobytes() + np.array([surfaces, objects], np.int8).tobytes())
    assert (terrain.elevation[8, 8], terrain.elevation[18:].max()) == (2, 0)
    assert (terrain.speed[24:26] > 1).all()
    assert np.argwhere(terrain.cover).tolist() == [[20, 20], [20, 21], [21, 20], [21, 21]]


OPEN = np.array([[1, 0, 1], [1, 1, 0]], bool)


@pytest.mark.parametrize("array", [OPEN, OPEN * np.uint8(255), np.asfortranarray(OPEN, ">f8"), OPEN[None]])
def test_an_array_file_gives_its_open_cells(tmp_path, array):
    np.save(tmp_path / "map.npy", array)
    assert np.array_equal(load_map(tmp_path / "map.npy").passable, OPEN)


def test_a_stack_of_arrays_gives_speed_elevation_and_cover(tmp_path):
    layers = [OPEN, np.full((2, 3), 0.5), np.arange(6).reshape(2, 3), OPEN[::-1]]
    np.save(tmp_path / "map.npy", np.stack(layers))
    terrain = load_map(tmp_path / "map.npy")
    assert np.array_equal([terrain.passable, terrain.speed, terrain.elevation, terrain.cover], layers)


@pytest.mark.parametrize(
    ("array", "message"),
    [
        (np.array([[{}, 1]], object), "not a whole array of numbers"),
        (np.array([["a"]]), "should hold numbers"),
        (np.ones(4), r"shape \(4,\)"),
        (np.ones((9, 9, 3)), r"shape \(9, 9, 3\)"),
        (np.ones((1, 5000), bool), "limit of 4096"),
        (np.array([[0, 1, 2]]), "one value"),
        (np.array([[1, np.inf]]), "one value"),
    ],
)
def test_another_array_is_refused_and_nothing_is_unpickled(tmp_path, monkeypatch, array, message):
    np.save(tmp_path / "map.npy", array)
    monkeypatch.setattr(pickle, "load", pytest.fail)
    with pytest.raises(SandboxError, match=message):
        load_map(tmp_path / "map.npy")


def test_an_array_file_that_is_cut_short_is_refused(tmp_path):
    np.save(path := tmp_path / "map.npy", OPEN)
    whole = path.read_bytes()
    for length in range(0, len(whole), 7):
        path.write_bytes(whole[:length])
        with pytest.raises(SandboxError, match="not a whole array"):
            load_map(path)
