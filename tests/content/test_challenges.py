"""Each challenge is won with three stars by its idea, and not by sending everything straight at the goal."""

from dataclasses import replace

import numpy as np
import pytest

from sandbox import Attack, Move, load_scenario, start_game
from sandbox.content import shipped

MARGIN = 0.85
"""A share of HP. The idea must win with the army this weak, and going straight must fail with the enemy this weak."""
CHALLENGES = [name for name in shipped.names("scenario") if name.startswith("challenge_")]


def keep_together(army, group):
    return Attack(army, group("camp"), settings={"flocking": True})


def go_round(army, group):
    return Move(army, (75, 38), settings={"sew": 24})


def pick_the_fight(army, group):
    return Move(army, (71, 38), settings={"sew": len(army)})


def counter(army, group):
    return Attack(group("fliers"), group("catapults"))


def split_the_army(army, group):
    return [Attack(army[::2], group("west camp")), Attack(army[1::2], group("east camp"))]


def hold_the_hill(army, group):
    return Move(army, (20, 14), settings={"stance": "defensive"})


def kite(army, group):
    return Attack(army, group("swordmen"), settings={"micro": True})


def all_together(army, group):
    right = {"flocking": True, "influence": True, "micro": True, "sew": 16}
    return [
        Attack(group("fliers"), group("catapults"), settings=right),
        Attack(group("foot"), group("camp"), settings=right),
    ]


IDEAS = (keep_together, go_round, pick_the_fight, counter, split_the_army, hold_the_hill, kite, all_together)


def straight_ways(scenario):
    """A click on the goal, or on each target in turn. Holding out has no goal to click: charge, or stay put."""
    aim = scenario.victory
    # The window gives an even SEW to groups that are selected together.
    own = [sum(each.units.values()) for each in scenario.groups if not each.team]
    settings = {"sew": sum(own)} if len(own) > 1 else {}
    if aim.reach:
        return [lambda army, group: Move(army, aim.reach, settings=settings)]
    names = aim.destroy or [each.name for each in scenario.groups if each.team]
    places = [each.at for each in scenario.groups if each.name in names and not aim.hold]
    return [
        lambda army, group: Attack(army, np.concatenate([group(name) for name in names])),
        lambda army, group: [Attack(army, group(name), queue=True, settings=settings) for name in names],
        lambda army, group: [Move(army, place, queue=True, settings=settings) for place in places],
    ]


def weakened(scenario, team):
    return replace(scenario, groups=tuple(replace(g, health=MARGIN) if g.team == team else g for g in scenario.groups))


def played(scenario, seed, plan):
    """A player needs a few seconds to give the orders."""
    game = start_game(scenario, seed)
    game.advance(60)
    game.order(plan(game.world.living(0), game.world.group))
    return game.play()


@pytest.mark.parametrize(("name", "idea"), list(zip(CHALLENGES, IDEAS, strict=True)))
def test_the_idea_wins_three_stars_and_going_straight_at_the_goal_does_not(name, idea):
    scenario = load_scenario(name)
    assert name.endswith(idea.__name__)
    assert scenario.rules.locked
    for seed, harder, easier in ((0, scenario, scenario), (1, weakened(scenario, 0), weakened(scenario, 1))):
        assert played(harder, seed, idea).stars == 3
        assert max(played(easier, seed, plan).stars for plan in straight_ways(scenario)) < 3


ROUGH_WAYS = [
    (1, lambda army, group: Attack(army, group("camp")[:1], settings={"flocking": True})),
    (2, lambda army, group: [Move(army, (50, 9)), Move(army, (75, 38), queue=True)]),
    (3, lambda army, group: Move(army, (71, 38), settings={"sew": 8})),
    (3, lambda army, group: Move(army, (71, 38), settings={"sew": 24})),
    (4, lambda army, group: Move(group("fliers"), (59, 22))),
    (5, lambda army, group: [Move(army[:6], (9, 22)), Move(army[6:], (103, 22))]),
    (6, lambda army, group: Move(army, (22, 16), settings={"stance": "defensive"})),
    (7, lambda army, group: Move(army, (80, 32), settings={"micro": True})),
]


@pytest.mark.parametrize(("number", "plan"), ROUGH_WAYS)
def test_the_idea_wins_three_stars_when_it_is_carried_out_roughly(number, plan):
    assert played(load_scenario(CHALLENGES[number - 1]), 0, plan).stars == 3
