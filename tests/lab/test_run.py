import csv
import json

import pytest

import sandbox
from sandbox.lab.running import prepared


def test_game_k_has_seed_n_plus_k(cli, duel):
    games = json.loads(cli("run", duel, "--seed", 5, "--games", 3, "--jobs", 1, "--json").out)["games"]
    assert [game["seed"] for game in games] == [5, 6, 7]
    assert len({game["state_hash"] for game in games}) == 3
    assert games[2]["state_hash"] == sandbox.run(duel, seed=7)[0].state_hash


def test_a_trace_has_each_living_unit_at_each_tick_and_changes_nothing(cli, duel, tmp_path):
    [game] = json.loads(cli("run", duel, "--trace", tmp_path / "t.csv", "--json").out)["games"]
    rows = list(csv.DictReader((tmp_path / "t.csv").read_text().splitlines()))
    assert list(rows[0]) == ["time", "unit", "team", "type", "x", "y", "hp"]
    assert [(row["unit"], row["team"]) for row in rows[:6]] == [(str(unit), str(unit // 3)) for unit in range(6)]
    assert {float(row["time"]) for row in rows} == {tick / 20 for tick in range(round(game["seconds"] * 20) + 1)}
    assert sum(float(row["time"]) == game["seconds"] for row in rows) == sum(game["survivors"].values())
    assert game["state_hash"] == sandbox.run(duel)[0].state_hash


@pytest.mark.parametrize("flag", ["--trace", "--record"])
def test_the_scenario_is_never_written_over(cli, duel, flag):
    before = duel.read_bytes()
    assert cli("run", duel, flag, duel).code == 2
    assert duel.read_bytes() == before


def test_each_kind_of_key_changes_what_it_names(duel):
    changes = {"SEW": "3", "seconds": "9", "rules.line_of_sight": "true", "group.Red.sew": "2"}
    changes |= {"group.red.units.horseman": "4", "commander.1.som": "off", "commander.1.kind": "opponent"}
    scenario = prepared(duel, changes)
    assert (scenario.settings.sew, scenario.seconds, scenario.rules.line_of_sight) == (3, 9, True)
    assert scenario.groups[1].units == {"archer": 2, "swordman": 1, "horseman": 4}
    assert scenario.groups[1].settings == {"sew": 2}
    assert sandbox.start_game(scenario).commanders[0].settings.som is False
    assert prepared(scenario, {"commander.1.kind": "none"}).commanders == ()


def test_a_rosters_spreadsheet_plays_and_is_never_written_over(cli, tmp_path):
    (units := tmp_path / "units.csv").write_text("name;hp;speed;sight\nscout;7,5;1;3\n")
    [game] = json.loads(cli("run", units, "--set", "seconds=1", "--json").out)["games"]
    assert game["hp"]["0"] == 7.5 * game["survivors"]["0"] > 0
    assert cli("run", units, "--trace", units).code == 2
