"""Proposes counter-groups for a roster. It needs no world, so a game can call it from its own loop.

>>> counters = Counters("balanced")
>>> counters.propose({"horseman": 7, "swordman": 3}).group
{'swordman': 10}
>>> counters.share({"swordman": 10, "horseman": 10}, [{"archer": 10}, {"horseman": 10}])
[{'horseman': 10}, {'swordman': 10}]
"""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from sandbox.advisers.counters import figures, reasons
from sandbox.advisers.counters.models import load_or_train
from sandbox.advisers.counters.training import Viewer
from sandbox.content import load_roster
from sandbox.content.roster import Roster
from sandbox.content.scenario import MAX_UNITS
from sandbox.tactics.arrays import Floats
from sandbox.tactics.battle_objective import CONFIDENT, WORST_ODDS, BattleObjective
from sandbox.tactics.errors import SandboxError
from sandbox.tactics.objectives import Objective, rate
from sandbox.tactics.progress import Watcher, unwatched
from sandbox.tactics.selection import Choice, Limits, choose
from sandbox.tactics.sharing import share

Group = Mapping[str, int]
GROWTH = 1.3
"""The factor by which a group that is too small is enlarged."""


@dataclass(frozen=True)
class Proposal:
    group: dict[str, int]
    """Type to count. Empty if nothing within the limits can hit the enemy."""
    reason: str
    cost: float
    score: float
    """The objective's value; lower is better."""
    choice: Choice = field(repr=False, compare=False)
    """How the SOM came to it."""


class Counters:
    """`model` is "paper", "battle", or an objective of your own, whose columns are in the order of `roster.names`.

    A model that is neither shipped nor saved for this roster is trained here. `watch(text, share)` then hears how far
    that has got, and `show(mixes)` sees the lattice.
    """

    def __init__(
        self,
        roster: Roster | str | Path = "glest",
        model: str | Objective = "paper",
        *,
        watch: Watcher = unwatched,
        show: Viewer | None = None,
    ) -> None:
        self.roster = roster if isinstance(roster, Roster) else load_roster(roster)
        self.objective, self.lattices = load_or_train(self.roster, model, watch, show)
        self._fitted = isinstance(self.objective, BattleObjective)
        self._chooser = self.objective.for_choosing if isinstance(self.objective, BattleObjective) else self.objective
        self.levels = figures.tech_levels(self.roster)
        self._can_hit = figures.can_hit(self.roster)
        self._costs = figures.costs(self.roster)

    def propose(
        self,
        enemy: Group,
        *,
        size: int | None = None,
        budget: float | None = None,
        have: Group | None = None,
        tech_level: int | None = None,
        ground_only: bool = False,
    ) -> Proposal:
        """The best group against `enemy`, of `size` units: by default as many as it has, or as `budget` buys.

        It is drawn from the types of `tech_level`, by default the highest, or else from the units in `have`.
        """
        theirs = self._enemy(enemy)
        level = self._level(tech_level)
        stock = np.full(len(theirs), np.inf) if have is None else figures.to_counts(self.roster, have)
        if have is None or tech_level is not None:
            stock[~np.isin(np.arange(len(stock)), self.levels[level])] = 0
        if ground_only:
            stock[[unit.flying for unit in self.roster.units]] = 0
        stock[~self._useful(theirs)] = 0
        if size is None and budget is None:
            size = int(theirs.sum())
        choice = choose(self.lattices[level], self._chooser, theirs, self._limits(stock, size, budget))
        score = float(rate(self.objective, choice.group, theirs))
        if choice.group.any():
            reason = reasons.explain(self.roster, self.objective, choice.group, theirs, score)
        elif stock.any():
            reason = f"A budget of {budget:g} buys nothing that can hit this enemy."
        else:
            reason = "Nothing available can hit this enemy."
        group = figures.to_group(self.roster.names, choice.group)
        return Proposal(group, reason, float(choice.group @ self._costs), score, choice)

    def enough(self, enemy: Group, **limits: Any) -> Proposal:
        """As `propose`, but the battle model adds units until it expects to win. No other model can tell."""
        size, proposal = int(self._enemy(enemy).sum()), self.propose(enemy, **limits)
        most = min(WORST_ODDS * size, MAX_UNITS) if self._fitted else size
        while proposal.score > CONFIDENT and sum(proposal.group.values()) == size < most:
            size = int(min(math.ceil(GROWTH * size), most))
            proposal = self.propose(enemy, size=size, **limits)
        return proposal

    def judge(self, group: Group, enemy: Group) -> str:
        """How `group` would do against `enemy`, in a line."""
        ours, theirs = figures.to_counts(self.roster, group), self._enemy(enemy)
        figures.whole("the group's size", int(ours.sum()), least=1)
        return reasons.explain(self.roster, self.objective, ours, theirs, float(rate(self.objective, ours, theirs)))

    def share(self, army: Group, enemies: Sequence[Group]) -> list[dict[str, int]]:
        """A part of `army` for each enemy. Units that could hit nothing where they would go are left out."""
        if not enemies:
            return []
        theirs = np.array([self._enemy(enemy) for enemy in enemies])
        ours = figures.to_counts(self.roster, army) * self._useful(theirs.sum(axis=0))
        groups = share(self._chooser, ours, theirs, concentrate=self._fitted)
        useful = np.array([self._useful(enemy) for enemy in theirs])
        return [figures.to_group(self.roster.names, group) for group in groups * useful]

    def _enemy(self, enemy: Group) -> Floats:
        counts = figures.to_counts(self.roster, enemy)
        figures.whole("the enemy's size", int(counts.sum()), least=1)
        return counts

    def _useful(self, enemy: Floats) -> NDArray[np.bool_]:
        return figures.fighters(self.roster) & (self._can_hit @ enemy > 0)

    def _level(self, wanted: int | None) -> int:
        lowest, highest = min(self.levels), max(self.levels)
        if wanted is not None and not lowest <= wanted <= highest:
            raise SandboxError(
                f"tech level {wanted} is not in this roster, which has {', '.join(map(str, self.levels))}"
            )
        return max(level for level in self.levels if wanted is None or level <= wanted)

    def _limits(self, stock: Floats, size: int | None, budget: float | None) -> Limits:
        most = MAX_UNITS if size is None else figures.whole("the size", size, least=1)
        if budget is None:
            return Limits(stock, self._costs, most)
        if not 0 <= budget < math.inf:
            raise SandboxError(f"the budget must be a number of 0 or more, not {budget!r}")
        endless = np.flatnonzero(np.isinf(stock) & (self._costs == 0))
        if size is None and endless.size:
            raise SandboxError(f"{self.roster.names[endless[0]]} costs nothing; give it a cost, or give a size as well")
        return Limits(stock, self._costs, most, budget)
