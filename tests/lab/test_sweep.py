import csv
import json
import shutil
import time
from dataclasses import replace
from importlib import import_module
from pathlib import Path

import pytest

import sandbox
from sandbox.content.model_files import SHIPPED_MODELS
from sandbox.lab.opening import open_game
from sandbox.lab.plugins import load_plugin
from sandbox.lab.spreadsheet import read_rows

OWN = {"falloff": ["plateau", "bell"], "commander.1.kind": ["none", "wanderer"]}
SEWS = ("--vary", "sew=1,8", "--jobs", 1, "--games")


def test_rows_are_the_same_with_one_worker_two_and_a_cluster_that_has_none_of_the_files(
    duel, plugin, tmp_path, monkeypatch
):
    distributed = pytest.importorskip("distributed")
    monkeypatch.syspath_prepend(tmp_path)
    import_module(plugin.stem)
    scenario = sandbox.load_scenario(duel)
    duel.unlink()
    plugin.unlink()

    def written(name, **workers):
        sandbox.sweep(scenario, OWN, games=3, output=tmp_path / name, **workers)
        return (tmp_path / name).read_text()

    alone = written("one.csv", jobs=1)
    assert len({line.split(",")[-1] for line in alone.splitlines()[1:]}) >= 6
    assert written("two.csv", jobs=2) == alone
    loopback = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "worker_dashboard_address": "127.0.0.1:0"}
    with distributed.LocalCluster(n_workers=1, threads_per_worker=1, processes=True, **loopback) as cluster:
        assert written("dask.csv", scheduler=cluster.scheduler_address) == alone
        assert cluster.scheduler.n_tasks > 0


def test_a_killed_sweep_keeps_its_rows_and_resumes(duel, spawn, tmp_path):
    killed, whole = tmp_path / "killed.csv", tmp_path / "whole.csv"
    process = spawn("-m", "sandbox", "sweep", duel, *SEWS, 10_000, "-o", killed)
    while process.poll() is None and not (killed.exists() and killed.read_text().count("\n") > 3):
        time.sleep(0.01)
    process.kill()
    process.wait()
    kept, said = len(read_rows(killed)[1]), set()
    games = kept // 2 + 3
    rows = sandbox.sweep(
        duel, {"sew": [1, 8]}, games=games, output=killed, jobs=1, watch=lambda text, _: said.add(text)
    )
    assert kept >= 3
    assert f"Playing games {kept + 1} to {2 * games}" in said
    assert rows == sandbox.sweep(duel, {"sew": [1, 8]}, games=games, output=whole, jobs=1)
    assert killed.read_bytes() == whole.read_bytes()


@pytest.mark.parametrize("cut", [1, 9, 30, 75])
def test_a_row_cut_short_is_played_again(duel, tmp_path, cut):
    path = tmp_path / "rows.csv"
    sandbox.sweep(duel, {"sew": [1, 8]}, games=2, output=path, jobs=1)
    whole = path.read_bytes()
    path.write_bytes(whole[:-cut])
    sandbox.sweep(duel, {"sew": [1, 8]}, games=2, output=path, jobs=1)
    assert path.read_bytes() == whole


@pytest.mark.parametrize(
    "other",
    [{"vary": {"sew": [1, 9]}}, {"vary": {"flocking": [True]}}, {"seed": 1}, {"games": 1}, {"scenario": "canyon"}],
)
def test_the_rows_of_another_sweep_are_left_alone(duel, tmp_path, other):
    first = {"scenario": duel, "vary": {"sew": [1, 8]}, "games": 2, "output": tmp_path / "rows.csv", "jobs": 1}
    sandbox.sweep(**first)
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    with pytest.raises(sandbox.SandboxError, match="another name"):
        sandbox.sweep(**first | other)
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before


def test_a_changed_plug_in_is_not_mixed_with_the_old_rows(duel, plugin, tmp_path):
    sweep = {"vary": {"commander.1.kind": ["wanderer"]}, "output": tmp_path / "rows.csv", "jobs": 1}
    load_plugin(plugin)
    sandbox.sweep(duel, games=1, **sweep)
    plugin.write_text(plugin.read_text().replace("12, 22", "14, 18"))
    load_plugin(plugin)
    with pytest.raises(sandbox.SandboxError, match="plays out differently"):
        sandbox.sweep(duel, games=2, **sweep)


def test_the_summary_is_that_of_the_rows_and_any_row_opens_after_a_spreadsheet_has_sorted_them(cli, duel, tmp_path):
    path = tmp_path / "mes résultats.csv"
    result = json.loads(cli("sweep", duel, *SEWS, 4, "--set", "flocking=false", "-o", path, "--json").out)
    columns, rows = read_rows(path)
    wins = [row["winner"] == "0" for row in rows if row["sew"] == "8"]
    assert result["summary"][1]["settings"] == {"flocking": False, "sew": 8}
    assert result["summary"][1]["wins"]["measured"] == sum(wins) / 4
    assert Path(result["plot"]).read_bytes().startswith(b"\x89PNG")
    duel.unlink()
    with path.open("w", encoding="utf-8-sig", newline="") as file:
        csv.writer(file).writerows([columns, *([text.upper() for text in row.values()] for row in reversed(rows))])
    for row in rows:
        game = open_game(path, row=int(row["game"]))
        game.play()
        assert game.world.state_hash() == row["state_hash"]


def test_a_net_named_beside_the_scenario_is_carried_with_the_sweep(tmp_path, monkeypatch):
    monkeypatch.setattr("sandbox.lab.carried_models._folder", lambda: tmp_path / "cache")
    net = shutil.copy(SHIPPED_MODELS / "suitability-paper.npz", tmp_path / "mine.npz")
    scenario = replace(sandbox.load_scenario("flag_gate"), source=tmp_path / "game.toml", seconds=5)
    changes = {"commander.0.method": "paper", "commander.0.net": "mine.npz"}
    [direct] = sandbox.run(scenario, settings=changes)
    sandbox.sweep(scenario, {key: [value] for key, value in changes.items()}, games=1, output=tmp_path / "rows.csv")
    net.unlink()
    game = open_game(tmp_path / "rows.csv")
    game.play()
    assert game.world.state_hash() == direct.state_hash
