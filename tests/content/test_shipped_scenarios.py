"""What the notes of each scenario tell the player to look for is there to be seen."""

import re
import tomllib
import zlib

import numpy as np
import pytest

from sandbox import load_scenario, start_game
from sandbox.app.shell.parts import TABS
from sandbox.content import open_scenario, shipped

OPEN_CELLS = {
    "battlefield": 1817790835,
    "canyon": 1685832846,
    "flag_bridge": 949687428,
    "flag_gate": 3667964320,
    "flag_open": 4176817158,
    "flag_pass": 1523499416,
    "flag_ruins": 2486040433,
    "flag_two_gates": 1511914836,
    "forest": 2455877375,
    "islands": 3438119400,
    "river_crossings": 396672213,
    "skirmish": 418399510,
    "three_crossings": 3231791048,
    "walled_town": 3545354603,
}
"""Checksums of each released map's open cells, which users' scenarios rely on."""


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
        ("river_crossings", {1: (55, 36), 6: (57, 9), 64: (52, 64)}),
        ("canyon", {2: (60, 36), 48: (55, 60)}),
        ("islands", {1: (56, 42), 12: (64, 15)}),
        ("walled_town", {2: (40, 44), 30: (72, 70)}),
    ],
)
def test_sew_chooses_among_the_ways(name, ways):
    game = start_game(load_scenario(name))
    assert game.scenario.settings.sew in ways
    for sew in ways:
        assert [other for other, place in ways.items() if passes(game, sew, place)] == [sew]


def test_more_caution_never_goes_back_to_a_bolder_crossing():
    game, crossings = start_game(load_scenario("river_crossings")), [(55, 36), (57, 9), (52, 64)]
    taken = [[passes(game, sew, place) for place in crossings].index(True) for sew in (1, 2, 4, 6, 8, 12, 16, 24, 64)]
    assert taken == sorted(taken)


def test_the_route_through_the_forest_flips_as_the_patrol_crosses():
    game, north, south = start_game(load_scenario("forest")), (24, 12), (76, 69)
    assert passes(game, game.scenario.settings.sew, north)
    game.advance(20 * 50)
    assert passes(game, game.scenario.settings.sew, south)


@pytest.mark.parametrize("name", shipped.names("map"))
def test_each_shipped_map_has_high_ground_to_stand_on_and_its_effects_are_on(name):
    scenario = open_scenario(shipped.paths("map")[name])
    ground = scenario.terrain
    assert scenario.rules.terrain_effects
    if name in OPEN_CELLS:
        assert (ground.passable & (ground.elevation > 0)).sum() > 100
        assert zlib.crc32(str(ground.passable.tolist()).encode()) == OPEN_CELLS[name]


@pytest.mark.parametrize("name", shipped.names("scenario"))
def test_a_scenarios_texts_name_only_tabs_that_the_window_has(name):
    texts = tomllib.loads(shipped.paths("scenario")[name].read_text(encoding="utf-8"))
    assert set(re.findall(r"(\w+) tab\b", f"{texts.get('hint')} {texts.get('notes')}")) <= set(TABS)
