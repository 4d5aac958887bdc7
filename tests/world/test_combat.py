"""Glest's rules of damage, against figures worked by hand."""

import numpy as np
import pytest

from sandbox.content.roster import Roster, UnitType, Weapon
from sandbox.world.records import DEATH, HIT, TICKS_PER_SECOND
from tests.world.helpers import open_world, put


def hits_of(*attacks, targets=((14, 10),), team=1, seconds=10, **dummy):
    """A gun at (10, 10) fires at unarmed dummies that stand still."""
    gun = UnitType("gun", 1e6, "plate", 0, 15, attacks=attacks)
    dummy = UnitType(**{"name": "dummy", "hp": 1e9, "armor_type": "leather", "speed": 0, "sight": 1} | dummy)
    world = open_world(roster=Roster("range", (gun, dummy), damage={"arrow": {"leather": 1.5}}, least_damage=1), micro=False)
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
