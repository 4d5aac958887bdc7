import csv
import json
import shutil
from dataclasses import replace

import pytest

import sandbox
from sandbox.content.model_files import SHIPPED_MODELS
from sandbox.world.game import TakeOver
from sandbox.world.orders import Attack, Move, Place, Remove
from sandbox.world.replay import save_replay

TASK = """
roster = "balanced"
size = [40, 12]
seconds = 40
rules = { locked = true }
victory = { reach = [14, 2], max_losses = 0, star_seconds = 2, star_losses = 0 }
group = [
    { name = "us", team = 0, at = [3, 2], units = { swordman = 1 } },
    { name = "them", team = 1, at = [36, 9], units = { horseman = 9, archer = 9 } },
]
"""
WIN, LOSE = Move([0], (14, 2)), Attack([0], [1], settings={"sew": 0.1, "micro": False})


@pytest.fixture
def hand_in(tmp_path, monkeypatch):
    """Plays the task with some orders, saves the replay, and gives the game."""
    monkeypatch.chdir(tmp_path)
    (tmp_path / "task.toml").write_text(TASK)

    def hand_in(name, *orders, ticks=None, **changes):
        game = sandbox.start_game(replace(sandbox.load_scenario("task.toml"), **changes), 3)
        game.advance(7)
        game.order(orders)
        game.play() if ticks is None else game.advance(ticks)
        save_replay(game, tmp_path / f"{name}.replay")
        return game

    return hand_in


def marks(cli, *arguments):
    result = cli("replay", *arguments, "--scenario", "task.toml", "-o", "marks.csv", "--jobs", 1)
    with open("marks.csv", encoding="utf-8") as file:
        return result.code, {row["file"].removesuffix(".replay"): row for row in csv.DictReader(file)}


def test_every_file_gets_its_row_whatever_is_wrong_with_the_others(cli, hand_in, tmp_path):
    won, lost = hand_in("Zoë", WIN, title="Renamed"), hand_in("=lost", LOSE)
    hand_in("early", WIN, ticks=3)
    hand_in("other", WIN, seconds=400)
    whole = (tmp_path / "Zoë.replay").read_text()
    (tmp_path / "cut.replay").write_text(whole[:200])
    (tmp_path / "edited.replay").write_text(json.dumps(json.loads(whole) | {"orders": []}))
    code, rows = marks(cli, "*.replay", "absent.replay")
    assert {name: (row["outcome"], row["losses"], row["time"], row["stars"]) for name, row in rows.items()} == {
        "Zoë": ("won", "0", str(won.outcome.seconds), "2"),
        "'=lost": ("lost", "1", str(lost.outcome.seconds), "0"),
        "early": ("unfinished", "0", "0.5", "0"),
        "other": ("another scenario", "", "", ""),
        "cut": ("damaged", "", "", ""),
        "absent": ("damaged", "", "", ""),
        "edited": ("not as recorded", "", "", ""),
    }
    assert (code, rows["other"]["note"]) == (1, "it differs in seconds")


def test_a_locked_game_is_not_won_by_changing_the_armies_or_commanding_the_enemy(cli, hand_in):
    cheats = [Place(0, (5, 5), {"archer": 1}), Remove([1]), Move([1], (38, 1)), TakeOver((1,))]
    for number, cheat in enumerate(cheats):
        hand_in(str(number), WIN, cheat)
    code, rows = marks(cli, ".")
    assert (code, [(row["outcome"], row["stars"]) for row in rows.values()]) == (1, [("against the rules", "")] * 4)


def test_a_folder_is_marked_and_a_copy_is_noticed(cli, hand_in):
    hand_in("ann", WIN)
    hand_in("cy", Move([0], (14, 3)))
    shutil.copy("ann.replay", "bob.replay")
    code, rows = marks(cli, ".")
    assert (code, ["the same game as ann" in row["note"] for row in rows.values()]) == (0, [False, True, False])


def test_a_replay_does_not_need_the_file_of_its_net(cli, tmp_path):
    net = shutil.copy(SHIPPED_MODELS / "suitability-paper.npz", tmp_path / "mine.npz")
    changes = "--set", f"commander.0.net={net}", "--set", "commander.0.method=paper", "--set", "seconds=5"
    assert cli("run", "flag_gate", *changes, "--record", tmp_path / "r").code == 0
    net.unlink()
    assert json.loads(cli("replay", tmp_path / "r", "--json").out)["as_recorded"]
