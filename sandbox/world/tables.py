"""A roster and a terrain as the tables that kernels read."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from sandbox.content.roster import LAYERS, Roster, UnitType
from sandbox.content.terrain import Terrain
from sandbox.tactics.arrays import Floats, Integers
from sandbox.tactics.influence import FALLOFFS, Falloff, make_stamps
from sandbox.world.figures import figures_of
from sandbox.world.ground import ground_of
from sandbox.world.records import Tables

_FAINT = 0.1
"""The share of its strength below which a unit's influence no longer counts towards a margin."""


@dataclass(frozen=True)
class Fixtures:
    """The tables, and the other unchanging figures that planning needs."""

    tables: Tables
    reaches: Integers
    """[2 * kind + layer]: how far the stamp spreads."""
    keep_out: Floats
    """[2 * kind + layer]: how far a flock stays from an enemy that it avoids."""
    ground_cost: Floats
    influence_scale: float
    least_damage: float


def make_fixtures(terrain: Terrain, roster: Roster, falloff: str) -> Fixtures:
    figures, ground = figures_of(roster), ground_of(terrain)
    stamps, reaches, keep_out = _stamps(roster.units, FALLOFFS[falloff])
    tables = Tables(
        figures.types,
        figures.weapons,
        figures.multipliers,
        figures.best_weapon,
        stamps,
        ground.regions,
        ground.clearance,
        ground.walls,
        ground.sight_clearance,
    )
    return Fixtures(tables, reaches, keep_out, ground.cost, roster.scale, figures.least_damage)


@lru_cache(maxsize=8)
def _stamps(units: tuple[UnitType, ...], falloff: Falloff) -> tuple[NDArray[np.float32], Integers, Floats]:
    stamps, reaches = make_stamps(falloff, [(unit.reach(layer), unit.sight) for unit in units for layer in LAYERS])
    centre = stamps.shape[1] // 2
    # A building harms only where its influence is whole. A unit that can move threatens all that it influences.
    levels = np.repeat([_FAINT if unit.speed else 1.0 for unit in units], len(LAYERS))
    keep_out = (stamps[:, centre, centre:] >= levels[:, None]).sum(axis=1).astype(np.float64)
    return stamps, reaches, keep_out
