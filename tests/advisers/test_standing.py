"""The suitability map for a group."""

import numpy as np
import pytest

import sandbox
from sandbox.advisers.suitability.defence import Defence
from sandbox.advisers.suitability.group_maps import best_spots, comes_under_fire, take_up
from sandbox.advisers.suitability.nets import LABELS, load_net, shipped_net
from sandbox.content.terrain import Terrain, Tile
from sandbox.tactics.errors import SandboxError
from sandbox.world.records import HIT

Y, X = np.indices((40, 72))
HILL, HOLLOW = (22, 9), (22, 31)


def cone(centre):
    return np.maximum(3 - np.hypot(X - centre[0], Y - centre[1]) // 2.5, 0).astype(int)


def game_on(ground=None, ours=None, theirs=None, others=(), start=(14, 20), origin=(66, 20), **rules):
    ground = ground or sandbox.make_map(X >= 0, elevation=3 + cone(HILL) - cone(HOLLOW))
    groups = [
        {"name": "us", "team": 0, "at": start, "units": ours or {"archer": 10}},
        {"name": "them", "team": 1, "at": origin, "units": theirs or {"archer": 10}},
    ]
    data = {"map": ground, "roster": "glest", "group": [*groups, *others], "rules": {"terrain_effects": True} | rules}
    return sandbox.start_game(sandbox.load_scenario(data))


def rated(game, **more):
    return sandbox.suitability_map(game, units=game.world.group("us"), **more)


def test_the_best_spot_is_above_an_attack_that_runs_from_the_enemy_to_it():
    game = game_on()
    best = rated(game).spots[0]
    *way, spot = (game.world.terrain.elevation[int(y), int(x)] for x, y in best.attack[-14:])
    assert spot > min(way) and "above the attack" in best.reason
    assert np.abs(best.attack[0] - (66, 20)).max() < 2 and tuple(best.attack[-1].astype(int)) == best.at


FALLS_BACK = pytest.mark.xfail(strict=True, reason="the net underrates a pit whose far side shooters can back up")


@pytest.mark.parametrize(
    "cell", ["best", HILL, (HOLLOW[0] + 4, HOLLOW[1]), pytest.param(HOLLOW, marks=FALLS_BACK)], ids=str
)
def test_the_chances_of_a_hill_and_a_hollow_are_those_of_real_drills(cell):
    game = game_on()
    found, defence = rated(game), Defence.of(game.world, game.world.group("us"))
    x, y = found.spots[0].at if cell == "best" else cell
    held = np.mean([defence.try_spot((x, y), seed).held for seed in range(10)])
    assert found.suitability[y, x] == pytest.approx(held, abs=0.2)


def test_height_counts_only_when_the_rules_say_so():
    on, off = rated(game_on()).suitability, rated(game_on(terrain_effects=False)).suitability
    assert on[HILL[::-1]] - on[HOLLOW[::-1]] > 0.5 and abs(off[HILL[::-1]] - off[HOLLOW[::-1]]) < 0.05


def test_more_enemies_lower_the_chance_and_only_those_named_count():
    game = game_on(others=[{"name": "more", "team": 1, "at": (66, 30), "units": {"archer": 12}}])
    assert rated(game).suitability[20, 14] < 0.1
    assert rated(game, enemies=game.world.group("them")[:4]).suitability[20, 14] > 0.9


def test_a_hill_under_an_enemy_tower_is_not_advised_and_the_way_to_a_spot_keeps_out_of_its_range():
    towers = {"team": 1, "at": (24, 6), "units": {"defense_tower": 2}}
    assert all(np.hypot(spot.at[0] - 24, spot.at[1] - 6) > 14 for spot in rated(game_on(others=[towers])).spots)
    game = game_on(others=[towers | {"at": (30, 14), "units": {"defense_tower": 1}}], start=(6, 14), origin=(70, 1))
    game.order(take_up(game.world.group("us"), (50, 30)))
    assert not (game.advance(900)["type"] == HIT).any() and game.world.units["x"][:10].mean() > 48


@pytest.mark.parametrize("spot", [0, 1, 2, (52, 3), (66, 45)])
def test_in_the_first_scenario_nobody_is_hit_on_the_way_unless_that_was_foretold(spot):
    game = sandbox.start_game("welcome")
    army = game.world.group("army")
    cell = spot if isinstance(spot, tuple) else sandbox.suitability_map(game, units=army).spots[spot].at
    game.order(take_up(army, cell))
    foretold = comes_under_fire(game.world.survey(army), cell)
    assert foretold == (game.advance(1800)["type"] == HIT).any() == (cell == (66, 45))


def test_a_reason_names_what_lies_below_the_hill():
    tiles = np.where((X >= 29) & (X < 33), Tile.FORD, Tile.GROUND).astype(np.uint8)
    game = game_on(Terrain(tiles).with_layers(elevation=cone((22, 20))))
    assert rated(game).spots[0].reason == "hill above the ford"


@pytest.mark.parametrize("seed", range(8))
def test_every_open_cell_of_any_map_has_a_chance_and_a_doubt(seed):
    random = np.random.default_rng(seed)
    passable = random.random(random.integers(8, 50, 2)) > 0.1 * (seed % 5)
    ground = sandbox.make_map(passable, elevation=random.integers(0, 3, passable.shape))
    names = ["archer", "swordman", "catapult", "airship", "horseman"]
    armies = ({str(random.choice(names)): int(random.integers(1, 4))} for _ in range(2))
    found = rated(game_on(ground, *armies, start=(1, 1), origin=(passable.shape[1] - 2, passable.shape[0] - 2)))
    for grid in (found.suitability, found.doubt):
        assert np.array_equal(np.isfinite(grid), passable) and 0 <= np.nanmin(grid) <= np.nanmax(grid) <= 1
    assert all(passable[spot.at[::-1]] for spot in found.spots)


def test_ground_that_the_enemy_cannot_reach_is_in_doubt():
    found = rated(game_on(sandbox.make_map(X != 36)))
    assert (found.doubt[:, :36] == 1).all() and found.doubt[20, 40] < 0.5 and not found.spots


def test_an_enemy_that_the_team_has_not_seen_is_no_enemy():
    game = game_on(line_of_sight=True)
    game.advance(10)
    found = rated(game)
    assert "No enemy" in found.caveat and np.isnan(found.suitability).all()
    assert best_spots(game.world, game.world.group("us"), HILL) == ()


def test_towers_alone_give_chances_but_no_spots():
    found = rated(game_on(theirs={"defense_tower": 1}))
    assert np.isfinite(found.suitability).all() and (found.doubt == 1).all() and found.caveat and not found.spots


def test_on_a_large_map_a_commander_gets_cells_of_the_whole_map():
    levels = np.zeros((400, 600), int)
    levels[300:340, 450:522] = cone(HILL)
    game = game_on(sandbox.make_map(levels >= 0, elevation=levels), start=(464, 320), origin=(516, 320))
    (spot,) = best_spots(game.world, game.world.group("us"), (468, 314))
    assert levels[spot.at[::-1]] > 0 and np.abs(spot.attack[0] - (516, 320)).max() < 2


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ({"units": []}, "alive"),
        ({"units": [0, 10]}, "one team"),
        ({"units": [99]}, "units"),
        ({"units": "us"}, "units"),
        ({"enemies": [10]}, "needs `units`"),
        ({"units": [0], "enemies": [1]}, "another team"),
        ({"units": [0], "net": shipped_net("battle")}, "'group' net"),
    ],
)
def test_a_question_that_makes_no_sense_is_refused(arguments, words):
    with pytest.raises(SandboxError, match=words):
        sandbox.suitability_map(game_on(), **arguments)


def test_a_saved_net_gives_the_same_map(tmp_path):
    shipped_net("group").save(tmp_path / "net.npz")
    game = game_on()
    np.testing.assert_array_equal(rated(game, net=load_net(tmp_path / "net.npz")).lead, rated(game).lead)


@pytest.mark.parametrize("inputs", LABELS)
def test_the_shipped_nets_learned_under_todays_rules(inputs):
    assert not shipped_net(inputs).stale
