"""Objectives: how well one group would do against another.

An objective is any function `(ours, theirs) -> scores`. Both arguments hold unit counts, a row for each pairing and a
column for each unit type. It returns one score a row, and lower is better for us.
"""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import combinations, combinations_with_replacement

import numpy as np

from sandbox.tactics.arrays import Floats
from sandbox.tactics.compiling import kernel
from sandbox.tactics.errors import SandboxError
from sandbox.tactics.portable import settled

Objective = Callable[[Floats, Floats], Floats]

PAPER_GROUP = 10
"""Units a side in the paper's tests."""
_PAPER_WORST = 100.0


@dataclass(frozen=True, eq=False)
class PaperObjective:
    """Equations 1 and 2 of Preuss et al.: the enemy's score against us, minus ours against the enemy.

    Here type 0 does five times the damage to type 1, so two of the first against three of the second score 3 - 30:

    >>> objective = PaperObjective(np.array([[[1.0, 5.0], [0.5, 1.0]]]))
    >>> objective(np.array([[2.0, 0.0]]), np.array([[0.0, 3.0]]))
    array([-27.])
    """

    multipliers: Floats
    """[attack, attacker, target]; 0 where the attacker lacks that attack or it cannot hit the target."""

    def __call__(self, ours: Floats, theirs: Floats) -> Floats:
        return self.score(theirs, ours) - self.score(ours, theirs)

    def score(self, attackers: Floats, targets: Floats) -> Floats:
        """f: each attacker counts the multipliers of its one most useful attack, over all the targets."""
        scores = np.empty(len(attackers))
        _score(self.multipliers, np.ascontiguousarray(attackers), np.ascontiguousarray(targets), scores)
        return scores


@kernel
def _score(multipliers: Floats, attackers: Floats, targets: Floats, scores: Floats) -> None:
    attacks, types, _ = multipliers.shape
    for row in range(len(scores)):
        total = 0.0
        for attacker in range(types):
            if attackers[row, attacker] > 0:
                best = 0.0
                for attack in range(attacks):
                    usefulness = 0.0
                    for target in range(types):
                        usefulness += multipliers[attack, attacker, target] * targets[row, target]
                    best = max(best, usefulness)
                total += attackers[row, attacker] * best
        scores[row] = total


def rate(objective: Objective, groups: Floats, enemies: Floats) -> Floats:
    """Scores of `groups` against `enemies`, which broadcast against each other. The last axis is the unit type."""
    ours, theirs = (groups, enemies) if groups.shape == enemies.shape else np.broadcast_arrays(groups, enemies)
    types, rows = ours.shape[-1], ours.size // ours.shape[-1]
    scores = np.asarray(objective(ours.reshape(rows, types), theirs.reshape(rows, types)), dtype=float)
    if scores.shape != (rows,) or np.isnan(scores).any():
        raise SandboxError(f"an objective must return one number, not NaN, for each of the {rows} rows it is given")
    return settled(scores).reshape(ours.shape[:-1])


def every_group(types: int, size: int = PAPER_GROUP) -> Floats:
    """All the groups of `size` units. The best of them is the right answer that a SOM is measured against.

    >>> len(every_group(9))
    43758
    """
    members = np.array(list(combinations_with_replacement(range(types), size)))
    return np.eye(types)[members].sum(axis=1)


def paper_enemies(types: int, size: int = PAPER_GROUP) -> Floats:
    """The paper's test enemies: each type alone, then each two types in equal parts.

    >>> len(paper_enemies(9))
    45
    """
    alone = np.eye(types)
    return size * np.array([*alone, *((first + second) / 2 for first, second in combinations(alone, 2))])


def relative_quality(scores: Floats, optima: Floats) -> Floats:
    """Equation 3, for ten against ten: 1 for the best possible answer, 0 for a score of 100."""
    return (scores - _PAPER_WORST) / (optima - _PAPER_WORST)
