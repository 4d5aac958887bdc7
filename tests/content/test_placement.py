import math

import numpy as np
import pytest

from sandbox import load_roster
from sandbox.content.formats.text import parse
from sandbox.content.placement import free_cells_near, nearest_open_cell
from sandbox.content.scenario_checks import checked_scenario
from sandbox.content.skirmish import skirmish
from sandbox.content.terrain import Terrain
from sandbox.tactics.regions import label_regions


def test_a_group_stays_on_its_side_of_a_wall():
    passable = parse("..#..\n..#..\n..#..\n.....").passable
    occupied = np.zeros_like(passable)
    occupied[0, 0] = True
    cells = free_cells_near(passable, occupied, (1, 0), 5)
    assert cells.tolist() == [[1, 0], [1, 1], [0, 1], [1, 2], [0, 2]]


def test_the_nearest_open_cell_is_the_one_that_a_full_search_finds():
    generator = np.random.default_rng(1)
    for _ in range(50):
        passable = generator.random((30, 40)) < 0.01
        nearest = min(math.dist((x, y), (20, 3)) for y, x in np.argwhere(passable))
        assert math.dist(nearest_open_cell(passable, (20, 3)), (20, 3)) == nearest


@pytest.mark.parametrize("seed", range(12))
def test_a_bare_map_gets_two_armies_on_connected_ground(seed):
    generator = np.random.default_rng(seed)
    terrain = Terrain((generator.random(generator.integers(3, 50, 2)) < 0.4).astype(np.uint8))
    scenario = checked_scenario(skirmish(terrain, load_roster("glest")))
    labels = label_regions(terrain.passable)
    assert {group.team for group in scenario.groups} == {0, 1}
    assert {labels[group.at[::-1]] for group in scenario.groups} == {np.bincount(labels.flat)[1:].argmax() + 1}


def test_towers_stand_where_they_can_be_walked_round():
    tiles = np.zeros((60, 120), np.uint8)
    tiles[:28, 58:62] = tiles[32:, 58:62] = 1
    scenario = skirmish(Terrain(tiles, starts=((5, 30), (115, 30))), load_roster("glest"))
    army, camp, towers, *others = (group.at for group in scenario.groups)
    assert [3 <= math.dist(towers, other) < 4 for other in others] == [True, True]
    assert (army, camp, towers[1]) == ((5, 30), (115, 30), 30)
    assert 15 < abs(towers[0] - 60) < 30


def test_a_map_without_ground_gets_no_units():
    assert skirmish(parse("##"), load_roster("glest")).groups == ()


def test_on_open_ground_the_armies_stand_far_apart_but_clear_of_the_edges():
    army, camp, *_ = (
        group.at for group in skirmish(Terrain(np.zeros((60, 60), np.uint8)), load_roster("glest")).groups
    )
    assert math.dist(army, camp) > 55
    assert all(6 <= each < 54 for each in army + camp)
