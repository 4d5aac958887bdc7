from dataclasses import replace

import numpy as np
import pytest

from sandbox import Counters, load_roster, start_game
from sandbox.advisers.counters import recruiting
from sandbox.advisers.counters.dispatch import enemy_groups
from sandbox.content import open_scenario
from sandbox.content.scenario import CommanderSpec, Group, Rules, Scenario
from sandbox.content.terrain import Terrain
from sandbox.lab.opening import open_game
from sandbox.tactics.errors import SandboxError
from sandbox.world.orders import Attack, Move, Remove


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
    counters, seen = Counters("balanced"), np.array([0.3, 0.1, 0.6, 0])
    assert recruiting.build_next(counters, seen, 150).group == {"swordman": 1}
    assert recruiting.build_next(counters, seen, 100).reason.startswith("Save up for")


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
