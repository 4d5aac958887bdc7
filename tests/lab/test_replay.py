import json
import shutil
from pathlib import Path
from typing import get_args

import pytest

import sandbox
from sandbox.content.model_files import own_models
from sandbox.content.scenario_file import scenario_to_data
from sandbox.content.validation import to_table
from sandbox.lab.opening import open_game
from sandbox.lab.running import prepared
from sandbox.world.game import TakeOver
from sandbox.world.orders import Order
from sandbox.world.replay import ORDERS, load_replay, plays_as_recorded, save_replay

TESTS = Path(__file__).parents[1]
SAVED = [TESTS / "released/files/game.replay", *sorted(TESTS.glob("lab/saved/*.replay"))]
"""One from each format. Never write these again: they stand for the files that users have kept."""


def assert_holds(now, then, place=""):
    """Everything in `then` is in `now`, which may have more keys."""
    if isinstance(then, dict):
        for key, value in then.items():
            assert key in now, f"{place}.{key} is lost"
            if key != "format":  # It is read into the newest.
                assert_holds(now[key], value, f"{place}.{key}")
    elif isinstance(then, list):
        for each, value in zip(now, then, strict=True):
            assert_holds(each, value, place)
    elif place == ".terrain":  # Its first line has the version of the format.
        assert now.splitlines()[1:] == then.splitlines()[1:]
    else:
        assert now == then, place


def as_tables(entries):
    names = {kind: name for name, kind in ORDERS.items()}
    return [{"tick": tick, "order": names[type(order)]} | to_table(order, defaults=True) for tick, order in entries]


@pytest.mark.parametrize("path", SAVED, ids=lambda path: path.name)
def test_a_replay_of_any_earlier_release_opens_whole(path):
    then, replay = json.loads(path.read_text(encoding="utf-8")), load_replay(path)
    assert (replay.seed, replay.ticks, replay.state_hash) == (then["seed"], then["ticks"], then["state_hash"])
    assert_holds(scenario_to_data(replay.scenario), then["scenario"])
    assert_holds(as_tables(replay.orders), then["orders"])
    assert_holds({str(team): as_tables(each) for team, each in replay.decisions.items()}, then["decisions"])
    shutil.copytree(TESTS / "released/files/models", own_models())  # Or else its opponent would first train them.
    game = open_game(path)
    for tick, order in replay.orders:  # Unlike following a log, this raises if an order is no longer understood.
        game.ahead = []
        game.advance(tick - game.world.tick)
        game.order(order)


def test_every_kind_of_order_has_a_name_and_is_in_a_saved_replay():
    assert set(ORDERS.values()) == {*get_args(Order), TakeOver}
    assert {type(order) for path in SAVED for _, order in load_replay(path).orders} == set(ORDERS.values())


def test_every_kind_of_order_plays_as_recorded(tmp_path):
    game = open_game(SAVED[-1])
    game.advance(game.recorded_end[0])
    save_replay(game, tmp_path / "again.replay")
    assert plays_as_recorded(open_game(tmp_path / "again.replay"))


def test_a_replay_plays_in_a_new_process_without_its_scenario_map_roster_or_plug_in(cli, plugin, spawn, tmp_path):
    files = {
        "ground.txt": "\n".join(["." * 22, "." * 10 + "#" + "." * 11, *["." * 22] * 4]),
        "units.toml": """[unit.orc]\nhp = 9\narmor_type = "hide"\nspeed = 3\nsight = 9
            attack = [{ type = "axe", damage = 2, variance = 1, range = 3, rate = 1 }]""",
        "game.toml": """map = "ground.txt"\nroster = "units.toml"\nseconds = 40\nsettings = { falloff = "bell" }
            group = [{ team = 0, at = [9, 3], units = { orc = 3 } }, { team = 1, at = [19, 3], units = { orc = 3 } }]
            commander = [{ team = 1, kind = "wanderer" }]""",
    }
    for name, text in files.items():
        (tmp_path / name).write_text(text)
    played = cli("run", tmp_path / "game.toml", "--seed", 4, "--plugin", plugin, "--record", tmp_path / "r", "--json")
    for name in (*files, plugin):
        (tmp_path / name).unlink()
    process = spawn("-m", "sandbox", "replay", "r", "--json", cwd=tmp_path)
    assert json.loads(process.stdout.read()) == json.loads(played.out) | {"as_recorded": True}
    assert process.wait() == 0


def test_a_recorded_falloff_gives_the_same_influence_to_the_last_bit(cli, duel, plugin, forget_plugins, tmp_path):
    cli("run", duel, "--plugin", plugin, "--set", "falloff=bell", "--record", tmp_path / "r")
    real = sandbox.start_game(prepared(duel, {"falloff": "bell"})).world.survey().zeta
    forget_plugins()
    assert open_game(tmp_path / "r").world.survey().zeta.tobytes() == real.tobytes()


def edited(cli, duel, tmp_path, change):
    cli("run", duel, "--record", path := tmp_path / "r.replay")
    path.write_text(json.dumps(json.loads(path.read_text()) | change))
    return cli("replay", path, "--json")


@pytest.mark.parametrize(
    "change", [{"seed": 1}, {"orders": [{"tick": 5, "order": "remove", "units": [77]}], "seed": 2}]
)
def test_a_replay_that_has_drifted_plays_to_its_end_and_says_so(cli, duel, tmp_path, change):
    result = edited(cli, duel, tmp_path, change)
    assert (result.code, json.loads(result.out)["as_recorded"]) == (1, False)
    assert "no longer plays out as recorded" in result.err


@pytest.mark.parametrize(
    ("change", "words"),
    [
        ({"format": 99}, "upgrade"),
        ({"ticks": 10**15}, "ticks"),
        ({"scenario": 3}, "scenario"),
        ({"orders": 3}, "orders"),
        ({"orders": [{"tick": 1, "order": "dance"}]}, "order 1"),
        ({"orders": [{"tick": 1, "order": "remove", "units": [10**30]}]}, "units"),
        ({"decisions": {"red": []}}, "decisions"),
        ({"falloffs": {"bell": [{}]}}, "falloffs"),
    ],
)
def test_a_damaged_replay_is_refused_with_the_place(cli, duel, tmp_path, change, words):
    result = edited(cli, duel, tmp_path, change)
    assert (result.code, result.out) == (2, "")
    assert words in result.err
