"""How the computer opponent thinks of unit types: by the models, or by strength alone."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from sandbox.advisers.counters import figures
from sandbox.advisers.counters.adviser import Counters
from sandbox.advisers.counters.dispatch import Body, Sortie, nearest, plan
from sandbox.advisers.counters.reasons import percent
from sandbox.advisers.counters.recruiting import build_next
from sandbox.content.roster import Roster
from sandbox.content.scenario import MAX_UNITS
from sandbox.tactics.arrays import Floats
from sandbox.tactics.selection import Limits
from sandbox.tactics.som import random_mixes
from sandbox.world.world import World


class Verdict(NamedTuple):
    lead: float
    """From -1 to 1: the share of its HP that our side would keep, less the enemy's."""
    words: str
    chance: float | None = None
    """Of winning outright, if the battle model was asked."""

    @property
    def promise(self) -> float:
        """The lead, but below 0 if a win is unlikely. It is what counts while a fight can still be declined."""
        return self.lead if self.chance is None else min(self.lead, 2 * self.chance - 1)


class Judge:
    def __init__(self, roster: Roster, level: int, model: str | None, by_battle: bool, seed: int) -> None:
        """`model` chooses the groups. With none, it buys a random mix, and sends everything at the nearest enemy."""
        self._level, self._seed, self._can_hit = level, seed % 2**64, figures.can_hit(roster)
        self._counters = Counters(roster, model) if model else None
        self._battle = self._counters.battle if self._counters and by_battle else None
        self._hp_and_damage = np.array([(unit.hp, unit.damage()) for unit in roster.units])

    def purchase(self, world: World, team: int, money: float) -> tuple[dict[str, int], str]:
        """What to recruit, and why."""
        if self._counters:
            proposal = build_next(self._counters, world, team, money, self._level)
            return (proposal.group, proposal.reason) if proposal else ({}, "")
        stock = np.zeros(len(world.roster.units))
        stock[figures.tech_levels(world.roster).get(self._level, [])] = np.inf
        mixes = random_mixes(np.random.default_rng([self._seed, team, world.tick]), (1, len(stock)))
        group = Limits(stock, figures.costs(world.roster), MAX_UNITS, money).fill(mixes)[0]
        return figures.to_group(world.roster.names, group), "A random mix."

    def share(self, army: Body, enemies: Sequence[Body]) -> list[Sortie]:
        if self._counters:
            return plan(self._counters, army, enemies)
        return [Sortie(army, enemy) for enemy in nearest(enemies, army.centre, 1)]

    def weigh(self, ours: Floats, theirs: Floats) -> Verdict:
        if self._battle is None:
            return self._by_strength(ours, theirs)
        hurts_us, we_hurt = self._can_hit @ ours > 0, ours @ self._can_hit > 0
        if (theirs * we_hurt).any() and not (theirs * hurts_us).any():
            return Verdict(1.0, "they cannot hit back")
        # Those that can neither hit nor be hit are onlookers.
        if not (theirs := theirs * (hurts_us | we_hurt)).any():
            return Verdict(-1.0, "it cannot hit them")
        chance, left, enemy_left = (float(each[0]) for each in self._battle.odds(ours[None], theirs[None]))
        return Verdict(left - enemy_left, f"{percent(chance)} to win", chance)

    def _by_strength(self, ours: Floats, theirs: Floats) -> Verdict:
        """What Lanchester's square law makes of each side's ΣHP × ΣD, as in c_F."""
        us, them = (float((side @ self._hp_and_damage).prod()) for side in (ours, theirs))
        lead = math.copysign(math.sqrt(abs(us - them) / (max(us, them) or 1)), us - them)
        return Verdict(lead, f"×{us / them:,.1f} their strength" if them else "they are unarmed")
