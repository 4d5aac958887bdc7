"""Training a SOM for each of a roster's tech levels."""

from collections.abc import Callable

import numpy as np

from sandbox.advisers.counters.figures import tech_levels
from sandbox.content.roster import Roster
from sandbox.tactics.arrays import Floats
from sandbox.tactics.errors import SandboxError
from sandbox.tactics.objectives import Objective
from sandbox.tactics.progress import Watcher
from sandbox.tactics.som import SomSettings, organise

PATTERNS = 1000
MAX_PATTERN_TYPES = 3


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
    patterns = np.array([random_mix(random, types, list(range(types)), MAX_PATTERN_TYPES) for _ in range(PATTERNS)])
    training = organise(objective, patterns[None], settings, random, tech_levels(roster)[level])
    for iteration, lattices in enumerate(training):
        watch(f"Training the SOM of tech level {level}", iteration / max(1, settings.iterations))
        if show:
            show(lattices[0])
    return lattices[0]


def train_lattices(
    roster: Roster, objective: Objective, settings: SomSettings, seed: int, watch: Watcher, show: Viewer | None
) -> dict[int, Floats]:
    return {level: train_lattice(roster, objective, level, settings, seed, watch, show) for level in levels_of(roster)}


def levels_of(roster: Roster) -> list[int]:
    if not (levels := list(tech_levels(roster))):
        raise SandboxError("counter-groups need a unit type that moves, has an attack and a tech_level above 0")
    return levels
