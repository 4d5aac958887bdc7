"""The two ways in which the computer opponent can think of unit types: by the models, or by strength alone."""

import math
from collections.abc import Sequence

import numpy as np

from sandbox.advisers.counters import figures
from sandbox.advisers.counters.adviser import Counters
from sandbox.advisers.counters.dispatch import Body, Sortie, nearest, plan
from sandbox.advisers.counters.recruiting import build_next, seen_so_far
from sandbox.content.roster import Roster
from sandbox.content.scenario import MAX_UNITS
from sandbox.tactics.arrays import Floats
from sandbox.tactics.objectives import rate
from sandbox.tactics.selection import Limits
from sandbox.tactics.som import random_mixes
from sandbox.world.world import World


class ByCounters:
    def __init__(self, roster: Roster, level: int, model: str) -> None:
        """`model` chooses the groups. Only the battle model can say whether they would win."""
        self._level, self._counters, self._battle = level, Counters(roster, model), Counters(roster, "battle").objective

    def purchase(self, world: World, team: int, money: float) -> dict[str, int]:
        seen = seen_so_far(world, team)
        return build_next(self._counters, seen, money, self._level).group if seen.any() else {}

    def outcome(self, ours: Floats, theirs: Floats) -> float:
        return float(rate(self._battle, ours, theirs))

    def share(self, army: Body, enemies: Sequence[Body]) -> list[Sortie]:
        return plan(self._counters, army, enemies)


class ByStrength:
    """Knows nothing of what beats what, and buys a random mix each time."""

    def __init__(self, roster: Roster, level: int, seed: int) -> None:
        self._seed, self._stock = seed % 2**64, np.zeros(len(roster.units))
        self._stock[figures.tech_levels(roster).get(level, [])] = np.inf
        self._hp_and_damage = np.array([(unit.hp, unit.damage()) for unit in roster.units])

    def purchase(self, world: World, team: int, money: float) -> dict[str, int]:
        mixes = random_mixes(np.random.default_rng([self._seed, team, world.tick]), (1, len(self._stock)))
        group = Limits(self._stock, figures.costs(world.roster), MAX_UNITS, money).fill(mixes)[0]
        return figures.to_group(world.roster.names, group)

    def outcome(self, ours: Floats, theirs: Floats) -> float:
        """On the battle objective's scale: what Lanchester's square law makes of each side's ΣHP × ΣD, as in c_F."""
        us, them = (float((side @ self._hp_and_damage).prod()) for side in (ours, theirs))
        return math.copysign(math.sqrt(abs(them - us) / (max(us, them) or 1)), them - us)

    def share(self, army: Body, enemies: Sequence[Body]) -> list[Sortie]:
        """The whole army goes at the nearest."""
        return [Sortie(army, enemy) for enemy in nearest(enemies, army.centre, 1)]
