"""Age of Empires II's units, as a spreadsheet gives them, fight by that game's rule and counter each other as there."""

import csv
from itertools import product

import pytest

import sandbox
from sandbox.advisers.counters.battles import fight

COUNTERS = [
    ("pikeman", "knight"),
    ("camel_rider", "knight"),
    ("elite_skirmisher", "crossbowman"),
    ("huskarl", "crossbowman"),
    ("long_swordsman", "eagle_warrior"),
    ("crossbowman", "pikeman"),
    ("knight", "elite_skirmisher"),
    ("knight", "mangonel"),
    ("cavalry_archer", "long_swordsman"),
]
BUDGET = 1200


@pytest.fixture
def roster(shared):
    return sandbox.load_roster({"extends": shared / "rosters/aoe2.csv", "least_damage": 1})


def test_every_pairs_hit_is_that_games(shared, roster):
    rows = list(csv.DictReader((shared / "rosters/aoe2.csv").read_text().splitlines()))
    for shooter, target in product(rows, rows):
        armor = float(target[f"armor.{shooter['attack.type']}"])
        bonus = sum(float(shooter.get(f"attack.bonus.{tag}") or 0) for tag in target["tags"].split())
        groups = [
            {"name": "us", "team": 0, "at": [2, 2], "units": {shooter["name"]: 1}},
            {"name": "them", "team": 1, "at": [6, 2], "units": {target["name"]: 1}, "settings": {"stance": "passive"}},
        ]
        orders = [{"time": 0, "group": "us", "attack": "them"}]
        game = sandbox.start_game(
            sandbox.load_scenario({"size": [9, 5], "roster": roster, "group": groups, "order": orders})
        )
        while not (lost := float(target["hp"]) - max(game.world.units["hp"][1], 0)) and game.world.seconds < 30:
            game.advance(5)
        hit = max(max(float(shooter["attack.damage"]) - armor, 0) + bonus, 1)
        assert lost == min(hit, float(target["hp"])), (shooter["name"], target["name"])


def test_the_well_known_counters_win_at_equal_cost(roster):
    def wins(pair):
        armies = [{name: round(BUDGET / roster[name].cost)} for name in pair]
        return sum(fight(roster, *armies, seed).won for seed in range(3))

    assert len([pair for pair in COUNTERS if wins(pair) < 2]) <= 1
