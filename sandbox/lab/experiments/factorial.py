"""What experiments 3 and 5 share: training SOMs over the paper's full factorial design, and the factors' effects."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import product
from typing import TYPE_CHECKING, NamedTuple, Self

import numpy as np
from scipy import stats

from sandbox.advisers.counters.figures import paper_objective, tech_levels
from sandbox.content import load_roster
from sandbox.lab.findings import Plot, Row, Table
from sandbox.tactics.arrays import Floats
from sandbox.tactics.objectives import PAPER_GROUP, PaperObjective, paper_enemies, rate
from sandbox.tactics.som import SomSettings, apportion, organise, random_mixes

if TYPE_CHECKING:
    from matplotlib.figure import Figure

SIGNIFICANT = 0.05
COLUMNS = ("Side", "Iterations", "Units", "Patterns", "Attackers", "Published", "Ours")


class Design(NamedTuple):
    side: int
    iterations: int
    units: int
    patterns: int = 100
    """Of mixed attackers. There is one homogeneous pattern a type, whatever this says."""
    attackers: str = "homogeneous"

    def cells(self, types: int, published: tuple[float, float], ours: Floats) -> tuple[object, ...]:
        """A row of Table VI or IX. `published` is a mean and a standard deviation."""
        patterns = self.patterns if self.attackers == "mixed" else f"({types})"
        figures = [f"{mean:.2%} ± {spread:.2%}" for mean, spread in (published, (np.mean(ours), np.std(ours)))]
        return self.side, self.iterations, self.units, patterns, self.attackers, *figures


LEVELS = Design(2, 100, 10, 100, "homogeneous"), Design(16, 1000, 30, 1000, "mixed")
"""Table V: each factor's two levels."""
DESIGNS = [Design._make(levels) for levels in product(*zip(*LEVELS, strict=True))]


@dataclass(frozen=True, eq=False)
class Faction:
    """The unit types of one tech level, which both sides are made of."""

    names: list[str]
    objective: PaperObjective

    @classmethod
    def of(cls, roster_name: str, level: int) -> Self:
        roster = load_roster(roster_name)
        kinds = tech_levels(roster)[level]
        multipliers = paper_objective(roster).multipliers[:, kinds][:, :, kinds]
        return cls([roster.names[kind] for kind in kinds], PaperObjective(np.ascontiguousarray(multipliers)))

    @property
    def enemies(self) -> Floats:
        return paper_enemies(len(self.names))

    def train(self, design: Design, repeats: int, seed: int) -> Iterator[Floats]:
        """As `organise`, with a map for each repeat."""
        types = len(self.names)
        random = np.random.default_rng([seed, types, *design[:-1], design.attackers == "mixed"])
        if design.attackers == "mixed":
            patterns = random_mixes(random, (repeats, design.patterns, types))
        else:
            patterns = np.tile(np.eye(types), (repeats, 1, 1))
        return organise(self.objective, patterns, SomSettings(design.side, design.iterations, design.units), random)

    def look_up(self, lattice: Floats, enemies: Floats, units: int = PAPER_GROUP) -> tuple[Floats, Floats]:
        """For each enemy, the best node's mix, and its score as a group of `units`."""
        mixes = lattice.reshape(-1, len(self.names))
        scores = rate(self.objective, apportion(mixes, units), enemies[:, None])
        return mixes[scores.argmin(axis=1)], scores.min(axis=1)


class Effect(NamedTuple):
    factor: str
    means: list[float]
    """At the factor's two levels."""
    p: float


def main_effects(rows: Sequence[Row], response: str) -> list[Effect]:
    effects = []
    for factor, *levels in zip(Design._fields, *LEVELS, strict=True):
        low, high = ([row[response] for row in rows if row[factor] == level] for level in levels)
        means = [float(np.mean(low)), float(np.mean(high))]
        effects.append(Effect(factor, means, float(stats.mannwhitneyu(low, high).pvalue)))
    return effects


def effect_exhibits(figure: str, studies: Mapping[str, Sequence[Effect]], axis: str, paper: str) -> list[Plot | Table]:
    """The plot of main effects and the table of their tests, for each named study."""
    rows = [
        (name, factor, f"{low} to {high}", *means, f"{p:.2g}", "yes" if p < SIGNIFICANT else "no")
        for name, effects in studies.items()
        for (factor, means, p), low, high in zip(effects, *LEVELS, strict=True)
    ]
    columns = ("Study", "Factor", "Levels", "Mean at the first", "Mean at the second", "p", "Significant")
    caption = f"Mean {axis} at each factor's two levels. Solid lines are significant. {paper}"
    return [
        Plot(f"{figure}: main effects", partial(_draw, studies, axis), caption, (8.0, 0.6 + 2.0 * len(studies))),
        Table("Rank-sum tests of the main effects", columns, rows, "Wilcoxon's rank-sum test, two-sided."),
    ]


def _draw(studies: Mapping[str, Sequence[Effect]], axis: str, figure: "Figure") -> None:
    grid = figure.subplots(len(studies), len(Design._fields), sharey="row", sharex="col", squeeze=False)
    for row, (name, effects) in zip(grid, studies.items(), strict=True):
        row[0].set_ylabel(f"{name}\n{axis}")
        for axes, effect, *levels in zip(row, effects, *LEVELS, strict=True):
            axes.plot(effect.means, "o-" if effect.p < SIGNIFICANT else "o:")
            axes.set_xticks([0, 1], [str(level).replace("homogeneous", "homog.") for level in levels])
            axes.set(xlim=(-0.4, 1.4), title=effect.factor if name == next(iter(studies)) else "")
