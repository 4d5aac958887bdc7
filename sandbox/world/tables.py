"""A roster and a terrain as the tables that kernels read."""

from dataclasses import dataclass
from functools import lru_cache
from statistics import median

import numpy as np
from numpy.typing import NDArray

from sandbox.content.roster import LAYERS, Roster, UnitType
from sandbox.content.terrain import Terrain
from sandbox.tactics.arrays import Floats, Integers
from sandbox.tactics.influence import FALLOFFS, Falloff, make_stamps
from sandbox.tactics.portable import direction
from sandbox.tactics.regions import label_regions
from sandbox.tactics.search import STEP_X, STEP_Y
from sandbox.tactics.sightlines import clearance_of
from sandbox.world.records import ATTACK, KIND, NOBODY, TICKS_PER_SECOND, Tables

_MEDIAN_DAMAGE_PER_LEAST = 150.0
"""Chosen so that Glest's units give Glest's least damage of 1."""
_WALL_SHYNESS = np.array([np.inf, 1.4, 1.1] + [1.0] * 253)
"""By clearance: the factor on a cell's cost that keeps a flock from scraping along walls."""
_ARM = 0.2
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
    *ground, ground_cost = _ground(terrain)
    least = roster.least_damage
    if least is None:
        least = median([unit.damage() for unit in roster if unit.damage()] or [1.0]) / _MEDIAN_DAMAGE_PER_LEAST
    armors = {unit.armor_type for unit in roster.units}
    table = tuple(((attack, armor), roster.multiplier(attack, armor)) for attack in roster.damage for armor in armors)
    stamps, reaches, keep_out = _stamps(roster.units, FALLOFFS[falloff])
    tables = Tables(*_weapons(roster.units, table, least), stamps, *ground)  # type: ignore[call-arg]
    return Fixtures(tables, reaches, keep_out, ground_cost, roster.scale, least)


@lru_cache(maxsize=8)
def _weapons(
    units: tuple[UnitType, ...], table: tuple[tuple[tuple[str, str], float], ...], least: float
) -> tuple[NDArray, ...]:
    every = [attack for unit in units for attack in unit.attacks]
    attacks = np.zeros(len(every), ATTACK)
    for row, attack in zip(attacks, every, strict=True):
        for name in ("damage", "variance", "range", "splash"):
            row[name] = getattr(attack, name)
        for name in ("aim", "aim_walking", "aim_running"):
            row[name] = getattr(attack, name) * TICKS_PER_SECOND
        row["reload"], row["hits"] = TICKS_PER_SECOND / attack.rate, [layer in attack.hits for layer in LAYERS]
    # Range is counted from a unit's centre, so a shorter one than its own body would never reach anything.
    attacks["range"] = np.maximum(attacks["range"], [unit.radius + _ARM for unit in units for _ in unit.attacks])
    pairs = dict(table)
    multipliers = np.array([pairs.get((attack.type, unit.armor_type), 1.0) for attack in every for unit in units])
    multipliers = multipliers.reshape(len(every), len(units))

    kinds = np.zeros(len(units), KIND)
    kinds["last_attack"] = np.cumsum([len(unit.attacks) for unit in units])
    for row, unit in zip(kinds, units, strict=True):
        for name in ("hp", "armor", "speed", "sight", "radius", "flying"):
            row[name] = getattr(unit, name)
        row["run_speed"], row["reach"] = unit.run_speed or unit.speed, unit.reach()
        row["standing_cosine"] = direction(unit.view_standing / 2)[0]
        row["moving_cosine"] = direction(unit.view_moving / 2)[0]
        row["damage"], row["layer_damage"] = unit.damage(), [unit.damage(layer) for layer in LAYERS]
        row["first_attack"] = row["last_attack"] - len(unit.attacks)

    harm = np.maximum((attacks["damage"][:, None] - kinds["armor"]) * multipliers, least) / attacks["reload"][:, None]
    harm[attacks["hits"][:, kinds["flying"].astype(int)] == 0] = -1
    best = np.full((len(units), len(units)), NOBODY, np.int64)
    for choices, kind in zip(best, kinds, strict=True):
        own = harm[kind["first_attack"] : kind["last_attack"]]
        if len(own):
            choices[:] = np.where(own.max(axis=0) >= 0, kind["first_attack"] + own.argmax(axis=0), NOBODY)
    return kinds, attacks, multipliers, best


@lru_cache(maxsize=8)
def _stamps(units: tuple[UnitType, ...], falloff: Falloff) -> tuple[NDArray[np.float32], Integers, Floats]:
    stamps, reaches = make_stamps(falloff, [(unit.reach(layer), unit.sight) for unit in units for layer in LAYERS])
    centre = stamps.shape[1] // 2
    # A building harms only where its influence is whole. A unit that can move threatens all that it influences.
    levels = np.repeat([_FAINT if unit.speed else 1.0 for unit in units], len(LAYERS))
    keep_out = (stamps[:, centre, centre:] >= levels[:, None]).sum(axis=1).astype(np.float64)
    return stamps, reaches, keep_out


@lru_cache(maxsize=4)
def _ground(terrain: Terrain) -> tuple[NDArray, ...]:
    passable = terrain.passable
    blocked = np.pad(~passable, 1, constant_values=True).astype(np.uint8)
    walls = np.zeros(passable.shape, np.uint8)
    for bit, (x, y) in enumerate(zip(STEP_X, STEP_Y, strict=True)):
        walls |= blocked[1 + y : 1 + y + terrain.height, 1 + x : 1 + x + terrain.width] << bit
    clearance = clearance_of(passable)
    return label_regions(passable), clearance, walls, clearance_of(~terrain.opaque), _WALL_SHYNESS[clearance]
