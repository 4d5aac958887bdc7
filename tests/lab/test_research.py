import runpy
import shlex
from pathlib import Path

from sandbox.lab.opening import open_game
from sandbox.lab.plugins import load_plugin
from sandbox.lab.spreadsheet import read_rows
from sandbox.world.replay import plays_as_recorded

EXAMPLE = str(Path(__file__).parents[2] / "examples" / "research.py")


def test_each_of_the_examples_plug_ins_changes_the_game_and_its_odd_game_opens(
    tmp_path, monkeypatch, capsys, forget_plugins
):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("sys.argv", [EXAMPLE, "1"])
    monkeypatch.setattr("joblib.cpu_count", lambda: 1)
    runpy.run_path(EXAMPLE, run_name="__main__")
    for name, key, count in (
        ("objectives.csv", "commander.1.model", 2),
        ("raids.csv", "commander.0.sew", 3),
        ("raids.csv", "falloff", 2),
    ):
        rows = read_rows(tmp_path / name)[1]
        games = {frozenset(row["state_hash"] for row in rows if row[key] == each[key]) for each in rows}
        assert len(games) == count, key
    _, file, _, row, _, plugin = shlex.split(capsys.readouterr().out.splitlines()[-1])
    forget_plugins()
    load_plugin(plugin)
    assert plays_as_recorded(open_game(file, row=int(row)))
