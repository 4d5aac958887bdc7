"""What the notes of each scenario tell the player to look for is there to be seen."""

import numpy as np
import pytest

from sandbox import load_scenario, start_game


def passes(game, sew, place):
    """Whether the route to the scenario's aim comes by a place."""
    world, scenario = game.world, game.scenario
    goal = scenario.victory.reach or next(each.at for each in scenario.groups if each.name in scenario.victory.destroy)
    units = world.living(0)
    points = world.survey(units, world.settings.for_flock().changed({"sew": sew})).course(goal).points
    return np.linalg.norm(points - place, axis=1).min() < 7


@pytest.mark.parametrize(
    ("name", "ways"),
    [
        ("river_crossings", {1: (55, 36), 12: (57, 9), 64: (52, 64)}),
        ("canyon", {2: (60, 36), 24: (55, 60)}),
        ("islands", {1: (56, 42), 36: (64, 70)}),
        ("walled_town", {2: (40, 44), 30: (62, 18), 120: (72, 70)}),
    ],
)
def test_sew_chooses_among_the_ways(name, ways):
    game = start_game(load_scenario(name))
    for sew in ways:
        assert [other for other, place in ways.items() if passes(game, sew, place)] == [sew]


def test_the_route_through_the_forest_flips_as_the_patrol_crosses():
    game, north, south = start_game(load_scenario("forest")), (24, 12), (76, 69)
    assert passes(game, 4, north)
    game.advance(20 * 50)
    assert passes(game, 4, south)
