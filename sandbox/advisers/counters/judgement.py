"""The two ways in which the computer opponent can judge a fight: by the battle model, or by strength alone."""

import math
from collections.abc import Sequence

import numpy as np

from sandbox.advisers.counters import figures
from sandbox.advisers.counters.adviser import Counters
from sandbox.advisers.counters.dispatch import Body, Sortie, nearest, plan
from sandbox.advisers.counters.recruiting import build_next, seen_so_far
from sandbox.advisers.counters.training import levels_of
from sandbox.content.roster import Roster
from sandbox.content.scenario import MOST_UNITS
from sandbox.tactics.battle_objective import CONFIDENT
from sandbox.tactics.influence import flock_strength
from sandbox.tactics.objectives import rate
from sandbox.tactics.selection import Limits
from sandbox.tactics.som import random_mixes
from sandbox.world.world import World


class ByCounters:
    easy, confident, hopeless = -0.85, CONFIDENT, 0.15
    """The risks below which a force attacks an outpost, below which it attacks at all, and above which it turns back."""

    def __init__(self, roster: Roster, model: str) -> None:
        """`model` chooses the groups. Only the battle model can say whether they would win."""
        self._counters, self._battle = Counters(roster, model), Counters(roster, "battle").objective

    def purchase(self, world: World, team: int, money: float) -> dict[str, int]:
        seen = seen_so_far(world, team)
        return build_next(self._counters, seen, money).group if seen.any() else {}

    def risk(self, world: World, sortie: Sortie) -> float:
        """The battle objective."""
        ours, theirs = (figures.to_counts(world.roster, body.mix) for body in (sortie.force, sortie.enemy))
        return float(rate(self._battle, ours, theirs))

    def sorties(self, world: World, army: Body, enemies: Sequence[Body], must_fight: bool) -> list[Sortie]:
        """Share the army out, leaving alone one enemy after another until it should beat all the rest."""
        if not must_fight:
            enemies = [enemy for enemy in enemies if self.risk(world, Sortie(army, enemy)) < self.confident]
        while sorties := plan(self._counters, army, enemies):
            riskiest = max(sorties, key=lambda sortie: self.risk(world, sortie))
            if must_fight or self.risk(world, riskiest) < self.confident:
                break
            enemies = [enemy for enemy in enemies if enemy is not riskiest.enemy]
        return sorties


class ByStrength:
    """Knows nothing of what beats what."""

    easy, confident, hopeless = -math.log(4), -math.log(1.5), math.log(1.5)

    def __init__(self, roster: Roster, seed: int) -> None:
        self._seed = seed % 2**64
        self._stock = np.zeros(len(roster.units))
        self._stock[figures.tech_levels(roster)[levels_of(roster)[-1]]] = np.inf

    def purchase(self, world: World, team: int, money: float) -> dict[str, int]:
        mixes = random_mixes(np.random.default_rng([self._seed, team, world.tick]), (1, len(self._stock)))
        group = Limits(self._stock, figures.costs(world.roster), MOST_UNITS, money).fill(mixes)[0]
        return figures.to_group(world.roster.names, group)

    def risk(self, world: World, sortie: Sortie) -> float:
        """The logarithm of their c_F over ours."""
        damage = world.fixtures.tables.kinds["damage"]
        ours, theirs = (
            max(flock_strength(world.units["hp"][body.units], damage[body.kinds], 1), np.finfo(float).tiny)
            for body in (sortie.force, sortie.enemy)
        )
        return math.log(theirs) - math.log(ours)

    def sorties(self, world: World, army: Body, enemies: Sequence[Body], must_fight: bool) -> list[Sortie]:
        """The whole army goes at the nearest enemy that it outweighs."""
        options = [Sortie(army, enemy) for enemy in nearest(enemies, army.centre)]
        return [sortie for sortie in options if must_fight or self.risk(world, sortie) < self.confident][:1]
