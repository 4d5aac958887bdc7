"""A roster as the arrays that the objectives take, and groups as rows of counts."""

from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from sandbox.content.roster import Roster, UnitType, Weapon
from sandbox.content.scenario import MAX_UNITS
from sandbox.tactics import arguments
from sandbox.tactics.arrays import Floats
from sandbox.tactics.lanchester import Matchups
from sandbox.tactics.objectives import PaperObjective
from sandbox.world.figures import Figures, figures_of
from sandbox.world.records import NOBODY, TICKS_PER_SECOND

TYPE_COLOURS = ("#2fbf8f", "#f0d442", "#cc79a7", "#8896ab", "#a3723f", "#56b4e9", "#f08a3c", "#8a7cff", "#ff5d73")
"""For pictures of a lattice, in the order of the types that can be recruited."""


def to_counts(roster: Roster, group: Mapping[str, int] | None, argument: str = "group") -> Floats:
    counts = np.zeros(len(roster.units))
    for name, count in arguments.mapping(argument, group).items():
        counts[roster.kind(name)] += arguments.whole(f"the count of {name}", count, 0, MAX_UNITS)
    return counts


def to_group(names: Sequence[str], counts: NDArray[Any]) -> dict[str, int]:
    """The most numerous type comes first."""
    return {names[kind]: int(counts[kind]) for kind in np.argsort(-counts, kind="stable") if counts[kind] > 0}


def spoken(group: Mapping[str, int]) -> str:
    """
    >>> spoken({"battle_machine": 2, "archer": 1})
    '2 × battle machine, 1 × archer'
    """
    return ", ".join(f"{count} × {name.replace('_', ' ')}" for name, count in group.items())


def costs(roster: Roster) -> Floats:
    return np.array([unit.cost for unit in roster.units], dtype=float)


def fighters(roster: Roster) -> NDArray[np.bool_]:
    """The types that can be sent to a fight: those that move and are armed."""
    return np.array([unit.speed > 0 and bool(unit.attacks) for unit in roster.units])


def tech_levels(roster: Roster) -> dict[int, list[int]]:
    """The types that may be recruited at each of the roster's tech levels, lowest level first."""
    level_of = {int(kind): roster.units[kind].tech_level for kind in np.flatnonzero(fighters(roster))}
    levels = sorted(set(level_of.values()) - {0})
    return {level: [kind for kind, first in level_of.items() if 0 < first <= level] for level in levels}


def fitting_level(roster: Roster, names: Iterable[str]) -> int:
    """The lowest tech level that has all the recruitable types among these."""
    levels, kinds = tech_levels(roster), {roster.kind(name) for name in names}
    return max(levels, key=lambda level: len(kinds.intersection(levels[level])), default=0)


def reaches(attack: Weapon, target: UnitType) -> bool:
    return ("air" if target.flying else "land") in attack.hits


def paper_objective(roster: Roster) -> PaperObjective:
    units = roster.units
    multipliers = np.zeros((max(1, *(len(unit.attacks) for unit in units)), len(units), len(units)))
    for kind, unit in enumerate(units):
        for index, attack in enumerate(unit.attacks):
            multipliers[index, kind] = [
                reaches(attack, target) * roster.multiplier(attack.type, target.armor_type) for target in units
            ]
    return PaperObjective(multipliers)


def can_hit(roster: Roster) -> NDArray[np.bool_]:
    """[attacker, target]."""
    return figures_of(roster).best_weapon != NOBODY


def flies(roster: Roster, group: Mapping[str, int]) -> bool:
    return any(roster.units[roster.kind(name)].flying for name in group)


def matchups(roster: Roster) -> Matchups:
    """From the tables that the engine itself fights by, so every rule of damage is in them."""
    return _matchups(figures_of(roster), roster.units)


@lru_cache(maxsize=8)
def _matchups(figures: Figures, units: tuple[UnitType, ...]) -> Matchups:
    weapons = [weapon for unit in units for weapon in unit.attacks]
    lives = np.array([unit.hp + unit.shield for unit in units])
    table = np.zeros((6, *figures.harm.shape))
    for attacker, target in np.argwhere(figures.best_weapon != NOBODY):
        number, harm = figures.best_weapon[attacker, target], figures.harm[attacker, target]
        weapon, (reload, reach) = weapons[number], figures.weapons[number][["reload", "range"]]
        # On average, half of the last hit is wasted.
        kills = min(1, harm / (lives[target] + harm / 2))
        flight = reach / weapon.projectile_speed if weapon.projectile_speed else 0
        rate = kills * TICKS_PER_SECOND / reload
        table[:, attacker, target] = rate, kills, reach, weapon.min_range, weapon.splash, flight
    # A shield that waits before it grows back does so only between fights.
    healing = np.array([unit.regeneration + unit.shield_regeneration * (not unit.shield_delay) for unit in units])
    return Matchups(*table, speed=figures.types["speed"].copy(), healing=healing / lives)  # type: ignore[misc]
