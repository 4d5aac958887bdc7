"""The rules of the game that both Python and the compiled tick apply. Each takes numbers or arrays."""

from typing import Any

import numpy as np
from numba.extending import register_jitable

from sandbox.tactics.influence import strength_of_totals, unit_strength

RULES_VERSION = 2
"""Raised whenever fights change, so that models trained on the old ones go stale."""
TRIFLING = 0.25
"""Of c_F: the most that a flock which is sparing its strength takes on, unless it is attacked."""
MELEE_RANGE = 3.0
"""Cells. A weapon that reaches no further, and throws nothing, is not ranged."""
BY_BATTLE = 2
_STEEPNESS = 9
"""Fitted to real battles: see `benchmarks/judgement.py`."""


@register_jitable
def hit_damage(damage: Any, armor: Any, multiplier: Any, bonus: Any, ground: Any, least: float) -> Any:
    """The HP that one hit takes. `ground` is the `ground_factor`."""
    return np.maximum((np.maximum(damage - armor, 0.0) * multiplier + bonus) * ground, least)


@register_jitable
def ground_factor(levels_down: Any, sheltered: Any, height_damage: float, cover: float) -> Any:
    """The share of a hit that the ground lets through. `sheltered` is true of a ranged hit on a unit in cover."""
    return (1 + height_damage * (1.0 * (levels_down > 0) - 1.0 * (levels_down < 0))) * (1 - cover * sheltered)


@register_jitable
def party_strength(hp: float, damage: float, count: int, sew: float, flocking: bool) -> float:
    """c_F, from the sums of HP and D. Units that move alone, a flock's last survivor too, have the mean unit's c_u."""
    if flocking and count > 1:
        return strength_of_totals(hp, damage, sew)
    return unit_strength(hp / max(count, 1), damage / max(count, 1))


@register_jitable
def stamp_of(kind: Any, layer: Any, downhill: Any) -> Any:
    """Which of the stamps is a type's falloff. It reaches further where the ground is lower.

    `layer` is 0 against land and 1 against air, and `BY_BATTLE` more under the battle judgement.
    """
    return 8 * kind + 4 * downhill + layer


def chance_to_win(ratio: float) -> float:
    """Against an enemy that the battle judgement weighs at this many even fights."""
    return 1 / (1 + min(max(ratio, 0.0), 1e3) ** _STEEPNESS)
