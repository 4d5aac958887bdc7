"""One comparison, c_F against ζ, decides both the route and the fight."""

from dataclasses import replace

import numpy as np
import pytest

from sandbox.content import load_roster
from sandbox.world.orders import Attack, Move, Tune
from sandbox.world.records import HIT, SHOT, TICKS_PER_SECOND
from sandbox.world.victory import have_arrived
from tests.world.helpers import film, open_world, put, start

ARMIES = {
    2: ({"horseman": 2}, 1),
    7: ({"daemon": 2, "battlemage": 2, "drake_rider": 2, "archmage": 1}, 2),
    100: ({"swordman": 50, "archer": 30, "horseman": 20}, 9),
}
"""Flocks, and the number of towers that makes fitting opposition."""
GOAL = (105, 50)


def scaled(roster, factor):
    def shrink(unit):
        attacks = tuple(replace(a, damage=a.damage * factor, variance=a.variance * factor) for a in unit.attacks)
        return replace(unit, hp=unit.hp * factor, armor=unit.armor * factor, attacks=attacks)

    return replace(roster, units=tuple(map(shrink, roster.units)))


def march(size, sew, factor=1.0):
    world = open_world(120, 100, scaled(load_roster("glest"), factor), sew=sew)
    army, towers = ARMIES[size]
    own, enemies = put(world, 0, (14, 50), **army), put(world, 1, (60, 50), defense_tower=towers)
    world.apply(Move(own, GOAL))
    return world, own, enemies


@pytest.mark.parametrize("factor", [1, 0.001])
@pytest.mark.parametrize("size", ARMIES)
def test_a_cautious_flock_arrives_unhurt(size, factor):
    world, own, _ = march(size, 4 * size, factor)
    assert not len(world.advance(130 * TICKS_PER_SECOND))
    assert have_arrived(world, np.array(own), GOAL)


@pytest.mark.parametrize("factor", [1, 0.001])
@pytest.mark.parametrize("size", ARMIES)
def test_an_aggressive_flock_attacks(size, factor):
    world, own, enemies = march(size, 0.5, factor)
    events = world.advance(45 * TICKS_PER_SECOND)
    hits = events[(events["type"] == HIT) & np.isin(events["other"], enemies)]
    assert len(set(hits["unit"])) >= len(own) / 2


def test_a_change_of_sew_reroutes_a_flock_under_way():
    world, own, _ = march(7, 1)
    world.advance(2 * TICKS_PER_SECOND)

    def swerve():
        return np.abs(world.routes(world.flock_of(own).id)[0][:, 1] - 50.5).max()

    assert swerve() < 4
    world.apply(Tune(own, {"sew": 20}))
    world.advance()
    assert swerve() > 12


def test_a_flock_attacks_what_it_is_sent_at_however_cautious():
    world, own, enemies = march(7, 1000)
    world.apply(Attack(own, enemies))
    world.advance(45 * TICKS_PER_SECOND)
    assert world.units["hp"][list(enemies)].sum() < 14000


def test_fliers_fear_no_swordmen_and_swordmen_chase_no_fliers():
    world = open_world(80, 40, sew=1000)
    own, enemies = put(world, 0, (5, 20), ornithopter=3), put(world, 1, (40, 20), swordman=30)
    world.apply(Move(own, (75, 20), settings={"stance": "passive"}))
    seen = film(world, 40)
    assert np.abs(seen.places[:, own, 1] - 20.5).max() < 4
    assert not seen.speeds[:, enemies].any()


def test_a_flock_that_cannot_get_away_defends_itself():
    world = open_world(120, 40, sew=1000)
    own, enemies = put(world, 0, (30, 20), swordman=6), put(world, 1, (22, 20), horseman=3)
    world.apply(Move(own, (115, 20)))
    world.apply(Attack(enemies, own))
    events = world.advance(15 * TICKS_PER_SECOND)
    assert np.isin(events["unit"][events["type"] == SHOT], own).any()


def test_the_map_counts_enemies_up_and_friends_down_and_leaves_the_flock_out():
    world = open_world(100, 30)
    own = put(world, 0, (10, 15), archer=2)
    put(world, 0, (50, 15), archer=1)
    put(world, 1, (85, 15), defense_tower=1)
    survey = world.survey(own)
    assert survey.zeta[15, [10, 50, 85]].tolist() == [0, -700, 8400]
    assert survey.strength == 1400 * 200 / (100 * 8)
    assert survey.scale == pytest.approx(180)


def test_a_flock_that_is_sent_beside_a_tower_comes_to_rest_out_of_its_range():
    world = open_world(96, 64, sew=10_000)
    put(world, 1, (80, 32), defense_tower=3)
    own = put(world, 0, (12, 32), swordman=80)
    world.apply(Move(own, (64, 32)))
    world.advance(20 * 70)
    spots = world.units[list(own)]
    assert (
        not world.under_way().any()
        and spots["alive"].all()
        and np.hypot(spots["x"] - 80.5, spots["y"] - 32.5).min() > 12.5
    )


@pytest.mark.parametrize(
    ("second", "goes_round"), [(None, False), ((50, 75), False), ((50, 58), True), ((80, 40), True)]
)
def test_a_flock_goes_round_a_post_that_it_could_beat_only_if_more_fighting_would_follow(second, goes_round):
    us = (0, (8, 40), {"swordman": 10}, {"judgement": "battle", "sew": 10})
    posts = [(1, at, {"swordman": 7}) for at in ((50, 40), second) if at]
    course = start(us, *posts, size=[120, 80]).world.survey(range(10)).course((112, 40))
    nearest = np.hypot(*(course.points - (50.5, 40.5)).T).min()
    assert nearest > 12 if goes_round else nearest < 2
