"""`run --swap`, `map` and `balance`."""

import json
from itertools import product

import numpy as np
import pytest

import sandbox
from sandbox.advisers.balance import equal_armies, is_dominated, measure_balance, unexploitable_mix
from sandbox.lab import fairness

TOWERS = '[[group]]\nname = "towers"\nteam = 1\nat = [20, 1]\nunits = { defense_tower = 3 }\n'


def swapped(cli, path, *more):
    return json.loads(cli("run", path, "--swap", "--games", 8, "--jobs", 1, "--json", *more).out)


@pytest.mark.parametrize("victory", ["", '[victory]\ndestroy = ["red"]\n'])
def test_towers_make_a_level_unfair_whichever_army_stands_by_them(cli, duel, victory):
    duel.write_text(duel.read_text() + TOWERS + victory)
    found = swapped(cli, duel, "--set", "sew=0.1")
    assert (found["fair"], found["wins_by_side"], found["wins_by_team"]) == (False, {"0": 0, "1": 16}, {"0": 8, "1": 8})
    assert [(game["swapped"], game["winner"]) for game in found["games"][:2]] == [(False, 1), (True, 0)]
    assert found["p"] == pytest.approx(2 / 2**8)


def test_a_stronger_army_is_not_taken_for_a_better_side(cli, duel):
    found = swapped(cli, duel, "--set", "group.blue.units.archer=12", "--set", "sew=0.1")
    assert (found["fair"], found["wins_by_side"], found["wins_by_team"]) == (True, {"0": 8, "1": 8}, {"0": 16, "1": 0})
    assert "wins from either side" in found["verdict"]


def test_equal_armies_change_places_and_keep_their_ids(duel):
    worlds = [sandbox.start_game(each).world for each in fairness.both_ways(sandbox.load_scenario(duel))]
    assert [world.units["team"].tolist() for world in worlds] == [[0, 0, 0, 1, 1, 1]] * 2
    assert [bool(world.units["x"][0] < 11) for world in worlds] == [True, False]


def test_a_fair_level_is_seldom_called_unfair():
    tosses = np.random.default_rng(0).integers(2, size=(200, 20, 2)).tolist()
    assert sum(not fairness.judge([0, 1], list(map(tuple, pairs))).fair for pairs in tosses) <= 10
    assert fairness.judge([0, 1], [(0, 1)] * 5).fair is None


def test_map_gives_the_gate_the_walks_and_the_symmetry(cli, tmp_path):
    rows = ["." * 20 + ("." if 9 <= y <= 11 else "#") + "." * 20 for y in range(25)]
    (path := tmp_path / "gate.txt").write_text("starts = [[2, 10], [38, 10]]\n" + "\n".join(rows))
    found = json.loads(cli("map", path, "--json").out)
    assert found["chokepoints"] == [{"at": [20, 10], "width": 3}]
    assert found["walks"] == [{"from": [2, 10], "to": [38, 10], "length": 36}]
    assert (found["symmetric"], found["symmetry"]["kind"]) == (True, "left to right")
    path.write_text("starts = [[0, 0], [6, 0]]\n..#....\n..#.#..\n..#..##\n")
    assert all(words in cli("map", path).out for words in ("(0, 0) to (6, 0): no way on foot", "not symmetric"))


def test_no_mix_on_a_fine_grid_beats_the_one_found():
    random = np.random.default_rng(0)
    mixes = np.array([each for each in product(range(11), repeat=4) if sum(each) == 10]) / 10
    for _ in range(10):
        table = np.triu(random.uniform(-1, 1, (4, 4)), 1)
        mix = unexploitable_mix(table := table - table.T)
        assert mix.sum() == pytest.approx(1) and (mixes @ table @ mix).max() < 1e-7


def test_a_type_outside_the_mix_is_still_worth_buying_if_it_is_the_best_answer_to_something():
    table = np.array([[0, 0.5, 0.5, 0.9], [-0.5, 0, 1, 0.5], [-0.5, -1, 0, 0.1], [-0.9, -0.5, -0.1, 0]])
    assert [is_dominated(table, row) for row in range(4)] == [False, False, True, True]


def test_armies_cost_the_same():
    for prices in np.random.default_rng(0).integers(20, 600, (200, 2)):
        first, second = equal_armies(*prices, 1500) * prices
        assert first == pytest.approx(second, rel=0.1)


def soldiers(**prices):
    weapon = {"type": "blade", "damage": 10, "range": 1, "rate": 1}
    figures = {"hp": 40, "armor_type": "none", "speed": 3, "sight": 30, "attack": [weapon]}
    return sandbox.load_roster({"unit": {name: figures | {"cost": cost} for name, cost in prices.items()}})


def test_the_same_soldier_at_twice_the_price_is_never_worth_buying():
    found = measure_balance(soldiers(cheap=10, dear=20, free=0), battles=2)
    assert (found.types, found.mix.tolist(), found.never_worth_buying) == (("cheap", "dear"), [1, 0], ("dear",))
    assert found.counts[0, 1] == 2 * found.counts[1, 0] and found.table[0, 1] == -found.table[1, 0] > 0.4
    assert "free" in found.notices[0]


def test_balance_follows_a_varied_figure(cli, tmp_path):
    command = "balance", "--roster", "balanced", "--games", 1, "--jobs", 1, "--vary", "unit.archer.hp=10,100000"
    found = json.loads(cli(*command, "--set", "unit.archer.attack.range=1", "-o", tmp_path / "b.svg", "--json").out)
    archer = found["types"].index("archer")
    assert [(each["settings"], each["mix"][archer]) for each in found["varied"]] == [
        ({"unit.archer.hp": 10}, 0),
        ({"unit.archer.hp": 100000}, 1),
    ]
    assert "archer, hp=100000" in (tmp_path / "b.svg").read_text(encoding="utf-8")


def test_a_sweep_varies_a_figure_of_a_unit(duel):
    rows = sandbox.sweep(duel, {"unit.archer.hp": [1, 500], "unit.swordman.hp": 3, "seconds": 0.1}, games=1, jobs=1)
    assert [row["hp_0"] for row in rows] == [5, 1003]
