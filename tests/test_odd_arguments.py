"""No public call crashes the process, or is silently wrong."""

import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

import sandbox
from tests.odd_calls import CALLS, DUEL


def test_every_public_call_gives_a_sound_answer_or_a_sandbox_error_with_bounds_checked(tmp_path):
    assert set(sandbox.__all__) - set(CALLS) == {"SandboxError", "train_suitability"}
    variables = os.environ | {"NUMBA_BOUNDSCHECK": "1", "PYTHONPATH": str(Path(__file__).parents[1]), "PYTHONUTF8": "1"}
    command = [sys.executable, "-m", "tests.odd_calls"]
    done = subprocess.run(command, cwd=tmp_path, env=variables, capture_output=True, encoding="utf-8")
    assert done.returncode == 0, done.stderr[-3000:]
    assert done.stdout == ""
    assert len(done.stderr.splitlines()) > 10_000


@pytest.mark.parametrize("name", ["jobs", "watch", "pupil", "samples", "inputs", "mirror", "seed"])
def test_training_a_net_refuses_nonsense_before_it_starts(name):
    with pytest.raises(sandbox.SandboxError, match=name):
        sandbox.train_suitability(DUEL, **{name: 1j})
    with pytest.raises(sandbox.SandboxError, match="scenario"):
        sandbox.train_suitability(1j)


@pytest.mark.parametrize("positions", [[(1, np.nan)], np.ones((4, 3)), np.ones((2, 5))])
def test_positions_that_are_not_rows_of_x_and_y_are_refused(positions):
    for call in (
        lambda: sandbox.influence_map((9, 9), positions, 5, 2, 4),
        lambda: sandbox.steer(positions, (1, 0), (1, 0)),
        lambda: sandbox.Crowd(np.ones((9, 9), bool)).add(positions),
    ):
        with pytest.raises(sandbox.SandboxError, match="positions"):
            call()


def test_a_grid_of_zeros_and_ones_is_taken_as_costs_with_a_warning():
    grid = np.array([[1, 0, 1], [1, 1, 1]], np.uint8)
    with pytest.warns(UserWarning, match=r"astype\(bool\)"):
        assert sandbox.find_route(grid, (0, 0), (2, 0)).cells == [(0, 0), (1, 0), (2, 0)]
    with pytest.warns(UserWarning, match=r"astype\(bool\)"):
        assert sandbox.flow_field(grid, (2, 0))[0, 0].tolist() == [1, 0]


def test_costs_whose_sum_would_overflow_are_refused():
    with pytest.raises(sandbox.SandboxError, match="cost"):
        sandbox.find_route(np.full((30, 30), 1e307), (0, 0), (29, 29))


def test_very_dear_walls_take_about_as_much_searching_as_solid_ones():
    from sandbox.tactics.search import search

    chance = np.random.default_rng(0)
    cost = np.where(chance.random((300, 300)) < 0.2, np.inf, chance.uniform(0.4, 2.7, (300, 300)))
    cost[:3, :3] = cost[-3:, -3:] = 1
    dear, solid = (search(each, np.array([(0, 0)]), np.array([(299, 299)])) for each in (np.minimum(cost, 1e9), cost))
    assert dear.effort < 1.5 * solid.effort


def test_narrow_integers_do_not_wrap_round():
    assert sandbox.unit_strength(np.int16(700), np.array([100], np.int16)) == 700
    assert sandbox.cell_costs(np.ones((1, 1), "u1"), 5, 2) == pytest.approx(np.exp(-1))


def test_influence_reaches_the_whole_of_a_long_range():
    assert (sandbox.influence_map((1, 120), [(0, 0)], 5, 100, 100)[0, :101] == 5).all()


def test_a_game_starts_from_a_name_or_a_path_with_numpys_seed_and_advances_by_a_whole_float():
    scenario = sandbox.load_scenario("canyon")
    games = [sandbox.start_game(scenario, 3), sandbox.start_game("canyon", np.int64(3))]
    games.append(sandbox.start_game(scenario.source, 3.0))
    for game, ticks in zip(games, (20, 20.0, np.uint8(20)), strict=True):
        game.advance(ticks)
    assert {(game.world.seconds, game.world.state_hash()) for game in games} == {(1.0, games[0].world.state_hash())}


def test_a_worlds_units_cannot_be_written_to():
    with pytest.raises(ValueError, match="read-only"):
        sandbox.start_game(DUEL).world.units["x"][0] = 1e9


def test_text_is_one_value_of_a_sweep():
    assert [row["sew"] for row in sandbox.sweep(DUEL, {"sew": "48"}, games=1, jobs=1)] == [48]


@pytest.mark.parametrize(
    "call",
    [
        "Counters('balanced', 'battle').propose({'archer': 3})",
        "find_route(np.ones((5, 5)), (0, 0), (4, 4))",
        "distance_field(np.ones((5, 5)), (0, 0))",
        "nearest_safe(np.ones((5, 5)), np.eye(5), (0, 0), 0)",
        "influence_map((5, 5), (0, 0), 1, 2, 3)",
        "chokepoints(np.ones((5, 5), bool))",
    ],
)
def test_a_query_loads_no_more_than_it_needs(call):
    program = f"import sys, numpy as np, sandbox; sandbox.{call}; print(*sys.modules)"
    for _ in range(2):  # The first may have to compile, which loads more.
        loaded = set(subprocess.check_output([sys.executable, "-c", program], text=True).split())
    needless = {"pygame", "matplotlib", "sklearn", "joblib", "PIL", "rich", "typer", "sandbox.world.world"}
    needless |= set() if call.startswith("Counters") else {"pydantic", "sandbox.content", "sandbox.world"}
    needless |= set() if call.startswith("chokepoints") else {"scipy.ndimage", "scipy.linalg", "scipy.optimize"}
    assert not loaded & needless
