import math
from dataclasses import replace
from functools import partial

import numpy as np
import pytest
from pettingzoo.test import parallel_api_test, parallel_seed_test

import sandbox
from sandbox.advisers.commanders import make_commander
from sandbox.world.replay import load_replay, plays_as_recorded

SPEAR = {"hp": 100, "speed": 2, "sight": 8, "attack": [{"type": "spear", "damage": 25, "range": 3, "rate": 1}]}
ROSTER = {"unit": {"spear": SPEAR, "dummy": {"hp": 100, "speed": 2, "sight": 8}}}


def field(*groups, **keys):
    listed = [{"name": f"g{n}", "team": team, "at": at, "units": units} for n, (team, at, units) in enumerate(groups)]
    return {"roster": ROSTER, "group": listed} | ({} if "map" in keys else {"size": [40, 20]}) | keys


def short_flag_game():
    scenario = sandbox.load_scenario("flag_open")
    rules = replace(scenario.rules, respawn_seconds=8)
    close = tuple(replace(group, at=(40 + 10 * group.team, 25)) for group in scenario.groups)
    return replace(scenario, seconds=26, rules=rules, groups=close, commanders=scenario.commanders[1:])


def play(env, policy, seed=0):
    """Each step's observations, rewards, terminations, truncations and infos."""
    env.reset(seed=seed)
    steps = []
    while env.agents:
        steps.append(env.step(env.baseline(policy)))
    return steps


ENVIRONMENTS = {
    "random battles": lambda: sandbox.parallel_env(sandbox.random_battle),
    "self-play": lambda: sandbox.parallel_env(partial(sandbox.random_battle, enemies=3, seconds=20), [0, 1]),
    "capture the flag": lambda: sandbox.parallel_env(short_flag_game(), influence=True, nearest=3),
}


@pytest.mark.filterwarnings("error", "ignore:No agents present but not all possible_agents")
@pytest.mark.parametrize("name", ENVIRONMENTS)
def test_pettingzoos_own_tests_pass(name):
    parallel_api_test(ENVIRONMENTS[name](), 200)
    parallel_seed_test(ENVIRONMENTS[name], 20)
    env = ENVIRONMENTS[name]()
    env.reset(seed=1)
    for _ in range(12):
        observations = env.step(env.baseline("random"))[0]
        assert all(env.observation_space(agent).contains(each) for agent, each in observations.items())
        assert env.state_space.contains(env.state())


def test_each_move_goes_its_way_and_a_wall_masks_it():
    passable = np.ones((20, 40), bool)
    passable[:, 12] = False
    env = sandbox.parallel_env(
        field((0, (10, 10), {"spear": 1}), (1, (35, 5), {"dummy": 1}), map=sandbox.make_map(passable))
    )
    for action, way in zip((1, 2, 3, 4, 5), ((0, 0), (0, -1), (0, 1), (1, 0), (-1, 0)), strict=True):
        env.reset(seed=0)
        start = np.array(env.game.world.units[["x", "y"]][0].tolist())
        seen = env.step({"team0_unit0": action})[0]["team0_unit0"]
        assert env.game.world.units[["x", "y"]][0].tolist() - start == pytest.approx(0.8 * np.array(way), abs=0.2)
        assert seen["action_mask"].tolist() == [0, 1, 1, 1, action != 4, 1, 0]
        assert env.split(seen["observation"])["ground"][0, 2, 3] == (action != 4)


@pytest.mark.parametrize("nearest", [32, 3])
def test_rows_describe_the_units_in_order_or_else_the_nearest(nearest):
    env = sandbox.parallel_env(partial(sandbox.random_battle, units=6, enemies=7), nearest=nearest)
    env.reset(seed=3)
    while env.agents:
        observations, units = env.step(env.baseline("nearest"))[0], env.game.world.units
        for agent, unit in env.unit_ids.items():
            parts, own = env.split(observations[agent]["observation"]), units[unit]
            for side, team in (("allies", 0), ("enemies", 1)):
                others = [each for number, each in enumerate(units) if each["team"] == team and number != unit]
                rows = [(each["x"] - own["x"], each["y"] - own["y"], each["hp"], each["alive"]) for each in others]
                if nearest == 3:
                    rows = [*sorted((r for r in rows if r[3]), key=lambda r: math.hypot(*r[:2])), *[(0,) * 4] * 3][:3]
                wanted = np.array([(dx / 12, dy / 12, hp / 1000) if alive else (0, 0, 0) for dx, dy, hp, alive in rows])
                np.testing.assert_allclose(parts[side][:, 4:7], wanted, atol=1e-5)


def test_an_enemy_behind_a_wall_is_neither_observed_nor_open_to_attack():
    walled = "\n".join(["." * 12 + "#" + "." * 27] * 20)
    for fog in (False, True):
        scenario = field((0, (10, 10), {"spear": 1}), (1, (14, 10), {"dummy": 1}), rules={"line_of_sight": fog})
        del scenario["size"]
        env = sandbox.parallel_env(scenario | {"terrain": walled})
        env.reset(seed=0)
        seen = env.step({"team0_unit0": 1})[0]["team0_unit0"]
        assert env.split(seen["observation"])["enemies"].any() == seen["action_mask"][6] == (not fog)
        assert env.state()[11] == 1


def test_a_perfect_episode_earns_twenty_and_the_sparse_reward_comes_at_the_end():
    scenario = field((0, (10, 10), {"spear": 2}), (1, (25, 10), {"dummy": 3}))
    shaped, sparse = (play(sandbox.parallel_env(scenario, reward=name), "nearest") for name in ("shaped", "sparse"))
    assert sum(step[1]["team0_unit0"] for step in shaped) == pytest.approx(20)
    assert [step[1]["team0_unit1"] for step in sparse] == [0] * (len(sparse) - 1) + [1]
    assert [each["team0_unit0"] for each in shaped[-1][2:]] == [True, False, {"won": True}]


def test_agents_do_nothing_unless_told_and_running_out_of_time_is_a_truncation():
    orders = [{"time": 1, "group": "g0", "attack": "g1"}]
    env = sandbox.parallel_env(field((0, (10, 10), {"spear": 2}), (1, (12, 10), {"dummy": 1}), seconds=3, order=orders))
    env.reset(seed=0)
    steps = [env.step({}) for _ in range(6)]
    assert (env.game.world.units["hp"] == 100).all()
    assert [each["team0_unit0"] for each in steps[-1][1:]] == [0, False, True, {"won": False}]
    with pytest.raises(sandbox.SandboxError, match="reset"):
        env.step({})


def test_a_unit_that_respawns_is_a_new_agent_and_the_episode_waits_for_it():
    groups = (0, (10, 10), {"dummy": 1}), (1, (12, 10), {"spear": 1})
    env = sandbox.parallel_env(field(*groups, seconds=25, rules={"respawn_seconds": 10}))
    env.reset(seed=0)
    ended = []
    while env.agents:
        ended += [agent for agent, done in env.step({})[2].items() if done]
    assert ended == env.possible_agents == ["team0_unit0", "team0_unit0_life2", "team0_unit0_life3"]


@pytest.mark.parametrize("policy", ["nearest", "micro"])
def test_the_scripted_baselines_beat_the_random_one(policy):
    env = sandbox.parallel_env(partial(sandbox.random_battle, enemies=4), reward="sparse")
    wins = {
        name: sum(max(play(env, name, seed)[-1][1].values()) > 0 for seed in range(6)) for name in (policy, "random")
    }
    assert wins[policy] >= wins["random"] + 3


def test_an_episode_is_drawn_and_its_replay_plays_as_recorded(tmp_path):
    env = sandbox.parallel_env(sandbox.random_battle, render_mode="rgb_array")
    play(env, "random", seed=5)
    picture, units = env.render(), env.game.world.units
    for unit in units[units["alive"]]:
        x, y = int(unit["x"] * 24), int(unit["y"] * 24)
        assert (picture[y - 4 : y + 4, x - 4 : x + 4, 0 if unit["team"] else 2] > 200).any()
    env.save_replay(tmp_path / "episode.replay")
    assert plays_as_recorded(load_replay(tmp_path / "episode.replay").start(make_commander))
