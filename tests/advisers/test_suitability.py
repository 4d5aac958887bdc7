import math
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

import sandbox
from sandbox.advisers.suitability.defender import METHODS
from sandbox.advisers.suitability.inputs import INPUTS
from sandbox.advisers.suitability.nets import Net, load_net, own_net_path, shipped_net
from sandbox.advisers.suitability.posts import MAX_POSTED, area_for, best_posts
from sandbox.advisers.suitability.situation import Situation
from sandbox.content import load_roster, open_scenario
from sandbox.content.model_files import SHIPPED_MODELS, save_model
from sandbox.content.scenario import CommanderSpec, Group, Scenario
from sandbox.content.terrain import Terrain, Tile
from sandbox.tactics.errors import SandboxError
from sandbox.tactics.lookouts import UNSEEN, first_sights
from sandbox.tactics.sightlines import clearance_of
from sandbox.world.orders import Place, Remove
from sandbox.world.records import FLAG_CAPTURED

SAVED = Path(__file__).parent / "saved" / "suitability.npz"


@pytest.fixture(scope="module")
def gate():
    return open_scenario("flag_gate")


def defended(scenario, **settings):
    return replace(scenario, commanders=(CommanderSpec(0, "defender", settings),))


def after_a_glance(gate, method, enemy_at):
    """The orders and the map of defenders who have looked east for one tick, with some enemies somewhere."""
    game = sandbox.start_game(defended(gate, method=method), seed=3)
    game.order(Place(1, enemy_at, {"soldier": 9}, facing=270))
    game.world.advance(1)
    return game.commanders[0].decide(game.world), sandbox.suitability_map(game).suitability


@pytest.mark.parametrize("method", METHODS)
def test_a_commander_cannot_see_an_enemy_that_its_team_has_not_seen(gate, method):
    beside_the_flag, far_away = after_a_glance(gate, method, (12, 18)), after_a_glance(gate, method, (70, 5))
    assert len(far_away[0]) == 8 and beside_the_flag[0] == far_away[0]
    np.testing.assert_array_equal(beside_the_flag[1], far_away[1])


def test_an_enemy_that_has_been_seen_changes_the_map_and_the_posts(gate):
    in_view, far_away = after_a_glance(gate, "paper", (20, 25)), after_a_glance(gate, "paper", (70, 5))
    assert in_view[0] != far_away[0] and np.nanmax(np.abs(in_view[1] - far_away[1])) > 0.01


@pytest.mark.parametrize(("base", "ahead"), [((80, 20), (1, 0)), ((40, 48), (0, 1)), ((2, 22), (-1, 0))])
def test_the_papers_inputs_are_as_worked_out_by_hand(gate, base, ahead):
    friend, cell, right = (43, 18), np.array([40, 20]), np.array([-ahead[1], ahead[0]])
    scenario = replace(gate, groups=(Group("one", 0, friend, {"soldier": 1}),), commanders=())
    situation = replace(Situation.of(sandbox.start_game(scenario).world, 0), base=base)
    south = np.array([6])
    (row,) = INPUTS["paper"].measure(situation, cell[None], 0).rows(south)

    def zeta(point):
        return -((1 - math.dist(point, friend) / 25) ** 2)

    offsets = [forward * np.array(ahead) + side * right for forward in (1, 0, -1) for side in (-1, 0, 1)]
    coarse = [np.mean([zeta(cell + 5 * offset + each - 2) for each in np.ndindex(5, 5)]) for offset in offsets]
    turn = math.pi / 2 - math.atan2(base[1] - 20, base[0] - 40)
    influence = np.arcsinh([zeta(cell + offset) for offset in offsets] + coarse)
    assert row == pytest.approx([*influence, math.dist(cell, base), math.sin(turn), math.cos(turn)], abs=1e-5)


def test_a_post_sees_a_walker_first_only_if_it_faces_where_he_comes_into_range():
    free = np.ones((21, 50), bool)
    route = np.column_stack([np.arange(49.5, 0, -1), np.full(50, 10.5)])[None]
    eyes = 15, math.cos(math.radians(15)), math.cos(math.radians(45))
    sees, is_seen = first_sights(clearance_of(free), np.array([(10, 10), (10, 0)]), route, *eyes)
    assert sees[0, 0, 0] == is_seen[0, 0] == 24
    assert sees[0, 12, 0] == 39 and sees[1, 18, 0] == UNSEEN
    assert is_seen[1, 0] == 39 - int(math.sqrt(15**2 - 10**2))
    free[5] = False
    sees, is_seen = first_sights(clearance_of(free), np.array([(10, 0)]), route, *eyes)
    assert sees.min() == is_seen.min() == UNSEEN


def test_the_papers_commander_takes_the_best_of_twenty_cells_about_the_flag(gate, monkeypatch):
    rated, rate = [], Net.rate

    def recorded(net, situation, cells, kind):
        rated.append((cells, rate(net, situation, cells, kind)))
        return rated[-1][1]

    monkeypatch.setattr(Net, "rate", recorded)
    game = sandbox.start_game(defended(gate, method="paper"))
    for order, (cells, ratings) in zip(game.commanders[0].decide(game.world), rated, strict=True):
        assert len(np.unique(cells, axis=0)) == 20 and np.abs(cells - gate.flags[0].at).max() <= 7
        cell, facing = np.unravel_index(ratings.odds.argmax(), (20, 24))
        assert (order.to, order.facing) == (tuple(cells[cell]), 15 * facing)


def test_defenders_reach_their_posts_and_take_new_ones_after_dying(gate):
    game = sandbox.start_game(defended(gate, method="random"))
    game.advance(200)
    first = dict(game.commanders[0].posts)
    game.world.state.units["hp"][0], game.world.state.units["alive"][0] = 0, False
    game.advance(600)
    posts, units = game.commanders[0].posts, game.world.units
    assert [unit for unit in posts if posts[unit] != first[unit]] == [0]
    for unit, cell, facing in posts.values():
        assert math.dist(units[["x", "y"]][unit].item(), np.add(cell, 0.5)) < 0.5
        assert units["heading_x"][unit] == pytest.approx(math.cos(math.radians(15 * facing)), abs=0.01)


def test_attackers_use_both_gates_and_bring_an_unguarded_flag_home():
    scenario = open_scenario("flag_two_gates")
    game = sandbox.start_game(replace(scenario, commanders=scenario.commanders[1:]))
    game.order(Remove(tuple(range(8))))
    sides, captures = set(), 0
    for _ in range(240):
        captures += (game.advance(10)["type"] == FLAG_CAPTURED).sum()
        units = game.world.units[8:]
        sides |= set((units["y"][(np.abs(units["x"] - 28) < 2) & (units["heading_x"] < 0)] > 25).tolist())
    assert sides == {False, True} and captures == game.world.score[1] >= 2


def test_a_copy_of_a_game_with_commanders_runs_on_identically(gate):
    game = sandbox.start_game(gate, seed=5)
    game.advance(455)
    twin = game.copy()
    game.advance(600), twin.advance(600)
    assert twin.world.state_hash() == game.world.state_hash()


@pytest.mark.parametrize("seed", range(12))
def test_best_posts_are_distinct_open_cells_near_the_click_on_any_map(seed):
    random = np.random.default_rng(seed)
    tiles = (random.random(random.integers(24, 60, 2)) < 0.15).astype(np.uint8)
    army = {"archer": int(random.integers(1, 40)), "swordman": 3, "airship": 1}
    groups = (Group("own", 0, (12, 12), army), Group("foe", 1, (22, 22), {"daemon": 2}))[: 1 + seed % 2]
    world = sandbox.start_game(Scenario(Terrain(tiles), load_roster("glest"), groups=groups)).world
    units, click = world.living(0).tolist(), tuple(random.integers(4, 20, 2).tolist())
    area = area_for(world.terrain, len(units), click)
    posts = best_posts(Situation.of(world, 0), units, area, shipped_net("battle"))
    cells = np.array([post.cell for post in posts])
    assert [post.unit for post in posts] == units and len(np.unique(cells, axis=0)) == len(units)
    assert not tiles[cells[:, 1], cells[:, 0]].any() and np.abs(cells - click).max() <= 8


def test_too_many_units_to_post_are_refused(gate):
    situation = Situation.of(sandbox.start_game(gate).world, 0)
    with pytest.raises(SandboxError, match=f"at most {MAX_POSTED}"):
        best_posts(situation, range(MAX_POSTED + 1), situation.cells, shipped_net("sight"))


def test_in_a_battle_ground_behind_friends_is_better_than_ground_under_enemy_towers():
    groups = (
        Group("own", 0, (15, 20), {"archer": 10}),
        Group("towers", 1, (50, 20), {"defense_tower": 3}),
        Group("foe", 1, (75, 20), {"swordman": 6}),
    )
    tiles = np.zeros((40, 80), np.uint8)
    tiles[0, 0] = Tile.WALL
    rated = sandbox.suitability_map(sandbox.start_game(Scenario(Terrain(tiles), load_roster("glest"), groups=groups)))
    assert rated.suitability[20, 12] > rated.suitability[3, 28] > rated.suitability[20, 46]
    assert rated.facing[20, 12] == 0 and np.argwhere(np.isnan(rated.suitability)).tolist() == [[0, 0]]


def test_a_net_saved_by_the_first_release_gives_the_same_answer():
    net = load_net(SAVED, "sight")
    assert net.network(np.arange(7.0)[None]) == pytest.approx([21.5]) and net.bounds[1].tolist() == [9] * 7


def test_a_missing_damaged_or_mismatched_net_gets_a_clear_message(gate, tmp_path, cli):
    (tmp_path / "cut.npz").write_bytes(SAVED.read_bytes()[:300])
    save_model(tmp_path / "odd.npz", "suitability", load_net(SAVED).network.arrays(), {"inputs": "paper"})
    for path, words in (
        (tmp_path / "absent.npz", "No such file"),
        (tmp_path / "cut.npz", "damaged"),
        (tmp_path / "odd.npz", "do not fit its inputs"),
        (SAVED, "takes the 'sight' inputs, where 'paper' are needed"),
        (next(SHIPPED_MODELS.glob("paper-*.npz")), "where a suitability model is needed"),
    ):
        result = cli("run", "flag_gate", "--set", f"commander.0.net={path}")
        assert result.code == 2 and path.name in result.err and words in result.err


def test_an_edited_map_does_not_get_the_net_of_the_old_one(gate):
    tiles = gate.terrain.tiles.copy()
    assert own_net_path(replace(gate, terrain=Terrain(tiles)), "paper") == own_net_path(gate, "paper")
    tiles[20, 20] = Tile.WALL
    assert own_net_path(replace(gate, terrain=Terrain(tiles)), "paper") != own_net_path(gate, "paper")


def test_an_attacker_needs_flags(gate):
    with pytest.raises(SandboxError, match="needs a"):
        sandbox.start_game(replace(gate, flags=()))
