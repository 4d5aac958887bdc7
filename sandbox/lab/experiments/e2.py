"""Experiment 2: one setting, SEW, turns a flock from cautious to aggressive."""

from collections.abc import Mapping, Sequence
from functools import partial
from typing import TYPE_CHECKING

import numpy as np

from sandbox.advisers.commanders import start_game
from sandbox.content.scenario import Scenario
from sandbox.lab import intervals
from sandbox.lab.findings import BASELINE_GAMES, Baseline, Bench, Claim, Findings, Plot, Row, Table
from sandbox.lab.running import prepared

if TYPE_CHECKING:
    from matplotlib.figure import Figure

SCENARIO = "e2"
GAMES = 500
THREE = ("tower 1", "tower 2", "tower 3")
SEWS = (4, 8, 12)
_COUNTS = {"arrived": range(7, -1, -1), "three": range(3, -1, -1), "lone": range(1, -1, -1)}
_PUBLISHED: dict[int, dict[str, tuple[float, ...]]] = {
    4: {"arrived": (0, 0, 0, 5.8, 27.8, 17.4, 10.8, 38.2), "three": (0, 16.8, 21.4, 61.8), "lone": (100, 0)},
    8: {"arrived": (0, 0, 100, 0, 0, 0, 0, 0), "three": (100, 0, 0, 0), "lone": (0, 100)},
    12: {"arrived": (100, 0, 0, 0, 0, 0, 0, 0), "three": (100, 0, 0, 0), "lone": (100, 0)},
}
"""Tables II and III: per cent of games, for each of `_COUNTS`."""

AS_SHIPPED, NO_INFLUENCE = "as shipped", "influence off"
PAPER_FALLOFFS = ("halving", "linear", "quadratic")
"""The paper's example halves at each cell, and it calls the other two usual. It does not say which it played with."""
_VARIANTS: dict[str, dict[str, object]] = {AS_SHIPPED: {}, NO_INFLUENCE: {"influence": False}}
_VARIANTS |= {f"{name} falloff": {"falloff": name} for name in PAPER_FALLOFFS}


def play(scenario: Scenario, sew: int, seed: int) -> Row:
    game = start_game(scenario, seed)
    outcome, world = game.play(), game.world
    return {
        "sew": sew,
        "seed": seed,
        "arrived": len(world.group("attackers")) if outcome.winner == 0 else 0,
        "three": sum(len(world.group(name)) for name in THREE),
        "lone": len(world.group("lone")),
        "seconds": world.seconds,
    }


def _share(rows: Sequence[Row], sew: int, **counts: int) -> intervals.Estimate:
    return intervals.share([counts.items() <= row.items() for row in rows if row["sew"] == sew])


def _percentages(rows: Sequence[Row], sew: int, key: str) -> list[float]:
    return [100 * _share(rows, sew, **{key: count}).value for count in _COUNTS[key]]


def _table(rows: Sequence[Row], title: str, headings: dict[str, str]) -> Table:
    return Table(
        title,
        ("SEW", "", *(heading.format(count) for key, heading in headings.items() for count in _COUNTS[key])),
        [
            line
            for sew in SEWS
            for line in (
                (sew, "ours", *(each for key in headings for each in _percentages(rows, sew, key))),
                ("", "published", *(each for key in headings for each in _PUBLISHED[sew][key])),
            )
        ],
        "Per cent of games.",
    )


def _claims(rows: Sequence[Row], without_influence: Sequence[Row]) -> list[Claim]:
    def measured(sew: int, **counts: int) -> tuple[intervals.Estimate, Baseline]:
        return _share(rows, sew, **counts), Baseline(NO_INFLUENCE, _share(without_influence, sew, **counts))

    return [
        Claim("e2.sew12", "All 7 arrive, no tower falls", 1.0, *measured(12, arrived=7, three=3, lone=1), low=0.95),
        Claim("e2.sew8", "Lone tower falls, the three stand", 1.0, *measured(8, three=3, lone=0), low=0.95),
        Claim("e2.sew4", "The three fall, the lone one stands", 0.618, *measured(4, three=0, lone=1), 0.4, 0.85),
    ]


def _variant_table(claims: Mapping[str, Sequence[Claim]]) -> Table:
    rows = [
        (variant, *(claim.show(claim.measured.value) for claim in each), sum(claim.holds for claim in each))
        for variant, each in claims.items()
    ]
    columns = ("Variant", *(claim.id for claim in claims[AS_SHIPPED]), "Claims that hold")
    return Table("The three claims under other rules", columns, rows, "The map was calibrated as shipped.")


def run(bench: Bench) -> Findings:
    def played(variant: str) -> list[Row]:
        seeds = bench.seeds(GAMES) if variant == AS_SHIPPED else bench.repeats(BASELINE_GAMES)
        scenarios = {sew: prepared(SCENARIO, _VARIANTS[variant] | {"sew": sew}) for sew in SEWS}
        return bench.each(f"e2: {variant}", play, [(scenarios[sew], sew, seed) for sew in SEWS for seed in seeds])

    rows = {variant: played(variant) for variant in _VARIANTS}
    claims = {variant: _claims(each, rows[NO_INFLUENCE]) for variant, each in rows.items()}
    held = [f"{sum(claim.holds for claim in claims[f'{name} falloff'])} with {name}" for name in PAPER_FALLOFFS]
    return Findings(
        "Caution",
        "Seven units go as a flock to the far corner, past three towers and then a lone strong one. Only SEW changes. "
        f"To try it: sandbox {SCENARIO}.",
        claims[AS_SHIPPED],
        rows[AS_SHIPPED],
        [
            _table(rows[AS_SHIPPED], "Table II: units that arrive", {"arrived": "{}"}),
            _table(
                rows[AS_SHIPPED], "Table III: towers left standing", {"three": "{} of the three", "lone": "{} lone"}
            ),
            Plot("Units that arrive, by SEW", partial(_draw, rows[AS_SHIPPED])),
            _variant_table(claims),
        ],
        [
            "The claims are measured with our own falloff, which is whole through weapon range. With those that the "
            f"paper names, this many of the three hold: {', '.join(held)}."
        ],
    )


def _draw(rows: Sequence[Row], figure: "Figure") -> None:
    trio, counts = figure.subplots(1, len(SEWS), sharey=True), np.array(_COUNTS["arrived"])
    for axes, sew in zip(trio, SEWS, strict=True):
        axes.bar(counts - 0.2, _percentages(rows, sew, "arrived"), 0.4, label="ours")
        axes.bar(counts + 0.2, _PUBLISHED[sew]["arrived"], 0.4, label="published")
        axes.set(title=f"SEW {sew}", xlabel="units that arrive", xticks=counts)
    trio[0].set_ylabel("per cent of games")
    trio[0].legend()
