"""Experiment 6: flocking, influence and the SOM together, against two groups behind ten towers."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

import numpy as np

from sandbox.advisers.commanders import start_game
from sandbox.advisers.counters.figures import spoken, to_group
from sandbox.content import open_scenario
from sandbox.content.scenario import Scenario
from sandbox.lab import intervals
from sandbox.lab.experiments.factorial import Design, Faction
from sandbox.lab.findings import Baseline, Bench, Claim, Findings, Plot, Row, Table
from sandbox.tactics.objectives import PAPER_GROUP
from sandbox.tactics.som import Som, apportion, trained

if TYPE_CHECKING:
    from matplotlib.figure import Figure

SCENARIO = "e6_all_together"
GAMES = 500
DESIGN = Design(16, 1000, 30)
TARGETS = {"to X1": "X1", "to X2": "X2"}
"""The scenario's attacking groups, and whom each is sent at."""
TOWERS = "towers"


def som_groups(scenario: Scenario, seed: int) -> list[dict[str, int]]:
    """What a newly trained SOM sends at each target."""
    faction, units = Faction.of("balanced", 1), {group.name: group.units for group in scenario.groups}
    som = Som(trained(faction.train(DESIGN, 1, seed))[0], faction.objective)
    enemies = ([units[target].get(name, 0) for name in faction.names] for target in TARGETS.values())
    return [to_group(faction.names, som.answer(enemy)) for enemy in enemies]


def even_mix() -> dict[str, int]:
    names = Faction.of("balanced", 1).names
    return to_group(names, apportion(np.full(len(names), 1 / len(names)), PAPER_GROUP))


def sending(scenario: Scenario, groups: Sequence[dict[str, int]]) -> Scenario:
    chosen = dict(zip(TARGETS, groups, strict=True))
    return replace(scenario, groups=tuple(replace(g, units=chosen.get(g.name, g.units)) for g in scenario.groups))


def play(scenario: Scenario, condition: str, seed: int) -> Row:
    game = start_game(scenario, seed)
    towers = game.world.group(TOWERS)
    full = game.world.units["hp"][towers].sum()
    game.play()
    world = game.world
    ours, theirs = (np.array([len(world.group(name)) for name in names]) for names in (TARGETS, TARGETS.values()))
    return {
        "condition": condition,
        "seed": seed,
        "won": bool(((theirs == 0) | (theirs < ours)).all()),
        "attackers": int(ours.sum()),
        "defenders": int(theirs.sum()),
        "towers_attacked": bool(world.units["hp"][towers].sum() < full),
        "seconds": world.seconds,
    }


def run(bench: Bench) -> Findings:
    scenario = open_scenario(SCENARIO)
    groups = som_groups(scenario, bench.seed)
    conditions = {"SOM": groups, "reversed": groups[::-1], "even mix": [even_mix()] * len(groups)}
    scenarios = {name: sending(scenario, sent) for name, sent in conditions.items()}
    rows = bench.each(
        "e6: games", play, [(scenarios[name], name, n) for name in conditions for n in bench.seeds(GAMES)]
    )

    def column(name: str, key: str) -> list[float]:
        return [row[key] for row in rows if row["condition"] == name]

    def wins(name: str) -> intervals.Estimate:
        return intervals.share(column(name, "won"))

    even = Baseline("an even mix", wins("even mix"))
    table = Table(
        "The groups sent, and what became of them",
        ("Groups", "To X1", "To X2", "Games won", "Attackers left", "Defenders left", "Games with a tower attacked"),
        [
            (
                name,
                *map(spoken, sent),
                sum(column(name, "won")),
                *(float(np.mean(column(name, side))) for side in ("attackers", "defenders")),
                sum(column(name, "towers_attacked")),
            )
            for name, sent in conditions.items()
        ],
        "The paper's SOM sent 10 swordmen to X1 and 10 horsemen to X2, and no tower was ever attacked.",
    )
    return Findings(
        "All three techniques together",
        "A SOM chooses ten units for each of two defending groups, and they go as flocks round ten towers. Then the "
        "two groups change targets. A game is won if each defending group is destroyed or, at the end, outnumbered by "
        f"its attackers. To try it: sandbox {SCENARIO}.",
        [
            Claim("e6.som", "Wins with the SOM's two groups", 1.0, wins("SOM"), even, low=0.98),
            Claim("e6.reversed", "Wins with the groups swapped", 0.0, wins("reversed"), even, high=0.02),
        ],
        rows,
        [table, Plot("Figure 11: survivors", partial(_draw, rows, list(conditions)), "Each side starts with 20.")],
    )


def _draw(rows: Sequence[Row], conditions: Sequence[str], figure: "Figure") -> None:
    sides, pair = ("attackers", "defenders"), figure.subplots(1, len(conditions), sharey=True)
    for axes, name in zip(pair, conditions, strict=True):
        survivors = [[row[side] for row in rows if row["condition"] == name] for side in sides]
        axes.hist(survivors, np.arange(22) - 0.5, label=sides)
        axes.set(title=name, xlabel="survivors", xticks=range(0, 21, 5))
    pair[0].set_ylabel("games")
    pair[0].legend()
