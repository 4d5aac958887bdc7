from dataclasses import replace
from functools import partial

import numpy as np
import pytest

from sandbox import Counters, load_roster, make_map, start_game
from sandbox.advisers.counters import recruiting
from sandbox.advisers.counters.dispatch import enemy_groups
from sandbox.advisers.counters.judgement import Judge, Verdict
from sandbox.content import open_scenario
from sandbox.content.scenario import CommanderSpec, Group, Rules, Scenario
from sandbox.content.terrain import Terrain
from sandbox.lab.opening import open_game
from sandbox.tactics.errors import SandboxError
from sandbox.world.orders import Attack, Move, Place, Remove


def game_of(*groups, rules=None, **switches):
    """The computer commands team 1."""
    named = tuple(Group(f"g{index}", *group) for index, group in enumerate(groups))
    scenario = Scenario(Terrain(np.zeros((60, 100), np.uint8)), load_roster("balanced"), groups=named)
    return start_game(replace(scenario, rules=rules or Rules(), commanders=(CommanderSpec(1, "opponent", switches),)))


def attacks(game):
    world = game.world
    orders = [order for order in game.commanders[0].decide(world) if isinstance(order, Attack)]
    names = np.array(world.roster.names)[world.units["kind"]]
    return {(*set(names[list(order.units)]), *set(names[list(order.targets)])) for order in orders}


def test_enemies_are_grouped_by_team_and_by_nearness():
    game = game_of(
        (0, (5, 5), {"archer": 1}),
        (1, (50, 10), {"archer": 9}),
        (1, (53, 10), {"horseman": 4}),
        (1, (50, 40), {"swordman": 2}),
        (2, (52, 42), {"swordman": 3}),
    )
    mixes = [(body.team, body.mix) for body in enemy_groups(game.world, 0)]
    assert mixes == [(1, {"archer": 9, "horseman": 4}), (1, {"swordman": 2}), (2, {"swordman": 3})]


def test_it_sends_each_type_at_its_prey_and_without_the_som_it_does_not():
    groups = (0, (10, 10), {"archer": 6}), (0, (10, 50), {"horseman": 6}), (1, (90, 30), {"swordman": 6, "horseman": 6})
    assert attacks(game_of(*groups)) == {("horseman", "archer"), ("swordman", "horseman")}
    assert len(attacks(game_of(*groups, som=False))) == 1


def test_it_leaves_alone_what_would_beat_it_and_takes_what_it_can():
    army = 1, (90, 30), {"swordman": 10}
    assert not attacks(game_of((0, (10, 10), {"archer": 12}), army))
    both = (0, (10, 10), {"archer": 30}), (0, (10, 50), {"horseman": 2})
    assert attacks(game_of(*both, army)) == {("swordman", "horseman")}


def test_it_defends_its_base_whatever_the_odds():
    assert attacks(game_of((0, (75, 30), {"archer": 12}), (1, (90, 30), {"swordman": 3}))) == {("swordman", "archer")}


@pytest.mark.parametrize("influence", [True, False])
def test_it_goes_round_towers_only_with_influence(influence):
    groups = (0, (8, 30), {"archer": 2}), (0, (50, 30), {"defense_tower": 12}), (1, (92, 30), {"horseman": 6})
    game = game_of(*groups, influence=influence)
    game.advance(20 * 12)
    ours = game.world.units[game.world.units["team"] == 1]
    while game.world.seconds < 40 and ours["x"].min() > 25:
        game.advance(10)
        ours = game.world.units[game.world.units["team"] == 1]
    assert (ours["hp"].sum() == 6000) == influence


def test_it_recruits_the_counter_within_its_income_until_its_base_falls():
    game = game_of((0, (5, 5), {"archer": 60}), (1, (90, 50), {"defense_tower": 1}), rules=Rules(income=400))
    game.advance(20 * 41)
    world = game.world
    bought = world.units["kind"][world.group(recruiting.REINFORCEMENTS)]
    assert bought.tolist() == [world.roster.kind("horseman")] * (3 * 400 // 150)
    with pytest.raises(SandboxError, match="funds are 0"):
        recruiting.recruit(world, 1, {"archer": 1})
    game.order(Remove(tuple(world.group("g1").tolist())))
    game.advance(20 * 21)
    assert recruiting.funds(world, 1) == 0


def test_an_income_that_would_overfill_the_map_buys_as_many_as_fit():
    game = game_of((0, (5, 5), {"archer": 60}), (1, (90, 50), {"defense_tower": 1}), rules=Rules(income=1e7))
    game.advance(1)
    assert len(game.world.living()) == 60 * 100 // 2


def test_what_to_build_answers_the_main_type_even_on_a_small_budget():
    game = game_of((0, (5, 5), {"archer": 1, "swordman": 3, "horseman": 6}), (1, (90, 50), {"defense_tower": 1}))
    advice = partial(recruiting.build_next, Counters("balanced"), game.world, 1, level=1)
    assert advice(150).group == {"swordman": 1}
    assert advice(100).reason.startswith("Save up for")


@pytest.mark.parametrize("flip", [False, True])
def test_enemies_on_an_island_do_not_keep_it_from_those_it_can_reach(flip):
    passable = np.ones((40, 80), bool)
    passable[2:15, 48:61], passable[7:10, 53:56] = False, True
    groups = [
        (1, 72, 20, {"defense_tower": 1}),
        (1, 66, 20, {"swordman": 20}),
        (0, 6, 20, {"swordman": 3}),
        (0, 54, 8, {"swordman": 2}),
    ]
    groups = [Group(f"g{x}", team, (79 - x if flip else x, y), units) for team, x, y, units in groups]
    terrain, commanders = make_map(passable[:, ::-1] if flip else passable), (CommanderSpec(1, "opponent"),)
    game = start_game(Scenario(terrain, load_roster("glest"), groups=tuple(groups), commanders=commanders))
    game.advance(20 * 60)
    assert game.world.living(0).tolist() == game.world.group("g54").tolist()
    assert [plan.aim for plan in game.commanders[0].plans] == ["hold"]


def test_it_leaves_a_fight_that_has_turned_and_says_why():
    game = game_of((0, (30, 30), {"archer": 3}), (1, (95, 30), {"defense_tower": 1}), (1, (50, 30), {"horseman": 6}))
    game.advance(20 * 3)
    assert [plan.aim for plan in game.commanders[0].plans] == ["attack"]
    game.order(Place(0, (27, 30), {"swordman": 20}))
    game.advance(20 * 2)
    (plan,) = game.commanders[0].plans
    assert plan.aim == "retreat" and "1% to win" in plan.reason
    game.advance(20 * 15)
    riders = game.world.units[game.world.group("g2")]
    assert riders["alive"].sum() >= 4 and riders["x"][riders["alive"]].min() > 65


def test_recruits_follow_an_attack_that_is_under_way():
    game = game_of((0, (4, 30), {"archer": 8}), (1, (95, 30), {"defense_tower": 1}), (1, (80, 30), {"horseman": 12}))
    game.advance(20 * 3)
    game.order(Place(1, (92, 30), {"swordman": 2}, "late"))
    game.advance(20 * 10)
    assert game.world.units["x"][game.world.group("late")].max() < 85


def test_raiders_who_have_got_behind_its_army_call_off_the_attack():
    game = game_of(
        (0, (3, 30), {"defense_tower": 1}), (1, (96, 30), {"defense_tower": 1}), (1, (45, 30), {"swordman": 30})
    )
    game.advance(20 * 3)
    assert [plan.targets for plan in game.commanders[0].plans] == [(0,)]
    game.order(Place(0, (68, 5), {"horseman": 10}, "raiders"))
    game.advance(20 * 2)
    assert [plan.targets for plan in game.commanders[0].plans] == [tuple(game.world.group("raiders"))]


def test_it_does_not_set_out_on_a_lead_that_is_unlikely_to_become_a_win(monkeypatch):
    groups = (0, (10, 30), {"archer": 6}), (1, (90, 30), {"horseman": 6})
    for chance, sets_out in ((0.9, True), (0.3, False)):
        monkeypatch.setattr(Judge, "weigh", lambda *_, chance=chance: Verdict(0.5, "", chance))
        assert bool(attacks(game_of(*groups))) == sets_out


@pytest.mark.parametrize("ground", [True, False])
def test_outnumbered_it_waits_on_the_hill_only_if_it_chooses_its_ground(ground):
    y, x = np.indices((50, 90))
    terrain = make_map(np.ones(x.shape, bool), elevation=(np.hypot(x - 74, y - 18) < 5).astype(int))
    groups = Group("them", 0, (8, 25), {"archer": 12}), Group("us", 1, (78, 27), {"archer": 10})
    scenario = Scenario(terrain, load_roster("glest"), groups=groups, rules=Rules(terrain_effects=True))
    game = start_game(replace(scenario, commanders=(CommanderSpec(1, "opponent", {"ground": ground}),)))
    game.advance(20 * 20)
    ours = game.world.units[game.world.group("us")]
    assert (terrain.elevation[ours["y"].astype(int), ours["x"].astype(int)].mean() > 0.6) == ground


def test_opening_a_game_with_a_new_roster_reports_its_training_and_can_be_cancelled(tmp_path):
    (tmp_path / "mine.toml").write_text('format = 1\nextends = "balanced"\n[unit.archer]\nhp = 5\n')
    (tmp_path / "game.toml").write_text(
        'format = 1\nroster = "mine.toml"\nsize = [9, 9]\n[[commander]]\nteam = 1\nkind = "opponent"\n'
    )

    def cancel(text, share):
        raise KeyboardInterrupt(text)

    with pytest.raises(KeyboardInterrupt, match="practice battles"):
        open_game(tmp_path / "game.toml", watch=cancel)


def test_a_copy_of_a_skirmish_plays_on_identically():
    game = start_game(open_scenario("skirmish"), 3)
    game.order(Move(tuple(game.world.group("blue army").tolist()), (55, 8)))
    game.advance(20 * 25)
    twin = game.copy()
    for each in (game, twin):
        each.advance(20 * 40)
    assert twin.world.state_hash() == game.world.state_hash()
    assert not game.world.units["alive"].all()


def test_it_beats_a_player_who_does_nothing():
    outcome = start_game(open_scenario("skirmish")).play()
    assert outcome.winner == 1
