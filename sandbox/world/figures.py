"""A roster as tables of numbers, which the tick, the planner and the advisers all read."""

from dataclasses import dataclass
from functools import lru_cache
from statistics import median

import numpy as np

from sandbox.content.roster import LAYERS, Roster, UnitType
from sandbox.tactics.arrays import Floats, Integers, Records
from sandbox.tactics.portable import direction
from sandbox.world.records import ATTACK, KIND, NOBODY, TICKS_PER_SECOND
from sandbox.world.rules import hit_damage

_MEDIAN_DAMAGE_PER_LEAST = 150.0
"""Chosen so that Glest's units give Glest's least damage of 1."""
_ARM = 0.2
"""Cells beyond its own body that any unit can reach."""


@dataclass(frozen=True, eq=False)
class Figures:
    types: Records
    """By kind: see `records.KIND`."""
    weapons: Records
    """Every type's weapons, one type after another: see `records.ATTACK`."""
    multipliers: Floats
    """[weapon, target's kind]"""
    best_weapon: Integers
    """[kind, target's kind]: the weapon that does most harm in a second, or NOBODY if none can hit."""
    harm: Floats
    """[kind, target's kind]: the HP that a mean hit of that weapon takes, on level and open ground."""
    least_damage: float


def figures_of(roster: Roster) -> Figures:
    armors = sorted({unit.armor_type for unit in roster.units})
    table = tuple(((attack, armor), roster.multiplier(attack, armor)) for attack in roster.damage for armor in armors)
    return _figures(roster.units, table, roster.least_damage)


@lru_cache(maxsize=8)
def _figures(
    units: tuple[UnitType, ...], table: tuple[tuple[tuple[str, str], float], ...], least: float | None
) -> Figures:
    if least is None:
        least = median([unit.damage() for unit in units if unit.damage()] or [1.0]) / _MEDIAN_DAMAGE_PER_LEAST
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
        for name in ("hp", "speed", "sight", "radius", "flying"):
            row[name] = getattr(unit, name)
        row["armor"] = unit.armor
        row["run_speed"], row["reach"] = unit.run_speed or unit.speed, unit.reach()
        row["standing_cosine"] = direction(unit.view_standing / 2)[0]
        row["moving_cosine"] = direction(unit.view_moving / 2)[0]
        row["damage"], row["layer_damage"] = unit.damage(), [unit.damage(layer) for layer in LAYERS]
        row["first_attack"] = row["last_attack"] - len(unit.attacks)

    hits = hit_damage(attacks["damage"][:, None], kinds["armor"], multipliers, least)
    rates = np.where(attacks["hits"][:, kinds["flying"].astype(int)], hits / attacks["reload"][:, None], -1)
    best, harm = np.full((len(units), len(units)), NOBODY, np.int64), np.zeros((len(units), len(units)))
    for kind, (first, last) in enumerate(kinds[["first_attack", "last_attack"]].tolist()):
        if last > first:
            chosen, able = first + rates[first:last].argmax(axis=0), rates[first:last].max(axis=0) >= 0
            best[kind], harm[kind] = np.where(able, chosen, NOBODY), able * hits[chosen, np.arange(len(units))]
    return Figures(kinds, attacks, multipliers, best, harm, least)
