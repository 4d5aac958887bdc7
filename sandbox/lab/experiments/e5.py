"""Experiment 5: how near does the SOM come to the best possible answers at Glest's three tech levels?"""

from functools import cache, partial
from typing import TYPE_CHECKING

import numpy as np

from sandbox.advisers.counters.figures import TYPE_COLOURS
from sandbox.lab import intervals
from sandbox.lab.experiments.factorial import COLUMNS, DESIGNS, Design, Faction, Study, effect_exhibits
from sandbox.lab.findings import Baseline, Bench, Claim, Findings, Plot, Row, Table
from sandbox.tactics.arrays import Floats
from sandbox.tactics.objectives import PAPER_GROUP, every_group, rate, relative_quality
from sandbox.tactics.som import trained

if TYPE_CHECKING:
    from matplotlib.figure import Figure

REPEATS = 31
TECH_LEVELS = (1, 2, 3)
TRAINED, UNTRAINED = Design(16, 1000, 10), Design(16, 0, 10)
TABLE_IX = {
    TRAINED: (0.9432, 0.0852),
    UNTRAINED: (0.7715, 0.1104),
    Design(2, 100, 10): (0.8168, 0.0985),
    Design(2, 0, 10): (0.6532, 0.1114),
}
"""The published means and standard deviations."""
PUBLISHED_FACTORS = {
    1: ("side", "iterations", "attackers"),
    2: ("side", "iterations", "attackers"),
    3: ("side", "iterations", "units"),
}
"""Those that the paper's Figure 8 finds significant, by tech level."""
PICTURED = Design(16, 1000, 30)
MOMENTS = (0, 10, 100, 1000)


@cache
def optima(level: int) -> Floats:
    """The best score against each test enemy, by trying every group of ten."""
    faction = Faction.of("glest", level)
    groups = every_group(len(faction.names))
    return np.array([rate(faction.objective, groups, enemy).min() for enemy in faction.enemies])


def qualities(level: int, design: Design, repeats: int, seed: int) -> Floats:
    """[repeat, test enemy]."""
    faction = Faction.of("glest", level)
    scores = [faction.look_up(lattice, faction.enemies)[1] for lattice in trained(faction.train(design, repeats, seed))]
    return relative_quality(np.array(scores), optima(level))


def best_constant(level: int) -> Baseline:
    """The one type that does best when it is the answer to every test enemy."""
    faction = Faction.of("glest", level)
    scores = rate(faction.objective, PAPER_GROUP * np.eye(len(faction.names))[:, None], faction.enemies)
    means = relative_quality(scores, optima(level)).mean(axis=1)
    return Baseline(f"always {faction.names[means.argmax()]}", intervals.Estimate(float(means.max())))


def run(bench: Bench) -> Findings:
    repeats, top = len(bench.repeats(REPEATS)), TECH_LEVELS[-1]
    studies = [(level, design) for level in TECH_LEVELS for design in DESIGNS]
    studies += [(top, design) for design in TABLE_IX if design not in DESIGNS]
    results = bench.each("e5: training SOMs", qualities, [(*study, repeats, bench.seed) for study in studies])
    found = dict(zip(studies, results, strict=True))
    rows: list[Row] = [
        {"seed": bench.seed, "repeat": repeat, "tech_level": level, **design._asdict(), "quality": float(quality)}
        for (level, design), result in found.items()
        for repeat, quality in enumerate(result.mean(axis=1))
    ]

    def claim(name: str, text: str, design: Design, low: float, high: float = np.inf) -> Claim:
        measured = intervals.mean(found[top, design].mean(axis=1))
        return Claim(name, text, TABLE_IX[design][0], measured, best_constant(top), low, high)

    faction = Faction.of("glest", top)
    table = Table(
        "Table IX: relative quality at tech level 3",
        COLUMNS,
        [design.cells(len(faction.names), published, found[top, design]) for design, published in TABLE_IX.items()],
        "Mean ± standard deviation over all repeats and test enemies.",
    )
    effects = {
        level: Study.of([row for row in rows if row["tech_level"] == level and row["iterations"]], "quality")
        for level in TECH_LEVELS
    }
    figure = effect_exhibits("Figure 8", {f"Tech level {n}": each for n, each in effects.items()}, "relative quality")
    training = Plot(
        "Figure 9: the SOM during training",
        partial(_draw_training, faction, bench.seed),
        "Each node's main type, at tech level 3. In the paper, air units take over.",
        (8.0, 2.9),
    )
    return Findings(
        "The SOM at Glest's tech levels",
        f"At each tech level, SOMs are trained {repeats} times in each of the 32 settings of experiment 3. Their "
        "answers to every pure and half-and-half enemy of ten, by lookup alone, are set against the best of all groups "
        "of ten by equation 3. To try it: sandbox e5_tech_levels.",
        [
            claim("e5.trained", "Relative quality, tech level 3, 16x16", TRAINED, 0.94),
            claim("e5.untrained", "The same, untrained", UNTRAINED, 0.65, 0.88),
        ],
        rows,
        [table, *figure, training],
        [f"At tech level {level} {effects[level].against(PUBLISHED_FACTORS[level])}" for level in TECH_LEVELS],
    )


def _draw_training(faction: Faction, seed: int, figure: "Figure") -> None:
    from matplotlib.colors import to_rgba_array
    from matplotlib.patches import Patch

    steps, colours = enumerate(faction.train(PICTURED, 1, seed)), to_rgba_array(list(TYPE_COLOURS))
    leaders = [lattices[0].argmax(axis=-1) for iteration, lattices in steps if iteration in MOMENTS]
    for axes, iteration, kinds in zip(figure.subplots(1, len(MOMENTS)), MOMENTS, leaders, strict=True):
        axes.imshow(colours[kinds], interpolation="none")
        axes.set_title(f"{iteration:,} iterations")
        axes.set_axis_off()
    keys = [Patch(color=TYPE_COLOURS[kind], label=name.replace("_", " ")) for kind, name in enumerate(faction.names)]
    figure.legend(handles=keys, loc="outside lower center", ncols=5)
