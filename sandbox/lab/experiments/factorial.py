"""What experiments 3 and 5 share: training SOMs over the paper's full factorial design, and the factors' effects."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import combinations, product
from typing import TYPE_CHECKING, NamedTuple, Self

import numpy as np
from scipy import stats

from sandbox.advisers.counters.figures import paper_objective, tech_levels
from sandbox.content import load_roster
from sandbox.lab.findings import Plot, Row, Table
from sandbox.tactics.arrays import Floats, Mask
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
    """At the factor's two levels. For two factors: with one at its second level, and with both or neither."""
    p: float

    @property
    def significant(self) -> bool:
        return self.p < SIGNIFICANT


class Study(NamedTuple):
    """The effects of the factors on one response."""

    main: list[Effect]
    interactions: list[Effect]

    @classmethod
    def of(cls, rows: Sequence[Row], response: str) -> Self:
        values = np.array([row[response] for row in rows])
        second = {key: np.array([row[key] == level for row in rows]) for key, level in LEVELS[1]._asdict().items()}

        def effect(name: str, chosen: Mask) -> Effect:
            low, high = values[~chosen], values[chosen]
            return Effect(name, [float(low.mean()), float(high.mean())], float(stats.mannwhitneyu(low, high).pvalue))

        return cls(
            [effect(factor, chosen) for factor, chosen in second.items()],
            [effect(f"{a} × {b}", second[a] == second[b]) for a, b in combinations(second, 2)],
        )

    def against(self, published: Sequence[str]) -> str:
        """The factors that the paper found significant, and those that this study does."""

        def listed(names: Sequence[str]) -> str:
            return f"{len(names)} ({', '.join(names)})" if names else "none"

        ours, pairs = ([effect.factor for effect in each if effect.significant] for each in self)
        return (
            f"the paper finds {listed(published)} of the five factors significant, and we find {listed(ours)}. "
            f"Of the ten two-factor interactions we find {listed(pairs)}."
        )


def effect_exhibits(figure: str, studies: Mapping[str, Study], axis: str) -> list[Plot | Table]:
    """The plot of main effects, and the tests of those and of the interactions, for each named study."""

    def verdict(effect: Effect) -> tuple[str, str]:
        return f"{effect.p:.2g}", "yes" if effect.significant else "no"

    main = [
        (name, effect.factor, f"{low} to {high}", *effect.means, *verdict(effect))
        for name, study in studies.items()
        for effect, low, high in zip(study.main, *LEVELS, strict=True)
    ]
    pairs = [
        (name, effect.factor, round(effect.means[1] - effect.means[0], 4), *verdict(effect))
        for name, study in studies.items()
        for effect in study.interactions
    ]
    caption = f"Mean {axis} at each factor's two levels. Solid lines are significant."
    return [
        Plot(f"{figure}: main effects", partial(_draw, studies, axis), caption, (8.0, 0.6 + 2.0 * len(studies))),
        Table(
            "Rank-sum tests of the main effects",
            ("Study", "Factor", "Levels", "Mean at the first", "Mean at the second", "p", "Significant"),
            main,
            "Wilcoxon's rank-sum test, two-sided.",
        ),
        Table(
            "Two-factor interactions",
            ("Study", "Factors", "Effect", "p", "Significant"),
            pairs,
            f"The effect is the mean {axis} with both factors or neither at the second level, less that with just one. "
            "The test is the same. As in the paper, p is not corrected for the number of tests.",
        ),
    ]


def _draw(studies: Mapping[str, Study], axis: str, figure: "Figure") -> None:
    grid = figure.subplots(len(studies), len(Design._fields), sharey="row", sharex="col", squeeze=False)
    for row, (name, study) in zip(grid, studies.items(), strict=True):
        row[0].set_ylabel(f"{name}\n{axis}")
        for axes, effect, *levels in zip(row, study.main, *LEVELS, strict=True):
            axes.plot(effect.means, "o-" if effect.significant else "o:")
            axes.set_xticks([0, 1], [str(level).replace("homogeneous", "homog.") for level in levels])
            axes.set(xlim=(-0.4, 1.4), title=effect.factor if name == next(iter(studies)) else "")
