"""Training a SOM for each of a roster's tech levels.

The paper's method, in which nodes mutate, serves every objective but the battle model's. That one's best answers at
equal cost can be worked out, so its lattice is Kohonen's map of those answers, in which like lies beside like.
"""

from collections.abc import Callable, Iterator
from itertools import combinations

import numpy as np

from sandbox.advisers.counters.figures import costs, tech_levels
from sandbox.content.roster import Roster
from sandbox.tactics.arrays import Floats
from sandbox.tactics.battle_objective import BattleObjective
from sandbox.tactics.errors import SandboxError
from sandbox.tactics.objectives import PAPER_GROUP, Objective, rate
from sandbox.tactics.progress import Watcher
from sandbox.tactics.som import SomSettings, arrange, organise

PATTERNS = 1000
MAX_PATTERN_TYPES = 3
ANSWERS = 200
"""Enemies whose best answers the battle model's lattice is a map of."""
MAX_PAIRED = 12
"""With more types than this, only groups of one type are tried as answers. The adviser mixes them later."""


Viewer = Callable[[Floats], object]
"""Is shown the lattice after each iteration. Training goes on changing that array."""


def random_mix(random: np.random.Generator, types: int, kinds: list[int], most: int) -> Floats:
    """Shares of from one to `most` of `kinds`."""
    mix = np.zeros(types)
    chosen = random.choice(kinds, random.integers(min(most, len(kinds))) + 1, replace=False)
    mix[chosen] = random.dirichlet(np.ones(len(chosen)))
    return mix


def train_lattice(
    roster: Roster,
    objective: Objective,
    level: int,
    settings: SomSettings,
    seed: int,
    watch: Watcher,
    show: Viewer | None,
) -> Floats:
    """Nodes hold the level's types. The enemies are of any types, since a player may ask about towers too."""
    random, types = np.random.default_rng([seed, level]), len(roster.units)
    kinds = tech_levels(roster)[level]

    def mixes(count: int, among: list[int]) -> Floats:
        return np.array([random_mix(random, types, among, MAX_PATTERN_TYPES) for _ in range(count)])

    training: Iterator[Floats]
    if isinstance(objective, BattleObjective):
        # Most questions are about the types that can be recruited.
        enemies = PAPER_GROUP * np.vstack([mixes(3 * ANSWERS // 4, kinds), mixes(ANSWERS // 4, list(range(types)))])
        training = arrange(_best_answers(objective, enemies, kinds, costs(roster)), settings, random)
    else:
        patterns = mixes(PATTERNS, list(range(types)))
        training = (each[0] for each in organise(objective, patterns[None], settings, random, kinds))
    for iteration, lattice in enumerate(training):
        watch(f"Training the SOM of tech level {level}", iteration / max(1, settings.iterations))
        if show:
            show(lattice)
    return lattice


def _best_answers(objective: BattleObjective, enemies: Floats, kinds: list[int], prices: Floats) -> Floats:
    """For each enemy, the shares of the best group of one or two types: of equal cost, or equal size without prices."""
    prices = prices if prices[kinds].all() else np.ones(len(prices))
    pairs = [(kind, kind) for kind in kinds] + list(combinations(kinds, 2) if len(kinds) <= MAX_PAIRED else ())
    for_one = (np.eye(len(prices))[np.array(pairs)] / prices[np.array(pairs)][..., None]).mean(axis=1)
    budgets = np.maximum(enemies @ prices, prices[kinds].min())
    best = for_one[rate(objective.for_choosing, budgets[:, None, None] * for_one, enemies[:, None]).argmin(axis=1)]
    return best / best.sum(axis=1, keepdims=True)


def train_lattices(
    roster: Roster, objective: Objective, settings: SomSettings, seed: int, watch: Watcher, show: Viewer | None
) -> dict[int, Floats]:
    return {level: train_lattice(roster, objective, level, settings, seed, watch, show) for level in levels_of(roster)}


def levels_of(roster: Roster) -> list[int]:
    if not (levels := list(tech_levels(roster))):
        raise SandboxError("counter-groups need a unit type that moves, has an attack and a tech_level above 0")
    return levels
