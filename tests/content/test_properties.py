import io
import json
import random
import re
import struct

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import array_shapes, arrays
from PIL import Image

from sandbox import SandboxError, load_map
from sandbox.content import open_scenario
from sandbox.content.roster import Roster, UnitType, Weapon
from sandbox.content.scenario import CommanderSpec, Flag, Group, Rules, Scenario, ScriptedOrder, Victory
from sandbox.content.scenario_file import scenario_from_data, scenario_from_toml, scenario_to_data, scenario_to_toml
from sandbox.content.settings import Settings
from sandbox.content.terrain import Terrain

words = st.text(st.characters(codec="utf-8"), max_size=8) | st.sampled_from(['"""', "a\r\nb\\", "<b>&", "\n"])
figures = st.floats(0.001, 999)
MUTATIONS = 100


@st.composite
def scenarios(draw):
    tiles = draw(arrays(np.uint8, array_shapes(min_dims=2, max_dims=2, min_side=3), elements=st.integers(0, 7)))
    cells = st.tuples(st.integers(0, tiles.shape[1] - 1), st.integers(0, tiles.shape[0] - 1))
    attacks = st.builds(Weapon, st.just("bite"), figures, figures, figures, splash=figures)
    name, group = "bat" + draw(words), draw(words)
    unit = UnitType(
        name, draw(figures), "fur", 1.0, 2.0, flying=True, attacks=tuple(draw(st.lists(attacks, max_size=2)))
    )
    return Scenario(
        Terrain(tiles, draw(words), tuple(draw(st.lists(cells, max_size=2)))),
        Roster(draw(words), (unit,), {"bite": {"fur": draw(figures)}}, draw(st.none() | figures)),
        title=draw(words),
        notes=draw(words),
        seconds=draw(figures),
        settings=Settings(sew=1 + draw(figures), flocking=draw(st.booleans())),
        groups=(
            Group(group, draw(st.integers(1, 7)), draw(cells), {name: 2}, {"sew": 3.0}, draw(figures)),
            Group("our own side", 0, draw(cells), {name: 1}),
        ),
        orders=(
            ScriptedOrder(draw(figures), group, draw(cells)),
            ScriptedOrder(1.0, group, attack="our own side", queue=True),
        ),
        victory=draw(st.sampled_from([None, Victory(reach=(0, 0)), Victory(destroy=(group,)), Victory(score=3)])),
        flags=(Flag(0, draw(cells)), Flag(1, draw(cells))),
        rules=Rules(draw(st.booleans())),
        commanders=(CommanderSpec(1, "any", {"a": 1, "b": True, "c": 0.5, "d": draw(words)}),),
    )


@settings(derandomize=True, deadline=None, database=None, max_examples=60)
@given(scenarios())
def test_what_is_saved_loads_back_equal(scenario):
    through_json = scenario_from_data(json.loads(json.dumps(scenario_to_data(scenario))))
    for copy in (scenario_from_toml(scenario_to_toml(scenario)), through_json):
        assert vars(copy) == vars(scenario) | {"terrain": copy.terrain}
        assert np.array_equal(copy.terrain.tiles, scenario.terrain.tiles)
        assert (copy.terrain.title, copy.terrain.starts) == (scenario.terrain.title, scenario.terrain.starts)


def painted():
    file = io.BytesIO()
    Image.fromarray(np.random.default_rng(0).integers(0, 255, (8, 8, 3), np.uint8)).save(file, "PNG")
    return file.getvalue()


TMX = b"""<map orientation="orthogonal" width="2" height="2" tilewidth="4" tileheight="4">
<tileset firstgid="1" tilewidth="4" tileheight="4" margin="0"><image source="a.png" trans="ff00ff"/>
<tile id="1"><properties><property name="collides" value="true"/></properties></tile></tileset>
<group offsetx="0"><layer name="a" opacity="0.5"><data encoding="csv">1,2,3,0</data></layer></group>
<objectgroup name="walls"><object x="1" y="1" rotation="0"><polygon points="0,0 2,0 0,2"/></object>
<object name="archer" gid="1" x="0" y="4" width="2" height="2"/></objectgroup></map>"""
CHUNK = {"x": -2, "y": 0, "width": 2, "height": 2, "data": [1, 2, 0, 0]}
TMJ = {
    "width": 2,
    "height": 2,
    "tilewidth": 4,
    "tileheight": 4,
    "tilesets": [
        {"firstgid": 1, "tilewidth": 4, "tileheight": 4, "image": "a.png", "tileproperties": {"1": {"solid": 1}}}
    ],
    "layers": [{"type": "tilelayer", "name": "a", "chunks": [CHUNK]}, {"objects": [{"name": "archer", "x": -7}]}],
}
IMPORTED = {
    "a.map": b"type octile\nheight 2\nwidth 3\nmap\n.@T\n..W" + b"\n" * 20,
    "a.mgm": struct.pack("<6i388xi120x2i9f18b", 2, 1, 3, 3, 3, 4, 2, 1, 1, *[9.0] * 9, *[1] * 9, *[0] * 9),
    "a.png": painted(),
    "a.tmx": TMX,
    "a.tmj": json.dumps(TMJ).encode(),
}
ODD_VALUES = [b"-1", b"0", b"1e400", b"nan", b"9" * 30, b"[]", b"{}", b'""', b"null", b"true", b'"\\u0000"', b"[[1]]"]


def mutated(data, generator):
    start = generator.randrange(len(data))
    values = list(re.finditer(rb'\d+|"[^"]*"|\[[^][]*\]|\{[^{}]*\}', data))
    way = generator.randrange(6)
    if way < 3 and values:
        value = generator.choice(values)
        return data[: value.start()] + generator.choice(ODD_VALUES) + data[value.end() :]
    if way == 3:
        return data[:start] + data[start + generator.choice([1, 9, len(data)]) :]
    return data[:start] + generator.randbytes(1) + data[start + 1 :]


@pytest.mark.parametrize("name", [*IMPORTED, "map.txt", "roster.toml", "scenario.toml"])
def test_a_mutated_file_gives_a_result_or_our_own_error(saved, name):
    for imported, content in IMPORTED.items():
        (saved / imported).write_bytes(content)
    whole, generator, refused = (saved / name).read_bytes(), random.Random(name), 0
    opened = saved / ("scenario.toml" if name == "roster.toml" else name)
    open_scenario(opened)
    for _ in range(MUTATIONS):
        (saved / name).write_bytes(mutated(whole, generator))
        try:
            terrain = load_map(opened) if name in ("a.mgm", "a.png") else open_scenario(opened).terrain
            if terrain.art:
                terrain.art()
        except SandboxError:
            refused += 1
    assert 0 < refused < MUTATIONS
