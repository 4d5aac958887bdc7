"""Experiment 3: does the SOM find the right answers where each type plainly beats one other?"""

import numpy as np

from sandbox.lab import intervals
from sandbox.lab.experiments.factorial import COLUMNS, DESIGNS, Design, Faction, Study, effect_exhibits
from sandbox.lab.findings import Baseline, Bench, Claim, Findings, Row, Table
from sandbox.tactics.som import trained

REPEATS = 10
RIGHT_ANSWERS = {"swordman": "archer", "horseman": "swordman", "archer": "horseman"}
SMALL, LARGE = Design(2, 100, 10), Design(16, 1000, 30)
TABLE_VI = {
    SMALL: (0.8409, 0.01968),
    Design(2, 100, 10, 100, "mixed"): (0.8468, 0.07685),
    LARGE: (0.9897, 0.0008),
    Design(16, 1000, 30, 1000, "mixed"): (0.9902, 0.00251),
}
"""The published means and standard deviations."""
PUBLISHED_FACTORS = ("side", "iterations", "units", "attackers")
"""Those that the paper's Figure 6 finds significant."""


def study(design: Design, repeats: int, seed: int) -> list[Row]:
    faction, rows = Faction.of("balanced", 1), list[Row]()
    types = len(faction.names)
    right = [faction.names.index(RIGHT_ANSWERS[name]) for name in faction.names]
    for repeat, lattice in enumerate(trained(faction.train(design, repeats, seed))):
        mixes, _ = faction.look_up(lattice, design.units * np.eye(types), design.units)
        figures = {
            "objective": float(faction.look_up(lattice, faction.enemies)[1].mean()),
            "right_share": float(mixes[range(types), right].mean()),
        }
        rows.append({"seed": seed, "repeat": repeat, **design._asdict(), **figures})
    return rows


def run(bench: Bench) -> Findings:
    repeats = len(bench.repeats(REPEATS))
    studies = bench.each("e3: training SOMs", study, [(design, repeats, bench.seed) for design in DESIGNS])
    shares = {
        design: np.array([row["right_share"] for row in rows]) for design, rows in zip(DESIGNS, studies, strict=True)
    }
    rows = [row for each in studies for row in each]
    large, small = (intervals.bootstrap(np.mean, shares[design]) for design in (LARGE, SMALL))

    def untrained(design: Design) -> Baseline:
        found = study(design._replace(iterations=0), repeats, bench.seed)
        return Baseline("untrained", intervals.bootstrap(np.mean, [row["right_share"] for row in found]))

    claims = [
        Claim(
            "e3.large",
            "Right answer's share of the best node, 16x16",
            TABLE_VI[LARGE][0],
            large,
            untrained(LARGE),
            low=0.98,
        ),
        Claim(
            "e3.small",
            "The same, 2x2",
            TABLE_VI[SMALL][0],
            small,
            untrained(SMALL),
            low=0.75,
            also={"below e3.large": small.value < large.value},
        ),
    ]
    table = Table(
        "Table VI: the right answer's share of the best node",
        COLUMNS,
        [design.cells(len(RIGHT_ANSWERS), published, shares[design]) for design, published in TABLE_VI.items()],
        "Mean ± standard deviation over the repeats.",
    )
    effects = Study.of(rows, "objective")
    return Findings(
        "The SOM in a balanced game",
        f"SOMs for the balanced roster are trained {repeats} times in each of the 32 settings of a full factorial "
        "design. Each is asked for ten units against the three pure and three half-and-half enemies, and for its "
        "best node against each pure one. To try it: sandbox e3_balanced.",
        claims,
        rows,
        [table, *effect_exhibits("Figure 6", {"Balanced": effects}, "objective")],
        [f"In Figure 6 {effects.against(PUBLISHED_FACTORS)}"],
    )
