"""Turning a SOM's mixes into the best group that can really be had: of a size, within a budget, from a stock."""

import math
from dataclasses import dataclass

import numpy as np

from sandbox.tactics.arrays import Floats
from sandbox.tactics.objectives import Objective, rate

MAX_REFINEMENTS = 12
SHIFTS = (0.25, 0.5, 1.0)
"""A refinement exchanges one unit, or these shares of one type's units, for another type."""
_SLACK = 1e-9
"""Keeps 0.3 / 0.1 from buying two."""


@dataclass(frozen=True, eq=False)
class Limits:
    """The size, the budget or the stock must bound every type."""

    stock: Floats
    """Most units of each type: 0 forbids it, and infinity is no limit."""
    costs: Floats
    size: float = math.inf
    budget: float = math.inf

    def fill(self, mixes: Floats) -> Floats:
        """For each row of shares, a whole group that resembles it and has no room for another unit.

        >>> Limits(stock=np.array([3, np.inf]), costs=np.array([1, 2]), budget=10).fill(np.array([[1.0, 0.0]]))
        array([[3., 3.]])
        """
        wanted = np.where(self.stock > 0, mixes, 0)
        wanted /= np.maximum(wanted.sum(axis=1, keepdims=True), _SLACK)
        total = np.minimum(min(self.size, self.stock.sum()), _affordable(self.budget, wanted @ self.costs))
        total[~wanted.any(axis=1)] = 0
        groups = np.minimum(np.floor(wanted * total[:, None] + _SLACK), self.stock)
        rows = np.arange(len(groups))
        for kinds in np.argsort(-wanted, axis=1, kind="stable").T:
            room = np.minimum(self.stock[kinds] - groups[rows, kinds], self.size - groups.sum(axis=1))
            affordable = _affordable(self.budget - groups @ self.costs, self.costs[kinds])
            groups[rows, kinds] += np.floor(np.minimum(room, affordable).clip(0) + _SLACK)
        return groups


@dataclass(frozen=True, eq=False)
class Choice:
    group: Floats
    lattice: Floats
    """The mixes, [row, column, unit type]."""
    node_scores: Floats
    """[row, column]: the score of each node's mix, once fitted to the limits."""
    best_node: tuple[int, int]
    refined: bool
    """The group is not the best node's own."""


def choose(lattice: Floats, objective: Objective, enemy: Floats, limits: Limits) -> Choice:
    """Look up the best node, then exchange units for as long as that helps: no node was trained for these limits."""
    groups = limits.fill(lattice.reshape(-1, lattice.shape[-1]))
    node_scores = rate(objective, groups, enemy)
    node = _best(node_scores, groups @ limits.costs)
    group = groups[node]
    for _ in range(MAX_REFINEMENTS if group.any() else 0):
        candidates = np.vstack([group, limits.fill(_exchanges(group, limits.stock > 0))])
        scores = rate(objective, candidates, enemy)
        if (best := _best(scores, candidates @ limits.costs)) == 0:
            break
        group = candidates[best]
    refined = not np.array_equal(group, groups[node])
    side = len(lattice)
    return Choice(group, lattice, node_scores.reshape(side, side), divmod(node, side), refined)


def _best(scores: Floats, prices: Floats) -> int:
    """Of the equally good, the cheapest; of those, the first."""
    return int(np.where(np.isclose(scores, scores.min(), rtol=_SLACK, atol=0), prices, np.inf).argmin())


def _affordable(money: Floats | float, prices: Floats) -> Floats:
    return np.divide(money, prices, out=np.full(len(prices), np.inf), where=prices > 0)


def _exchanges(group: Floats, allowed: np.ndarray) -> Floats:
    """Each allowed type alone, and `group` with some units of one type replaced by each of them."""
    alone = np.eye(len(group))
    mixes = [alone[allowed]]
    for kind in np.flatnonzero(group):
        for count in sorted({1, *(math.ceil(share * group[kind]) for share in SHIFTS)}):
            mixes.append(group + count * (alone[allowed] - alone[kind]))
    return np.vstack(mixes)
