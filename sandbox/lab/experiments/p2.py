"""Podee et al.: defenders posted by a suitability map, against defenders posted at random."""

from functools import partial
from typing import TYPE_CHECKING

import numpy as np

from sandbox.advisers.suitability.defender import METHODS
from sandbox.content import open_scenario
from sandbox.lab.findings import Baseline, Bench, Claim, Findings, Plot
from sandbox.lab.suitability.contests import Results, contest, contest_table, ratio

if TYPE_CHECKING:
    from matplotlib.figure import Figure

HEADLINE = "flag_gate"
OTHERS = ("flag_bridge", "flag_pass", "flag_two_gates", "flag_ruins", "flag_open")
GAMES, GAMES_ELSEWHERE = 32, 8
METHOD = (
    "Eight soldiers defend a flag for 300 s against eight that come in pairs, and the dead return every 30 s. "
    "The paper does not show its map, and the map decides the result: the claims are measured on fresh seeds on "
    f"{HEADLINE}, which has one approach. The shipped net of the paper's kind was trained on it and on flag_pass. "
    "The commanders are: "
    + "; ".join(f"{name}, {meaning[0].lower()}{meaning[1:]}" for name, meaning in METHODS.items())
    + "."
)


def run(bench: Bench) -> Findings:
    methods, seeds = list(METHODS), bench.seeds(GAMES)
    results = contest(bench, {HEADLINE: open_scenario(HEADLINE)}, methods, seeds)
    results |= contest(bench, {name: open_scenario(name) for name in OTHERS}, methods, bench.repeats(GAMES_ELSEWHERE))
    random, learned = (ratio(results[HEADLINE][method]) for method in ("random", "paper"))
    facing = Baseline("facing the approach", ratio(results[HEADLINE]["approach"]))
    claims = [
        Claim("p2.random", "Kills per death, random positions", 0.405, random, facing, 0.2, 0.7, is_share=False),
        Claim("p2.learned", "Kills per death, suitability map", 2.762, learned, facing, 2.76, is_share=False),
    ]
    rows = [
        {"map": name, "commander": method, "seed": seed, **tally._asdict()}
        for name, row in results.items()
        for method, tallies in row.items()
        for seed, tally in zip(seeds, tallies, strict=False)
    ]
    plot = Plot(
        "Kills per death", partial(_draw, results), "The dashed lines are the paper's figures. No deaths counts as one."
    )
    table = contest_table("Every commander on every map", results)
    elsewhere = {method: np.array([ratio(results[name][method]).value for name in OTHERS]) for method in methods}
    caveat = (
        f"The claims are measured on a map with one gate, which the net was trained on. Of {len(OTHERS)} other maps, "
        f"the suitability map reaches the published figure on {(elsewhere['paper'] >= claims[1].published).sum()}, "
        f"and beats facing the approach on {(elsewhere['paper'] > elsewhere['approach']).sum()}."
    )
    return Findings("Suitability maps in capture the flag", METHOD, claims, rows, [plot, table], [caveat])


def _draw(results: Results, figure: "Figure") -> None:
    axes = figure.subplots()
    for number, method in enumerate(METHODS):
        value, low, high = np.array([ratio(row[method]) for row in results.values()]).T
        places = np.arange(len(results)) + 0.12 * (number - (len(METHODS) - 1) / 2)
        axes.errorbar(places, value, np.abs([value - low, high - value]), fmt="o", markersize=4, label=method)
    for published in (0.405, 2.762):
        axes.axhline(published, color="grey", linestyle="--", linewidth=0.8)
    axes.set_xticks(range(len(results)), [name.removeprefix("flag_").replace("_", " ") for name in results])
    axes.set(yscale="log", ylabel="Kills per death")
    axes.yaxis.set_major_formatter("{x:g}")
    figure.legend(loc="outside upper center", ncols=len(METHODS))
