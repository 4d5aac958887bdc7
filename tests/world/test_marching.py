"""A flock that is on its way somewhere keeps going: it is not lured off, and picks no fight that it cannot afford."""

import numpy as np
import pytest

from sandbox.app.session.threat import threat_to
from sandbox.world.kernels.engagement import LEASH
from sandbox.world.orders import Attack, Move, Tune
from sandbox.world.records import SHOT
from sandbox.world.victory import have_arrived
from tests.world.helpers import film, open_world, put


def has_fired(seen, units):
    return np.isin(seen.events["unit"][seen.events["type"] == SHOT], units).any()


@pytest.mark.parametrize("micro", [False, True])
def test_an_enemy_that_flees_within_range_does_not_lead_it_across_the_map(micro):
    world = open_world(80, 200, sew=0.1, micro=micro)
    own = put(world, 0, (10, 15), horseman=2)
    column = put(world, 1, (24, 8), catapult=20)
    world.apply(Move(column, (24, 195), settings={"stance": "passive", "influence": False}))
    world.apply(Move(own, (70, 15)))
    seen = film(world, 120)
    assert has_fired(seen, own) and seen.places[:, own, 1].max() < 15 + LEASH
    assert have_arrived(world, np.array(own), (70, 15))


def past_guards(micro):
    world = open_world(130, 14, sew=1000, micro=micro)
    own, guards = put(world, 0, (10, 7), armored_swordman=8, horseman=4), put(world, 1, (55, 3), horseman=6)
    world.apply(Tune(guards, {"influence": False}))
    world.apply(Move(own, (120, 7)))
    return world, own


@pytest.mark.parametrize("micro", [False, True])
def test_it_does_not_turn_at_bay_on_quicker_guards_who_will_be_called_back(micro):
    world, own = past_guards(micro)
    seen = film(world, 90)
    assert len(seen.events) and not has_fired(seen, own)
    assert have_arrived(world, world.living(0), (120, 7))


def test_with_micro_the_quick_do_not_wait_for_the_slow_under_fire():
    def lead(micro):
        world = open_world(130, 16, sew=1000, micro=micro)
        slow, quick = put(world, 0, (10, 8), battle_machine=4), put(world, 0, (10, 8), horseman=4)
        put(world, 1, (55, 1), defense_tower=1)
        world.apply(Move(slow + quick, (120, 8)))
        x = film(world, 90).places[:, :, 0]
        assert have_arrived(world, world.living(0), (120, 8))
        return (x[:, quick].mean(axis=1) - x[:, slow].mean(axis=1)).max()

    assert lead(True) > lead(False) + 3


def among_posts(*places):
    world = open_world(140, 90, sew=12, judgement="battle", stance="auto")
    own = put(world, 0, (8, 45), archer=12)
    for place in places:
        world.apply(Tune(put(world, 1, place, archer=5), {"influence": False}))
    return world, own


@pytest.mark.parametrize(("places", "fights"), [([(50, 45)], True), ([(50, 45), (90, 45)], False)])
def test_it_takes_on_one_post_that_it_can_beat_but_not_a_row_of_them_and_says_so(places, fights):
    world, own = among_posts(*places)
    survey = world.survey(own)
    odds = threat_to(survey, survey.course((132, 45))).odds
    assert odds.chance > 0.9 and odds.fights == fights
    world.apply(Move(own, (132, 45)))
    assert has_fired(film(world, 90), own) == fights


def test_a_sparing_flock_leaves_alone_a_post_that_it_has_to_pass_in_sight_of():
    def fights(*places):
        world = open_world(140, 24, sew=12, judgement="battle")
        own = put(world, 0, (8, 12), archer=12)
        for place in places:
            world.apply(Tune(put(world, 1, place, archer=5), {"stance": "passive"}))
        world.apply(Move(own, (132, 12)))
        return has_fired(film(world, 70), own)

    assert fights((50, 12)) and not fights((50, 12), (90, 12))


@pytest.mark.parametrize(("escort", "wins"), [({}, True), ({"archer": 12}, False)])
def test_it_counts_on_its_fliers_to_finish_a_fight_only_if_nobody_there_can_hit_them(escort, wins):
    world = open_world(140, 90, sew=14, judgement="battle", stance="auto")
    own, foe = put(world, 0, (8, 45), ornithopter=8, battle_machine=6), put(world, 1, (60, 45), airship=8, **escort)
    world.apply(Tune(foe, {"influence": False}))
    survey, sent_at = world.survey(own), world.copy()
    sent_at.apply(Attack(own, foe))
    film(sent_at, 150)
    assert (len(sent_at.living(0)) > len(sent_at.living(1))) == wins
    assert (survey.odds(foe[0]).chance > 0.5) == threat_to(survey, survey.course((132, 45))).odds.fights == wins
    world.apply(Move(own, (132, 45)))
    assert has_fired(film(world, 110), own) == wins
