"""A roster as tables of numbers, which the tick, the planner and the advisers all read."""

from dataclasses import dataclass
from functools import lru_cache
from statistics import median

import numpy as np

from sandbox.content.roster import LAYERS, Roster, UnitType
from sandbox.tactics.arrays import Floats, Integers, Records
from sandbox.tactics.portable import direction
from sandbox.world.records import EFFECT, KIND, MATCHUP, NOBODY, TICKS_PER_SECOND, WEAPON
from sandbox.world.rules import MELEE_RANGE, hit_damage

_MEDIAN_DAMAGE_PER_LEAST = 150.0
"""Chosen so that Glest's units give Glest's least damage of 1."""
_ARM = 0.2
"""Cells beyond its own body that any unit can reach."""


@dataclass(frozen=True, eq=False)
class Figures:
    types: Records
    """By kind: see `records.KIND`."""
    weapons: Records
    """Every type's weapons, one type after another: see `records.WEAPON`."""
    effects: Records
    """[weapon, target's kind]: see `records.EFFECT`."""
    matchups: Records
    """[kind, target's kind]: see `records.MATCHUP`."""
    harm: Floats
    """[kind, target's kind]: the HP that a mean hit of the best weapon takes, on level and open ground."""
    least_damage: float

    @property
    def best_weapon(self) -> Integers:
        """[kind, target's kind]: the weapon that does most harm in a second, or NOBODY if none can do any."""
        return self.matchups["weapon"]


def figures_of(roster: Roster) -> Figures:
    table = tuple(((attack, armor), factor) for attack, row in roster.damage.items() for armor, factor in row.items())
    return _figures(roster.units, table, roster.least_damage)


@lru_cache(maxsize=8)
def _figures(
    units: tuple[UnitType, ...], table: tuple[tuple[tuple[str, str], float], ...], least: float | None
) -> Figures:
    if least is None:
        least = median([unit.damage() for unit in units if unit.damage()] or [1.0]) / _MEDIAN_DAMAGE_PER_LEAST
    types, weapons, multipliers = _types(units), _weapons(units), dict(table)
    every = [weapon for unit in units for weapon in unit.attacks]
    pairs = [
        (unit.armor_against(each.type), multipliers.get((each.type, unit.armor_type), 1), each.bonus_against(unit), 0)
        for each in every
        for unit in units
    ]
    effects = np.array(pairs, EFFECT).reshape(len(every), len(units))
    hits = hit_damage(weapons["damage"][:, None], effects["armor"], effects["multiplier"], effects["bonus"], 1, least)
    # A weapon whose mean hit does nothing is still worth firing if its luckiest hit does.
    luckiest = (weapons["damage"] + weapons["variance"])[:, None]
    lucky = hit_damage(luckiest, effects["armor"], effects["multiplier"], effects["bonus"], 1, least)
    effects["harm"] = np.where(hits > 0, hits, lucky / 4) * weapons["hits"][:, types["flying"].astype(int)]

    matchups, harm = np.zeros((len(units), len(units)), MATCHUP), np.zeros((len(units), len(units)))
    matchups["weapon"], matchups["reach"] = NOBODY, -np.inf
    for kind, (first, last) in enumerate(types[["first_attack", "last_attack"]].tolist()):
        if last > first:
            harms, own, row = effects["harm"][first:last], weapons[first:last], matchups[kind]
            rates = harms * TICKS_PER_SECOND / own["reload"][:, None]
            row["rate"], harm[kind] = rates.max(axis=0), harms[rates.argmax(axis=0), np.arange(len(units))]
            row["weapon"] = np.where(row["rate"] > 0, first + rates.argmax(axis=0), NOBODY)
            row["reach"] = np.where(harms > 0, own["range"][:, None], -np.inf).max(axis=0)
            types["main_range"][kind] = own["range"][rates.sum(axis=1).argmax()]
    for layer in range(len(LAYERS)):
        if (among := types["flying"] == layer).any():
            types["layer_rate"][:, layer] = matchups["rate"][:, among].mean(axis=1)
    types["worth"] = np.sqrt((types["hp"] + types["shield"]) * types["layer_rate"].max(axis=1))
    return Figures(types, weapons, effects, matchups, harm, least)


def _weapons(units: tuple[UnitType, ...]) -> Records:
    every = [(unit, weapon) for unit in units for weapon in unit.attacks]
    weapons = np.zeros(len(every), WEAPON)
    for row, (unit, weapon) in zip(weapons, every, strict=True):
        for name in ("damage", "variance", "min_range", "splash"):
            row[name] = getattr(weapon, name)
        for name in ("aim", "aim_walking", "aim_running"):
            row[name] = getattr(weapon, name) * TICKS_PER_SECOND
        # Range is counted from a unit's centre, so a shorter one than its own body would never reach anything.
        row["range"] = max(weapon.range, unit.radius + _ARM)
        row["reload"], row["hits"] = TICKS_PER_SECOND / weapon.rate, [layer in weapon.hits for layer in LAYERS]
        row["projectile_speed"] = weapon.projectile_speed / TICKS_PER_SECOND
        row["ranged"] = weapon.range > MELEE_RANGE or weapon.projectile_speed > 0 or weapon.min_range > 0
    return weapons


def _types(units: tuple[UnitType, ...]) -> Records:
    types = np.zeros(len(units), KIND)
    types["last_attack"] = np.cumsum([len(unit.attacks) for unit in units])
    for row, unit in zip(types, units, strict=True):
        for name in ("hp", "shield", "speed", "sight", "radius", "flying"):
            row[name] = getattr(unit, name)
        for name in ("regeneration", "shield_regeneration"):
            row[name] = getattr(unit, name) / TICKS_PER_SECOND
        row["shield_delay"] = unit.shield_delay * TICKS_PER_SECOND
        row["run_speed"], row["reach"] = unit.run_speed or unit.speed, unit.reach()
        row["standing_cosine"] = direction(unit.view_standing / 2)[0]
        row["moving_cosine"] = direction(unit.view_moving / 2)[0]
        row["damage"], row["layer_damage"] = unit.damage(), [unit.damage(layer) for layer in LAYERS]
        row["first_attack"] = row["last_attack"] - len(unit.attacks)
    return types
