from dataclasses import replace

import numpy as np
import pytest
from scipy.spatial.distance import cdist

from sandbox.content import load_roster
from sandbox.content.terrain import Terrain
from sandbox.world.orders import Place
from sandbox.world.world import World


@pytest.mark.parametrize(("seed", "tower_radius"), [(0, 0.7), (1, 0.7), (2, 3.0)])
def test_exactly_the_units_that_overlap_another_of_their_layer_are_shoved(seed, tower_radius):
    roster = load_roster("glest")
    kinds = (unit if unit.speed else replace(unit, radius=tower_radius) for unit in roster.units)
    # Taller than the grid of neighbours, whose rows then wrap round.
    world = World(Terrain(np.zeros((150, 20), np.uint8)), replace(roster, units=tuple(kinds)))
    world.apply(Place(0, (10, 75), {"defense_tower": 6}))
    world.apply(Place(0, (10, 20), {"swordman": 300, "horseman": 200, "ornithopter": 300}))
    units = world.state.units
    before = np.random.default_rng(seed).uniform((1, 1), (19, 149), (len(units), 2))
    units["x"], units["y"] = units["spot_x"], units["spot_y"] = before.T
    overlaps = units["radius"] + units["radius"][:, None] - cdist(before, before)
    overlaps[(units["flying"] != units["flying"][:, None]) | np.eye(len(units), dtype=bool)] = -1
    world.advance()
    moved = (np.column_stack([units["x"], units["y"]]) != before).any(axis=1)
    assert 100 < moved.sum() < 600
    assert moved.tolist() == ((overlaps.max(axis=1) > 0) & units["mobile"]).tolist()
