"""Experiment 4: does the paper's objective agree with real battles?"""

import math
from collections.abc import Sequence
from functools import partial
from typing import TYPE_CHECKING

import numpy as np
from scipy import stats

from sandbox.advisers.counters.battles import fight
from sandbox.advisers.counters.figures import spoken, to_group
from sandbox.content import load_roster
from sandbox.content.roster import Roster
from sandbox.lab import intervals
from sandbox.lab.experiments.factorial import SIGNIFICANT, Faction
from sandbox.lab.findings import Baseline, Bench, Claim, Findings, Plot, Row, Table
from sandbox.tactics.arrays import Floats
from sandbox.tactics.objectives import PAPER_GROUP, Objective, rate
from sandbox.tactics.som import apportion, random_mixes, train_som

if TYPE_CHECKING:
    from matplotlib.figure import Figure

SAMPLES = 360
KINDS = ("homogeneous", "mixed")
TABLE_VII = {"homogeneous": 0.4234, "mixed": 0.4238, "both": 0.4298}
TABLE_VIII = {
    "airship": ("ornithopter", "ornithopter"),
    "archer": ("ornithopter", "swordman"),
    "armored_swordman": ("airship", "ornithopter"),
    "battle_machine": ("airship", "archer"),
    "catapult": ("ornithopter", "ornithopter"),
    "horseman": ("airship", "catapult"),
    "ornithopter": ("ornithopter", "ornithopter"),
    "swordman": ("ornithopter", "armored_swordman"),
    "technician": ("ornithopter", "ornithopter"),
}
"""The published answers of a SOM trained on the objective, and of one trained on battles."""
BRIEF_TRAINING = 10
BRIEF_SIDE = 8
"""Of Table VIII's SOMs, which the paper does not give. Each node costs a battle an iteration."""


def pairing(faction: Faction, kind: str, seed: int) -> tuple[dict[str, int], dict[str, int]]:
    """A random group of ten, and the test enemy whose turn it is."""
    types = len(faction.names)
    enemies = faction.enemies[:types] if kind == "homogeneous" else faction.enemies[types:]
    ours = apportion(random_mixes(np.random.default_rng([seed, KINDS.index(kind)]), (types,)), PAPER_GROUP)
    return to_group(faction.names, ours), to_group(faction.names, enemies[seed % len(enemies)])


def sample(roster: Roster, faction: Faction, kind: str, seed: int) -> Row:
    def price(group: dict[str, int]) -> float:
        return sum(roster[name].cost * count for name, count in group.items())

    ours, theirs = pairing(faction, kind, seed)
    counts = (np.array([group.get(name, 0.0) for name in faction.names], float) for group in (ours, theirs))
    return {
        "seed": seed,
        "attackers": kind,
        "enemy": spoken(theirs),
        "group": spoken(ours),
        "objective": float(rate(faction.objective, *counts)),
        "cost_gap": price(theirs) - price(ours),
        "outcome": fight(roster, ours, theirs, seed, micro=False).outcome,
    }


def suggestions(roster: Roster, faction: Faction, by_battles: bool, side: int, seed: int) -> dict[str, str]:
    """The main type in the answer to each pure enemy, after a brief training."""
    random = np.random.default_rng(seed)

    def battles(ours: Floats, theirs: Floats) -> Floats:
        sides = [[to_group(faction.names, counts) for counts in pair] for pair in zip(ours, theirs, strict=True)]
        return np.array(
            [fight(roster, us, them, int(random.integers(2**31)), micro=False).outcome for us, them in sides]
        )

    objective: Objective = battles if by_battles else faction.objective
    pure = faction.enemies[: len(faction.names)]
    som = train_som(objective, pure, seed=seed, side=side, iterations=BRIEF_TRAINING, units=PAPER_GROUP)
    return {name: faction.names[som.answer(enemy).argmax()] for name, enemy in zip(faction.names, pure, strict=True)}


def run(bench: Bench) -> Findings:
    roster, faction, seeds = load_roster("glest"), Faction.of("glest", 3), bench.seeds(SAMPLES)
    rows = bench.each("e4: battles", partial(sample, roster, faction), [(kind, n) for kind in KINDS for n in seeds])
    tests = {kind: stats.kendalltau(*_columns(rows, kind)) for kind in TABLE_VII}

    def tau(predictor: str) -> intervals.Estimate:
        columns = ([row[key] for row in rows] for key in (predictor, "outcome"))
        return intervals.bootstrap(lambda *drawn: stats.kendalltau(*drawn).statistic, *columns)

    claim = Claim(
        "e4.tau",
        f"Kendall's τ, objective against battles, {len(rows):,} pairs",
        0.43,
        tau("objective"),
        Baseline("the dearer side wins", tau("cost_gap")),
        0.3,
        0.6,
        is_share=False,
        also={"p below 0.05": bool(tests["both"].pvalue < SIGNIFICANT)},
    )
    outdone = bool(claim.baseline.measured.value >= claim.measured.value)
    correlations = Table(
        "Table VII: Kendall's rank correlation",
        ("Attackers", "Samples", "Published τ", "Our τ", "Our p"),
        [
            (kind, len(_columns(rows, kind)[0]), TABLE_VII[kind], float(test.statistic), f"{test.pvalue:.1g}")
            for kind, test in tests.items()
        ],
    )
    plot = Plot(
        "Figure 7: battles against the objective",
        partial(_draw, rows),
        "Each dot is a battle. On both axes lower is better for the random group; -1 is a win without losses.",
    )
    return Findings(
        "The objective against battles",
        "A random group of ten from tech level 3 fights a pure or half-and-half enemy of ten on open ground, for 125 s "
        "at most. The outcome, the enemy's surviving share minus ours, is set beside the paper's objective. "
        "To try it: sandbox e4_battles.",
        [claim],
        rows,
        [correlations, plot, _table_viii(bench, roster, faction)],
        ["The sides' prices alone foretell the battles at least as well as the objective does."] * outdone,
    )


def _table_viii(bench: Bench, roster: Roster, faction: Faction) -> Table:
    side = int(np.clip(math.isqrt((bench.games or SAMPLES) // 5), 2, BRIEF_SIDE))
    calls = [(by_battles, side, bench.seed) for by_battles in (False, True)]
    by_objective, by_battles = bench.each("e4: a SOM trained on battles", partial(suggestions, roster, faction), calls)
    rows = [(name, first, by_objective[name], second, by_battles[name]) for name, (first, second) in TABLE_VIII.items()]
    return Table(
        "Table VIII: answers of differently trained SOMs",
        ("Enemy", "Objective, published", "Objective, ours", "Battles, published", "Battles, ours"),
        [[name.replace("_", " ") for name in row] for row in rows],
        f"The best node's main type, in a SOM of {side}x{side} after {BRIEF_TRAINING} iterations. So brief a training "
        "leaves much to chance.",
    )


def _columns(rows: Sequence[Row], kind: str) -> Floats:
    return np.array([(row["objective"], row["outcome"]) for row in rows if kind in (row["attackers"], "both")]).T


def _draw(rows: Sequence[Row], figure: "Figure") -> None:
    pair = figure.subplots(1, len(KINDS), sharex=True, sharey=True)
    pair[0].set_ylabel("outcome of the battle")
    for axes, kind in zip(pair, KINDS, strict=True):
        axes.axhline(0, color="grey", linewidth=0.6)
        axes.axvline(0, color="grey", linewidth=0.6)
        axes.scatter(*_columns(rows, kind), s=14, alpha=0.45, linewidths=0)
        axes.set(title=f"{kind.capitalize()} attackers", xlabel="objective")
