"""Proposes counter-groups for a roster. It needs no world, so a game can call it from its own loop.

>>> counters = Counters("balanced")
>>> counters.propose({"horseman": 7, "swordman": 3}).group
{'swordman': 10}
>>> counters.share({"swordman": 10, "horseman": 10}, [{"archer": 10}, {"horseman": 10}])
[{'horseman': 10}, {'swordman': 10}]
"""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from sandbox.advisers.counters import figures, reasons
from sandbox.advisers.counters.models import load_or_train
from sandbox.advisers.counters.training import Viewer
from sandbox.content.roster import Roster
from sandbox.content.roster_file import load_roster
from sandbox.content.scenario import MAX_UNITS
from sandbox.tactics import arguments
from sandbox.tactics.arrays import Floats
from sandbox.tactics.battle_objective import CONFIDENT, WORST_ODDS, BattleObjective, Odds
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
    odds: Odds[float] | None = None
    """As `Counters.predict` gives them, if the model is the battle model."""


class Counters:
    """`model` is "paper", "battle", or an objective of your own, whose columns are in the order of `roster.names`.

    A model that is neither shipped nor saved for this roster is trained here. `watch(text, share)` then hears how far
    that has got, and `show(mixes)` sees the lattice. `stale` is true of a battle model that learned from battles
    under other rules than this release's.
    """

    def __init__(
        self,
        roster: Roster | str | Path = "glest",
        model: str | Objective = "paper",
        *,
        watch: Watcher = unwatched,
        show: Viewer | None = None,
    ) -> None:
        watch, show = arguments.function("watch", watch), None if show is None else arguments.function("show", show)
        self.roster = roster if isinstance(roster, Roster) else load_roster(roster)
        self.objective, self.lattices, self.stale = load_or_train(self.roster, model, watch, show)
        self._fitted = isinstance(self.objective, BattleObjective)
        self._watch = watch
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
        beside: Group | None = None,
        health: float = 1.0,
        enemy_health: float = 1.0,
    ) -> Proposal:
        """The best group against `enemy`, of `size` units: by default as many as it has, or as `budget` buys.

        It is drawn from the types of `tech_level`, by default the highest, or else from the units in `have`. It
        will fight together with any units in `beside`, and the reason and the odds are those of both. The healths are
        as for `predict`, and only the battle model heeds them.
        """
        theirs = self._enemy(enemy)
        level = self._level(tech_level)
        stock = np.full(len(theirs), np.inf) if have is None else figures.to_counts(self.roster, have, "have")
        if have is None or tech_level is not None:
            stock[~np.isin(np.arange(len(stock)), self.levels[level])] = 0
        if arguments.switch("ground_only", ground_only):
            stock[[unit.flying for unit in self.roster.units]] = 0
        stock[~self._useful(theirs)] = 0
        if size is None and budget is None:
            size = int(theirs.sum())
        friends, limits = figures.to_counts(self.roster, beside, "beside"), self._limits(stock, size, budget)
        objective, healths, odds = self.objective, _healths(health, enemy_health), None
        if isinstance(objective, BattleObjective):
            objective = replace(objective, health=healths)
        chooser = _chooser(objective)
        choice = choose(self.lattices[level], lambda ours, them: chooser(ours + friends, them), theirs, limits)
        score = float(rate(objective, choice.group + friends, theirs))
        if isinstance(objective, BattleObjective):
            choice, odds = _at_its_own_node(choice), _odds(objective, choice.group + friends, theirs)
        if choice.group.any():
            reason = reasons.explain(self.roster, objective, choice.group + friends, theirs)
        elif stock.any():
            reason = f"A budget of {float(budget or 0):g} buys nothing that can hit this enemy."
        else:
            reason = "Nothing available can hit this enemy."
        group = figures.to_group(self.roster.names, choice.group)
        return Proposal(group, reason, float(choice.group @ self._costs), score, choice, odds)

    def at_equal_cost(self, enemy: Group, **limits: Any) -> Proposal:
        """As `propose`, for what the enemy cost, or else the price of one unit. Without prices, in equal numbers."""
        theirs, kinds = self._enemy(enemy), self.levels[self._level(limits.get("tech_level"))]
        if not (self._costs[kinds].all() and self._costs[theirs > 0].all()):
            return self.propose(enemy, **limits)
        proposal = self.propose(enemy, budget=float(theirs @ self._costs), **limits)
        prices = [self._costs[kind] for kind in kinds if self._useful(theirs)[kind]]
        return proposal if proposal.group or not prices else self.propose(enemy, budget=min(prices), **limits)

    def enough(self, enemy: Group, **limits: Any) -> Proposal:
        """As `propose`, but the battle model adds units until it expects to win. No other model can tell."""
        size, proposal = int(self._enemy(enemy).sum()), self.propose(enemy, **limits)
        most = min(WORST_ODDS * size, MAX_UNITS)
        while proposal.odds and proposal.odds.chance < CONFIDENT and sum(proposal.group.values()) == size < most:
            size = int(min(math.ceil(GROWTH * size), most))
            proposal = self.propose(enemy, size=size, **limits)
        return proposal

    def predict(self, group: Group, enemy: Group, health: float = 1.0, enemy_health: float = 1.0) -> Odds[float]:
        """The chance that `group` wins on open ground, and the share of its starting HP that each side keeps.

        The healths are the shares of their full HP that the sides start with. The battle model answers, whichever model
        chooses the groups, since no other can tell.
        """
        sides, healths = (self._side(group, "group"), self._enemy(enemy)), _healths(health, enemy_health)
        return _odds(replace(self.battle, health=healths), *sides)

    @cached_property
    def battle(self) -> BattleObjective:
        """The battle model's objective. With another model, it is loaded or trained when it is first needed."""
        objective = (
            self.objective if self._fitted else load_or_train(self.roster, "battle", self._watch, None).objective
        )
        assert isinstance(objective, BattleObjective)
        return objective

    def judge(self, group: Group, enemy: Group) -> str:
        """How `group` would do against `enemy`, in a line."""
        return reasons.explain(self.roster, self.objective, self._side(group, "group"), self._enemy(enemy))

    def share(self, army: Group, enemies: Sequence[Group]) -> list[dict[str, int]]:
        """A part of `army` for each enemy. Units that could hit nothing where they would go are left out."""
        theirs = np.array([self._side(enemy, "enemies") for enemy in arguments.several("enemies", enemies)])
        if not len(theirs):
            return []
        ours = figures.to_counts(self.roster, army, "army") * self._useful(theirs.sum(axis=0))
        groups = share(_chooser(self.objective), ours, theirs, concentrate=self._fitted)
        useful = np.array([self._useful(enemy) for enemy in theirs])
        return [figures.to_group(self.roster.names, group) for group in groups * useful]

    def _enemy(self, enemy: Group) -> Floats:
        return self._side(enemy, "enemy")

    def _side(self, group: Group, whose: str) -> Floats:
        counts = figures.to_counts(self.roster, group, whose)
        arguments.whole(f"the {whose}'s size", int(counts.sum()), 1, MAX_UNITS)
        return counts

    def _useful(self, enemy: Floats) -> NDArray[np.bool_]:
        return figures.fighters(self.roster) & (self._can_hit @ enemy > 0)

    def _level(self, wanted: int | None) -> int:
        lowest, highest = min(self.levels), max(self.levels)
        if wanted is not None and not lowest <= (wanted := arguments.whole("tech_level", wanted)) <= highest:
            raise SandboxError(
                f"tech level {wanted} is not in this roster, which has {', '.join(map(str, self.levels))}"
            )
        return max(level for level in self.levels if wanted is None or level <= wanted)

    def _limits(self, stock: Floats, size: int | None, budget: float | None) -> Limits:
        most = MAX_UNITS if size is None else arguments.whole("size", size, 1, MAX_UNITS)
        if budget is None:
            return Limits(stock, self._costs, most)
        budget = arguments.number("budget", budget, 0)
        endless = np.flatnonzero(np.isinf(stock) & (self._costs == 0))
        if size is None and endless.size:
            raise SandboxError(f"{self.roster.names[endless[0]]} costs nothing; give it a cost, or give a size as well")
        return Limits(stock, self._costs, most, budget)


def _chooser(objective: Objective) -> Objective:
    return objective.for_choosing if isinstance(objective, BattleObjective) else objective


def _healths(health: float, enemy_health: float) -> tuple[float, float]:
    return (
        arguments.number("health", health, 0, 1, above=True),
        arguments.number("enemy_health", enemy_health, 0, 1, above=True),
    )


def _odds(objective: BattleObjective, ours: Floats, theirs: Floats) -> Odds[float]:
    return Odds(*(float(each[0]) for each in objective.odds(ours[None], theirs[None])))


def _at_its_own_node(choice: Choice) -> Choice:
    """On a map of regions many nodes give the same group. The one to point at is the one most like it."""
    if not choice.group.any():
        return choice
    unlike = np.abs(choice.lattice - choice.group / choice.group.sum()).sum(axis=-1)
    node = np.where(np.isclose(choice.node_scores, choice.node_scores[choice.best_node]), unlike, np.inf).argmin()
    return replace(choice, best_node=divmod(int(node), len(unlike)))
