"""Maps, rosters and scenarios that are made from arrays and dicts, with no file."""

import json

import numpy as np
import pytest

import sandbox
from sandbox import SandboxError
from sandbox.content.scenario_file import scenario_from_data, scenario_to_data

LAYERS = ("passable", "speed", "elevation", "cover")
UNITS = {
    "knight": {"hp": 100, "armor_type": "x", "speed": 2, "sight": 8, "armor": {"Melee": 2}, "tags": ["Cavalry", "big"]},
    "pikeman": {
        **{"hp": 55, "armor_type": "x", "speed": 1, "sight": 8, "armor": 1, "shield": np.int64(5)},
        "attack": [
            {"type": "melee", "damage": 4, "range": 1, "rate": 1, "bonus": {"cavalry": 22, "BIG": 3, "ship": 9}}
        ],
    },
}


@pytest.mark.parametrize("width", [1, 3, 17])
def test_a_made_map_survives_as_plain_data(width):
    random, shape = np.random.default_rng(width), (9, width)
    given = (random.random(shape) < 0.8, random.uniform(0.1, 2, shape).astype("f4"), random.integers(-3, 14, shape))
    given += (random.random(shape) < 0.3,)
    scenario = sandbox.load_scenario({"map": sandbox.make_map(*given), "roster": {"unit": UNITS}})
    again = scenario_from_data(json.loads(json.dumps(scenario_to_data(scenario))))
    for name, grid in zip(LAYERS, given, strict=True):
        assert np.array_equal(getattr(again.terrain, name), grid)
    assert again.roster == scenario.roster
    assert not again.rules.terrain_effects


def test_armor_by_attack_type_and_bonuses_by_tag():
    knight, pikeman = sandbox.load_roster({"unit": UNITS})
    assert (knight.armor_against("melee"), knight.armor_against("pierce"), pikeman.armor_against("pierce")) == (2, 0, 1)
    assert (pikeman.attacks[0].bonus_against(knight), pikeman.attacks[0].bonus_against(pikeman)) == (25, 0)


@pytest.mark.parametrize(
    ("layers", "message"),
    [
        ({"speed": [[1, 0]]}, r"speed is 0 at \[1, 0\]"),
        ({"speed": [[1, np.nan]]}, "speed is nan"),
        ({"elevation": [[0.5, 1]]}, "whole level"),
        ({"cover": [[True], [False]]}, "the map's shape"),
        ({"cover": "all"}, "cover must be"),
    ],
)
def test_a_wrong_layer_is_named(layers, message):
    with pytest.raises(SandboxError, match=message):
        sandbox.make_map([[True, True]], **layers)
