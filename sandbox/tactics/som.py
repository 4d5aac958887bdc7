"""The self-organising map of Preuss et al.: a torus of unit mixes that remembers what answers what.

Unlike Kohonen's map, the best-matching node is the one with the lowest objective, not the nearest one, and a node
learns by mutation. With three types, where each beats the next:

>>> beats = np.array([[0, 1, -1], [-1, 0, 1], [1, -1, 0]])
>>> som = train_som(lambda ours, theirs: -(ours @ beats * theirs).sum(axis=1), 10 * np.eye(3), side=6, iterations=100)
>>> som.answer([0, 8, 0])
array([8, 0, 0])
"""

from collections import deque
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import permutations
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from sandbox.tactics import arguments as check
from sandbox.tactics.arrays import Floats
from sandbox.tactics.compiling import kernel
from sandbox.tactics.errors import SandboxError
from sandbox.tactics.objectives import Objective, rate
from sandbox.tactics.portable import settled
from sandbox.tactics.settings import SettingGroup, Value, setting

_MAX_COUNT = 10**9
MAX_STEPS = 10
"""Steps of the (1+1)-EA that the best node gets in an iteration."""
MUTATION_VARIANCE = 0.05
FIRST_WIDTH = 0.25
"""The neighbourhood's standard deviation at the start, as a share of the lattice's side."""
LAST_WIDTH = 0.5
"""The same at the end, in nodes."""
LAST_KOHONEN_WIDTH = 0.8
PULLS = (0.5, 0.15)
"""In Kohonen's method, the share of the way that the nearest node moves, at the start and at the end."""


@dataclass(frozen=True)
class SomSettings(SettingGroup):
    side: int = setting(16, "Side", "Nodes along each side of the lattice", unit="nodes", low=2, high=64)
    iterations: int = setting(1000, "Iterations", "Enemies shown to the map in training", low=0, high=100_000)
    units: int = setting(30, "Units", "Size of the groups that are compared in training", low=1, high=1000)


@dataclass(frozen=True, eq=False)
class Som:
    mixes: Floats
    """[row, column, unit type]; each node's shares add up to 1."""
    objective: Objective

    def answer(self, enemy: ArrayLike, size: int | None = None) -> NDArray[np.int64]:
        """The best node's group, by lookup alone. It has as many units as the enemy unless `size` is given."""
        counts = check.amounts("enemy", enemy, None, 0, _MAX_COUNT)
        types = self.mixes.shape[-1]
        if counts.shape != (types,):
            raise SandboxError(f"the enemy must have a count for each of the {types} unit types")
        size = round(counts.sum()) if size is None else check.whole("size", size, 0, _MAX_COUNT)
        groups = apportion(self.mixes.reshape(-1, types), size)
        return groups[rate(self.objective, groups, counts).argmin()].astype(np.int64)


class Round(NamedTuple):
    """What an iteration of training has chosen, before any node changes."""

    enemy: Floats
    """A count for each unit type."""
    scores: Floats
    """[row, column]: each node's objective against that enemy. The lowest wins."""
    steps: NDArray[np.int64]
    """[row, column]: the mutations that each node may try."""


def train_som(objective: Objective, enemies: ArrayLike, *, seed: int = 0, **settings: Value) -> Som:
    """Train a map on `enemies`, a row of unit counts each. The settings are `side`, `iterations` and `units`."""
    objective, patterns = check.function("objective", objective), check.amounts("enemies", enemies, None, 0, _MAX_COUNT)
    if patterns.ndim != 2 or not patterns.size or not (patterns.sum(axis=1) > 1e-9).all():
        raise SandboxError("enemies must be rows of unit counts, with at least one unit in each row")
    chosen, seed = SomSettings().changed(settings), check.seed(seed)
    return Som(trained(organise(objective, patterns[None], chosen, np.random.default_rng(seed)))[0], objective)


def organise(
    objective: Objective,
    patterns: Floats,
    settings: SomSettings,
    random: np.random.Generator,
    kinds: Sequence[int] | None = None,
    observe: Callable[[Round], object] | None = None,
) -> Iterator[Floats]:
    """Train several maps at once, each on its own enemies: `patterns` is [map, enemy, unit type].

    Yields the mixes, [map, row, column, unit type], before training and after each iteration. It is the same array each
    time. Nodes use only the unit types in `kinds`; by default all. `observe` hears each round of the first map.
    """
    maps, pattern_count, types = patterns.shape
    usable = np.arange(types) if kinds is None else np.array(kinds)
    lattices = np.zeros((maps, settings.side, settings.side, types))
    lattices[..., usable] = random_mixes(random, (*lattices.shape[:-1], len(usable)))
    yield lattices

    mixes = lattices.reshape(-1, types)
    groups = apportion(mixes, settings.units)
    pairs = np.array(list(permutations(usable, 2)) or [(usable[0], usable[0])])
    patterns = patterns * (settings.units / patterns.sum(axis=-1, keepdims=True))
    for width in np.geomspace(FIRST_WIDTH * settings.side, LAST_WIDTH, settings.iterations):
        enemies = patterns[np.arange(maps), random.integers(pattern_count, size=maps)].repeat(settings.side**2, axis=0)
        scores = rate(objective, groups, enemies)
        steps = _steps_around(scores.reshape(maps, -1).argmin(axis=1), settings.side, width)
        if observe:
            observe(Round(enemies[0], *(each.reshape(lattices.shape[:-1])[0].copy() for each in (scores, steps))))
        for step in range(MAX_STEPS):
            nodes = np.flatnonzero(steps > step)
            mutants = mixes.take(nodes, axis=0)
            amounts = random.normal(0, MUTATION_VARIANCE**0.5, len(nodes))
            _mutate(mutants, pairs.take(random.integers(len(pairs), size=len(nodes)), axis=0), amounts)
            mutant_groups = apportion(mutants, settings.units)
            mutant_scores = rate(objective, mutant_groups, enemies.take(nodes, axis=0))
            _keep_no_worse(nodes, mixes, groups, scores, mutants, mutant_groups, mutant_scores)
        yield lattices


def arrange(mixes: Floats, settings: SomSettings, random: np.random.Generator) -> Iterator[Floats]:
    """Kohonen's own method on the same torus: the node nearest to a mix, and its neighbours, move towards that mix.

    Yields the lattice, [row, column, unit type], before training and after each iteration, as `organise` does.
    """
    side, places = settings.side, np.arange(settings.side)
    lattice = mixes[random.integers(len(mixes), size=(side, side))]
    yield lattice
    apart = np.abs(places[:, None] - places)
    apart = np.minimum(apart, side - apart)
    widths = np.geomspace(FIRST_WIDTH * side, LAST_KOHONEN_WIDTH, settings.iterations)
    for width, pull in zip(widths, np.geomspace(*PULLS, settings.iterations), strict=True):
        gaps = mixes[random.integers(len(mixes))] - lattice
        row, column = divmod(int(settled(np.einsum("rck,rck->rc", gaps, gaps)).argmin()), side)
        down, across = settled(np.exp(-0.5 * (apart[[row, column]] / width) ** 2))
        lattice += settled(pull) * (down[:, None] * across)[..., None] * gaps
        yield lattice


def trained(training: Iterator[Floats]) -> Floats:
    """Run `organise` to its end."""
    return deque(training, maxlen=1)[0]


def random_mixes(random: np.random.Generator, shape: tuple[int, ...]) -> Floats:
    weights = random.random(shape)
    return weights / weights.sum(axis=-1, keepdims=True)


def apportion(mixes: Floats, size: int) -> Floats:
    """Whole groups of exactly `size` units, each count less than one away from its share.

    >>> apportion(np.array([0.68, 0.02, 0.3]), 10)
    array([7., 0., 3.])
    """
    groups = np.empty(mixes.shape)
    _round_running_totals(mixes.reshape(-1, mixes.shape[-1]), size, groups.reshape(-1, mixes.shape[-1]))
    return groups


@kernel
def _round_running_totals(mixes: Floats, size: int, groups: Floats) -> None:
    for row in range(len(mixes)):
        share = given = 0.0
        for kind in range(mixes.shape[1]):
            share += mixes[row, kind]
            groups[row, kind] = int(share * size + 0.5) - given
            given += groups[row, kind]


def _steps_around(best: NDArray[np.intp], side: int, width: float) -> NDArray[np.int64]:
    """floor(10 ℓ) for every node of every map, ℓ being a Gaussian on the torus around that map's best node."""
    apart = np.abs(np.array(np.divmod(best, side))[..., None] - np.arange(side))
    down, across = np.exp(-0.5 * (np.minimum(apart, side - apart) / width) ** 2)
    return (MAX_STEPS * down[:, :, None] * across[:, None, :]).astype(np.int64).ravel()


@kernel
def _mutate(mixes: Floats, pairs: NDArray[np.int64], amounts: Floats) -> None:
    """In each row, move an amount from one unit type of a pair to the other, but no more than there is."""
    for row in range(len(mixes)):
        giver, taker = pairs[row, 0], pairs[row, 1]
        amount = min(abs(amounts[row]), mixes[row, giver])
        mixes[row, giver] -= amount
        mixes[row, taker] += amount


@kernel
def _keep_no_worse(
    nodes: NDArray[np.intp],
    mixes: Floats,
    groups: Floats,
    scores: Floats,
    mutants: Floats,
    mutant_groups: Floats,
    mutant_scores: Floats,
) -> None:
    for row, node in enumerate(nodes):
        if mutant_scores[row] <= scores[node]:
            scores[node] = mutant_scores[row]
            for kind in range(mixes.shape[1]):
                mixes[node, kind], groups[node, kind] = mutants[row, kind], mutant_groups[row, kind]
