"""Glest's rules of damage, against figures worked by hand."""

import numpy as np
import pytest

from sandbox import Attack, Move
from sandbox.content.roster import Roster, UnitType, Weapon
from sandbox.world.records import DEATH, HIT, SHOT, TICKS_PER_SECOND
from tests.world.helpers import open_world, put, start, unit_type


def hits_of(*attacks, targets=((14, 10),), team=1, seconds=10, **dummy):
    """A gun at (10, 10) fires at unarmed dummies that stand still."""
    gun = UnitType("gun", 1e6, "plate", 0, 15, attacks=attacks)
    dummy = UnitType(**{"name": "dummy", "hp": 1e9, "armor_type": "leather", "speed": 0, "sight": 1} | dummy)
    world = open_world(
        roster=Roster("range", (gun, dummy), damage={"arrow": {"leather": 1.5}}, least_damage=1), micro=False
    )
    put(world, 0, (10, 10), gun=1)
    for number, cell in enumerate(targets):
        put(world, 1 if number == 0 else team, cell, dummy=1)
    events = world.advance(seconds * TICKS_PER_SECOND)
    return events[events["type"] == HIT]


def attack(**figures):
    return Weapon(**{"type": "arrow", "damage": 100, "range": 10, "rate": 1} | figures)


def test_armor_is_taken_off_before_the_multiplier_and_a_hit_always_hurts():
    assert set(hits_of(attack(), armor=20)["amount"]) == {120}
    assert set(hits_of(attack(type="club"), armor=20)["amount"]) == {80}
    assert set(hits_of(attack(), armor=500)["amount"]) == {1}


def test_variance_is_uniform():
    amounts = hits_of(attack(type="club", variance=50, rate=200))["amount"]
    assert np.quantile(amounts, [0, 0.25, 0.5, 0.75, 1]) == pytest.approx([50, 75, 100, 125, 150], abs=3)


@pytest.mark.parametrize("rate", [0.3, 0.9, 7, 45])
def test_the_rate_is_true_whether_or_not_it_divides_the_tick(rate):
    assert len(hits_of(attack(rate=rate), seconds=40)) == pytest.approx(40 * rate, abs=1 + rate / TICKS_PER_SECOND * 5)


def test_nothing_out_of_range_or_in_the_wrong_layer_is_hit():
    assert not len(hits_of(attack(range=3)))
    assert not len(hits_of(attack(), flying=True))
    assert set(hits_of(attack(), attack(damage=10, hits=("air",)), flying=True)["amount"]) == {15}


def test_splash_fades_with_distance_and_hurts_friends():
    hits = hits_of(attack(type="club", splash=3.5), targets=[(14, 10), (15, 10), (17, 10), (18, 10)], team=0, seconds=1)
    assert dict(zip(hits["other"], hits["amount"], strict=True)) == {1: 100, 2: 50, 3: 25}


def test_a_unit_of_no_range_hits_what_it_touches():
    world = open_world(roster=Roster("brawl", (UnitType("boxer", 500, "none", 2, 9, attacks=(attack(range=0),)),)))
    put(world, 0, (10, 10), boxer=4)
    put(world, 1, (15, 10), boxer=1)
    world.advance(20 * TICKS_PER_SECOND)
    assert world.survivors()[1] == 0


def test_two_equals_who_fire_in_the_same_tick_both_die():
    duellist = UnitType("duellist", 50, "none", 0, 15, attacks=(attack(aim=1),))
    world = open_world(roster=Roster("duel", (duellist,)))
    put(world, 0, (10, 10), duellist=1)
    put(world, 0, (60, 60), duellist=1)  # Units of even and odd ids take turns to look about them.
    put(world, 1, (14, 10), duellist=1)
    assert (world.advance(40)["type"] == DEATH).sum() == 2


def duel(gun, target, distance=6, **settings):
    roster = {"unit": {"gun": unit_type(gun), "target": unit_type(**target)}}
    return start((0, (10, 30), {"gun": 1}), (1, (10 + distance, 30), {"target": 1}, settings), roster=roster)


def test_armor_goes_by_the_attacks_type_and_a_bonus_by_the_targets_tags():
    events = duel(
        {"bonus": {"mounted": 20, "heavy": 5}}, {"armor": {"shot": 3, "melee": 9}, "tags": ["mounted"]}
    ).advance(20)
    assert events["amount"][events["type"] == HIT].tolist() == [27]


def test_nothing_nearer_than_the_minimum_range_is_hit():
    assert [HIT in duel({"min_range": 4}, {}, distance).advance(40)["type"] for distance in (2, 6)] == [False, True]


def test_a_shield_is_taken_first_and_comes_back_after_its_delay():
    game = duel(
        {"damage": 30, "rate": 0.05}, {"shield": 20, "shield_regeneration": 4, "shield_delay": 5, "regeneration": 1}
    )
    states = []
    for ticks in (5, 80, 80, 140):
        game.advance(ticks)
        states.append(game.world.units[["hp", "shield"]][1].tolist())
    assert np.array(states) == pytest.approx(np.array([(90, 0), (94, 0), (98, 13), (100, 20)]), abs=1)


@pytest.mark.parametrize("moving", [False, True])
def test_a_projectile_takes_time_and_misses_a_unit_that_has_moved(moving):
    game = duel({"projectile_speed": 3, "rate": 0.1}, {"speed": 3}, stance="passive")
    fired = game.advance(10)
    assert fired["type"].tolist() == [SHOT] and len(game.world.projectiles) == 1
    if moving:
        game.order(Move([1], (16, 50)))
    landed = game.advance(60)
    assert (landed["tick"] - fired["tick"]).tolist() == ([] if moving else [pytest.approx(40, abs=3)])


@pytest.mark.parametrize("micro", [True, False])
def test_a_few_fast_shooters_beat_more_slow_fighters_only_by_kiting(micro):
    bow, club = unit_type({"range": 7}, speed=3.2), unit_type({"range": 1, "damage": 15}, speed=2)
    for seed in range(5):
        armies = (0, (50, 60), {"bow": 6}, {"micro": micro}), (1, (70, 60), {"club": 9})
        game = start(*armies, roster={"unit": {"bow": bow, "club": club}}, size=[120, 120], seed=seed)
        ours, theirs = game.world.living(0), game.world.living(1)
        game.order([Attack(ours, theirs), Attack(theirs, ours)])
        assert game.play().winner == (0 if micro else 1)
