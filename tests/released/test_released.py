"""Everything that a user of the first release (commit 25730ff) could save opens whole.

That release wrote each file in `files/`. Never write them again with a later one: add a folder for it instead.
"""

import csv
import json
import shutil
import tomllib
from dataclasses import asdict
from pathlib import Path

import numpy as np
import pytest
from platformdirs import user_config_path

import sandbox
from sandbox.advisers.counters import models
from sandbox.advisers.suitability.nets import load_net, own_net_path
from sandbox.app.shell.preferences import load_preferences
from sandbox.content.formats.text import to_text
from sandbox.content.model_files import own_models
from sandbox.content.roster_file import roster_to_data
from sandbox.content.scenario_file import scenario_to_data
from sandbox.lab.opening import open_game
from sandbox.world.replay import save_replay

FILES = Path(__file__).parent / "files"


@pytest.fixture(autouse=True)
def saved_models(private_folders):
    """The user's models are in their place. Without them, each game with an opponent would first train one."""
    shutil.copytree(FILES / "models", own_models())


def toml(name):
    return tomllib.loads((FILES / name).read_text(encoding="utf-8"))


def assert_holds(now, then, place=""):
    """Every value that was saved is still there. There may be new keys, and a new version."""
    if isinstance(then, dict):
        for key in then.keys() - {"format"}:
            assert key in now, f"{place}.{key}"
            assert_holds(now[key], then[key], f"{place}.{key}")
    elif isinstance(then, list):
        for index, pair in enumerate(zip(now, then, strict=True)):
            assert_holds(*pair, f"{place}.{index}")
    elif place.endswith("terrain"):
        assert now.splitlines()[1:] == then.splitlines()[1:]
    else:
        assert now == then, place


def test_a_map():
    terrain = sandbox.load_map(FILES / "map.txt")
    assert_holds(to_text(terrain), (FILES / "map.txt").read_text(), "terrain")
    assert (terrain.width, terrain.height, (~terrain.passable).sum()) == (24, 11, 24)


def test_a_roster():
    assert_holds(roster_to_data(sandbox.load_roster(FILES / "roster.toml")), toml("roster.toml"))


def test_settings():
    assert_holds(asdict(sandbox.load_settings(FILES / "settings.toml")), toml("settings.toml")["settings"])


@pytest.mark.parametrize("name", ["scenario.toml", "scenario-inline.toml", "scenario-on-shipped-map.toml"])
def test_a_scenario_keeps_its_flat_ground_and_the_papers_judgement(name):
    scenario, saved = sandbox.load_scenario(FILES / name), toml(name)
    if "map" in saved:
        assert (scenario.terrain.source.stem, scenario.roster.source.stem) == tuple(
            Path(saved.pop(key)).stem for key in ("map", "roster")
        )
    assert_holds(scenario_to_data(scenario), saved)
    assert (scenario.rules.terrain_effects, scenario.settings.judgement) == (False, "paper")
    game = sandbox.start_game(scenario)
    game.advance(20)
    assert len(game.world.living(0))


def test_the_hills_of_a_shipped_map_do_not_change_a_released_scenarios_game():
    hilly = toml("scenario-on-shipped-map.toml") | {"order": [{"time": 0, "group": "army", "to": [38, 23]}]}
    flat = hilly | {"map": sandbox.make_map(sandbox.load_map(hilly["map"]).passable)}
    games = [sandbox.start_game(sandbox.load_scenario(each), 3) for each in (hilly, flat)]
    for game in games:
        game.advance(20 * 30)
    assert games[0].scenario.terrain.elevation.any()
    assert games[0].world.state_hash() == games[1].world.state_hash()


def test_a_replay_carries_out_all_its_orders(tmp_path):
    saved, game = json.loads((FILES / "game.replay").read_text()), open_game(FILES / "game.replay")
    assert len({order["order"] for order in saved["orders"]}) == 8
    assert not game.scenario.rules.terrain_effects
    game.advance(saved["ticks"])
    save_replay(game, tmp_path / "again.replay")
    again = json.loads((tmp_path / "again.replay").read_text())
    assert_holds(again, {key: saved[key] for key in ("seed", "ticks", "orders", "scenario")})


def test_each_row_of_a_sweep():
    plan = json.loads((FILES / "sweep.sweep.json").read_text())["scenario"]
    rows = list(csv.DictReader((FILES / "sweep.csv").read_text().splitlines()))
    assert len(rows) == 4
    for row in rows:
        game = open_game(FILES / "sweep.csv", row=int(row["game"]))
        assert (game.seed, game.scenario.settings.sew) == (int(row["seed"]), int(row["sew"]))
        assert (game.scenario.seconds, game.scenario.commanders) == (4, ())
        assert_holds(
            scenario_to_data(game.scenario), {key: plan[key] for key in ("terrain", "roster", "group", "order")}
        )


def test_preferences():
    user_config_path("rts-sandbox").mkdir(parents=True)
    shutil.copy(FILES / "preferences.toml", user_config_path("rts-sandbox"))
    assert_holds(asdict(load_preferences()), toml("preferences.toml"))


@pytest.mark.parametrize("name", ["paper", "battle"])
def test_a_counter_model_is_found_and_answers(name):
    roster, [saved] = sandbox.load_roster(FILES / "roster.toml"), own_models().glob(f"{name}-*")
    assert models.find(roster, name) == saved
    lattices = models.load(saved, roster, name).lattices
    with np.load(saved) as arrays:
        assert all(np.array_equal(lattices[level], arrays[f"level{level}"]) for level in (1, 2))
    assert sandbox.Counters(roster, model=name).propose({"pikeman": 6}).group == {"balloon": 6}


@pytest.mark.parametrize(
    ("inputs", "scenario", "answers"),
    [
        ("paper", "flag_gate", [-3.47487603, -1.55078621]),
        ("battle", FILES / "scenario-of-the-net.toml", [-14.40109228, -7.47268343]),
    ],
    ids=["paper", "battle"],
)
def test_a_net_is_found_and_gives_the_answers_that_it_gave(inputs, scenario, answers):
    net = load_net(own_net_path(sandbox.load_scenario(scenario), inputs), inputs)
    assert net.network(net.bounds) == pytest.approx(answers)
